"""The `best` aligner: chunks, links, labels and scores, all learned from the gold training data."""
