"""Arithmetic that gives the same bits on every processor, in plain NumPy.

IEEE 754 fixes the result of each sum, product, quotient and square root, and NumPy's own `sum` has one
order. BLAS has no fixed order, and NumPy's `exp`, `log` and `power` take other paths with AVX-512. So
code that makes a result uses these in place of `@`, `np.dot`, `np.einsum` and those functions.
"""

import math
from typing import Any

import numpy as np

from dlstm.support.arrays import Array

DOUBLE_BITS = 53
LN_2 = 0.6931471805599453


def product(left: Array, right: Array) -> Array:
    """`left @ right` for two matrices, in float64, with about the precision of float32.

    Each row of `left` and column of `right` is rounded to so few bits that no term and no partial sum
    needs rounding. The order in which BLAS adds them then cannot matter.
    """
    bits = (DOUBLE_BITS - left.shape[-1].bit_length()) // 2
    return np.asarray(_rounded(left, bits, -1) @ _rounded(right, bits, -2) + 0.0)  # -0 becomes 0


def sums(chosen: Array, rows: Array) -> Array:
    """`chosen @ rows` where `chosen` holds only 0 and 1, and so needs no rounding of its own."""
    bits = DOUBLE_BITS - len(rows).bit_length()
    return np.asarray(chosen.astype(float) @ _rounded(rows, bits, None) + 0.0, rows.dtype)


def _rounded(matrix: Array, bits: int, axis: int | None) -> Array:
    _, exponents = np.frexp(np.abs(matrix).max(axis, keepdims=True, initial=0))
    step = np.ldexp(1.0, exponents - bits)
    return np.asarray(np.rint(matrix / step) * step)


def norm(vectors: Array) -> Array:
    """Along the last axis. `np.linalg.norm` gives a single vector to BLAS."""
    return np.asarray(np.sqrt((vectors * vectors).sum(-1)))


def unit(vectors: Array) -> Array:
    """Of length 1 along the last axis. Zeros stay zeros."""
    return np.asarray(vectors / np.maximum(norm(vectors)[..., None], 1e-9))


def exp(x: Any) -> Any:
    """Of a float64 or an array of them, to 12 digits: the series of exp(x / 1024), squared ten times."""
    small = np.minimum(np.maximum(x, -700.0), 700.0) / 1024
    series = 1 + small / 15
    for order in range(14, 0, -1):
        series = 1 + series * small * (1 / order)
    for _ in range(10):
        series = series * series
    return series


def log(x: Any) -> Any:
    """Of positive numbers: 2 · artanh of the mantissa's distance from 1, by its series."""
    mantissa, exponent = np.frexp(np.asarray(x, np.float64) * math.sqrt(2))
    ratio = (mantissa - math.sqrt(0.5)) / (mantissa + math.sqrt(0.5))
    square, series = ratio * ratio, np.zeros_like(ratio)
    for order in range(21, 0, -2):
        series = 1 / order + square * series
    return 2 * ratio * series + (exponent - 1) * LN_2


def softmax(logits: Array) -> Array:
    """Along the last axis."""
    weights = exp(logits.astype(np.float64) - logits.max(-1, keepdims=True))
    return np.asarray(weights / weights.sum(-1, keepdims=True))
