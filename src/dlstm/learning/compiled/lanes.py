"""`Lanes`: one vector register of float32, as a value in compiled code, with +, -, * and a few functions.

LLVM's own vectoriser leaves up to a third of a 50-unit loop to scalar code, and checks for overlap first.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_jitable, register_model, type_callable

from dlstm.learning.compiled.jit import PROCESSOR, intrinsic

_FEATURES = PROCESSOR[2].split(",")
WIDTH = 16 if "+avx512f" in _FEATURES else 8 if "+avx2" in _FEATURES else 4
VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
INT32 = ir.IntType(32)

# Lambert's continued fraction for tanh(x) / x to the 10th level, in powers of x². Its error is below 1e-6.
TANH_NUMERATOR = (1, 1 / 7, 4 / 855, 1 / 20349, 1 / 6409935, 1 / 13749310575)
TANH_DENOMINATOR = (1, 10 / 21, 4 / 133, 8 / 14535, 1 / 305235, 2 / 416645775)
TANH_LIMIT = 7.4  # where it reaches 1


class LanesType(types.Type):
    pass


LANES = LanesType("Lanes")
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


class Emitter:
    """Writes LLVM's instructions for vectors."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def constant(self, value: float) -> Any:
        return ir.Constant(VECTOR, [float(value)] * WIDTH)

    def repeated(self, scalar: Any) -> Any:
        one = self.builder.insert_element(ir.VectorType(scalar.type, WIDTH)(ir.Undefined), scalar, INT32(0))
        return self.builder.shuffle_vector(one, one, ir.VectorType(INT32, WIDTH)(None))

    def fma(self, a: Any, b: Any, c: Any) -> Any:
        """a · b + c, rounded once."""
        return self.call(f"llvm.fma.v{WIDTH}f32", VECTOR, a, b, c)

    def load(self, pointer: Any, count: Any = None) -> Any:
        """With `count`, only so many floats are read, and the other lanes are 0."""
        pointer = self.builder.bitcast(pointer, VECTOR.as_pointer())
        if count is None:
            return self.builder.load(pointer, align=4)
        name = f"llvm.masked.load.v{WIDTH}f32.p0"
        return self.call(name, VECTOR, pointer, INT32(4), self._first(count), self.constant(0))

    def store(self, value: Any, pointer: Any, count: Any = None) -> None:
        pointer = self.builder.bitcast(pointer, VECTOR.as_pointer())
        if count is None:
            self.builder.store(value, pointer, align=4)
        else:
            name = f"llvm.masked.store.v{WIDTH}f32.p0"
            self.call(name, ir.VoidType(), value, pointer, INT32(4), self._first(count))

    def tanh(self, x: Any) -> Any:
        builder = self.builder
        for test, limit in ((">", self.constant(TANH_LIMIT)), ("<", self.constant(-TANH_LIMIT))):
            x = builder.select(builder.fcmp_ordered(test, x, limit), limit, x)  # a NaN stays one
        square, sums = builder.fmul(x, x), []
        for coefficients in (TANH_NUMERATOR, TANH_DENOMINATOR):
            total = self.constant(coefficients[-1])
            for coefficient in coefficients[-2::-1]:
                total = self.fma(total, square, self.constant(coefficient))
            sums.append(total)
        return builder.fdiv(builder.fmul(x, sums[0]), sums[1])

    def sigmoid(self, x: Any) -> Any:
        half = self.constant(0.5)
        return self.fma(self.tanh(self.builder.fmul(x, half)), half, half)

    def _first(self, count: Any) -> Any:
        places = ir.VectorType(INT32, WIDTH)(list(range(WIDTH)))
        return self.builder.icmp_signed("<", places, self.repeated(self.builder.trunc(count, INT32)))

    def call(self, name: str, result: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, kind, name), arguments)


def _element(context: Any, builder: Any, kind: Any, arguments: Any) -> Any:
    matrix, row, column = arguments[:3]
    return cgutils.get_item_pointer(
        context, builder, kind, context.make_array(kind)(context, builder, matrix), [row, column]
    )


def _whole_or_part(builder: Any, count: Any) -> Iterator[Any]:
    """Write code for a whole vector, then for the end of a row. Masks are slow on AMD's processors."""
    with builder.if_else(builder.icmp_signed(">=", count, count.type(WIDTH)), likely=True) as (whole, part):
        with whole:
            yield None
        with part:
            yield count


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any, count: Any) -> Any:
    """`matrix[row, column : column + count]`, or its first WIDTH numbers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        place, count = _element(context, builder, matrix, arguments), arguments[3]
        value = cgutils.alloca_once(builder, VECTOR)
        for own in _whole_or_part(builder, count):
            builder.store(Emitter(builder).load(place, own), value)
        return builder.load(value)

    return LANES(matrix, types.intp, types.intp, types.intp), emit


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, count: Any, value: Any) -> Any:
    """The reverse of `load`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        place, (count, value) = _element(context, builder, matrix, arguments), arguments[3:]
        for own in _whole_or_part(builder, count):
            Emitter(builder).store(value, place, own)

    return types.void(matrix, types.intp, types.intp, types.intp, LANES), emit


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        place = _element(context, builder, matrix, arguments)
        Emitter(builder).call("llvm.prefetch.p0", ir.VoidType(), place, INT32(0), INT32(3), INT32(1))

    return types.void(matrix, types.intp, types.intp), emit


@register_jitable
def overlapping(start: int, size: int) -> int:
    """A row's last vector starts early rather than end in a mask. What it writes twice must not be read first."""
    return max(min(start, size - WIDTH), 0)


@intrinsic
def tanh(_: Any, x: Any) -> Any:
    return LANES(LANES), lambda context, builder, signature, arguments: Emitter(builder).tanh(*arguments)


@intrinsic
def sigmoid(_: Any, x: Any) -> Any:
    return LANES(LANES), lambda context, builder, signature, arguments: Emitter(builder).sigmoid(*arguments)


def _define(operation: Callable[..., Any], instruction: str) -> None:
    """Between two Lanes, or Lanes and a number, which stands in every lane."""

    @type_callable(operation)
    def typer(_: Any) -> Any:
        return lambda left, right: LANES if LANES in (left, right) else None

    @lower_builtin(operation, LANES, LANES)
    @lower_builtin(operation, LANES, types.Number)
    @lower_builtin(operation, types.Number, LANES)
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = (
            value
            if kind == LANES
            else Emitter(builder).repeated(context.cast(builder, value, kind, types.float32))
            for value, kind in zip(arguments, signature.args, strict=True)
        )
        return getattr(builder, instruction)(*operands)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
