"""Correlations, intervals, and the scorer of interpretable STS."""
