"""Sets of 64-bit hashes, and sums for each hash: how words and phrases are counted."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..simd import exact_kernel, inlined_kernel

Tally = tuple[np.ndarray, np.ndarray]  # sorted distinct keys (n), and their sums (n, columns)


@dataclass(frozen=True)
class KeySet:
    """Sorted hashes. Those with the same top bits are `keys[starts[b]:starts[b + 1]]`."""

    keys: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray) -> KeySet:
        """`keys` must be sorted and distinct."""
        buckets = len(keys) // 2 + 1
        starts = np.zeros(buckets + 1, np.uint32)
        np.cumsum(np.bincount(_bucket.py_func(keys, buckets), minlength=buckets), out=starts[1:])
        return cls(keys, starts)

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Each key's index; an absent one gets `len(self)`."""
        found = np.empty(len(keys), np.int32)
        _find(self.keys, self.starts, np.ascontiguousarray(keys), found)
        return found


@inlined_kernel
def _bucket(key: int, buckets: int) -> int:
    """The key's top 32 bits, made positive and scaled to the number of buckets."""
    return (((key >> 32) + (1 << 31)) * buckets) >> 32


@exact_kernel
def _find(keys: np.ndarray, starts: np.ndarray, wanted: np.ndarray, found: np.ndarray) -> None:
    """Fill `found` (wanted). In two passes, so that the reads of many keys wait together."""
    for k in range(len(wanted)):
        found[k] = starts[np.uint64(_bucket(wanted[k], len(starts) - 1))]
    for k in range(len(wanted)):
        row = np.int64(found[k])
        while row < len(keys) and keys[np.uint64(row)] < wanted[k]:
            row += 1
        is_there = row < len(keys) and keys[np.uint64(row)] == wanted[k]
        found[k] = row if is_there else len(keys)


def tally(keys: np.ndarray, values: np.ndarray, kind: Any = "quicksort") -> Tally:
    """The sum of the rows of `values` for each distinct key. Integer sums have no order."""
    order = keys.argsort(kind=kind)
    ordered = keys[order].astype(np.int64, copy=False)
    starts_run = np.ones(len(keys), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts_run[1:])
    distinct = ordered[starts_run]
    sums = np.zeros((len(distinct), values.shape[1]), values.dtype)
    _sum_runs(np.ascontiguousarray(values), order, starts_run, sums)
    return distinct, sums


@exact_kernel
def _sum_runs(
    values: np.ndarray, order: np.ndarray, starts_run: np.ndarray, sums: np.ndarray
) -> None:
    """Add the rows of `values`, taken in `order`, to `sums` (runs, columns)."""
    run = -1
    for k in range(len(order)):
        run += starts_run[k]
        for column in range(values.shape[1]):
            sums[run, column] += values[order[k], column]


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
