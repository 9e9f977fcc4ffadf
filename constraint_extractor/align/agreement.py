"""The pass over a shard that runs both directions and counts the links they agree on.

This is alignment by agreement (Liang et al. 2006). Emissions are kept as ratios to the unigram
probability, which needs no special case for unknown words:

    p(t | s) / p(t) = (count(s, t) + sound match) * scale[s] * rarity[t] + floor[s]
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from ..simd import WIDTH, add_scaled, dot, inner_kernel, multiply
from .chain import (
    JUMP_COLUMNS,
    MAX_TOKENS,
    ONES,
    SCRATCH,
    hmm_posteriors,
    model1_posteriors,
    padded,
)
from .table import slot_of
from .words import Encoded

CLASSES = 24  # the commonest words of a side have a class each; the rest share class 0
UNIT = 1 << 16  # counts are integers, so their sum does not depend on how shards are shared out
SCALE, FLOOR, RARITY, NULL, CLASS = range(5)  # the columns of Direction.words
_PRUNE = np.float32(0.01)
_LEAST_KEPT = 0.04
_DOUBT = 0.15  # the share of a count that needs no agreement; without it the table starves


class Direction(NamedTuple):
    """What belongs to one language: its words, and the jumps made while emitting them."""

    words: np.ndarray  # (vocabulary + 1, 5)
    jumps: np.ndarray  # (CLASSES ** 2, JUMP_COLUMNS), by the classes of this word and the last
    cumulative: np.ndarray


class Counts(NamedTuple):
    pairs: np.ndarray  # (slots)
    src_null: np.ndarray  # (source vocabulary + 1)
    tgt_null: np.ndarray
    jumps: np.ndarray  # (2, CLASSES ** 2, JUMP_COLUMNS), emitting the source, then the target


@njit(cache=True, nogil=True)
def pieces(
    src_bounds: np.ndarray, tgt_bounds: np.ndarray, longest: int
) -> list[tuple[int, int, int, int]]:
    """(first source token, count, first target token, count) of all that is to be aligned.

    A pair with a side over `longest` is cut into equal pieces along its diagonal.
    """
    found = []
    for line in range(len(src_bounds) - 1):
        s, t = src_bounds[line] + 0, tgt_bounds[line] + 0
        n, m = src_bounds[line + 1] - s, tgt_bounds[line + 1] - t
        parts = (max(n, m) + longest - 1) // longest if n and m else 0
        for k in range(parts):
            a, b = (k * n // parts, (k + 1) * n // parts) if n >= parts else (0, n)
            c, d = (k * m // parts, (k + 1) * m // parts) if m >= parts else (0, m)
            found.append((s + a, b - a, t + c, d - c))
    return found


@inner_kernel
def _look_up(
    src: Encoded,
    tgt: Encoded,
    piece: tuple[int, int, int, int],
    table: tuple[np.ndarray, np.ndarray, np.ndarray],
    slots: np.ndarray,
    of_src: np.ndarray,
    of_tgt: np.ndarray,
) -> None:
    """The slot of each word pair, and its count with the sound match, for each direction."""
    (rows, targets, pair_counts), (s, n, t, m) = table, piece
    words, heads, tails = tgt.ids[t : t + m], tgt.heads[t : t + m], tgt.tails[t : t + m]
    for i in range(n):
        first, row, found = rows[src.ids[s + i]], of_src[i, 1:], slots[i]
        mask = rows[src.ids[s + i] + 1] - first - 1
        head, tail = src.heads[s + i] or -1, src.tails[s + i] or -1
        for j in range(m):
            found[j] = slot = slot_of(targets, first, mask, words[j])
            alike = np.float32((heads[j] == head) + (tails[j] == tail))
            row[j] = of_tgt[j, i + 1] = pair_counts[slot] + alike


@inner_kernel
def _posteriors(
    emission: np.ndarray,
    emitted: np.ndarray,
    direction: Direction,
    given: np.ndarray,
    other: Direction,
    hmm: bool,
    jump_counts: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Turn pair counts (emitted words, padded positions) into link posteriors."""
    words, positions, width = len(emitted), len(given), emission.shape[1]
    scale, floor = scratch[:width], scratch[width : 2 * width]
    null, contexts = scratch[-words:], scratch[-2 * words : -words]
    scratch[: 2 * width] = 0
    for i in range(positions):
        scale[i + 1], floor[i + 1] = other.words[given[i], SCALE], other.words[given[i], FLOOR]
    last_class = np.float32(0)
    for j in range(words):
        word, row = direction.words[emitted[j]], emission[j]
        rarity, null[j] = word[RARITY], word[NULL]
        contexts[j], last_class = word[CLASS] * CLASSES + last_class, word[CLASS]
        multiply(row, 0, row, 0, scale, 0, rarity, width // WIDTH)
        add_scaled(row, 0, floor, 0, 1, width // WIDTH)
    if hmm:
        jumps, cumulative, space = direction.jumps, direction.cumulative, scratch[: -2 * words]
        hmm_posteriors(
            emission, null, positions, contexts, jumps, cumulative, _PRUNE, jump_counts, space
        )
    else:
        model1_posteriors(emission, null, positions)


@inner_kernel
def _likely(of_src: np.ndarray, of_tgt: np.ndarray, cells: np.ndarray) -> np.int64:
    """Put the (source, target) positions of the likely links in `cells`; return their number."""
    size = np.uint64(0)
    for i in range(len(of_src)):
        for j in range(len(of_tgt)):
            if of_tgt[j, i + 1] + of_src[i, j + 1] > _LEAST_KEPT:
                cells[size, 0], cells[size, 1] = i, j
                size += np.uint64(1)
    return np.int64(size)


@inner_kernel
def _count_null(posteriors: np.ndarray, words: np.ndarray, counts: np.ndarray) -> None:
    blocks = posteriors.shape[1] // WIDTH
    for j in range(len(words)):
        counts[words[j]] += np.int64((1 - dot(posteriors[j], 0, ONES, 0, blocks)) * UNIT)


@njit(cache=True, nogil=True)
def align_shard(
    src: Encoded,
    tgt: Encoded,
    table: tuple[np.ndarray, np.ndarray, np.ndarray],
    src_side: Direction,
    tgt_side: Direction,
    hmm: bool,
    counts: Counts,
) -> tuple[np.ndarray, np.ndarray]:
    """Add the expected counts to `counts`, or if it is empty return the likely links.

    The links are (source token, target token), and (posterior for the target, for the source).
    """
    area = padded(MAX_TOKENS) ** 2
    slot_space, cells = np.empty(area, np.int64), np.empty((area, 2), np.int32)
    space, scratch = np.empty((2, area), np.float32), np.empty(SCRATCH, np.float32)
    jump_counts = np.zeros((2, CLASSES**2, JUMP_COLUMNS), np.float32)
    tokens: list[np.int32] = []
    posteriors: list[np.float32] = []
    for piece in pieces(src.bounds, tgt.bounds, MAX_TOKENS):
        s, n, t, m = piece
        slots = slot_space[: n * m].reshape(n, m)
        of_src = space[0, : n * padded(m)].reshape(n, padded(m))
        of_tgt = space[1, : m * padded(n)].reshape(m, padded(n))
        space[0, : of_src.size], space[1, : of_tgt.size] = 0, 0
        src_ids, tgt_ids = src.ids[s : s + n], tgt.ids[t : t + m]
        _look_up(src, tgt, piece, table, slots, of_src, of_tgt)
        _posteriors(of_src, src_ids, src_side, tgt_ids, tgt_side, hmm, jump_counts[0], scratch)
        _posteriors(of_tgt, tgt_ids, tgt_side, src_ids, src_side, hmm, jump_counts[1], scratch)
        for k in range(_likely(of_src, of_tgt, cells)):
            i, j = cells[k, 0], cells[k, 1]
            forward, backward = of_tgt[j, i + 1], of_src[i, j + 1]
            if len(counts.pairs):
                agreed = (1 - _DOUBT) * forward * backward + _DOUBT * (forward + backward) / 2
                counts.pairs[slots[i, j]] += np.int64(agreed * UNIT)
            else:
                tokens.extend((np.int32(s + i), np.int32(t + j)))
                posteriors.extend((forward, backward))
        if len(counts.pairs):
            _count_null(of_src, src_ids, counts.src_null)
            _count_null(of_tgt, tgt_ids, counts.tgt_null)
    if len(counts.pairs):
        counts.jumps[0] += (jump_counts[0] * src_side.jumps * UNIT).astype(np.int64)
        counts.jumps[1] += (jump_counts[1] * tgt_side.jumps * UNIT).astype(np.int64)
    return np.array(tokens).reshape(-1, 2), np.array(posteriors).reshape(-1, 2)
