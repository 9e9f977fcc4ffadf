"""What its words say for a bead: the log odds of a translation against unrelated text.

As in IBM Model 1, a word is translated by one of its partners, or by none. So a word whose partner
has `odds` and is among `n` tokens adds log(unlinked) + log(1 + odds / n). Both directions count.
"""

from typing import NamedTuple

import numpy as np

from ..matching.matches import expand_ranges
from .lattice import MOST_JOINED, SHAPES, Beads, Lattice
from .lexicon import LinkTable, WordLinks
from .ranges import join, lookup
from .text import Sentences

_EXTRA_TOKENS = 3  # are added to `n`, so that one word in a very short sentence proves little
_DRIFT = 0.14  # how far from a word its partner tends to be, as a share of the bead
_MOVED_ANYWHERE = 0.25  # the share of words whose partner's place is unrelated to their own
_LEAST_CHANCE, _MOST_FREQUENCY = 0.1, 0.01  # of a link that tells much, and of its partner
_BEADS_AT_ONCE = 500


def in_any_order(
    src: Sentences, tgt: Sentences, lexicon: WordLinks, lattice: Lattice
) -> np.ndarray:
    """(shapes, nodes) rough evidence for every bead of a lattice, wherever the partners stand.

    It takes only the links that tell most, and one direction stands for both.
    """
    table = lexicon.forward
    tells = (table.chances > _LEAST_CHANCE) & (tgt.frequencies[table.partners] < _MOST_FREQUENCY)
    table = LinkTable(*(column[tells] for column in table))
    by_sentence = 2 * _by_sentence(src, tgt, table, lattice.src, lattice.tgt)

    # A bead's evidence is that of its source sentences, each against its whole target.
    evidence = np.empty((len(SHAPES), len(lattice.src)), np.float32)
    total = np.zeros((MOST_JOINED, len(lattice.src)), np.float32)
    nodes, above = np.arange(len(lattice.src)), np.append(lattice.above, -1)
    for count in range(1, MOST_JOINED + 1):
        total += by_sentence.take(nodes, axis=1)
        shapes = np.flatnonzero(SHAPES[:, 0] == count)
        evidence[shapes] = total[SHAPES[shapes, 1] - 1]
        nodes = above[nodes]
    return evidence


