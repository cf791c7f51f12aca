"""Sentences to tokens, parses, masks and word vectors."""
