"""Sentence similarity: D-LSTM and iUBC as a reproducible workflow."""
