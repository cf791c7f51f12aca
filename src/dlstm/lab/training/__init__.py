"""Training the package's models and the transformers, and generating pairs for that."""
