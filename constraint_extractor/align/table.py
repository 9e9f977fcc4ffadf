"""The table of word pairs that both directions share: a small hash table for each source word."""

from dataclasses import dataclass

import numpy as np
from numba import njit

_EMPTY = -1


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
    def of(cls, words: int, src: np.ndarray, tgt: np.ndarray, counts: np.ndarray) -> "PairTable":
        """From distinct pairs, sorted by source word."""
        bounds = np.r_[0, np.cumsum(np.bincount(src, minlength=words + 1))]
        rows, pairs = _place(bounds, tgt)
        targets = np.r_[tgt, _EMPTY].astype(np.int32)
        return cls(rows, targets[pairs], np.r_[counts, 0].astype(np.float32)[pairs])

    def pairs(self, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The source and target words of these slots."""
        return np.searchsorted(self.rows, slots, side="right") - 1, self.targets[slots]


@njit(cache=True, nogil=True, inline="always")
def _places(word: int, first: int, mask: int) -> tuple[np.uint64, np.uint64]:
    """Word ids follow the order of their hashes, so their low bits are a hash already."""
    return np.uint64(first + (word & mask)), np.uint64(first + (word * 0x9E3779B1 >> 24 & mask))


@njit(cache=True, nogil=True, inline="always")
def slot_of(targets: np.ndarray, first: int, mask: int, word: int) -> np.uint64:
    """The slot of the word in the row that starts at `first`, or 0."""
    a, b = _places(word, first, mask)
    return max(a * np.uint64(targets[a] == word), b * np.uint64(targets[b] == word))


@njit(cache=True, nogil=True)
def _place(bounds: np.ndarray, tgt: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows, and for each slot its pair or -1. A row doubles until its pairs fit."""
    rows = np.ones(len(bounds), np.int64)
    pairs: np.ndarray = np.full(len(bounds), _EMPTY, np.int32)
    for s in range(len(bounds) - 1):
        size, pair = 1, bounds[s]
        while size < 2 * (bounds[s + 1] - bounds[s]) - 1:
            size *= 2
        while True:
            if rows[s] + size > len(pairs):
                pairs = np.concatenate((pairs, np.full(len(pairs) // 2 + size, _EMPTY, np.int32)))
            while pair < bounds[s + 1] and _insert(pairs, rows[s], size - 1, tgt, pair):
                pair += 1
            if pair == bounds[s + 1]:
                break
            pairs[rows[s] : rows[s] + size] = _EMPTY
            size, pair = 2 * size, bounds[s]
        rows[s + 1] = rows[s] + size
    return rows, pairs[: rows[-1]]


@njit(cache=True, nogil=True, inline="always")
def _insert(pairs: np.ndarray, first: int, mask: int, tgt: np.ndarray, pair: int) -> bool:
    slot = np.uint64(0)
    for _ in range(60):
        a, b = _places(tgt[pair], first, mask)
        slot = b if slot == a else a
        pair, pairs[slot] = pairs[slot], pair
        if pair == _EMPTY:
            break
    return pair == _EMPTY


def cooccurring_pairs(
    src_bounds: np.ndarray,
    src: np.ndarray,
    tgt_bounds: np.ndarray,
    tgt: np.ndarray,
    share: tuple[int, int],
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The word pairs worth a slot, and a first guess at their link counts.

    Only the source words `s` with `s % share[1] == share[0]` are taken.
    """
    lines = len(src_bounds) - 1
    src_bounds, src = _distinct(src_bounds, src, *share)
    tgt_bounds, tgt = _distinct(tgt_bounds, tgt, 0, 1)
    posting_bounds = np.r_[0, np.cumsum(np.bincount(src))]
    postings = _invert(src_bounds, src, posting_bounds)
    return _associate(posting_bounds, postings, tgt_bounds, tgt, np.bincount(tgt), lines)


@njit(cache=True, nogil=True)
def _distinct(
    bounds: np.ndarray, ids: np.ndarray, remainder: int, divisor: int
) -> tuple[np.ndarray, np.ndarray]:
    last_line = np.full(ids.max() + 1 if len(ids) else 0, -1, np.int64)
    kept_bounds, kept, size = np.zeros_like(bounds), np.empty_like(ids), 0
    for line in range(len(bounds) - 1):
        for word in ids[bounds[line] : bounds[line + 1]]:
            if last_line[word] != line and word % divisor == remainder:
                last_line[word], kept[size] = line, word
                size += 1
        kept_bounds[line + 1] = size
    return kept_bounds, kept[:size]


@njit(cache=True, nogil=True)
def _invert(bounds: np.ndarray, ids: np.ndarray, posting_bounds: np.ndarray) -> np.ndarray:
    postings, free = np.empty(len(ids), np.int32), posting_bounds.copy()
    for line in range(len(bounds) - 1):
        for word in ids[bounds[line] : bounds[line + 1]]:
            postings[free[word]] = line
            free[word] += 1
    return postings


@njit(cache=True, nogil=True)
def _associate(
    posting_bounds: np.ndarray,
    postings: np.ndarray,
    tgt_bounds: np.ndarray,
    tgt: np.ndarray,
    tgt_lines: np.ndarray,
    lines: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    together, seen = np.zeros(len(tgt_lines), np.int32), np.empty(len(tgt_lines) + 1, np.int32)
    sources, targets, guesses = [], [], []
    for s in range(len(posting_bounds) - 1):
        size = 0
        for line in postings[posting_bounds[s] : posting_bounds[s + 1]]:
            for k in range(tgt_bounds[line], tgt_bounds[line + 1]):
                t = np.uint32(tgt[np.uint64(k)])
                seen[np.uint64(size)] = t
                size += together[t] == 0
                together[t] += 1
        src_lines = posting_bounds[s + 1] - posting_bounds[s]
        for t in seen[:size]:
            both, rarer = together[t], min(src_lines, tgt_lines[t])
            together[t] = 0
            chance = src_lines * tgt_lines[t] / lines
            associated = both > 3 * chance and both >= (0.01 if both > 1 else 0.15) * rarer
            common = both >= chance and both >= max(0.1 * rarer, 0.002 * lines)
            if associated or common:
                sources.append(np.int32(s))
                targets.append(t)
                excess = both - 0.9 * chance
                guesses.append(
                    np.float32(excess * (excess**2 / (src_lines * tgt_lines[t])) ** 0.25)
                )
    return np.array(sources), np.array(targets), np.array(guesses)
