"""Which words translate which, and learning that from the beads found so far."""

from typing import NamedTuple

import numpy as np

from ..matching.matches import expand_ranges
from .lattice import Beads
from .ranges import lookup
from .text import Sentences

_MOST_LINKED = 0.9  # of a word's uses; a translator may always leave it out
_LEAST_G_SQUARED = 20.0  # of a new pair of words, which must also meet twice
_MOST_PAIRS_OF_TOKENS = 1_500_000  # that are learnt from; more would add little
_PRIOR_USES = 2.0  # what the first guesses weigh against the text
_EPOCHS = 2
_LEAST_CHANCE = 0.02


class LinkTable(NamedTuple):
    """The chance that a use of `words[k]` is translated by `partners[k]`, in one direction."""

    words: np.ndarray
    partners: np.ndarray
    chances: np.ndarray

    @classmethod
    def capped(cls, words: np.ndarray, partners: np.ndarray, chances: np.ndarray) -> LinkTable:
        """With the chances scaled down where those of one word add up to too much."""
        excess = np.bincount(words, chances)[words] / _MOST_LINKED
        return cls(words, partners, chances / np.maximum(excess, 1))

    def unlinked(self, text: Sentences) -> np.ndarray:
        """(words) the chance that a word of this text has none of its partners."""
        return 1 - np.bincount(self.words, self.chances, len(text.stems))

    def odds(self, text: Sentences, other: Sentences) -> np.ndarray:
        """(links) how much more likely the partner is in a translation than in any text."""
        return self.chances / self.unlinked(text)[self.words] / other.frequencies[self.partners]


class WordLinks(NamedTuple):
    """The two tables list the same links, in the order of their source words."""

    forward: LinkTable
    backward: LinkTable

    @classmethod
    def of(
        cls, src: np.ndarray, tgt: np.ndarray, forward: np.ndarray, backward: np.ndarray
    ) -> WordLinks:
        """From the two words of each link, and its chance in each direction."""
        return cls(LinkTable.capped(src, tgt, forward), LinkTable.capped(tgt, src, backward))

    def links_of(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each link of each of these source words: the word's index, and the link's."""
        counts = np.bincount(self.forward.words, minlength=words.max(initial=0) + 1)
        stops = counts.cumsum()[words]
        return expand_ranges(stops - counts[words], stops)


class _Bags(NamedTuple):
    """One side of some beads, with a row for each distinct word of each bead."""

    beads: np.ndarray
    words: np.ndarray
    counts: np.ndarray
    surprises: np.ndarray  # the count, divided by what chance would give

    @classmethod
    def of(cls, text: Sentences, starts: np.ndarray, stops: np.ndarray) -> _Bags:
        owners, tokens = text.tokens_in(starts, stops)
        keys, counts = np.unique(owners * len(text.stems) + text.words[tokens], return_counts=True)
        beads, words = np.divmod(keys, len(text.stems))
        expected = text.frequencies[words] * np.bincount(owners)[beads]
        return cls(beads, words, counts, counts / expected)


def learn(src: Sentences, tgt: Sentences, guesses: WordLinks, beads: Beads) -> WordLinks:
    """The guesses, corrected by the beads and joined by the words that often meet in them.

    This is IBM Model 1 in both directions, where a link counts as far as the two agree on it.
    """
    beads = _sample(src, tgt, beads)
    if not len(beads):
        return guesses
    sources, targets = _Bags.of(src, *beads.T[:2]), _Bags.of(tgt, *beads.T[2:])
    src_beads = np.bincount(sources.words, minlength=len(src.stems))
    tgt_beads = np.bincount(targets.words, minlength=len(tgt.stems))

    # A pair of words is known by one number. They *meet* once in each bead that has both.
    size = len(tgt.stems)
    src_rows, tgt_rows = lookup(targets.beads, sources.beads, sources.beads + 1)
    meetings = sources.words[src_rows] * size + targets.words[tgt_rows]
    pairs, counts = np.unique(meetings, return_counts=True)
    pairs, counts = pairs[counts > 1], counts[counts > 1]
    is_new = _are_associated(counts, src_beads[pairs // size], tgt_beads[pairs % size], len(beads))
    guessed = guesses.forward.words * size + guesses.forward.partners
    pairs = np.union1d(pairs[is_new], guessed)
    src_words, tgt_words = np.divmod(pairs, size)
    priors = np.zeros((2, len(pairs)))
    priors[:, np.searchsorted(pairs, guessed)] = [table.chances for table in guesses]

    links = np.searchsorted(pairs, meetings)
    is_link = np.append(pairs, -1)[links] == meetings
    src_rows, tgt_rows, links = src_rows[is_link], tgt_rows[is_link], links[is_link]
    counts = np.bincount(links, minlength=len(pairs))
    dice = 2 * counts / (src_beads[src_words] + tgt_beads[tgt_words] + 2)
    lexicon = WordLinks.of(src_words, tgt_words, *(priors + dice**2 / 2))

    # One meeting and one use are left out, or a bead would be the evidence for itself.
    kept_share = np.maximum(1 - 1 / np.maximum(counts, 1), 0)
    src_uses = np.bincount(sources.words, sources.counts, len(src.stems))[src_words]
    tgt_uses = np.bincount(targets.words, targets.counts, len(tgt.stems))[tgt_words]
    other_uses = np.maximum([src_uses - 1, tgt_uses - 1], 0)
    for _ in range(_EPOCHS):
        forward = _expected(lexicon.forward, src, links, sources, src_rows, targets, tgt_rows)
        backward = _expected(lexicon.backward, tgt, links, targets, tgt_rows, sources, src_rows)
        linked = np.bincount(links, np.sqrt(forward * backward), len(pairs)) * kept_share
        chances = (_PRIOR_USES * priors + linked) / (_PRIOR_USES + other_uses)
        lexicon = WordLinks.of(src_words, tgt_words, *chances)
    is_kept = chances.max(axis=0) > _LEAST_CHANCE
    return WordLinks.of(src_words[is_kept], tgt_words[is_kept], *chances[:, is_kept])


def _sample(src: Sentences, tgt: Sentences, beads: Beads) -> Beads:
    """As many beads as can be afforded, taken evenly."""
    costs = np.diff(src.bounds[beads[:, :2]])[:, 0] * np.diff(tgt.bounds[beads[:, 2:]])[:, 0]
    return beads[:: costs.sum() // _MOST_PAIRS_OF_TOKENS + 1]


def _are_associated(both: np.ndarray, one: np.ndarray, other: np.ndarray, total: int) -> np.ndarray:
    """Whether two words share more beads than by chance, by Dunning's (1993) G²."""
    numbers = np.arange(total + 1)
    n_log_n = numbers * np.log(np.maximum(numbers, 1))
    cells = n_log_n[[both, one - both, other - both, total - one - other + both]].sum(axis=0)
    margins = n_log_n[[one, total - one, other, total - other]].sum(axis=0)
    g_squared = 2 * (cells - margins + n_log_n[total])
    return (g_squared > _LEAST_G_SQUARED) & (both * total > one * other)


def _expected(
    table: LinkTable,
    text: Sentences,
    links: np.ndarray,
    bags: _Bags,
    rows: np.ndarray,
    other_bags: _Bags,
    other_rows: np.ndarray,
) -> np.ndarray:
    """(meetings) how many of a word's uses in the bead are translated by that partner."""
    weights = table.chances[links] * other_bags.surprises[other_rows]
    totals = np.bincount(rows, weights, len(bags.words)) + table.unlinked(text)[bags.words]
    return bags.counts[rows] * weights / totals[rows]
