"""What the commands of `cli.py` do. Imported only when one runs."""
