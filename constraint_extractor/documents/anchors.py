"""Sentences that share rare words, wherever they stand. They show where to search."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from .lexicon import WordLinks
from .ranges import join
from .text import Sentences

_MOST_USES = 30  # of a rare word in one document
_LEAST_CHANCE = 0.1  # of a link that may vote
_NEIGHBOURS = 2  # sentences on each side that support an anchor, if they share words too
_MOST_VOTES = 1.3  # that count for one sentence, so that an anchor needs a neighbour
_LEAST_SUPPORT = 2.0
_EXTRA_SENTENCES = 10  # are added to a document's size, or in a tiny one any word would do
_SECTION = 100  # sentences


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
    def of(cls, text: Sentences, places: Places) -> _Uses:
        owners, tokens = text.tokens_in(places.sentences, places.sentences + 1)
        documents, words = places.documents[owners], text.words[tokens]
        keys = documents * len(text.stems) + words
        _, rows, counts = np.unique(keys, return_inverse=True, return_counts=True)
        columns = documents, places.sentences[owners], words, counts[rows]
        is_rare = counts[rows] <= _MOST_USES
        return cls(*(column[is_rare] for column in columns))


def find_anchors(
    src: Sentences, tgt: Sentences, lexicon: WordLinks, src_places: Places, tgt_places: Places
) -> np.ndarray:
    """(anchors, 2) pairs of these sentences that are each other's best match, in source order."""
    sources, targets = _Uses.of(src, src_places), _Uses.of(tgt, tgt_places)
    chances = np.sqrt(lexicon.forward.chances * lexicon.backward.chances)
    src_rows, links = lexicon.links_of(sources.words)
    may_vote = chances[links] > _LEAST_CHANCE
    src_rows, links = src_rows[may_vote], links[may_vote]
    wanted = sources.documents[src_rows] * len(tgt.stems) + lexicon.forward.partners[links]
    found, tgt_rows = join(wanted, targets.documents * len(tgt.stems) + targets.words)
    src_rows, links = src_rows[found], links[found]

    # A pair of sentences is known by one number. A word's vote is its log odds against chance,
    # where 1 is enough to pick out one sentence of the document.
    pairs = sources.sentences[src_rows] * len(tgt) + targets.sentences[tgt_rows]
    pairs, rows = np.unique(pairs, return_inverse=True)
    uses = np.maximum(sources.counts[src_rows], targets.counts[tgt_rows])
    sizes = np.bincount(tgt_places.documents)[targets.documents[tgt_rows]] + _EXTRA_SENTENCES
    votes = np.bincount(rows, np.log1p(chances[links] * sizes / uses) / np.log(sizes), len(pairs))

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


def close_anchors(
    src: Sentences, tgt: Sentences, lexicon: WordLinks, src_places: Places, tgt_places: Places
) -> np.ndarray:
    """The same for texts that are in step, where a word need only be rare in its own section.

    The anchors of the whole documents say where the sections begin.
    """
    anchors = in_sequence(find_anchors(src, tgt, lexicon, src_places, tgt_places))
    starts = anchors[np.diff(anchors[:, 0] // _SECTION, prepend=0) > 0]
    sections = [
        Places(documents + np.searchsorted(side, sentences, side="right"), sentences)
        for (documents, sentences), side in zip((src_places, tgt_places), starts.T)
    ]
    return find_anchors(src, tgt, lexicon, *sections) if len(starts) else anchors


def in_sequence(anchors: np.ndarray) -> np.ndarray:
    """The most anchors that are in the same order on both sides."""
    targets = anchors[:, 1].tolist()
    ends: list[int] = []  # for each length, the anchor at which the lowest such sequence ends
    previous = []
    for index, target in enumerate(targets):
        length = bisect_left(ends, target, key=targets.__getitem__)
        previous.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [index]
    sequence = ends[-1:]
    while sequence and previous[sequence[-1]] >= 0:
        sequence.append(previous[sequence[-1]])
    return anchors[sequence[::-1]]
