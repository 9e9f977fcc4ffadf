"""Keeping the best few of a line's spans, or of its pairs of spans."""

import numpy as np

from ...simd import exact_kernel

MOST_TIMES_QUOTA = 2  # those that tie with the last are kept too, up to this many quotas in all


@exact_kernel
def best_rows(
    scores: np.ndarray, least: float, quota: int, scratch: np.ndarray, rows: np.ndarray
) -> int:
    """Put the rows of the `quota` best scores of at least `least` in `rows`; return their number.

    They keep their order. `scratch` and `rows` are at least as long as `scores`.
    """
    high_enough = 0
    for k in range(len(scores)):
        scratch[high_enough] = scores[k]
        high_enough += scores[k] >= least
    if high_enough > quota:
        least = _select(scratch, high_enough, high_enough - quota)
    size = 0
    ties_left = (MOST_TIMES_QUOTA - 1) * quota
    for k in range(len(scores)):
        rows[size] = k
        if scores[k] == least:
            size += ties_left > 0
            ties_left -= 1
        else:
            size += scores[k] > least
    return size


@exact_kernel
def _select(values: np.ndarray, size: int, rank: int) -> float:
    """The value that `values[:size]` would have at `rank` if sorted, by quickselect."""
    low, high = 0, size
    while True:
        pivot = values[(low + high) // 2]
        # Move the smaller values to the front, with no branch to mispredict.
        split, equal = low, 0
        for k in range(np.uint64(low), np.uint64(high)):
            value = values[k]
            values[k] = values[np.uint64(split)]
            values[np.uint64(split)] = value
            split += value < pivot
            equal += value == pivot
        if rank < split:
            high = split
        elif rank < split + equal or not equal:
            return pivot
        else:
            # Keep only the greater values, which would come after the equal ones.
            low = high
            for k in range(high - 1, split - 1, -1):
                value = values[np.uint64(k)]
                values[np.uint64(low - 1)] = value
                low -= value > pivot
