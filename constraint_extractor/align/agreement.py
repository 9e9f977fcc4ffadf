"""The pass over a shard that runs both directions, and the counts of the links they agree on.

This is alignment by agreement (Liang et al. 2006). Emissions are kept as ratios to the unigram
probability, which needs no special case for unknown words:

    p(t | s) / p(t) = (count(s, t) + sound match) * scale[s] * rarity[t] + floor[s]
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..simd import WIDTH, above, add_scaled, exact_kernel, lowest_bit, multiply
from .hmm import ROW, Jumps, Trellis, hmm_posteriors, model1_posteriors, penalise_fertility
from .table import PairTable, slot_of
from .words import Encoded

WORD_CLASSES = 24  # the commonest words of a side have a class each; the rest share class 0
COUNT_UNIT = 1 << 16  # counts are integers, so their sum does not depend on who adds them up
SCALE, FLOOR, RARITY, NULL, CLASS = range(5)  # the columns of Direction.words
_PRUNE = np.float32(0.01)  # see hmm_posteriors
_LEAST_POSTERIORS = 0.04  # a link is likely if its two posteriors add up to more
_ONE_SIDED_SHARE = 0.25  # of a count, which needs no agreement; without it the table starves
_PIECES_PER_CALL = 1024
_LINK = np.dtype([("src", "i4"), ("tgt", "i4"), ("forward", "f4"), ("backward", "f4")], align=True)


class Direction(NamedTuple):
    """What belongs to one language: its words, and the jumps made while emitting them."""

    words: np.ndarray  # (vocabulary + 1, 5)
    jumps: Jumps  # a context is the class of this word and that of the last


class Pass(NamedTuple):
    """What one pass over the corpus does."""

    hmm: bool  # or else Model 1
    fertility_penalty: float = 0.0


def likely_links(
    sides: tuple[Encoded, Encoded],
    pieces: np.ndarray,
    table: PairTable,
    directions: tuple[Direction, Direction],
    kind: Pass,
    jump_counts: np.ndarray,
) -> Iterator[np.ndarray]:
    """Records of the likely links in `pieces`, a batch at a time.

    A record has the fields of `Links`: two tokens, and the posteriors of both directions.
    `jump_counts` (2, contexts or 0, JUMP_COLUMNS) takes what `hmm_posteriors` counts.
    """
    trellises = Trellis.empty(), Trellis.empty()
    marks = np.zeros((ROW, ROW // WIDTH), np.int64)
    for first in range(0, len(pieces), _PIECES_PER_CALL):
        batch = pieces[first : first + _PIECES_PER_CALL]
        tokens = np.sum(batch[:, 1] - batch[:, 0]) + np.sum(batch[:, 3] - batch[:, 2])
        # A token's posteriors add up to at most 1, which bounds the number of likely links.
        links = np.empty(int(tokens / _LEAST_POSTERIORS) + 2, _LINK)
        size = _align_pieces(
            sides,
            batch,
            table.arrays,
            directions,
            kind.hmm,
            np.float32(kind.fertility_penalty),
            (jump_counts[0], jump_counts[1]),
            trellises,
            marks,
            links,
        )
        yield links[:size]


@exact_kernel
def _align_pieces(
    sides: tuple[Encoded, Encoded],
    pieces: np.ndarray,
    table: tuple[np.ndarray, np.ndarray, np.ndarray],
    directions: tuple[Direction, Direction],
    hmm: bool,
    fertility_penalty: float,
    jump_counts: tuple[np.ndarray, np.ndarray],
    trellises: tuple[Trellis, Trellis],
    marks: np.ndarray,
    links: np.ndarray,
) -> int:
    """Fill `links` and return their number. Each tuple has the source's, then the target's."""
    size = 0
    for piece in range(len(pieces)):
        starts = pieces[piece, 0], pieces[piece, 2]
        lengths = pieces[piece, 1] - starts[0], pieces[piece, 3] - starts[1]
        _look_up(sides, starts, lengths, table, trellises[0].emission, trellises[1].emission)
        for side in range(2):
            other = 1 - side
            trellis, words, positions = trellises[side], lengths[side], lengths[other]
            emitted = sides[side].ids[starts[side] : starts[side] + words]
            given = sides[other].ids[starts[other] : starts[other] + positions]
            _emit(trellis, emitted, directions[side].words, given, directions[other].words)
            jumps, counts = directions[side].jumps, jump_counts[side]
            if not hmm:
                model1_posteriors(trellis, words, positions)
                continue
            if fertility_penalty:
                hmm_posteriors(trellis, words, positions, jumps, _PRUNE, counts[:0])
                penalise_fertility(trellis, words, positions, fertility_penalty)
            hmm_posteriors(trellis, words, positions, jumps, _PRUNE, counts)

        of_src, of_tgt = trellises[0].posteriors, trellises[1].posteriors
        size = _list_links(of_src, of_tgt, starts, lengths, marks, links, size)
    return size


@exact_kernel
def _look_up(
    sides: tuple[Encoded, Encoded],
    starts: tuple[int, int],
    lengths: tuple[int, int],
    table: tuple[np.ndarray, np.ndarray, np.ndarray],
    of_src: np.ndarray,
    of_tgt: np.ndarray,
) -> None:
    """Put each word pair's count, with its sound match, in the matrices of both directions."""
    src, tgt = sides
    rows, targets, counts = table
    window = slice(starts[1], starts[1] + lengths[1])
    words, heads, tails = tgt.ids[window], tgt.heads[window], tgt.tails[window]
    for i in range(lengths[0]):
        s = starts[0] + i
        first = rows[src.ids[s]]
        mask = rows[src.ids[s] + 1] - first - 1
        head, tail = src.heads[s] or -1, src.tails[s] or -1  # 0, for no sound, matches nothing
        row, column = of_src[i, 1:], of_tgt[:, i + 1]
        for j in range(len(words)):
            count = counts[slot_of(targets, first, mask, words[j])]
            count += np.float32((heads[j] == head) + (tails[j] == tail))
            row[j] = column[j] = count


