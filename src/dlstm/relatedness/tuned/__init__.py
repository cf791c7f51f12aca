"""The `tuned` D-LSTM: the same network, a better recipe, and an entailment head of its own."""
