"""Kernels for the softmax: the exponential, a row's normaliser, and its highest entries."""

import numpy as np
from numba import njit

from ...simd import inner_kernel

_BLOCK = 256  # entries that are passed over at once if none is high enough
_LOWEST_EXPONENT = np.float32(-80)
_LOG2_E = np.float32(1.442695041)
_LN2_HIGH, _LN2_LOW = np.float32(0.693359375), np.float32(-2.12194440e-4)  # their sum is ln 2
_FLOAT_BIAS, _FLOAT_MANTISSA_BITS = 127, 23
_SIGN_BIT, _OTHER_BITS = 31, 0x7FFFFFFF


@njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy", forceinline=True)
def exp(x: np.float32) -> np.float32:
    """e^x for x <= 0, to float32's precision. Unlike libm's, a loop over it is vectorised."""
    f = np.float32
    # e^x = 2^n e^r with |r| <= ln(2) / 2
    x = x if x > _LOWEST_EXPONENT else _LOWEST_EXPONENT
    n = np.rint(x * _LOG2_E)
    r = x - n * _LN2_HIGH - n * _LN2_LOW
    series = f(1 / 24) + r * (f(1 / 120) + r * f(1 / 720))
    series = f(1) + r * (f(1) + r * (f(1 / 2) + r * (f(1 / 6) + r * series)))
    power_of_two = np.int32((np.int32(n) + _FLOAT_BIAS) << _FLOAT_MANTISSA_BITS)
    return series * power_of_two.view(np.float32)


@njit(cache=True, nogil=True, forceinline=True)
def highest(values: np.ndarray) -> np.float32:
    """The maximum of a float32 vector. It compares integers, which LLVM vectorises."""
    best = np.int32(-_OTHER_BITS)
    for k in range(len(values)):
        best = max(best, _in_order(np.float32(values[k]).view(np.int32)))
    return np.int32(_in_order(best)).view(np.float32)


@njit(cache=True, nogil=True, forceinline=True)
def _in_order(bits: np.int32) -> np.int32:
    """A float's bits as an integer that sorts as the float does. It is its own inverse."""
    return np.int32(bits ^ ((bits >> _SIGN_BIT) & _OTHER_BITS))


@inner_kernel
def log_sum_exp(logits: np.ndarray, out: np.ndarray) -> None:
    """The logarithm of the softmax's denominator, from (rows, tokens) into (rows)."""
    for r in range(len(logits)):
        row = logits[r]
        peak, total = highest(row), np.float32(0)
        for k in range(len(row)):
            total += exp(row[k] - peak)
        out[r] = peak + np.log(total)


@njit(cache=True, nogil=True, _nrt=False)
def top_k(logits: np.ndarray, values: np.ndarray, tokens: np.ndarray) -> None:
    """The k highest of (rows, tokens), best first, into `values` and `tokens`, both (rows, k)."""
    last = values.shape[1] - 1
    for r in range(len(logits)):
        best, chosen = values[r], tokens[r]
        for place in range(last + 1):
            best[place], chosen[place] = -np.inf, place
        for start in range(0, logits.shape[1], _BLOCK):
            block = logits[r, start : start + _BLOCK]
            if highest(block) <= best[last]:
                continue
            for k in range(len(block)):
                if block[k] > best[last]:
                    place = last
                    while place and best[place - 1] < block[k]:
                        best[place], chosen[place] = best[place - 1], chosen[place - 1]
                        place -= 1
                    best[place], chosen[place] = block[k], start + k
