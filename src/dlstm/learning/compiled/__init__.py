"""The fast pieces of training, compiled by Numba, which give the same bits on every processor.

Each number comes from one fixed sequence of IEEE 754 operations. Vectors only hold several such numbers
side by side, and nothing is summed across a vector, so their width and the blocking cannot matter.
"""
