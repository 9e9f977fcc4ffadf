"""Cutting long pairs into pieces, since aligning costs the product of the two sides' lengths.

Pieces are rows of (source start, source end, target start, target end), in tokens.
"""

import numpy as np

from ..corpus.side import Side
from ..hashing import hash_strings
from ..simd import exact_kernel
from .hmm import MAX_TOKENS

_LONG_PAIR = 128  # tokens on either side, above which a pair is cut between its sentences
_PIECE = 64  # tokens: sentences are joined up to this length, and a run with no end is cut to it
_SENTENCE_ENDS = [".", "!", "?", "。", "।", "؟"]  # as `Forms.word` folds them
_MOST_JOINED = 4  # sentences of one side that may translate those of the other together
_BAND = 40  # sentences by which the path may stray from the diagonal
_LENGTH_VARIANCE = 1.0  # of a translation's length in tokens, for each token
_JOINING_COST = 2.0  # -log odds of each further sentence that is joined


def whole_pairs(src: Side, tgt: Side) -> np.ndarray:
    """A piece for each pair that has tokens on both sides."""
    edges = src.bounds[:-1], src.bounds[1:], tgt.bounds[:-1], tgt.bounds[1:]
    pieces = np.stack(edges, axis=1).astype(np.int64)
    return pieces[_lengths(pieces).min(axis=1) > 0]


def cut_diagonally(pieces: np.ndarray, longest: int, length: int) -> np.ndarray:
    """Each piece with a side over `longest` becomes equal pieces of at most `length` tokens."""
    longer = _lengths(pieces).max(axis=1)
    counts = np.where(longer > longest, -(-longer // length), 1)
    if counts.sum() == len(pieces):
        return pieces
    number = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    whole, count = np.repeat(pieces, counts, axis=0), np.repeat(counts, counts)
    edges = []
    for start, end in (whole.T[:2], whole.T[2:]):
        first = start + number * (end - start) // count
        last = start + (number + 1) * (end - start) // count
        edges += [first, np.maximum(last, first + 1)]  # a very short side lends a token to several
    return np.stack(edges, axis=1)


def cut_at_sentences(src: Side, tgt: Side) -> np.ndarray:
    """The pairs, with the long ones cut between sentences that translate each other."""
    pairs = whole_pairs(src, tgt)
    long_rows = np.flatnonzero(_lengths(pairs).max(axis=1) > _LONG_PAIR)
    if not len(long_rows):
        return pairs
    src_ends, tgt_ends = _ends_sentence(src), _ends_sentence(tgt)
    parts, done = [], 0
    for row in long_rows.tolist():
        src_start, src_end, tgt_start, tgt_end = pairs[row].tolist()
        src_cuts = _cuts(src_ends[src.tokens[src_start:src_end]])
        tgt_cuts = _cuts(tgt_ends[tgt.tokens[tgt_start:tgt_end]])
        pieces = _pair_sentences(src_cuts, tgt_cuts)
        parts += [pairs[done:row], pieces + np.repeat([src_start, tgt_start], 2)]
        done = row + 1
    return cut_diagonally(np.concatenate([*parts, pairs[done:]]), MAX_TOKENS, _PIECE)


def _lengths(pieces: np.ndarray) -> np.ndarray:
    """(pieces, 2) the tokens of each side."""
    return pieces[:, 1::2] - pieces[:, ::2]


def _ends_sentence(side: Side) -> np.ndarray:
    """(forms)"""
    return np.isin(side.forms.word, hash_strings(_SENTENCE_ENDS))


def _cuts(is_end: np.ndarray) -> np.ndarray:
    """Where a line's sentences start, and where the last one ends."""
    return np.concatenate([[0], np.flatnonzero(is_end[:-1] & ~is_end[1:]) + 1, [len(is_end)]])


def _pair_sentences(src_cuts: np.ndarray, tgt_cuts: np.ndarray) -> np.ndarray:
    """The pieces of one pair, by the lengths of its sentences (Gale and Church 1993)."""
    ratio = tgt_cuts[-1] / src_cuts[-1]
    band_starts = np.maximum(np.searchsorted(tgt_cuts, src_cuts * ratio) - _BAND, 0)
    costs = np.full((len(src_cuts), 2 * _BAND + 1), np.inf)
    steps = np.zeros((*costs.shape, 2), np.int8)
    _cheapest_paths(src_cuts, tgt_cuts, band_starts, costs, steps)

    i, j = len(src_cuts) - 1, len(tgt_cuts) - 1
    path = [(src_cuts[i], tgt_cuts[j])]
    while np.isfinite(costs[i, j - band_starts[i]]) and i:
        src_step, tgt_step = steps[i, j - band_starts[i]].tolist()
        start = src_cuts[i - src_step], tgt_cuts[j - tgt_step]
        here = src_cuts[i], tgt_cuts[j]
        if max(path[-1][0] - start[0], path[-1][1] - start[1]) > _PIECE and here != path[-1]:
            path.append(here)
        i, j = i - src_step, j - tgt_step
    corners = np.array([(0, 0), *reversed(path)], np.int64)
    return np.stack([corners[:-1, 0], corners[1:, 0], corners[:-1, 1], corners[1:, 1]], axis=1)


@exact_kernel
def _cheapest_paths(
    src_cuts: np.ndarray,
    tgt_cuts: np.ndarray,
    band_starts: np.ndarray,
    costs: np.ndarray,
    steps: np.ndarray,
) -> None:
    """Fill `costs` (source cuts, band), and `steps` with the sentences that each path took last.

    Cell (i, k) stands for source cut `i` and target cut `band_starts[i] + k`.
    """
    ratio, band = tgt_cuts[-1] / src_cuts[-1], costs.shape[1]
    costs[0, 0] = 0
    for i in range(1, len(src_cuts)):
        for k in range(min(band, len(tgt_cuts) - band_starts[i])):
            j = band_starts[i] + k
            for src_step in range(1, min(_MOST_JOINED, i) + 1):
                expected = (src_cuts[i] - src_cuts[i - src_step]) * ratio
                for tgt_step in range(1, min(_MOST_JOINED, j) + 1):
                    before = j - tgt_step - band_starts[i - src_step]
                    if 0 <= before < band:
                        length = tgt_cuts[j] - tgt_cuts[j - tgt_step]
                        cost = costs[i - src_step, before]
                        cost += (length - expected) ** 2 / (_LENGTH_VARIANCE * (length + expected))
                        cost += _JOINING_COST * (src_step + tgt_step - 2)
                        if cost < costs[i, k]:
                            costs[i, k] = cost
                            steps[i, k, 0], steps[i, k, 1] = src_step, tgt_step
