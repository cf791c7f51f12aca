"""What the gains come from: the same training with one thing changed."""
