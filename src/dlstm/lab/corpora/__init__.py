"""The public corpora: their downloads, their readers and the sample."""
