"""Users' files of sentence pairs, as people save them."""
