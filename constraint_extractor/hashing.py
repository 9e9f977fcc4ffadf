"""64-bit hashes of strings and of numbers. Models store them, so they must never change."""

from typing import Any

import numpy as np
from numba import njit


@njit(cache=True, nogil=True, inline="always")
def mix(a: Any, b: Any) -> Any:
    """A hash of two 64-bit numbers, in order."""
    h = (np.uint64(a) ^ (np.uint64(a) >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
    h = (h + np.uint64(b) + np.uint64(1)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.int64(h ^ (h >> np.uint64(32)))


@njit(cache=True, nogil=True)
def mix_arrays(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """`mix` of each row of two arrays of one length."""
    mixed = np.empty(len(a), np.int64)
    for k in range(len(a)):
        mixed[k] = mix(a[k], b[k])
    return mixed


@njit(cache=True, nogil=True)
def _hash_packed(packed: np.ndarray) -> np.ndarray:
    """From (bytes) of strings that each end with a NUL, to (strings) hashes."""
    hashes = np.zeros(np.sum(packed == 0), np.int64)
    k = 0
    for byte in packed:
        if byte:
            hashes[k] = mix(hashes[k], byte)
        else:
            k += 1
    return hashes


def hash_strings(strings: list[str]) -> np.ndarray:
    """A hash for each of the strings, which hold no NUL."""
    return hash_joined("\0".join([*strings, ""]))


def hash_joined(joined: str) -> np.ndarray:
    """The same for strings that are already joined, with a NUL after each."""
    return _hash_packed(np.frombuffer(joined.encode(), np.uint8).copy())
