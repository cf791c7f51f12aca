"""Users' files of sentence pairs, as people save them. Rows are streamed, never all held."""
