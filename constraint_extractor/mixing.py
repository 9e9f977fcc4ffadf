"""The step that every hash is made of. Models store hashes, so it must never change."""

from typing import Any

import numpy as np


def mix_numbers(a: Any, b: Any) -> Any:
    """A hash of two 64-bit numbers, in order; or of each row of two arrays."""
    h = (np.uint64(a) ^ (np.uint64(a) >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
    h = (h + np.uint64(b) + np.uint64(1)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.int64(h ^ (h >> np.uint64(32)))
