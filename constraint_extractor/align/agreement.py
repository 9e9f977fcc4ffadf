"""The pass over a shard that runs both directions, and the counts of the links they agree on.

This is alignment by agreement (Liang et al. 2006). Emissions are kept as ratios to the unigram
probability, which needs no special case for unknown words:

    p(t | s) / p(t) = (count(s, t) + sound match) * scale[s] * rarity[t] + floor[s]
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..simd import WIDTH, add_scaled, exact_kernel, multiply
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
_LINK = np.dtype(
    [("slot", "u8"), ("src", "i4"), ("tgt", "i4"), ("forward", "f4"), ("backward", "f4")],
    align=True,
)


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

    A record has a `src` and a `tgt` token, the `slot` of their words in the table, and the
    posteriors `forward` (that the target token comes from the source token) and `backward`.
    `jump_counts` (2, contexts or 0, JUMP_COLUMNS) takes what `hmm_posteriors` counts.
    """
    trellises = Trellis.empty(), Trellis.empty()
    slots = np.empty((ROW, ROW), np.uint64)
    for first in range(0, len(pieces), _PIECES_PER_CALL):
        batch = pieces[first : first + _PIECES_PER_CALL]
        tokens = np.sum(batch[:, 1] - batch[:, 0]) + np.sum(batch[:, 3] - batch[:, 2])
        # A token's posteriors add up to at most 1, which bounds the number of likely links.
        links = np.empty(int(tokens / _LEAST_POSTERIORS) + 1, _LINK)
        size = _align_pieces(
            sides,
            batch,
            (table.rows, table.targets, table.counts),
            directions,
            kind.hmm,
            np.float32(kind.fertility_penalty),
            (jump_counts[0], jump_counts[1]),
            trellises,
            slots,
            links,
        )
        yield links[:size].copy()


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
    slots: np.ndarray,
    links: np.ndarray,
) -> int:
    """Fill `links` and return their number. Each tuple has the source's, then the target's."""
    size = 0
    for piece in range(len(pieces)):
        starts = pieces[piece, 0], pieces[piece, 2]
        lengths = pieces[piece, 1] - starts[0], pieces[piece, 3] - starts[1]
        _look_up(sides, starts, lengths, table, slots, trellises[0].emission, trellises[1].emission)
        for side in range(2):
            other = 1 - side
            trellis, words, positions = trellises[side], lengths[side], lengths[other]
            emitted = sides[side].ids[starts[side] : starts[side] + words]
            given = sides[other].ids[starts[other] : starts[other] + positions]
            _emit(trellis, emitted, directions[side].words, given, directions[other].words)
            if not hmm:
                model1_posteriors(trellis, words, positions)
                continue
            for repeat in range(2 if fertility_penalty else 1):
                if repeat:
                    penalise_fertility(trellis, words, positions, fertility_penalty)
                jumps = directions[side].jumps
                hmm_posteriors(trellis, words, positions, jumps, _PRUNE, jump_counts[side])

        of_src, of_tgt = trellises[0].posteriors, trellises[1].posteriors
        for i in range(np.uint64(lengths[0])):
            for j in range(np.uint64(lengths[1])):
                forward, backward = of_tgt[j, i + np.uint64(1)], of_src[i, j + np.uint64(1)]
                if forward + backward > _LEAST_POSTERIORS:
                    link = links[size]
                    link["src"], link["tgt"] = starts[0] + np.int64(i), starts[1] + np.int64(j)
                    link["slot"], link["forward"], link["backward"] = slots[i, j], forward, backward
                    size += 1
    return size


@exact_kernel
def _look_up(
    sides: tuple[Encoded, Encoded],
    starts: tuple[int, int],
    lengths: tuple[int, int],
    table: tuple[np.ndarray, np.ndarray, np.ndarray],
    slots: np.ndarray,
    of_src: np.ndarray,
    of_tgt: np.ndarray,
) -> None:
    """Put each word pair's slot in `slots`, and its count and sound match in both matrices."""
    src, tgt = sides
    rows, targets, counts = table
    for i in range(np.uint64(lengths[0])):
        s = np.uint64(starts[0]) + i
        first = rows[src.ids[s]]
        mask = rows[src.ids[s] + 1] - first - 1
        head, tail = src.heads[s] or -1, src.tails[s] or -1  # 0, for no sound, matches nothing
        for j in range(np.uint64(lengths[1])):
            t = np.uint64(starts[1]) + j
            slot = slot_of(targets, first, mask, tgt.ids[t])
            count = counts[slot] + np.float32((tgt.heads[t] == head) + (tgt.tails[t] == tail))
            slots[i, j] = slot
            of_src[i, j + np.uint64(1)] = count
            of_tgt[j, i + np.uint64(1)] = count


@exact_kernel
def _emit(
    trellis: Trellis,
    emitted: np.ndarray,
    emitted_words: np.ndarray,
    given: np.ndarray,
    given_words: np.ndarray,
) -> None:
    """Turn the counts in `trellis.emission` into emissions, and set `null` and `contexts`."""
    emission, scales, floors = trellis.emission, trellis.alpha, trellis.beta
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
    jumps: np.ndarray  # (2, contexts + 1, JUMP_COLUMNS), emitting the source, then the target


@exact_kernel
def count_links(
    links: np.ndarray, src_ids: np.ndarray, tgt_ids: np.ndarray, counts: Counts
) -> None:
    """Add the records of `likely_links` to `counts`, as far as the two directions agree."""
    for k in range(len(links)):
        link = links[k]
        forward, backward = link["forward"], link["backward"]
        agreed = (1 - _ONE_SIDED_SHARE) * forward * backward
        agreed += _ONE_SIDED_SHARE * (forward + backward) / 2
        counts.pairs[link["slot"]] += np.int64(agreed * COUNT_UNIT)
        if len(counts.squares):
            counts.squares[link["slot"]] += np.int64(agreed * agreed * COUNT_UNIT)
        counts.src_aligned[src_ids[link["src"]]] += np.int64(backward * COUNT_UNIT)
        counts.tgt_aligned[tgt_ids[link["tgt"]]] += np.int64(forward * COUNT_UNIT)
