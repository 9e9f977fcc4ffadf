"""Sets of 64-bit hashes, and sums for each hash: how words and phrases are counted."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit

Tally = tuple[np.ndarray, np.ndarray]  # sorted distinct keys (n), and their sums (n, columns)


@dataclass(frozen=True)
class KeySet:
    """Sorted hashes. Those with the same top bits are `keys[starts[b]:starts[b + 1]]`."""

    keys: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray) -> "KeySet":
        """`keys` must be sorted and distinct."""
        sizes = np.bincount(_buckets(keys, len(keys) // 2 + 1), minlength=len(keys) // 2 + 1)
        return cls(keys, np.r_[0, np.cumsum(sizes)].astype(np.uint32))

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Each key's index; an absent one gets `len(self)`."""
        return _find_all(self.keys, self.starts, keys)


@njit(cache=True, nogil=True, inline="always")
def _bucket(key: int, buckets: int) -> int:
    return (((key >> 32) + (1 << 31)) * buckets) >> 32


@njit(cache=True, nogil=True)
def _buckets(keys: np.ndarray, buckets: int) -> np.ndarray:
    return np.array([_bucket(key, buckets) for key in keys], np.int64)


@njit(cache=True, nogil=True, inline="always")
def find(keys: np.ndarray, starts: np.ndarray, key: int) -> int:
    bucket = _bucket(key, len(starts) - 1)
    for k in range(np.int64(starts[bucket]), np.int64(starts[bucket + 1])):
        if keys[k] == key:
            return k
    return len(keys)


@njit(cache=True, nogil=True)
def _find_all(keys: np.ndarray, starts: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    found = np.empty(len(wanted), np.int32)
    for k in range(len(wanted)):
        found[k] = find(keys, starts, wanted[k])
    return found


def tally(keys: np.ndarray, values: np.ndarray, kind: Any = "quicksort") -> Tally:
    """The sum of the rows of `values` for each distinct key. Integer sums have no order."""
    return _sum_runs(keys, values, keys.argsort(kind=kind))


@njit(cache=True, nogil=True)
def _sum_runs(keys: np.ndarray, values: np.ndarray, order: np.ndarray) -> Tally:
    ordered = keys[order]
    size = np.sum(ordered[1:] != ordered[:-1]) + (len(keys) > 0)
    distinct, sums = np.empty(size, np.int64), np.zeros((size, values.shape[1]), values.dtype)
    row = -1
    for k in range(len(keys)):
        row += k == 0 or ordered[k] != ordered[k - 1]
        distinct[row] = ordered[k]
        for column in range(values.shape[1]):
            sums[row, column] += values[order[k], column]
    return distinct, sums


def add_up(rows: Iterable[Sequence[Tally]]) -> list[Tally]:
    """The sum of each column of tallies. They are merged as they come, so that few are held."""

    def merge(parts: list[Tally]) -> None:
        keys, values = (np.concatenate(column) for column in zip(*parts))
        parts.clear()
        parts.append(tally(keys, values, "stable"))  # which merges sorted runs

    columns: defaultdict[int, list[Tally]] = defaultdict(list)
    for row in rows:
        for k, part in enumerate(row):
            parts = columns[k]
            parts.append(part)
            if 2 * sum(len(keys) for keys, _ in parts[1:]) > len(parts[0][0]):
                merge(parts)
    for parts in columns.values():
        merge(parts)
    return [parts[0] for parts in columns.values()]
