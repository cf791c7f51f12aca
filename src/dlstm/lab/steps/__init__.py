"""What several stage scripts share."""
