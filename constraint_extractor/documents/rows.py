"""Cutting the rows of a memory that are whole paragraphs into pairs of sentences."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..languages.language import Language
from ..languages.splitting import sentences_of
from ..markup.segments import Segment
from .pairing import Pairing, blocks_of
from .text import Sentences

Languages = tuple[Language, Language]
_SURE = 0.8  # the least probability of a bead at whose edges a row is cut
_SAMPLED_ROWS = 200


def paragraph_share(rows: Sequence[Sequence[str]], languages: Languages) -> float:
    """About how much of the text is in rows with several sentences on both sides."""
    sample = rows[:: len(rows) // _SAMPLED_ROWS + 1]
    in_paragraphs = sum(len(row[0]) for row in sample if _sentence_edges(row, languages))
    return in_paragraphs / sum(len(row[0]) for row in sample)


def find_cuts(rows: Sequence[Sequence[str]], languages: Languages) -> np.ndarray:
    """(cuts, 3) a row, and the offsets in its source and target at which both may be cut.

    Sentences whose partners are in doubt stay together, and every piece has both sides.
    """
    edges = {k: found for k, row in enumerate(rows) if (found := _sentence_edges(row, languages))}
    if not edges:
        return np.zeros((0, 3), np.intp)
    src, tgt = (
        [[rows[k][side][a:b] for a, b in pairwise(found[side])] for k, found in edges.items()]
        for side in (0, 1)
    )
    blocks = blocks_of(map(len, src), map(len, tgt))
    pairing = Pairing.learnt(
        Sentences.of(src, languages[0]), Sentences.of(tgt, languages[1]), blocks
    )
    beads = pairing.in_step().best(_SURE).beads

    numbers, cuts = list(edges), []
    owners = np.searchsorted(blocks[:, 0], beads[:, 0], side="right") - 1
    last_cut = (0, 0)
    for owner, bead in zip(owners.tolist(), beads.tolist()):
        src_start, src_end, tgt_start, tgt_end = blocks[owner].tolist()
        src_edges, tgt_edges = edges[numbers[owner]]
        for i, j in (bead[::2], bead[1::2]):
            if (
                max(src_start, last_cut[0]) < i < src_end
                and max(tgt_start, last_cut[1]) < j < tgt_end
            ):
                cuts.append((numbers[owner], src_edges[i - src_start], tgt_edges[j - tgt_start]))
                last_cut = i, j
    return np.array(cuts, np.intp).reshape(-1, 3)


def _sentence_edges(row: Sequence[str], languages: Languages) -> list[list[int]]:
    """For each side, 0 and where each sentence ends. Nothing, unless both sides have several."""
    edges = []
    for text, language in zip(row, languages):
        spans = sentences_of(Segment.of(text), language, True, ())
        if len(spans) < 2:
            return []
        edges.append([0, *(start for start, _ in spans[1:]), len(text)])
    return edges
