"""Pairs and chunks as records, and sentences as words, parses, masks and vectors."""
