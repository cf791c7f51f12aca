"""The dependency-based Siamese LSTM of Zhu et al. 2018."""
