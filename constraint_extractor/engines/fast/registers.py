"""A float32 vector that stays in the processor's registers, for numba kernels: one head's numbers.

Its size is the length of a tuple, since that is known when a kernel is compiled. Offsets are flat,
into C-contiguous float32 arrays, and are not checked.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from ...simd import WIDTH

_ANY_ORDER = ("reassoc", "contract")


class _Vector(types.Type):
    def __init__(self, size: int) -> None:
        self.size = size
        super().__init__(f"Vector({size})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.FloatType(), kind.size))


def sized(size: int) -> tuple[int, ...]:
    """What `zeros` takes for a size, which is a multiple of `WIDTH`."""
    return (0,) * (size // WIDTH)


def _pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """For the arguments (array, offset, vector)."""
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]]), values[2].type.as_pointer())


@intrinsic
def zeros(_: Any, size: Any) -> Any:
    """A vector of zeros."""
    kind = _Vector(len(size) * WIDTH)
    return kind(size), lambda context, *_: ir.Constant(context.get_value_type(kind), None)


@intrinsic
def load(_: Any, array: Any, offset: Any, like: Any) -> Any:
    """The vector at an offset, of the same size as another."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, values), align=4)

    return like(array, types.intp, like), generate


@intrinsic
def save(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    """Write a vector at an offset."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _pointer(context, builder, signature, values), align=4)

    return types.void(array, types.intp, vector), generate


@intrinsic
def plus_scaled(_: Any, total: Any, vector: Any, scale: Any) -> Any:
    """total + vector * scale."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(values[1], values[2], ir.IntType(32)(0))
        lanes = ir.Constant(ir.VectorType(ir.IntType(32), vector.size), None)
        product = builder.fmul(
            values[1], builder.shuffle_vector(first, first, lanes), flags=_ANY_ORDER
        )
        return builder.fadd(values[0], product, flags=_ANY_ORDER)

    return total(total, vector, types.float32), generate


@intrinsic
def dot(_: Any, first: Any, second: Any) -> Any:
    """The sum of two vectors' products."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        products, number = builder.fmul(*values, flags=_ANY_ORDER), ir.FloatType()
        add_up = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(number, [number, products.type]),
            f"llvm.vector.reduce.fadd.v{first.size}f32",
        )
        return builder.call(add_up, [number(-0.0), products], fastmath=_ANY_ORDER)

    return types.float32(first, second), generate