@exact_kernel
def _list_links(
    of_src: np.ndarray,
    of_tgt: np.ndarray,
    starts: tuple[int, int],
    lengths: tuple[int, int],
    marks: np.ndarray,
    links: np.ndarray,
    size: int,
) -> int:
    """Add a piece's likely links to `links[:size]`, in the source's order; return the new size.

    One of a likely link's posteriors is at least half of their sum. `marks` (source positions,
    blocks) is zeros, and takes a bit for each target position whose own posterior is so high.
    """
    half = np.float32(_LEAST_POSTERIORS / 2)
    for j in range(1, lengths[1] + 1):
        for block in range(lengths[0] // WIDTH + 1):
            bits = above(of_tgt, (j - 1) * ROW + block * WIDTH, half)
            while bits:
                marks[block * WIDTH + lowest_bit(bits), j // WIDTH] |= 1 << j % WIDTH
                bits &= bits - 1
    for i in range(1, lengths[0] + 1):
        for block in range(lengths[1] // WIDTH + 1):
            bits = above(of_src, (i - 1) * ROW + block * WIDTH, half) | marks[i, block]
            marks[i, block] = 0
            while bits:
                j = block * WIDTH + lowest_bit(bits)
                bits &= bits - 1
                link = links[size]
                link["src"], link["tgt"] = starts[0] + i - 1, starts[1] + j - 1
                link["forward"], link["backward"] = of_tgt[j - 1, i], of_src[i - 1, j]
                size += link["forward"] + link["backward"] > _LEAST_POSTERIORS
    return size


@exact_kernel
def _emit(
    trellis: Trellis,
    emitted: np.ndarray,
    emitted_words: np.ndarray,
    given: np.ndarray,
    given_words: np.ndarray,
) -> None:
    """Turn the counts in `trellis.emission` into emissions, and set `null` and `contexts`."""
    emission = trellis.emission
    scales, floors = trellis.alpha, trellis.beta  # which are free until forward-backward begins
    blocks = len(given) // WIDTH + 1
    for i in range(blocks * WIDTH):
        is_token = 0 < i <= len(given)
        scales[i] = given_words[given[i - 1], SCALE] if is_token else 0
        floors[i] = given_words[given[i - 1], FLOOR] if is_token else 0
    last_class = np.float32(0)
    for j in range(len(emitted)):
        word = np.uint64(emitted[j])
        multiply(
            emission, j * ROW, emission, j * ROW, scales, 0, emitted_words[word, RARITY], blocks
        )
        add_scaled(emission, j * ROW, floors, 0, 1, blocks)
        trellis.null[j] = emitted_words[word, NULL]
        trellis.contexts[j] = emitted_words[word, CLASS] * WORD_CLASSES + last_class
        last_class = emitted_words[word, CLASS]


class Counts(NamedTuple):
    """Expected counts, in `COUNT_UNIT`s."""

    pairs: np.ndarray  # (slots) links between the two words
    squares: np.ndarray  # (slots) the sum of the squares of those links; empty if not wanted
    src_aligned: np.ndarray  # (source words + 1) times that the word did not come from NULL
    tgt_aligned: np.ndarray
    jumps: np.ndarray  # (2, contexts, buckets), emitting the source, then the target


def count_links(
    links: np.ndarray, sides: tuple[Encoded, Encoded], table: PairTable, counts: Counts
) -> None:
    """Add the records of `likely_links` to `counts`, as far as the two directions agree."""
    src_words, tgt_words = sides[0].ids.take(links["src"]), sides[1].ids.take(links["tgt"])
    _add_links(links, src_words, tgt_words, table.slots(src_words, tgt_words), counts)


@exact_kernel
def _add_links(
    links: np.ndarray,
    src_words: np.ndarray,
    tgt_words: np.ndarray,
    slots: np.ndarray,
    counts: Counts,
) -> None:
    for k in range(len(links)):
        forward, backward = links[k]["forward"], links[k]["backward"]
        agreed = (1 - _ONE_SIDED_SHARE) * forward * backward
        agreed += _ONE_SIDED_SHARE * (forward + backward) / 2
        counts.pairs[slots[k]] += np.int64(agreed * COUNT_UNIT)
        if len(counts.squares):
            counts.squares[slots[k]] += np.int64(agreed * agreed * COUNT_UNIT)
        counts.src_aligned[src_words[k]] += np.int64(backward * COUNT_UNIT)
        counts.tgt_aligned[tgt_words[k]] += np.int64(forward * COUNT_UNIT)
