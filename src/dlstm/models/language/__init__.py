"""English as the package's models know it: words, their vectors, the dictionary, and what two sentences differ in."""
