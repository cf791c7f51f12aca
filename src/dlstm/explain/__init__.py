"""The explanation of a pair: its points, its aligner and its page."""
