"""Many ranges of numbers at once, as flat arrays."""

import numpy as np

from ..matching.matches import expand_ranges


def lookup(
    sorted_keys: np.ndarray, starts: np.ndarray, stops: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each key that lies in each range: the index of the range, and that of the key."""
    return expand_ranges(np.searchsorted(sorted_keys, starts), np.searchsorted(sorted_keys, stops))


def join(keys: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The indices of every key and other key that are equal."""
    order = np.argsort(others, kind="stable")
    rows, places = lookup(others[order], keys, keys + 1)
    return rows, order[places]
