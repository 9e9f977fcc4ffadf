"""The span pairs of a shard that are worth scoring."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit

from ...align.links import Links
from ...corpus.side import Side
from ...hashing import hash_strings, mix_arrays
from ..spans import TermSpans
from .proposer import MAX_SPAN, Spans, best_of_each
from .tokens import Tokens

_KEPT_PER_TOKEN, _KEPT_PER_LINE = 0.4, 6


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
        return mix_arrays(*(spans.key[rows] for spans, rows in zip(self.spans, self.members)))

    @cached_property
    def line_keys(self) -> np.ndarray:
        return mix_arrays(*(hash_strings(side.lines) for side in self.sides))

    @cached_property
    def places(self) -> np.ndarray:
        """(pairs, 4): the source's start and end token, and the target's."""
        sides = zip(self.spans, self.members)
        return np.stack([edge[rows] for s, rows in sides for edge in (s.start, s.end)], axis=1)

    @property
    def pairs(self) -> TermSpans:
        places = self.places.astype(np.int64)
        return TermSpans(places[:, :2], places[:, 2:], self.consistency)


def propose_pairs(
    sides: tuple[Side, Side],
    tokens: tuple[Tokens, Tokens],
    spans: tuple[Spans, Spans],
    links: Links,
) -> Candidates:
    src, tgt = sides
    strength = links.strength
    mass = (
        np.bincount(links.src, strength, len(src.tokens)),
        np.bincount(links.tgt, strength, len(tgt.tokens)),
    )
    link_bounds = np.r_[0, np.bincount(links.src, minlength=len(src.tokens)).cumsum()]
    running = np.r_[0.0, mass[0].cumsum()], np.r_[0.0, mass[1].cumsum()]
    quotas = (
        (np.diff(src.bounds) + np.diff(tgt.bounds)) * _KEPT_PER_TOKEN + _KEPT_PER_LINE
    ).astype(np.int64)
    rows, values = _linked_pairs(*spans, link_bounds, links.tgt, strength, *running, quotas)
    line, i, j = np.ascontiguousarray(rows.T)
    return Candidates(
        (src, tgt), tokens, spans, mass, links, line, (i, j), *np.ascontiguousarray(values.T)
    )


@njit(cache=True, nogil=True, error_model="numpy")
def _linked_pairs(
    src: Spans,
    tgt: Spans,
    link_bounds: np.ndarray,
    link_tgt: np.ndarray,
    strength: np.ndarray,
    src_running: np.ndarray,
    tgt_running: np.ndarray,
    quotas: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """(line, source span, target span) and (shared, consistency) of each line's best pairs."""
    rows: list[np.int32] = []
    values: list[np.float32] = []
    pulled = np.zeros(len(tgt_running), np.float32)  # the source span's links, by target token
    for line in range(len(quotas)):
        found, scores = [], []
        starts = tgt.start[tgt.bounds[line] : tgt.bounds[line + 1]]
        for i in range(src.bounds[line], src.bounds[line + 1]):
            low, high = len(pulled), 0
            for k in range(link_bounds[src.start[i]], link_bounds[src.end[i]]):
                pulled[link_tgt[k]] += strength[k]
                low, high = min(low, link_tgt[k]), max(high, link_tgt[k])
            src_mass = src_running[src.end[i]] - src_running[src.start[i]]
            j = tgt.bounds[line] + np.searchsorted(starts, low - MAX_SPAN + 1)
            while j < tgt.bounds[line + 1] and tgt.start[j] <= high:
                shared = 0.0
                for t in range(tgt.start[j], tgt.end[j]):
                    shared += pulled[np.uint64(t)]
                if shared > 0:
                    tgt_mass = tgt_running[tgt.end[j]] - tgt_running[tgt.start[j]]
                    consistency = shared / (src_mass + tgt_mass - shared + 0.1)
                    found.append((i, j, shared, consistency))
                    scores.append(src.logit[i] + tgt.logit[j] + 8 * consistency)
                j += 1
            for k in range(link_bounds[src.start[i]], link_bounds[src.end[i]]):
                pulled[link_tgt[k]] = 0
        kept = best_of_each(np.full(len(found), line), np.array(scores), quotas)
        for k, (i, j, shared, consistency) in enumerate(found):
            if kept[k]:
                rows.extend((np.int32(line), np.int32(i), np.int32(j)))
                values.extend((np.float32(shared), np.float32(consistency)))
    return np.array(rows).reshape(-1, 3), np.array(values).reshape(-1, 2)


@njit(cache=True, nogil=True)
def without_overlap(places: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The rows of `order` that share no token with an earlier one that was taken."""
    taken = np.zeros((2, places.max() if len(places) else 0), np.bool_)
    chosen = []
    for k in order:
        a, b, c, d = places[k]
        if not taken[0, a:b].any() and not taken[1, c:d].any():
            taken[0, a:b], taken[1, c:d] = True, True
            chosen.append(k)
    return np.sort(np.array(chosen))
