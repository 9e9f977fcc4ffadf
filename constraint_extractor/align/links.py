"""Word links with their probabilities, and the ways to make one alignment of two directions."""

from dataclasses import dataclass

import numpy as np
from numba import njit

POSTERIOR_THRESHOLD = 0.4
_SURE, _POSSIBLE = 0.5, 0.3  # grow-posterior grows the sure links into the possible ones


@dataclass(frozen=True)
class Links:
    """The possible links of a shard, by line. Tokens are counted from the shard's start."""

    src: np.ndarray
    tgt: np.ndarray
    forward: np.ndarray  # the probability that the target token comes from this source token
    backward: np.ndarray  # and the other way round

    @classmethod
    def of(
        cls, src: np.ndarray, tgt: np.ndarray, forward: np.ndarray, backward: np.ndarray
    ) -> "Links":
        order = np.argsort(src.astype(np.int64) << 32 | tgt, kind="stable")
        columns = zip((src, tgt, forward, backward), (np.int32, np.int32, np.float32, np.float32))
        return cls(*(column[order].astype(kind) for column, kind in columns))

    @classmethod
    def of_directions(
        cls, forward: list[tuple[int, int]], backward: list[tuple[int, int]]
    ) -> "Links":
        """From the (source, target) links that each direction is sure of."""
        keys = [
            np.array(links, np.int64).reshape(-1, 2) @ [1 << 32, 1] for links in (forward, backward)
        ]
        union = np.union1d(*keys).astype(np.int64)
        return cls.of(union >> 32, union & 0xFFFFFFFF, *(np.isin(union, each) for each in keys))

    @property
    def strength(self) -> np.ndarray:
        return (self.forward + self.backward) / 2

    def select(
        self, src_bounds: np.ndarray, method: str, threshold: float = POSTERIOR_THRESHOLD
    ) -> "Links":
        """The links that a method of symmetrisation keeps. `src_bounds` are the source's lines."""
        if method == "posterior":
            kept = self.strength >= threshold
        else:
            if method == "grow-posterior":
                forward, backward = self.strength > _SURE, self.strength >= _POSSIBLE
            else:
                forward, backward = _best(self.tgt, self.forward), _best(self.src, self.backward)
            if method.startswith("grow"):
                bounds = np.searchsorted(self.src, src_bounds)
                kept = _grow_diag_final_and(bounds, self.src, self.tgt, forward, backward)
            else:
                both, either = forward & backward, forward | backward
                kept = {
                    "intersection": both,
                    "union": either,
                    "forward": forward,
                    "backward": backward,
                }[method]
        return Links(self.src[kept], self.tgt[kept], self.forward[kept], self.backward[kept])

    def by_line(
        self, src_bounds: np.ndarray, tgt_bounds: np.ndarray
    ) -> list[list[tuple[int, int]]]:
        """The links as positions within each line."""
        lines = np.searchsorted(src_bounds, self.src, side="right") - 1
        bounds = np.searchsorted(self.src, src_bounds).tolist()
        positions = (self.src - src_bounds[lines]).tolist(), (self.tgt - tgt_bounds[lines]).tolist()
        links = list(zip(*positions))
        return [links[a:b] for a, b in zip(bounds, bounds[1:])]


@njit(cache=True, nogil=True)
def _best(tokens: np.ndarray, probability: np.ndarray) -> np.ndarray:
    """For each token, its likeliest link, unless NULL is likelier."""
    size = tokens.max() + 1 if len(tokens) else 0
    best, null = np.full(size, -1), np.ones(size)
    for k, token in enumerate(tokens):
        null[token] -= probability[k]
        if best[token] < 0 or probability[k] > probability[best[token]]:
            best[token] = k
    return (best[tokens] == np.arange(len(tokens))) & (probability > null[tokens])


@njit(cache=True, nogil=True)
def _grow_diag_final_and(
    bounds: np.ndarray, src: np.ndarray, tgt: np.ndarray, forward: np.ndarray, backward: np.ndarray
) -> np.ndarray:
    """Koehn et al. (2003): grow the intersection into neighbouring links of the union."""
    kept = forward & backward
    if not len(kept):
        return kept
    src_linked, tgt_linked = np.zeros(src.max() + 1, np.bool_), np.zeros(tgt.max() + 1, np.bool_)
    src_linked[src[kept]], tgt_linked[tgt[kept]] = True, True
    for first, last in zip(bounds[:-1], bounds[1:]):
        grown = True
        while grown:
            grown = False
            for k in range(first, last):
                if (forward[k] or backward[k]) and not (src_linked[src[k]] and tgt_linked[tgt[k]]):
                    near = first + np.searchsorted(src[first:last], src[k] - 1)
                    while near < last and src[near] <= src[k] + 1 and not kept[k]:
                        if kept[near] and abs(tgt[near] - tgt[k]) <= 1:
                            kept[k] = src_linked[src[k]] = tgt_linked[tgt[k]] = grown = True
                        near += 1
    for direction in (forward, backward):
        for k in np.flatnonzero(direction):
            if not src_linked[src[k]] and not tgt_linked[tgt[k]]:
                kept[k] = src_linked[src[k]] = tgt_linked[tgt[k]] = True
    return kept
