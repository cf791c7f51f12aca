"""Workflow folders: making one with `dlstm init`, and refreshing it."""
