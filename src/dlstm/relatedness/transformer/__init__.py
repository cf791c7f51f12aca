"""The idea of the D-LSTM on a Hugging Face encoder. Needs the `extensions` extra."""
