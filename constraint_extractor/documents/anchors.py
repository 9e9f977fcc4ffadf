"""Sentences that share rare words, wherever they stand. They show where to search."""

from typing import NamedTuple

import numpy as np

from .lexicon import Lexicon
from .ranges import join
from .text import Text

_MOST_USES = 12  # of a rare word in one document
_LEAST_CHANCE = 0.1  # of a link that may vote
_NEIGHBOURS = 2  # sentences on each side that support an anchor, if they share words too
_MOST_VOTES = 0.7  # that count for one sentence, so that an anchor needs a neighbour
_LEAST_SUPPORT = 1.0


class Places(NamedTuple):
    """Some sentences of a text, and the document that each is in."""

    documents: np.ndarray
    sentences: np.ndarray


class _Uses(NamedTuple):
    """A row for each token of a rare word."""

    documents: np.ndarray
    sentences: np.ndarray
    words: np.ndarray
    counts: np.ndarray  # of the word's tokens in that document

    @classmethod
    def of(cls, text: Text, places: Places) -> _Uses:
        owners, tokens = text.tokens_in(places.sentences, places.sentences + 1)
        documents, words = places.documents[owners], text.words[tokens]
        keys = documents * len(text.stems) + words
        _, rows, counts = np.unique(keys, return_inverse=True, return_counts=True)
        columns = documents, places.sentences[owners], words, counts[rows]
        is_rare = counts[rows] <= _MOST_USES
        return cls(*(column[is_rare] for column in columns))


def find_anchors(
    src: Text, tgt: Text, lexicon: Lexicon, src_places: Places, tgt_places: Places
) -> np.ndarray:
    """(anchors, 2) pairs of these sentences that are each other's best match, in source order."""
    sources, targets = _Uses.of(src, src_places), _Uses.of(tgt, tgt_places)
    chances = np.sqrt(lexicon.forward.chances * lexicon.backward.chances)
    words, partners, chances = (
        column[chances > _LEAST_CHANCE] for column in (*lexicon.forward[:2], chances)
    )
    src_rows, links = join(sources.words, words)
    wanted = sources.documents[src_rows] * len(tgt.stems) + partners[links]
    found, tgt_rows = join(wanted, targets.documents * len(tgt.stems) + targets.words)
    src_rows, links = src_rows[found], links[found]

    # A pair of sentences is known by one number. A word's vote is divided among its uses.
    pairs = sources.sentences[src_rows] * len(tgt) + targets.sentences[tgt_rows]
    pairs, rows = np.unique(pairs, return_inverse=True)
    uses = np.maximum(sources.counts[src_rows], targets.counts[tgt_rows])
    votes = np.bincount(rows, chances[links] / uses, len(pairs))

    support, votes_before = np.minimum(votes, _MOST_VOTES), np.append(0, votes.cumsum())
    for distance in range(1, _NEIGHBOURS + 1):
        # The neighbour's translation is on the same side of the anchor, and about as far from it.
        for nearest in (distance * len(tgt) + 1, -distance * len(tgt) - distance - 1):
            starts, stops = np.searchsorted(
                pairs, [pairs + nearest, pairs + nearest + distance + 1]
            )
            support = support + np.minimum(votes_before[stops] - votes_before[starts], _MOST_VOTES)

    anchors = np.stack(np.divmod(pairs, len(tgt)), axis=1)
    scores, is_anchor = votes * support, support >= _LEAST_SUPPORT
    for text, sentences in zip((src, tgt), anchors.T):
        best = np.zeros(len(text))
        np.maximum.at(best, sentences, scores)
        is_anchor &= scores == best[sentences]
    return anchors[is_anchor]
