"""The span pairs of a shard that are worth scoring."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...align.links import Links
from ...corpus.side import Side
from ...hashing import hash_packed, mix_arrays
from ...simd import exact_kernel
from ..spans import TermSpans
from .proposer import MAX_SPAN, Spans
from .quota import MOST_TIMES_QUOTA, best_rows
from .tokens import Tokens

CONSISTENCY_WEIGHT = 8  # in the score that ranks a line's pairs, beside their spans' logits
_CONSISTENCY_PRIOR = 0.1  # links that count as leading elsewhere, so that weak links give little
_KEPT_PER_TOKEN, _KEPT_PER_LINE = 0.4, 6  # the quota of a line's pairs
_FIRST_ROOM = 1 << 16  # for one line's pairs


@dataclass(frozen=True)
class Candidates:
    """Tuples hold the source's and then the target's. The arrays have a row for each pair."""

    sides: tuple[Side, Side]
    tokens: tuple[Tokens, Tokens]
    spans: tuple[Spans, Spans]
    token_mass: tuple[np.ndarray, np.ndarray]  # the strength of each token's links
    links: Links
    line: np.ndarray
    members: tuple[np.ndarray, np.ndarray]  # the pair's rows in `spans`
    shared: np.ndarray  # the strength of the links between its two spans
    consistency: np.ndarray  # how near the two come to being aligned to each other alone

    @cached_property
    def keys(self) -> np.ndarray:
        """The hash of each pair's words."""
        return mix_arrays(*(spans.key[rows] for spans, rows in zip(self.spans, self.members)))

    @cached_property
    def line_keys(self) -> np.ndarray:
        """(lines) the hash of each line's two texts."""
        return mix_arrays(*(hash_packed(side.text) for side in self.sides))

    @cached_property
    def places(self) -> np.ndarray:
        """(pairs, 4): the source's start and end token, and the target's."""
        (src, tgt), (i, j) = self.spans, self.members
        return np.stack([src.start[i], src.end[i], tgt.start[j], tgt.end[j]], axis=1)

    @property
    def pairs(self) -> TermSpans:
        """All the pairs as terms, with their consistency for a confidence."""
        return TermSpans.of(self.places, self.consistency)


class _Pairs(NamedTuple):
    """The columns of `Candidates` that the kernel fills."""

    src: np.ndarray
    tgt: np.ndarray
    shared: np.ndarray
    consistency: np.ndarray

    @classmethod
    def empty(cls, room: int) -> _Pairs:
        return cls(*np.empty((2, room), np.int64), *np.empty((2, room), np.float32))


class _LinksBySource(NamedTuple):
    bounds: np.ndarray  # (source tokens + 1)
    tgt: np.ndarray  # (links)
    strength: np.ndarray
    src_running: np.ndarray  # (source tokens + 1) the strength of the links before each token
    tgt_running: np.ndarray


def propose_pairs(
    sides: tuple[Side, Side],
    tokens: tuple[Tokens, Tokens],
    spans: tuple[Spans, Spans],
    links: Links,
) -> Candidates:
    """Each line's best pairs of spans that have a link between them."""
    src, tgt = sides
    strength = links.strength
    src_mass = np.bincount(links.src, strength, len(src.tokens)).astype(float, copy=False)
    tgt_mass = np.bincount(links.tgt, strength, len(tgt.tokens)).astype(float, copy=False)
    by_source = _LinksBySource(
        bounds=_running(np.bincount(links.src, minlength=len(src.tokens))),
        tgt=links.tgt,
        strength=strength,
        src_running=_running(src_mass),
        tgt_running=_running(tgt_mass),
    )
    first_spans = _running(np.bincount(spans[1].start, minlength=len(tgt.tokens)))
    line_tokens = np.diff(src.bounds) + np.diff(tgt.bounds)
    quotas = (line_tokens * _KEPT_PER_TOKEN + _KEPT_PER_LINE).astype(np.int64)

    kept, sizes = _Pairs.empty(MOST_TIMES_QUOTA * quotas.sum()), np.zeros(len(quotas), np.int64)
    room, has_fitted = _FIRST_ROOM, False
    while not has_fitted:
        pulled = np.zeros(len(tgt.tokens), np.float32)
        scratch = _Pairs.empty(room), np.empty(room), np.empty(room), np.empty(room, np.int64)
        has_fitted = _link_spans(
            *spans, by_source, first_spans, quotas, pulled, *scratch, kept, sizes
        )
        room *= 4
    line = np.repeat(np.arange(len(sizes)), sizes)
    i, j, shared, consistency = (column[: len(line)] for column in kept)
    mass = src_mass, tgt_mass
    return Candidates(sides, tokens, spans, mass, links, line, (i, j), shared, consistency)


