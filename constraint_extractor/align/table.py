"""The table of word pairs that both directions share: a small hash table for each source word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..simd import exact_kernel, inlined_kernel

_EMPTY = -1
_MOST_EVICTIONS = 60  # before a row counts as too small
_GOLDEN_RATIO = 0x9E3779B1  # of 2 ** 32, for Fibonacci hashing


@dataclass(frozen=True)
class PairTable:
    """Source word `s` owns the slots `rows[s]:rows[s + 1]`, a power of two of them.

    A target word has two possible slots in a row (cuckoo hashing), so a look-up has no loop and no
    branch. Slot 0 is always empty.
    """

    rows: np.ndarray  # (source words + 2), the last word being the unknown one
    targets: np.ndarray  # (slots) target word, or -1
    counts: np.ndarray  # (slots) expected number of links

    @classmethod
    def of(cls, words: int, src: np.ndarray, tgt: np.ndarray, counts: np.ndarray) -> PairTable:
        """The rows of so many source `words`, from distinct pairs that are sorted by source."""
        bounds = np.searchsorted(src, np.arange(words + 1, dtype=src.dtype))
        tgt, counts = tgt.astype(np.int32, copy=False), counts.astype(np.float32, copy=False)
        rows = np.ones(words + 1, np.int64)
        room = 8 * len(tgt) + words + 1  # only the pages that are written take memory
        while True:
            table = rows, np.empty(room, np.int32), np.empty(room, np.float32)
            if _fill(bounds, tgt, counts, *table):
                return cls(rows, table[1][: rows[-1]], table[2][: rows[-1]])
            room *= 2

    @classmethod
    def joined(cls, tables: Sequence[PairTable]) -> PairTable:
        """The rows of the tables, one after another."""
        if len(tables) == 1:
            return tables[0]
        sizes = np.concatenate([[1], *(np.diff(table.rows) for table in tables)])
        targets = np.concatenate([tables[0].targets[:1], *(table.targets[1:] for table in tables)])
        counts = np.concatenate([tables[0].counts[:1], *(table.counts[1:] for table in tables)])
        return cls(sizes.cumsum(), targets, counts)

    @property
    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Its fields, as kernels take them."""
        return self.rows, self.targets, self.counts

    def pairs(self, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The source and target words of these slots, which are in order."""
        per_word = np.diff(np.searchsorted(slots, self.rows))
        return np.repeat(np.arange(len(per_word), dtype=np.int32), per_word), self.targets[slots]

    def slots(self, src: np.ndarray, tgt: np.ndarray) -> np.ndarray:
        """The inverse of `pairs`; 0 for a pair that is not in the table."""
        slots = np.empty(len(src), np.uint64)
        _find_slots(self.rows, self.targets, src, tgt, slots)
        return slots


@inlined_kernel
def _places(word: int, first: int, mask: int) -> tuple[np.uint64, np.uint64]:
    """Word ids follow the order of their hashes, so their low bits are a hash already."""
    second_hash = word * _GOLDEN_RATIO >> 24
    return np.uint64(first + (word & mask)), np.uint64(first + (second_hash & mask))


@inlined_kernel
def slot_of(targets: np.ndarray, first: int, mask: int, word: int) -> np.uint64:
    """The slot of the word in the row of `mask + 1` slots that starts at `first`, or 0."""
    one, other = _places(word, first, mask)
    # (x ^ word) - 1 is negative only where x is the word. A comparison would become a branch.
    at_one = np.uint64((np.int64(np.uint32(targets[one] ^ word)) - 1) >> 32)
    at_other = np.uint64((np.int64(np.uint32(targets[other] ^ word)) - 1) >> 32)
    return one & at_one | other & at_other


@exact_kernel
def _find_slots(
    rows: np.ndarray, targets: np.ndarray, src: np.ndarray, tgt: np.ndarray, slots: np.ndarray
) -> None:
    for k in range(len(slots)):
        first = rows[src[k]]
        slots[k] = slot_of(targets, first, rows[src[k] + 1] - first - 1, tgt[k])


@exact_kernel
def _fill(
    bounds: np.ndarray,
    words: np.ndarray,
    word_counts: np.ndarray,
    rows: np.ndarray,
    targets: np.ndarray,
    counts: np.ndarray,
) -> bool:
    """Place each row's `words[bounds[s]:bounds[s + 1]]`. False if `targets` has too little room.

    A row starts about half full, and doubles until its words fit.
    """
    targets[0], counts[0] = _EMPTY, 0
    for s in range(len(bounds) - 1):
        first, size = rows[s], 1
        while size < 2 * (bounds[s + 1] - bounds[s]) - 1:
            size *= 2
        while True:
            if first + size > len(targets):
                return False
            for empty in range(first, first + size):
                targets[empty], counts[empty] = _EMPTY, 0
            homeless = np.int32(_EMPTY)
            for pair in range(bounds[s], bounds[s + 1]):
                homeless, count, slot = words[pair], word_counts[pair], np.uint64(0)
                for _ in range(_MOST_EVICTIONS):
                    one, other = _places(homeless, first, size - 1)
                    slot = other if slot == one else one
                    homeless, targets[slot] = targets[slot], homeless
                    count, counts[slot] = counts[slot], count
                    if homeless == _EMPTY:
                        break
                if homeless != _EMPTY:
                    break
            if homeless == _EMPTY:
                break
            size *= 2
        rows[s + 1] = first + size
    return True
