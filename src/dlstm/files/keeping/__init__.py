"""Writing a list without some of its rows, and with all else that its file holds."""