def _running(values: np.ndarray) -> np.ndarray:
    """(values + 1) the sum of the values before each."""
    sums = np.zeros(len(values) + 1, values.dtype)
    np.cumsum(values, out=sums[1:])
    return sums


@exact_kernel
def _link_spans(
    src: Spans,
    tgt: Spans,
    links: _LinksBySource,
    first_spans: np.ndarray,
    quotas: np.ndarray,
    pulled: np.ndarray,
    found: _Pairs,
    scores: np.ndarray,
    scratch: np.ndarray,
    rows: np.ndarray,
    kept: _Pairs,
    sizes: np.ndarray,
) -> bool:
    """Fill `kept`, and `sizes` (lines). False if a line has more linked pairs than `found` holds.

    `first_spans` (target tokens + 1) is the first target span that starts at or after each token.
    `pulled` (target tokens) starts as zeros, and holds the links of one source span at a time.
    """
    # A pair must do as well as the two least likely spans would with perfect links.
    least = src.least_logit + tgt.least_logit + CONSISTENCY_WEIGHT
    size = 0
    for line in range(len(quotas)):
        count = np.uint64(0)
        for i in range(np.uint64(src.bounds[line]), np.uint64(src.bounds[line + 1])):
            start, end = np.uint64(src.start[i]), np.uint64(src.end[i])
            own_links = range(np.uint64(links.bounds[start]), np.uint64(links.bounds[end]))
            low, high = len(pulled), -1
            for k in own_links:
                pulled[np.uint64(links.tgt[k])] += links.strength[k]
                low, high = min(low, links.tgt[k]), max(high, links.tgt[k])
            src_mass = links.src_running[end] - links.src_running[start]

            first = max(first_spans[max(low - MAX_SPAN + 1, 0)], tgt.bounds[line])
            last = first_spans[high + 1]
            if np.int64(count) + last - first > len(scores):
                return False
            for j in range(np.uint64(first), np.uint64(last)):
                tgt_start, tgt_end = np.uint64(tgt.start[j]), np.uint64(tgt.end[j])
                shared = 0.0
                for t in range(tgt_start, tgt_end):
                    shared += pulled[t]
                tgt_mass = links.tgt_running[tgt_end] - links.tgt_running[tgt_start]
                consistency = shared / (src_mass + tgt_mass - shared + _CONSISTENCY_PRIOR)
                found.src[count], found.tgt[count] = i, j
                found.shared[count], found.consistency[count] = shared, consistency
                scores[count] = src.logit[i] + tgt.logit[j] + CONSISTENCY_WEIGHT * consistency
                count += np.uint64(shared > 0)
            for k in own_links:
                pulled[np.uint64(links.tgt[k])] = 0

        sizes[line] = best_rows(scores[: np.int64(count)], least, quotas[line], scratch, rows)
        for row in rows[: sizes[line]]:
            kept.src[size], kept.tgt[size] = found.src[row], found.tgt[row]
            kept.shared[size], kept.consistency[size] = found.shared[row], found.consistency[row]
            size += 1
    return True
