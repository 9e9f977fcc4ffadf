"""The hashes of `hashing` for many short strings, in numpy alone.

Every process that analyses text needs them, and loading numba would cost each half a second.
"""

import numpy as np

from .mixing import mix_numbers

_LONGEST_WORD = 1000  # bytes; each byte of the longest string takes a step of numpy's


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
