"""64-bit hashes of strings and of numbers. Models store them, so they must never change."""

import numpy as np

from .mixing import mix_numbers
from .simd import exact_kernel, inlined_kernel

mix = inlined_kernel(mix_numbers)  # for use inside kernels


def mix_arrays(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """`mix` of each row of two arrays of one length."""
    mixed = np.empty(len(a), np.int64)
    _mix_rows(np.ascontiguousarray(a, np.int64), np.ascontiguousarray(b, np.int64), mixed)
    return mixed


def hash_strings(strings: list[str]) -> np.ndarray:
    """A hash for each of the strings, which hold no NUL."""
    return hash_packed(np.frombuffer(bytearray("\0".join([*strings, ""]), "utf-8"), np.uint8))


def hash_packed(packed: np.ndarray) -> np.ndarray:
    """The same for their bytes, with a NUL after each."""
    hashes = np.empty(len(packed) - np.count_nonzero(packed), np.int64)
    _hash_bytes(packed, hashes)
    return hashes


@exact_kernel
def _mix_rows(a: np.ndarray, b: np.ndarray, mixed: np.ndarray) -> None:
    for k in range(len(a)):
        mixed[k] = mix(a[k], b[k])


@exact_kernel
def _hash_bytes(packed: np.ndarray, hashes: np.ndarray) -> None:
    string, state = 0, np.int64(0)
    for byte in packed:
        if byte:
            state = mix(state, np.int64(byte))
        else:
            hashes[string] = state
            string, state = string + 1, np.int64(0)
