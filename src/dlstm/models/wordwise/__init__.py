"""The models whose score is a sum over words: `wordwise`, `multilingual` and `accurate`."""
