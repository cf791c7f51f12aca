"""The `general` model: word alignment and a Siamese LSTM over a sub-word table. It scores with NumPy alone."""
