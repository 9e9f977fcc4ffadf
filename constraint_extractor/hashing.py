"""64-bit hashes of strings and of numbers. Models store them, so they must never change."""

from typing import Any

import numpy as np

from .simd import exact_kernel, inlined_kernel


@inlined_kernel
def mix(a: Any, b: Any) -> Any:
    """A hash of two 64-bit numbers, in order."""
    h = (np.uint64(a) ^ (np.uint64(a) >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
    h = (h + np.uint64(b) + np.uint64(1)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.int64(h ^ (h >> np.uint64(32)))


def mix_arrays(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """`mix` of each row of two arrays of one length."""
    mixed = np.empty(len(a), np.int64)
    _mix_rows(np.ascontiguousarray(a, np.int64), np.ascontiguousarray(b, np.int64), mixed)
    return mixed


def hash_strings(strings: list[str]) -> np.ndarray:
    """A hash for each of the strings, which hold no NUL."""
    return hash_joined("\0".join([*strings, ""]))


def hash_joined(joined: str) -> np.ndarray:
    """The same for strings that are already joined, with a NUL after each."""
    return hash_packed(np.frombuffer(bytearray(joined, "utf-8"), np.uint8))


def hash_packed(packed: np.ndarray) -> np.ndarray:
    """The same for the bytes of such strings."""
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
