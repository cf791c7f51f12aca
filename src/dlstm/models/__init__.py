"""Model folders, trust, the engine, and one file or folder for each kind of model. It trains nothing."""
