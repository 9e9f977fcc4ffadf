"""Linear layers through oneDNN, which uses any processor's widest vectors, in float32 or int8.

The calls are torch's private ones. Each is tried once, and a slower way is taken if it fails.
"""

import logging
import math
from functools import cache
from typing import override

import numpy as np
import torch
from torch import Tensor

from ...simd import inner_kernel

_USUAL_ROWS = 64  # a hint for the layout of the weights
_LARGEST_BYTE = 127
_ZERO_POINT = 128  # inputs are unsigned bytes, for which oneDNN has fast kernels
_MOST_MIXED = 64  # inputs that are mixed with each other
_SMALLEST_PEAK = np.float32(1e-20)
_CALL_IS_GONE = (AttributeError, RuntimeError, TypeError)


class Linear:
    """`x @ weight.T + bias`, then a ReLU if asked for. `x` is (rows, inputs), in float32."""

    def __init__(self, weight: Tensor, bias: Tensor | None, relu: bool = False) -> None:
        self._weight, self._bias, self._relu = weight, bias, relu

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """(rows, outputs)."""
        out = torch.nn.functional.linear(torch.from_numpy(x), self._weight, self._bias)
        return (out.relu_() if self._relu else out).numpy()


class PackedLinear(Linear):
    """The same with the weights laid out once for oneDNN."""

    def __init__(self, weight: Tensor, bias: Tensor | None, relu: bool = False) -> None:
        super().__init__(torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS), bias)
        self._multiply = torch.ops.mkldnn._linear_pointwise.default
        self._afterwards = "relu" if relu else "none"

    @override
    def __call__(self, x: np.ndarray) -> np.ndarray:
        inputs = torch.from_numpy(x)
        return self._multiply(inputs, self._weight, self._bias, self._afterwards, [], "").numpy()


class Int8Linear(Linear):
    """Nearly the same in bytes. Each row has its own scale, so no line affects another."""

    largest_weight = _LARGEST_BYTE

    def __init__(self, weight: Tensor, bias: Tensor | None, relu: bool = False) -> None:
        outputs, inputs = weight.shape
        scales = weight.abs().amax(1).clamp(min=float(_SMALLEST_PEAK)) / self.largest_weight
        rounded = (weight / scales[:, None]).round_().to(torch.int8)
        packed = torch.ops.onednn.qlinear_prepack(rounded, [_USUAL_ROWS, inputs])
        weights = packed, scales, torch.zeros(outputs, dtype=torch.long)
        unscaled_floats = 1.0, 0, torch.float32
        self._arguments: tuple[object, ...] = (
            1.0,
            _ZERO_POINT,
            *weights,
            None,
            *unscaled_floats,
            "none",
            [],
            "",
        )
        self._multiply = torch.ops.onednn.qlinear_pointwise.default
        self._offsets = np.zeros(outputs, np.float32) if bias is None else bias.numpy()
        self._floor = np.float32(0 if relu else -np.inf)

    @override
    def __call__(self, x: np.ndarray) -> np.ndarray:
        rounded, scales = np.empty(x.shape, np.uint8), np.empty(len(x), np.float32)
        _quantise(x, rounded, scales)
        out = self._multiply(torch.from_numpy(rounded), *self._arguments).numpy()
        _restore(out, scales, self._offsets, self._floor)
        return out


class Int7Linear(Int8Linear):
    """For processors without VNNI, which add pairs of products in 16 bits."""

    largest_weight = _LARGEST_BYTE // 2


class EvenedLinear(Linear):
    """A layer in bytes for inputs of which a few are far larger than the rest.

    Such inputs would leave the others only a few levels. So they are first scaled by their
    weights and mixed by a Hadamard matrix, which is orthogonal; the weights undo both.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, kind: type[Linear]) -> None:
        scales = torch.linalg.vector_norm(weight, dim=0).clamp(min=float(_SMALLEST_PEAK))
        hadamard, pair = torch.ones(1, 1), torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / math.sqrt(2)
        while len(hadamard) < math.gcd(weight.shape[1], _MOST_MIXED):
            hadamard = torch.kron(hadamard, pair)
        mixed = (weight / scales).view(-1, len(hadamard)) @ hadamard
        self._layer = kind(mixed.view(weight.shape), bias)
        self._scales, self._hadamard = scales.numpy(), hadamard.numpy()

    @override
    def __call__(self, x: np.ndarray) -> np.ndarray:
        mixed = np.empty_like(x)
        _mix(x, self._scales, self._hadamard, mixed)
        return self._layer(mixed)


@cache
def best_linear(int8: bool) -> type[Linear]:
    """The fastest kind of layer that works with this torch on this processor."""
    # Elsewhere oneDNN may have only its reference code for bytes, which is very slow.
    if int8 and torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        for kind in (Int8Linear, Int7Linear):
            if _works(kind):
                return kind
    if int8:
        logging.getLogger(__name__).warning("--fast: this torch has no int8 here; using float32")
    return PackedLinear if _works(PackedLinear) else Linear


def _works(kind: type[Linear]) -> bool:
    size = _USUAL_ROWS
    try:
        out = kind(torch.ones(size, size), torch.ones(size))(np.ones((size, size), np.float32))
    except _CALL_IS_GONE:
        return False
    return np.allclose(out, size + 1)


@inner_kernel
def _mix(x: np.ndarray, scales: np.ndarray, matrix: np.ndarray, out: np.ndarray) -> None:
    """Each block of a row of `x * scales`, times a square matrix."""
    size = len(matrix)
    for r in range(len(x)):
        for first in range(0, x.shape[1], size):
            block = x[r, first : first + size]
            block_scales = scales[first : first + size]
            for j in range(size):
                total = np.float32(0)
                for k in range(size):
                    total += block[k] * block_scales[k] * matrix[j, k]
                out[r, first + j] = total


@inner_kernel
def _quantise(x: np.ndarray, rounded: np.ndarray, scales: np.ndarray) -> None:
    """x = (rounded - _ZERO_POINT) * scales, for (rows, inputs) and (rows)."""
    for r in range(len(x)):
        row, out = x[r], rounded[r]
        # Positive floats sort as their bits do.
        peak_bits = np.float32(_SMALLEST_PEAK).view(np.int32)
        for k in range(len(row)):
            peak_bits = max(peak_bits, np.float32(abs(row[k])).view(np.int32))
        scales[r] = np.int32(peak_bits).view(np.float32) / np.float32(_LARGEST_BYTE)
        inverse = np.float32(1) / scales[r]
        for k in range(len(row)):
            out[k] = np.int32(row[k] * inverse + np.float32(_ZERO_POINT + 0.5))


@inner_kernel
def _restore(out: np.ndarray, scales: np.ndarray, bias: np.ndarray, floor: np.float32) -> None:
    """out = max(out * scales + bias, floor), for (rows, outputs), (rows) and (outputs)."""
    for r in range(len(out)):
        row, scale = out[r], scales[r]
        for k in range(len(row)):
            value = row[k] * scale + bias[k]
            row[k] = floor if value < floor else value
