"""The hashes of `hashing` for many short strings, in numpy alone.

Every process that analyses text needs them, and loading numba would cost each half a second.
"""

from typing import Any

import numpy as np

_LONGEST_WORD = 1000  # bytes; each byte of the longest string takes a step of numpy's


def mix_numbers(a: Any, b: Any) -> Any:
    """A hash of two 64-bit numbers, in order; or of each row of two arrays."""
    h = (np.uint64(a) ^ (np.uint64(a) >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
    h = (h + np.uint64(b) + np.uint64(1)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.int64(h ^ (h >> np.uint64(32)))


def hash_words(joined: str) -> np.ndarray:
    """A hash for each of the strings that are joined here, with a NUL after each."""
    packed = np.frombuffer(bytearray(joined, "utf-8"), np.uint8)
    ends = np.flatnonzero(packed == 0)
    lengths = np.diff(ends, prepend=-1) - 1
    if lengths.max(initial=0) > _LONGEST_WORD:
        from .hashing import hash_packed

        return hash_packed(packed)
    hashes = np.zeros(len(ends), np.int64)
    unfinished = np.flatnonzero(lengths)
    places = (ends - lengths)[unfinished]
    while len(unfinished):
        hashes[unfinished] = mix_numbers(hashes[unfinished], packed[places])
        goes_on = packed[places + 1] != 0
        unfinished, places = unfinished[goes_on], places[goes_on] + 1
    return hashes
