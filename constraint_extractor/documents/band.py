"""The part of the table of all sentences against all that is searched.

It follows the anchors and has a bounded width, so time is linear in the length of the texts.
"""

from collections.abc import Iterator

import numpy as np

from ..matching.matches import expand_ranges
from .anchors import in_sequence
from .lattice import Band, Beads

_MARGIN = 2  # sentences around the anchors
_REACH = 50  # sentences by which the path may stray from the line between two distant anchors
_PIECE, _OVERLAP = 300, 25  # rows; a path soon forgets that it started in the wrong place
_MOST_NODES = 25_000  # that are searched at once


def band_of(blocks: Beads, anchors: np.ndarray) -> Band:
    """The band of each block, around the most of its anchors that are in order."""
    firsts, lasts = [], []
    for block, (start, stop) in zip(blocks, np.searchsorted(anchors[:, 0], blocks[:, :2])):
        own = anchors[start:stop]
        own = own[(block[2] <= own[:, 1]) & (own[:, 1] < block[3])]
        first, last = _edges(block, in_sequence(own))
        firsts.append(first)
        lasts.append(last)
    owners, rows = expand_ranges(blocks[:, 0], blocks[:, 1] + 1)
    edges = (np.clip(np.concatenate(each), *blocks[owners, 2:].T) for each in (firsts, lasts))
    return Band(owners, rows, *(edge.astype(np.intp) for edge in edges))


def portions(band: Band, every: int = 1) -> Iterator[tuple[Band, np.ndarray]]:
    """Small bands, each with a mask of the rows that it answers for.

    A long block is cut into overlapping pieces. Searching those side by side takes fewer steps.
    For a sample, take only one piece of `every` few.
    """
    block_starts = np.searchsorted(band.block, band.block)
    block_stops = np.searchsorted(band.block, band.block, side="right")
    starts = np.flatnonzero((np.arange(len(band.block)) - block_starts) % _PIECE == 0)
    stops = np.append(starts[1:], len(band.block))
    outer_starts = np.maximum(starts - _OVERLAP, block_starts[starts])
    outer_stops = np.minimum(stops + _OVERLAP, block_stops[starts])
    chosen = np.arange(0, len(starts), every)
    nodes = np.add.reduceat(band.last + 1 - band.first, starts)[chosen]
    cuts = np.flatnonzero(np.diff((nodes.cumsum() - nodes) // _MOST_NODES)) + 1
    for pieces in np.split(chosen, cuts):
        owners, rows = expand_ranges(outer_starts[pieces], outer_stops[pieces])
        is_own = (starts[pieces][owners] <= rows) & (rows < stops[pieces][owners])
        yield Band(owners, band.src[rows], band.first[rows], band.last[rows]), is_own


def _edges(block: np.ndarray, anchors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last target place of each row."""
    rows = np.arange(block[0], block[1] + 1)
    src, tgt = np.vstack([block[::2], anchors + 0.5, block[1::2]]).T
    # The anchors next to a row may be wrong, so it reaches to the next but one.
    passed = np.searchsorted(anchors[:, 0], rows)
    first = tgt[np.maximum(passed - 1, 0)] - _MARGIN
    last = tgt[np.minimum(passed + 2, len(tgt) - 1)] + _MARGIN + 1
    behind, line, ahead = np.interp([rows - _REACH, rows, rows + _REACH], src, tgt)
    first = np.maximum(first, np.minimum(behind, line - _REACH))
    return first, np.minimum(last, np.maximum(ahead, line + _REACH))
