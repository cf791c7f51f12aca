"""Model folders, and applying them to new sentences."""
