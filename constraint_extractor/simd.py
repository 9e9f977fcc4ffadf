"""Decorators for numba kernels, and float32 vector loops for use inside them.

LLVM vectorises only long loops well, and a sentence is short. These loops work on blocks of `WIDTH`
numbers at flat offsets of C-contiguous arrays, with no remainder and no bounds check.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

WIDTH = 16
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_ZEROS = ir.Constant(_VECTOR, None)
_LANE = ir.IntType(32)

# Without numba's reference counts a kernel cannot allocate, a slice costs nothing, and it compiles
# several times as fast as one that uses numpy's functions. Its caller makes its arrays.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_FAST_MATH = {"reassoc", "contract"}
inner_kernel = njit(cache=True, fastmath=_FAST_MATH, **_OPTIONS)
# The same for a short one, where handing over tuples of arrays would cost more than the work.
inlined_kernel = njit(cache=True, fastmath=_FAST_MATH, forceinline=True, **_OPTIONS)
# For one whose floating-point operations must be done in the order in which they are written.
exact_kernel = njit(cache=True, **_OPTIONS)


def aligned_zeros(*shape: int) -> np.ndarray:
    """float32 zeros that start on a cache line. A block that spans two lines is far slower."""
    size = math.prod(shape)
    room = np.zeros(size + WIDTH, np.float32)
    first = -room.ctypes.data // room.itemsize % WIDTH
    return room[first : first + size].reshape(shape)


def _signature(result: Any, arrays: list[Any], scaled: bool) -> Any:
    """Each array with its offset, a scale if there is one, and the number of blocks."""
    if not all(array.dtype == types.float32 and array.layout == "C" for array in arrays):
        raise TypeError("vector loops take C-contiguous float32 arrays")
    placed = [kind for array in arrays for kind in (array, types.intp)]
    scale = [types.float32] if scaled else []
    return result(*placed, *scale, types.intp)


def _blocks(context: Any, builder: Any, signature: Any, values: Any) -> Iterator[list[Any]]:
    """Emit the loop, once around the caller's code, with a pointer to each array's block."""
    starts = [
        builder.gep(context.make_array(kind)(context, builder, values[k]).data, [values[k + 1]])
        for k, kind in enumerate(signature.args)
        if isinstance(kind, types.Array)
    ]
    with cgutils.for_range(builder, values[-1]) as loop:
        yield [builder.gep(builder.bitcast(p, _VECTOR.as_pointer()), [loop.index]) for p in starts]


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_LANE, WIDTH), lanes))


def _broadcast(builder: Any, number: Any) -> Any:
    return _shuffle(builder, builder.insert_element(_ZEROS, number, _LANE(0)), [0] * WIDTH)


def _scaled(builder: Any, block: Any, scale: Any) -> Any:
    return builder.fmul(builder.load(block, align=4), _broadcast(builder, scale))


def _multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, in one step on a processor that can, whatever the kernel's options."""
    name = f"llvm.fmuladd.v{WIDTH}f32" if a.type == _VECTOR else "llvm.fmuladd.f32"
    kind = ir.FunctionType(a.type, [a.type] * 3)
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [a, b, c])


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, for three numbers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _multiply_add(builder, *values)

    return types.float32(types.float32, types.float32, types.float32), generate


@intrinsic
def fill(_: Any, y: Any, at_y: Any, value: Any, blocks: Any) -> Any:
    """y[at_y + k] = value, for k < blocks * WIDTH."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for (ys,) in _blocks(context, builder, signature, values):
            builder.store(_broadcast(builder, values[-2]), ys, align=4)

    return _signature(types.void, [y], True), generate


@intrinsic
def copy_scaled(_: Any, y: Any, at_y: Any, x: Any, at_x: Any, scale: Any, blocks: Any) -> Any:
    """y[at_y + k] = scale * x[at_x + k], for k < blocks * WIDTH."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for ys, xs in _blocks(context, builder, signature, values):
            builder.store(_scaled(builder, xs, values[-2]), ys, align=4)

    return _signature(types.void, [y, x], True), generate


@intrinsic
def add_scaled(_: Any, y: Any, at_y: Any, x: Any, at_x: Any, scale: Any, blocks: Any) -> Any:
    """y[at_y + k] += scale * x[at_x + k], for k < blocks * WIDTH."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for ys, xs in _blocks(context, builder, signature, values):
            x, y = builder.load(xs, align=4), builder.load(ys, align=4)
            builder.store(
                _multiply_add(builder, x, _broadcast(builder, values[-2]), y), ys, align=4
            )

    return _signature(types.void, [y, x], True), generate


@intrinsic
def damp(_: Any, y: Any, at_y: Any, x: Any, at_x: Any, scale: Any, blocks: Any) -> Any:
    """y[at_y + k] /= 1 + max(scale * x[at_x + k], 0), for k < blocks * WIDTH."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for ys, xs in _blocks(context, builder, signature, values):
            excess = _scaled(builder, xs, values[-2])
            excess = builder.select(builder.fcmp_ordered(">", excess, _ZEROS), excess, _ZEROS)
            divisor = builder.fadd(excess, ir.Constant(_VECTOR, [1.0] * WIDTH))
            builder.store(builder.fdiv(builder.load(ys, align=4), divisor), ys, align=4)

    return _signature(types.void, [y, x], True), generate


@intrinsic
def multiply(
    _: Any, z: Any, at_z: Any, y: Any, at_y: Any, x: Any, at_x: Any, scale: Any, blocks: Any
) -> Any:
    """z[at_z + k] = y[at_y + k] * x[at_x + k] * scale, for k < blocks * WIDTH."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for zs, ys, xs in _blocks(context, builder, signature, values):
            product = builder.fmul(builder.load(ys, align=4), _scaled(builder, xs, values[-2]))
            builder.store(product, zs, align=4)

    return _signature(types.void, [z, y, x], True), generate


@intrinsic
def dot(_: Any, y: Any, at_y: Any, x: Any, at_x: Any, blocks: Any) -> Any:
    """The sum of y[at_y + k] * x[at_x + k], for k < blocks * WIDTH."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums = cgutils.alloca_once(builder, _VECTOR)
        builder.store(_ZEROS, sums)
        for pointers in _blocks(context, builder, signature, values):
            y, x = (builder.load(pointer, align=4) for pointer in pointers)
            builder.store(_multiply_add(builder, y, x, builder.load(sums)), sums)
        total = builder.load(sums)
        for half in (8, 4, 2, 1):
            total = builder.fadd(total, _shuffle(builder, total, [k ^ half for k in range(WIDTH)]))
        return builder.extract_element(total, _LANE(0))

    return _signature(types.float32, [y, x], False), generate


@intrinsic
def above(_: Any, x: Any, at_x: Any, least: Any) -> Any:
    """A number whose bit k says whether x[at_x + k] > least, or is NaN, for k < WIDTH."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        block = builder.bitcast(builder.gep(data, [values[1]]), _VECTOR.as_pointer())
        flags = builder.fcmp_unordered(
            ">", builder.load(block, align=4), _broadcast(builder, values[2])
        )
        return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(x, types.intp, types.float32), generate


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.Constant(ir.IntType(1), False))

    return types.int64(types.int64), generate
