"""A float32 matrix product whose every element is one chain of fused multiply-adds, in the order of k."""

import functools
import itertools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from dlstm.learning.compiled.jit import compiled, intrinsic
from dlstm.learning.compiled.lanes import INT32, WIDTH, Emitter, overlapping
from dlstm.support.arrays import Array

# A tile of the result stays in registers: 24 of AVX-512's 32, and otherwise 12 of 16.
TILE_ROWS, TILE_VECTORS = 6, 4 if WIDTH == 16 else 2
TILE_COLUMNS = TILE_VECTORS * WIDTH
WIDE_ROWS = 4  # of a last tile with one vector more; alone, that vector would keep the processor waiting
CACHE_LINE = 16  # floats


def aligned(*shape: int) -> Array:
    """Zeros that start on a cache line, so that vectors seldom straddle two."""
    memory = np.zeros(math.prod(shape) + CACHE_LINE, np.float32)
    start = -memory.ctypes.data // memory.itemsize % CACHE_LINE
    return memory[start : start + math.prod(shape)].reshape(shape)


def packed(arrays: Mapping[str, Array]) -> tuple[Array, dict[str, Array]]:
    """Copies in one flat array, so that an optimiser takes them in one pass, and a view of each."""
    starts = np.cumsum([0, *(-(-own.size // CACHE_LINE) * CACHE_LINE for own in arrays.values())])
    flat, views = aligned(starts[-1]), {}
    for start, (name, own) in zip(starts, arrays.items(), strict=False):
        views[name] = flat[start : start + own.size].reshape(own.shape)
        views[name][:] = own
    return flat, views


class _Matrix:
    """An array argument, while code is being written for it."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        self._builder, array = builder, context.make_array(kind)(context, builder, value)
        self._data, self._strides = array.data, cgutils.unpack_tuple(builder, array.strides)
        self.shape = cgutils.unpack_tuple(builder, array.shape)

    def at(self, row: Any, column: Any) -> Any:
        builder = self._builder
        offset = builder.add(builder.mul(row, self._strides[0]), builder.mul(column, self._strides[1]))
        return builder.gep(builder.bitcast(self._data, cgutils.voidptr_t), [offset])


def _emit_tile(
    builder: Any, matrices: list[_Matrix], corner: list[Any], rows: int, vectors: int, last: Any
) -> None:
    """`last` is the number of columns in the last vector, or None if it is full."""
    (left, right, out), (top, first), emitter = matrices, corner, Emitter(builder)
    counts = [*[None] * (vectors - 1), last]

    def vector(pointer: Any, number: int) -> Any:
        return builder.gep(pointer, [top.type(4 * WIDTH * number)])

    sums = [[cgutils.alloca_once_value(builder, emitter.constant(0)) for _ in counts] for _ in range(rows)]
    with cgutils.for_range(builder, left.shape[1]) as k:
        factors = [
            emitter.load(vector(right.at(k.index, first), number), count)
            for number, count in enumerate(counts)
        ]
        for row, own in enumerate(sums):
            element = left.at(builder.add(top, top.type(row)), k.index)
            scalar = emitter.repeated(
                builder.load(builder.bitcast(element, factors[0].type.element.as_pointer()))
            )
            for total, factor in zip(own, factors, strict=True):
                builder.store(emitter.fma(scalar, factor, builder.load(total)), total)
    for row, own in enumerate(sums):
        place = out.at(builder.add(top, top.type(row)), first)
        for number, (total, count) in enumerate(zip(own, counts, strict=True)):
            emitter.store(builder.load(total), vector(place, number), count)


@intrinsic
def _tile(_: Any, left: Any, right: Any, out: Any, top: Any, first: Any, rows: Any, columns: Any) -> Any:
    """`out[top : top + rows, first : first + columns]`, by code that is unrolled for each size of tile."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        matrices = [
            _Matrix(context, builder, *pair) for pair in zip(signature.args[:3], arguments[:3], strict=True)
        ]
        *corner, height, width = arguments[3:]
        number, done = width.type, builder.append_basic_block()
        whole = builder.udiv(builder.sub(width, number(1)), number(WIDTH))  # vectors before the last
        last = builder.sub(width, builder.mul(whole, number(WIDTH)))
        kind = builder.add(
            builder.mul(whole, number(2)),
            builder.zext(builder.icmp_signed("==", last, number(WIDTH)), number),
        )
        switch = builder.switch(builder.add(builder.mul(kind, number(TILE_ROWS)), height), done)
        for vectors, is_full in itertools.product(range(1, TILE_VECTORS + 2), (False, True)):
            for count in range(1, (TILE_ROWS if vectors <= TILE_VECTORS else WIDE_ROWS) + 1):
                case = (2 * (vectors - 1) + is_full) * TILE_ROWS + count
                switch.add_case(number(case), block := builder.append_basic_block())
                builder.position_at_end(block)
                _emit_tile(builder, matrices, corner, count, vectors, None if is_full else last)
                builder.branch(done)
        builder.position_at_end(done)

    return types.void(left, right, out, *[types.intp] * 4), emit


@functools.partial(compiled, signature="void(float32[:, :], float32[:, :], float32[:, :])")
def multiply(left: Array, right: Array, out: Array) -> None:
    """`out[:] = left @ right`. `left` may be transposed; a row of the other two must be contiguous."""
    rows, columns = out.shape
    first = 0
    while first < columns:
        is_wide = TILE_COLUMNS < columns - first <= TILE_COLUMNS + WIDTH
        height, width = (
            (WIDE_ROWS, columns - first) if is_wide else (TILE_ROWS, min(columns - first, TILE_COLUMNS))
        )
        top = 0
        while top < rows:
            # A tile of one or two rows waits for its own sums, so the last two tiles share their rows evenly.
            own = (rows - top + 1) // 2 if height < rows - top < 2 * height else min(rows - top, height)
            _tile(left, right, out, top, first, own, width)
            top += own
        first += width


@intrinsic
def _transpose_square(_: Any, matrix: Any, out: Any, top: Any, first: Any) -> Any:
    """Of WIDTH rows, in registers: interleaving the upper half with the lower, log₂ WIDTH times, transposes."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        source, target = (
            _Matrix(context, builder, *pair) for pair in zip(signature.args, arguments[:2], strict=False)
        )
        (top, first), emitter, half = arguments[2:], Emitter(builder), WIDTH // 2
        orders = [
            ir.VectorType(INT32, WIDTH)([start + lane // 2 + lane % 2 * WIDTH for lane in range(WIDTH)])
            for start in (0, half)
        ]
        rows = [emitter.load(source.at(builder.add(top, top.type(row)), first)) for row in range(WIDTH)]
        for _ in range(half.bit_length()):
            rows = [
                builder.shuffle_vector(rows[row], rows[half + row], order)
                for row in range(half)
                for order in orders
            ]
        for row, vector in enumerate(rows):
            emitter.store(vector, target.at(builder.add(first, top.type(row)), top))

    return types.void(matrix, out, types.intp, types.intp), emit


@compiled
def transpose(matrix: Array, out: Array) -> None:
    """`out[:] = matrix.T`, for contiguous rows."""
    rows, columns = matrix.shape
    if min(rows, columns) < WIDTH:
        for row in range(rows):
            for column in range(columns):
                out[column, row] = matrix[row, column]
        return
    for top in range(0, rows, WIDTH):
        for first in range(0, columns, WIDTH):
            _transpose_square(matrix, out, overlapping(top, rows), overlapping(first, columns))


def product(left: Array, right: Array) -> Array:
    out = np.empty((len(left), right.shape[1]), np.float32)
    multiply(left, np.ascontiguousarray(right), out)
    return out
