"""All the ways through a band of two texts, and how probable each bead is.

A node (i, j) stands after `i` source sentences and `j` target sentences. A path goes from a block's
first node to its last by beads, and by leaving sentences unpaired. A *block* is a document and its
translation, or a part of them that is aligned alone; it is written as a bead is.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..matching.matches import expand_ranges

MOST_JOINED = 5  # sentences of one side in a bead
# The number of source sentences and of target sentences in each shape of bead.
SHAPES = np.array(
    [(a, b) for a in range(1, MOST_JOINED + 1) for b in range(1, MOST_JOINED + 2 - a)]
)
_STEPS = np.array([*SHAPES, (1, 0), (0, 1)])
_SKIPS = slice(len(SHAPES), None)

Beads = np.ndarray  # (beads, 4) source start, source end, target start, target end, in sentences


class Band(NamedTuple):
    """A row for each place between the source sentences of each block. Its edges never go back."""

    block: np.ndarray
    src: np.ndarray  # the row's i
    first: np.ndarray  # its least j
    last: np.ndarray  # its greatest j


class Gaps(NamedTuple):
    """The log weights of leaving sentences unpaired."""

    src_strays: np.ndarray  # (sentences + 1) of the one that ends here, if it stands alone
    tgt_strays: np.ndarray
    opening: float  # of a longer gap, such as a missing paragraph
    extension: float  # of each sentence in it


@dataclass(frozen=True)
class Lattice:
    """The nodes of a band, row by row. The index -1 stands for a node outside it."""

    band: Band
    row: np.ndarray  # (nodes)
    src: np.ndarray  # (nodes) i
    tgt: np.ndarray  # (nodes) j
    before: np.ndarray  # (steps, nodes) where each step to the node starts

    @classmethod
    def of(cls, band: Band) -> Lattice:
        """The band's nodes and steps."""
        row, tgt = expand_ranges(band.first, band.last + 1)
        offsets = (band.last + 1 - band.first).cumsum() - band.last - 1
        before = np.empty((len(_STEPS), len(row)), np.int32)
        for src_count in range(MOST_JOINED + 1):
            earlier = np.maximum(np.arange(len(band.src)) - src_count, 0)
            is_in_block = band.block[earlier] == band.block
            is_in_block[:src_count] = False
            first, last = (
                band.first[earlier][row],
                np.where(is_in_block, band.last[earlier], -1)[row],
            )
            straight_above = offsets[earlier][row] + tgt
            for step in np.flatnonzero(_STEPS[:, 0] == src_count):
                start = tgt - _STEPS[step, 1]
                is_inside = (first <= start) & (start <= last)
                before[step] = np.where(is_inside, straight_above - _STEPS[step, 1], -1)
        return cls(band, row, band.src[row], tgt, before)

    @property
    def above(self) -> np.ndarray:
        """(nodes) the node one source sentence back."""
        return self.before[_SKIPS][0]

    def beads(self, shapes: np.ndarray, nodes: np.ndarray) -> Beads:
        """The beads of these shapes that end at these nodes."""
        src, tgt = self.src[nodes], self.tgt[nodes]
        return np.stack([src - SHAPES[shapes, 0], src, tgt - SHAPES[shapes, 1], tgt], axis=1)

    def posteriors(self, scores: np.ndarray, gaps: Gaps) -> np.ndarray:
        """(shapes, nodes) the probability of each bead, by the forward-backward algorithm.

        `scores` has their log weights. Both arrays list a bead under the node at which it ends.
        """
        block = self.band.block[self.row]
        firsts = np.flatnonzero(np.diff(block, prepend=-1))
        lasts = np.append(firsts[1:], len(block)) - 1
        diagonal = self.src + self.tgt
        weights = np.vstack([scores, gaps.src_strays[self.src], gaps.tgt_strays[self.tgt]])

        # The same steps the other way round. The last column takes those from outside the band.
        steps = np.arange(len(_STEPS))[:, None]
        after = np.full((len(_STEPS), len(block) + 1), -1, np.int32)
        after[steps, self.before] = np.arange(len(block))
        after = after[:, :-1]

        from_first, to_last = diagonal - diagonal[firsts][block], diagonal[lasts][block] - diagonal
        forward = _sum_paths(from_first, self.before, weights, gaps)
        backward = _sum_paths(to_last, after, weights[steps, after], gaps)
        through = forward[self.before[: len(SHAPES)]] + scores + backward[:-1]
        return np.exp(through - forward[lasts][block])


def _sum_paths(
    level: np.ndarray, before: np.ndarray, weights: np.ndarray, gaps: Gaps
) -> np.ndarray:
    """(nodes + 1) the log weight of all paths to each node from one of level 0; then -inf.

    The nodes of one level do not depend on each other, so they are done at once.
    """
    count = len(level)
    order = np.argsort(level, kind="stable")
    place = np.full(count + 1, count)
    place[order] = np.arange(count)
    # A node has three sums: of all paths, of those in a source gap, and of those in a target gap.
    sums = np.full((count + 1, 3), -np.inf)
    sources = 3 * place[before.T[order]]
    # Four more columns open a gap on either side, and extend one.
    sources = np.hstack([sources, sources[:, _SKIPS], sources[:, _SKIPS] + [1, 2]])
    gap_weights = np.repeat([gaps.opening + gaps.extension, gaps.extension], 2)
    weights = np.hstack([weights.T[order], np.broadcast_to(gap_weights, (count, 4))])

    bounds = np.bincount(level).cumsum().tolist()
    sums[: bounds[0], 0] = 0
    for start, stop in pairwise(bounds):
        paths = sums.take(sources[start:stop]) + weights[start:stop]
        np.logaddexp.reduce(paths, axis=1, out=sums[start:stop, 0])
        np.logaddexp(paths[:, -4:-2], paths[:, -2:], out=sums[start:stop, 1:])
    return sums[place, 0]
