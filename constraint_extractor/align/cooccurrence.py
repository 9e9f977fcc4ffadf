"""The word pairs that occur together more than by chance, from which training starts."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..simd import exact_kernel

# A pair is kept if it is associated: this many times as frequent as by chance, and in this share
# of the rarer word's lines, or in the larger share if the two meet only once.
_TIMES_CHANCE, _LEAST_SHARE, _LEAST_SHARE_IF_ONCE = 3, 0.01, 0.15
# Or if it is common: no rarer than by chance, and in these shares of that word's and of all lines.
_COMMON_SHARE, _COMMON_SHARE_OF_LINES = 0.1, 0.002
_CHANCE_DISCOUNT = 0.9
_PAIRS_PER_CALL = 1 << 20


class Sets(NamedTuple):
    """Set `n` has the members `members[bounds[n]:bounds[n + 1]]`."""

    bounds: np.ndarray  # int64
    members: np.ndarray  # int32

    @classmethod
    def of_words(cls, ids: np.ndarray, ranges: np.ndarray) -> Sets:
        """The distinct words of each (start, end) range of tokens."""
        bounds = np.zeros(len(ranges) + 1, np.int64)
        members = np.empty(np.sum(ranges[:, 1] - ranges[:, 0]), np.int32)
        last_seen = np.full(ids.max(initial=0) + 1, -1, np.int32)
        _distinct(ids, np.ascontiguousarray(ranges), last_seen, bounds, members)
        return cls(bounds, members[: bounds[-1]])

    @classmethod
    def joined(cls, parts: Sequence[Sets]) -> Sets:
        """All the sets of the parts, in order."""
        sizes = np.concatenate([np.diff(part.bounds) for part in parts])
        return cls(np.r_[0, sizes.cumsum()], np.concatenate([part.members for part in parts]))


class WordPairs(NamedTuple):
    """Distinct pairs of words, sorted by source word, with their numbers of links."""

    src: np.ndarray
    tgt: np.ndarray
    counts: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence[WordPairs]) -> WordPairs:
        """All the pairs of the parts, in order."""
        return cls(*map(np.concatenate, zip(*parts)))


def cooccurring_pairs(src: Sets, tgt: Sets, src_words: range) -> WordPairs:
    """The pairs of `src_words` that are worth a slot, with a first guess at their link counts.

    `src` and `tgt` hold the words of each line. The pairs count source words from the first of
    `src_words`.
    """
    first, end = src_words.start, src_words.stop
    sizes = np.bincount(src.members, minlength=end)[first:end]
    lines_of = Sets(np.r_[0, sizes.cumsum()], np.empty(sizes.sum(), np.int32))
    _invert(src, first, lines_of.bounds[:-1].copy(), lines_of.members)

    tgt_lines = np.bincount(tgt.members)
    together, met = np.zeros((2, len(tgt_lines) + 1), np.uint32)
    room = _PAIRS_PER_CALL + len(tgt_lines)
    found = WordPairs(*(np.empty(room, kind) for kind in (np.int32, np.int32, np.float32)))
    parts: list[WordPairs] = []
    done = 0
    while not parts or done < len(src_words):
        done, size = _associate(lines_of, done, tgt, tgt_lines, together, met, found)
        parts.append(WordPairs(*(column[:size].copy() for column in found)))
    return WordPairs.joined(parts)


@exact_kernel
def _distinct(
    ids: np.ndarray,
    ranges: np.ndarray,
    last_seen: np.ndarray,
    bounds: np.ndarray,
    members: np.ndarray,
) -> None:
    size = 0
    for line in range(len(ranges)):
        for token in range(ranges[line, 0], ranges[line, 1]):
            if last_seen[ids[token]] != line:
                last_seen[ids[token]] = line
                members[size] = ids[token]
                size += 1
        bounds[line + 1] = size


@exact_kernel
def _invert(words_of: Sets, first_word: int, free: np.ndarray, lines: np.ndarray) -> None:
    """List the lines of each word from `first_word` on, starting at its place in `free`."""
    for line in range(len(words_of.bounds) - 1):
        for k in range(words_of.bounds[line], words_of.bounds[line + 1]):
            word = words_of.members[k] - first_word
            if 0 <= word < len(free):
                lines[free[word]] = line
                free[word] += 1


@exact_kernel
def _associate(
    lines_of: Sets,
    first_word: int,
    tgt: Sets,
    tgt_lines: np.ndarray,
    together: np.ndarray,
    met: np.ndarray,
    found: WordPairs,
) -> tuple[int, int]:
    """Fill `found` from `first_word` on; return the word at which it is full, and its size.

    `tgt_lines` (target words) counts each word's lines. `together` and `met` are working space.
    """
    lines, size = len(tgt.bounds) - 1, 0
    for s in range(first_word, len(lines_of.bounds) - 1):
        if size >= _PAIRS_PER_CALL:
            return s, size
        words_met = np.uint64(0)
        for place in range(lines_of.bounds[s], lines_of.bounds[s + 1]):
            line = lines_of.members[place]
            for k in range(np.uint64(tgt.bounds[line]), np.uint64(tgt.bounds[line + 1])):
                t = np.uint32(tgt.members[k])
                met[words_met] = t
                words_met += np.uint64(together[t] == 0)
                together[t] += 1
        src_lines = lines_of.bounds[s + 1] - lines_of.bounds[s]
        for k in range(words_met):
            t = met[k]
            both, rarer = together[t], min(src_lines, tgt_lines[t])
            together[t] = 0
            chance = src_lines * tgt_lines[t] / lines
            least_share = _LEAST_SHARE if both > 1 else _LEAST_SHARE_IF_ONCE
            is_associated = both > _TIMES_CHANCE * chance and both >= least_share * rarer
            is_common = both >= max(chance, _COMMON_SHARE * rarer, _COMMON_SHARE_OF_LINES * lines)
            if is_associated or is_common:
                excess = both - _CHANCE_DISCOUNT * chance
                cosine = excess / math.sqrt(src_lines * tgt_lines[t])
                found.src[size], found.tgt[size] = s, t
                found.counts[size] = excess * math.sqrt(cosine)
                size += 1
    return len(lines_of.bounds) - 1, size
