"""Three float32 vector loops for numba kernels.

LLVM vectorises only long loops well, and a sentence is short. These work on blocks of `WIDTH`
numbers at flat offsets of C-contiguous arrays, with no remainder and no bounds check.
"""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

WIDTH = 16
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)

# For kernels that allocate nothing: without numba's reference counts, a slice costs nothing.
_INNER = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy", "_nrt": False}
inner_kernel = njit(cache=True, nogil=True, **_INNER)
# The same for a short one, where handing over tuples of arrays would cost more than the work.
inlined_kernel = njit(cache=True, nogil=True, forceinline=True, **_INNER)


def _signature(result: Any, arrays: list[Any], scaled: bool) -> Any:
    if not all(array.dtype == types.float32 and array.layout == "C" for array in arrays):
        raise TypeError("vector loops take C-contiguous float32 arrays")
    placed = [kind for array in arrays for kind in (array, types.intp)]
    return result(*placed, *[types.float32] * scaled, types.intp)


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
    order = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), lanes)
    return builder.shuffle_vector(vector, vector, order)


def _scaled(builder: Any, block: Any, scale: Any) -> Any:
    first = builder.insert_element(ir.Constant(_VECTOR, None), scale, ir.IntType(32)(0))
    return builder.fmul(builder.load(block, align=4), _shuffle(builder, first, [0] * WIDTH))


@intrinsic
def add_scaled(_: Any, y: Any, at_y: Any, x: Any, at_x: Any, scale: Any, blocks: Any) -> Any:
    """y[at_y + k] += scale * x[at_x + k], for k < blocks * WIDTH."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for ys, xs in _blocks(context, builder, signature, values):
            total = builder.fadd(builder.load(ys, align=4), _scaled(builder, xs, values[-2]))
            builder.store(total, ys, align=4)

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
        builder.store(ir.Constant(_VECTOR, None), sums)
        for pointers in _blocks(context, builder, signature, values):
            product = builder.fmul(*(builder.load(pointer, align=4) for pointer in pointers))
            builder.store(builder.fadd(builder.load(sums), product), sums)
        total = builder.load(sums)
        for half in (8, 4, 2, 1):
            total = builder.fadd(total, _shuffle(builder, total, [k ^ half for k in range(WIDTH)]))
        return builder.extract_element(total, ir.IntType(32)(0))

    return _signature(types.float32, [y, x], False), generate
