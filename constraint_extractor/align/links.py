"""Word links with their probabilities, and the ways to make one alignment of two directions."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..errors import InputError
from ..formats.annotations.pharaoh import Link
from ..simd import exact_kernel

DEFAULT_METHOD = "grow-posterior"
POSTERIOR_THRESHOLD = 0.4
_SURE, _POSSIBLE = 0.5, 0.3  # grow-posterior grows the sure links into the possible ones


@dataclass(frozen=True)
class Links:
    """The possible links of a shard, in the source's order. Tokens count from the shard's start."""

    src: np.ndarray
    tgt: np.ndarray
    forward: np.ndarray  # the probability that the target token comes from this source token
    backward: np.ndarray  # and the other way round

    @classmethod
    def of(
        cls, src: np.ndarray, tgt: np.ndarray, forward: np.ndarray, backward: np.ndarray
    ) -> Links:
        """From columns in any order."""
        keys = src.astype(np.int64) << 32 | tgt
        order = np.argsort(keys, kind="stable") if np.any(keys[1:] < keys[:-1]) else slice(None)
        tokens = (np.ascontiguousarray(column[order], np.int32) for column in (src, tgt))
        posteriors = (np.ascontiguousarray(p[order], np.float32) for p in (forward, backward))
        return cls(*tokens, *posteriors)

    @classmethod
    def of_directions(cls, forward: list[Link], backward: list[Link]) -> Links:
        """From the (source, target) links that each direction is sure of."""
        both = np.array([*forward, *backward], np.int64).reshape(-1, 2)
        keys = both[:, 0] << 32 | both[:, 1]
        union, firsts = np.unique(keys, return_index=True)
        in_forward = np.isin(union, keys[: len(forward)])
        in_backward = np.isin(union, keys[len(forward) :])
        return cls.of(both[firsts, 0], both[firsts, 1], in_forward, in_backward)

    @property
    def strength(self) -> np.ndarray:
        """The mean of each link's two posteriors."""
        return (self.forward + self.backward) / 2

    def select(
        self, src_bounds: np.ndarray, method: str, threshold: float = POSTERIOR_THRESHOLD
    ) -> Links:
        """The links that a method of symmetrisation keeps. `src_bounds` are the source's lines."""
        kept = np.flatnonzero(self._kept(src_bounds, method, threshold))
        return Links(self.src[kept], self.tgt[kept], self.forward[kept], self.backward[kept])

    def by_line(self, src_bounds: np.ndarray, tgt_bounds: np.ndarray) -> list[list[Link]]:
        """The links as positions within each line."""
        bounds = np.searchsorted(self.src, src_bounds)
        lines = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
        src_positions, tgt_positions = self.src - src_bounds[lines], self.tgt - tgt_bounds[lines]
        links = list(zip(src_positions.tolist(), tgt_positions.tolist()))
        return [links[start:end] for start, end in pairwise(bounds.tolist())]

    def _kept(self, src_bounds: np.ndarray, method: str, threshold: float) -> np.ndarray:
        """A mask of the links."""
        if method == "posterior":
            return self.strength >= threshold
        if method == "grow-posterior":
            strength = self.strength
            return self._grown(src_bounds, strength > _SURE, strength >= _POSSIBLE)
        forward, backward = _likeliest(self.tgt, self.forward), _likeliest(self.src, self.backward)
        match method:
            case "forward":
                return forward
            case "backward":
                return backward
            case "intersection":
                return forward & backward
            case "union":
                return forward | backward
            case "grow-diag-final-and":
                return self._grown(src_bounds, forward, backward)
        raise InputError(f"'{method}' is not a method of symmetrisation")

    def _grown(self, src_bounds: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """grow-diag-final-and of two masks."""
        union = np.flatnonzero(first | second)
        src, tgt = self.src[union], self.tgt[union]
        grown = first[union] & second[union]
        src_linked = np.zeros(src.max(initial=0) + 1, bool)
        tgt_linked = np.zeros(tgt.max(initial=0) + 1, bool)
        bounds = np.searchsorted(src, src_bounds)
        _grow_diag_final_and(bounds, src, tgt, first[union], grown, src_linked, tgt_linked)
        kept = np.zeros(len(first), bool)
        kept[union] = grown
        return kept


def _likeliest(tokens: np.ndarray, probability: np.ndarray) -> np.ndarray:
    """A mask of each token's likeliest link, unless NULL is likelier."""
    size = tokens.max(initial=0) + 1
    best, null = np.full(size, -1), np.ones(size)
    _find_likeliest(tokens, probability, best, null)
    return (best[tokens] == np.arange(len(tokens))) & (probability > null[tokens])


@exact_kernel
def _find_likeliest(
    tokens: np.ndarray, probability: np.ndarray, best: np.ndarray, null: np.ndarray
) -> None:
    """Put each token's likeliest link in `best`, and take all its links' share from `null`."""
    for link in range(len(tokens)):
        token = tokens[link]
        null[token] -= probability[link]
        if best[token] < 0 or probability[link] > probability[best[token]]:
            best[token] = link


@exact_kernel
def _grow_diag_final_and(
    bounds: np.ndarray,
    src: np.ndarray,
    tgt: np.ndarray,
    is_forward: np.ndarray,
    kept: np.ndarray,
    src_linked: np.ndarray,
    tgt_linked: np.ndarray,
) -> None:
    """Koehn et al. (2003): grow `kept`, the intersection, into its neighbours in the union.

    Line `n` has the union's links `bounds[n]:bounds[n + 1]`. The last two arrays start as False.
    """
    for link in range(len(kept)):
        if kept[link]:
            src_linked[src[link]] = tgt_linked[tgt[link]] = True
    for line in range(len(bounds) - 1):
        has_grown = True
        while has_grown:
            has_grown = False
            first_near = bounds[line]
            for link in range(bounds[line], bounds[line + 1]):
                if src_linked[src[link]] and tgt_linked[tgt[link]]:
                    continue
                while src[first_near] < src[link] - 1:
                    first_near += 1
                for near in range(first_near, bounds[line + 1]):
                    if src[near] > src[link] + 1:
                        break
                    if kept[near] and abs(tgt[near] - tgt[link]) <= 1:
                        kept[link] = src_linked[src[link]] = tgt_linked[tgt[link]] = True
                        has_grown = True
                        break
    # The final step adds links between two free tokens: the forward direction's, then the rest.
    for takes_any in range(2):
        for link in range(len(kept)):
            is_free = not src_linked[src[link]] and not tgt_linked[tgt[link]]
            if is_free and (takes_any or is_forward[link]):
                kept[link] = src_linked[src[link]] = tgt_linked[tgt[link]] = True