def in_order(src: Sentences, tgt: Sentences, lexicon: WordLinks, beads: Beads) -> np.ndarray:
    """(beads) the evidence when partners stand at like places, and a token has only one.

    This tells where a sentence's translation ends, but is too slow for a whole lattice.
    """
    parts = np.array_split(beads, len(beads) // _BEADS_AT_ONCE + 1)
    return np.concatenate([_in_order(src, tgt, lexicon, part) for part in parts])


def _by_sentence(
    text: Sentences, other: Sentences, table: LinkTable, ends: np.ndarray, other_ends: np.ndarray
) -> np.ndarray:
    """(MOST_JOINED, nodes + 1) the evidence of the words of the sentence before each node.

    Row `k` has it against the other side's last `k + 1` sentences. The last column is -inf.
    """
    # A run is the nodes at the end of one sentence. Each of its tokens gets a cell for each node,
    # and for the few places before the first from which a bead can reach it.
    reach = MOST_JOINED - 1
    is_first = (np.diff(ends, prepend=-1) != 0) | (np.diff(other_ends, prepend=-1) != 1)
    firsts = np.flatnonzero(is_first)
    widths = np.diff(firsts, append=len(ends))
    runs, tokens = text.tokens_in(np.maximum(ends[firsts] - 1, 0), ends[firsts])
    log_unlinked = np.log(table.unlinked(text))[text.words[tokens]]
    missed = np.repeat(np.bincount(runs, log_unlinked, len(firsts)), widths)
    runs, words = runs[log_unlinked < 0], text.words[tokens[log_unlinked < 0]]
    firsts, widths = firsts[runs], widths[runs]

    # Each use of a partner is filed under the word and the end of the sentence that has it.
    earliest = other.bounds[max(other_ends.min() - MOST_JOINED, 0)]
    uses, links = join(other.words[earliest : other.bounds[other_ends.max()]], table.partners)
    places = len(other) + 1
    keys = table.words[links] * places + other.sentence_of[earliest + uses] + 1
    order = np.argsort(keys)
    keys, odds = keys[order], table.odds(text, other)[links[order]]

    first_keys = words * places + other_ends[firsts]
    least_keys = np.maximum(first_keys - reach, words * places)
    owners, hits = lookup(keys, least_keys, first_keys + widths)
    first_cells = np.cumsum(widths + reach) - widths
    cells = (first_cells - first_keys)[owners] + keys[hits]
    cell_odds = np.bincount(cells, odds[hits], (widths + reach).sum()).astype(np.float32)
    owners, node_of_cell = expand_ranges(firsts - reach, firsts + widths)
    node_of_cell[node_of_cell < firsts[owners]] = len(ends)

    evidence = np.empty((MOST_JOINED, len(ends) + 1), np.float32)
    window = np.zeros_like(cell_odds)
    for back in range(MOST_JOINED):
        window[back:] += cell_odds[: len(window) - back]
        sizes = other.bounds[other_ends] - other.bounds[np.maximum(other_ends - back - 1, 0)]
        sizes = np.append(sizes, 0).astype(np.float32) + _EXTRA_TOKENS
        cells = np.flatnonzero(window > 0)
        nodes = node_of_cell[cells]
        evidence[back] = np.bincount(nodes, np.log1p(window[cells] / sizes[nodes]), len(sizes))
    return evidence + np.append(missed, -np.inf).astype(np.float32)


class _Tokens(NamedTuple):
    """One side of some beads, with a row for each token of each."""

    beads: np.ndarray
    words: np.ndarray
    places: np.ndarray  # in the bead, from 0 to 1
    sizes: np.ndarray  # the number of tokens on this side of the bead

    @classmethod
    def of(cls, text: Sentences, starts: np.ndarray, stops: np.ndarray) -> _Tokens:
        beads, tokens = text.tokens_in(starts, stops)
        firsts = text.bounds[starts]
        sizes = (text.bounds[stops] - firsts).astype(np.float32)[beads]
        places = (tokens - firsts[beads] + 0.5).astype(np.float32) / sizes
        return cls(beads, text.words[tokens], places, sizes)


def _in_order(src: Sentences, tgt: Sentences, lexicon: WordLinks, beads: Beads) -> np.ndarray:
    sources, targets = _Tokens.of(src, *beads.T[:2]), _Tokens.of(tgt, *beads.T[2:])
    src_rows, links = lexicon.links_of(sources.words)
    wanted = sources.beads[src_rows] * len(tgt.stems) + lexicon.forward.partners[links]
    found, tgt_rows = join(wanted, targets.beads * len(tgt.stems) + targets.words)
    src_rows, links = src_rows[found], links[found]

    evidence = np.zeros(len(beads))
    sides = (src, sources, src_rows), (tgt, targets, tgt_rows)
    for table, (text, tokens, rows), (other, partners, partner_rows) in zip(
        lexicon, sides, sides[::-1]
    ):
        sizes = partners.sizes[partner_rows]
        odds = table.odds(text, other)[links] / (sizes + _EXTRA_TOKENS)
        odds *= _nearness(tokens.places[rows], partners.places[partner_rows], sizes)
        # Tokens that claim the same partner share what it is worth.
        totals = np.bincount(rows, odds)[rows]
        claims = np.bincount(partner_rows, odds / (1 + totals))[partner_rows]
        gains = np.log1p(totals) * odds / totals / np.maximum(claims, 1)
        evidence += np.bincount(tokens.beads[rows], gains, len(beads))
        evidence += np.bincount(
            tokens.beads, np.log(table.unlinked(text)[tokens.words]), len(beads)
        )
    return evidence


def _nearness(places: np.ndarray, partner_places: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The density of each partner's place: mostly Laplace's around the word's own, on 0 to 1."""
    scale = _DRIFT + 1 / (sizes + 1)
    area = scale * (2 - np.exp(-places / scale) - np.exp((places - 1) / scale))
    density = np.exp(-np.abs(places - partner_places) / scale) / area
    return _MOVED_ANYWHERE + (1 - _MOVED_ANYWHERE) * density
