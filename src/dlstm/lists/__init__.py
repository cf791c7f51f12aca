"""Lists of texts: search, duplicates and the index."""
