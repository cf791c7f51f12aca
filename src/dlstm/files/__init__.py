"""Users' tables and lists, read as people save them and written whole."""
