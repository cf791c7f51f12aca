"""The laboratory: it reproduces the papers, and makes the models that the rest of the package scores with."""
