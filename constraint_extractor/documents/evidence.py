"""What its words say for a bead: the log odds of a translation against unrelated text.

As in IBM Model 1, a word is translated by one of its partners, or by none. So a word whose partner
has `odds` and is among `n` tokens adds log(unlinked) + log(1 + odds / n). Both directions count.
"""

import numpy as np

from .lattice import MOST_JOINED, SHAPES, Beads, Lattice
from .lexicon import Lexicon, Table
from .ranges import expand, join, lookup
from .text import Text

_EXTRA_TOKENS = 3  # are added to `n`, so that one word in a very short sentence proves little
_DRIFT = 0.16  # how far from a word its partner tends to be, as a share of the bead
_MOVED_ANYWHERE = 0.25  # the share of words whose partner's place is unrelated to their own


def in_any_order(src: Text, tgt: Text, lexicon: Lexicon, lattice: Lattice) -> np.ndarray:
    """(shapes, nodes) the evidence for every bead of a lattice, wherever the partners stand."""
    forward = _by_sentence(src, tgt, lexicon.forward, lattice.src, lattice.tgt)
    by_column = np.lexsort((lattice.src, lattice.tgt, lattice.band.block[lattice.row]))
    backward = np.empty_like(forward)
    ends = lattice.tgt[by_column], lattice.src[by_column]
    backward[:, np.append(by_column, -1)] = _by_sentence(tgt, src, lexicon.backward, *ends)

    # A bead's evidence is that of its sentences, each against the whole of the other side.
    evidence = np.zeros((len(SHAPES), len(lattice.src)), np.float32)
    for side, by_sentence in enumerate((forward, backward)):
        previous = np.append(lattice.previous[side], -1)
        nodes = np.arange(len(lattice.src))
        total = np.zeros((MOST_JOINED, len(nodes)), np.float32)
        for count in range(1, MOST_JOINED + 1):
            total += by_sentence.take(nodes, axis=1)
            shapes = np.flatnonzero(SHAPES[:, side] == count)
            evidence[shapes] += total[SHAPES[shapes, 1 - side] - 1]
            nodes = previous[nodes]
    return evidence


def in_order(src: Text, tgt: Text, lexicon: Lexicon, beads: Beads) -> np.ndarray:
    """(beads) the evidence when partners stand at like places, and a token has only one.

    This tells where a sentence's translation ends, but is too slow for a whole lattice.
    """
    forward = _in_order(src, tgt, lexicon.forward, beads)
    return forward + _in_order(tgt, src, lexicon.backward, beads[:, [2, 3, 0, 1]])


def _by_sentence(
    text: Text, other: Text, table: Table, ends: np.ndarray, other_ends: np.ndarray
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
    owners, node_of_cell = expand(firsts - reach, firsts + widths)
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


def _in_order(text: Text, other: Text, table: Table, beads: Beads) -> np.ndarray:
    owners, words, places = _placed_words(text, *beads.T[:2])
    other_owners, other_words, other_places = _placed_words(other, *beads.T[2:])
    tokens, links = join(words, table.words)
    wanted = owners[tokens] * len(other.stems) + table.partners[links]
    found, partners = join(wanted, other_owners * len(other.stems) + other_words)
    tokens, links = tokens[found], links[found]

    # The partner's place has a Laplace distribution around the word's own, cut off at the ends.
    sizes = np.bincount(other_owners, minlength=len(beads))[owners[tokens]]
    place, scale = places[tokens], _DRIFT + 1 / (sizes + 1)
    area = scale * (2 - np.exp(-place / scale) - np.exp((place - 1) / scale))
    density = np.exp(-np.abs(place - other_places[partners]) / scale) / area
    odds = table.odds(text, other)[links] / (sizes + _EXTRA_TOKENS)
    odds *= _MOVED_ANYWHERE + (1 - _MOVED_ANYWHERE) * density

    # Tokens that claim the same partner share what it is worth.
    totals = np.bincount(tokens, odds, len(words))[tokens]
    claims = np.bincount(partners, odds / (1 + totals), len(other_words))[partners]
    gains = np.log1p(totals) * odds / totals / np.maximum(claims, 1)
    missed = np.bincount(owners, np.log(table.unlinked(text))[words], len(beads))
    return missed + np.bincount(owners[tokens], gains, len(beads))


def _placed_words(
    text: Text, starts: np.ndarray, stops: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each token of each bead: the bead, the word, and its place in the bead from 0 to 1."""
    owners, tokens = text.tokens_in(starts, stops)
    first, end = text.bounds[starts][owners], text.bounds[stops][owners]
    return owners, text.words[tokens], (tokens - first + 0.5) / (end - first)
