"""Finding the beads of two texts, while learning how the one translates the other."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..matching.matches import expand_ranges
from .anchors import Places, close_anchors, find_anchors
from .band import band_of, portions
from .evidence import in_any_order, in_order
from .form import FormModel
from .guesses import first_guesses
from .lattice import Beads, Lattice
from .lexicon import WordLinks, learn
from .text import Sentences

LEAST_CONFIDENCE = 0.3  # of a bead that is kept, unless the user asks for another
_MOST_LEARNING_PASSES = 4
_ENOUGH_SURE = 0.5  # the share of sure beads at which a further pass would add nothing
_LEARNT_FROM = 2_000  # sentences at most
_WORD_WEIGHT = 0.27  # words are far from independent, and each link is counted from both sides
_SHORTLISTED = 2e-3  # the least probability of a bead whose word order is looked at
_SURE = 0.9  # the least probability of a bead that words are learnt from
_PLACED = 0.5  # the least probability of a bead whose sentences are not looked for elsewhere
_MOVE_ROUNDS = 3
_MOVE_REACH = 30  # sentences around a moved passage's anchors


class Found(NamedTuple):
    """Beads, and the probability that each is exactly right."""

    beads: Beads
    confidences: np.ndarray

    @classmethod
    def together(cls, *parts: Found) -> Found:
        """All their beads."""
        empty = np.zeros((0, 4), np.intp), np.zeros(0)
        return cls(*map(np.concatenate, zip(empty, *parts)))

    def best(self, least: float) -> Found:
        """The surest beads that share no sentence, in source order."""
        src_taken: set[int] = set()
        tgt_taken: set[int] = set()
        chosen = []
        rows = self.beads.tolist()
        for index in np.argsort(-self.confidences)[: np.sum(self.confidences >= least)].tolist():
            sources, targets = range(*rows[index][:2]), range(*rows[index][2:])
            if src_taken.isdisjoint(sources) and tgt_taken.isdisjoint(targets):
                src_taken.update(sources)
                tgt_taken.update(targets)
                chosen.append(index)
        chosen.sort(key=rows.__getitem__)
        return Found(self.beads[chosen], self.confidences[chosen])


@dataclass(frozen=True)
class Pairing:
    """Two texts, and what is known of how they correspond."""

    src: Sentences
    tgt: Sentences
    documents: Beads  # the blocks that the texts are made of, in order; none has an empty side
    lexicon: WordLinks
    form: FormModel

    @classmethod
    def learnt(cls, src: Sentences, tgt: Sentences, documents: Beads) -> Pairing:
        """Align with the first guesses, and learn from the result."""
        guesses = first_guesses(src, tgt)
        pairing = cls(src, tgt, documents, guesses, FormModel.estimate(src, tgt, *Found.together()))
        for _ in range(_MOST_LEARNING_PASSES):
            found = pairing.in_step(every=len(src) // _LEARNT_FROM + 1)
            is_sure = found.confidences > _SURE
            lexicon = learn(src, tgt, guesses, found.beads[is_sure])
            pairing = cls(src, tgt, documents, lexicon, FormModel.estimate(src, tgt, *found))
            if is_sure.sum() >= _ENOUGH_SURE * found.confidences.sum():
                break
        return pairing

    def in_step(self, every: int = 1) -> Found:
        """The likely beads, if both texts are in the same order. They may overlap.

        For a sample, take only one part of the texts of `every` few.
        """
        anchors = close_anchors(self.src, self.tgt, self.lexicon, *self._places())
        return self._search(self.documents, anchors, every)

    def with_moves(self, least: float = LEAST_CONFIDENCE) -> Found:
        """The best beads, among them those of passages that the translation has elsewhere."""
        found = self.in_step()
        placed = found.best(_PLACED)
        for _ in range(_MOVE_ROUNDS):
            moved = self._moved(placed.beads)
            count, placed = len(placed.beads), Found.together(placed, moved).best(_PLACED)
            if len(placed.beads) == count:
                break
        return Found.together(found, placed).best(least)

    def _places(self) -> list[Places]:
        return [
            Places(*expand_ranges(*side)) for side in (self.documents.T[:2], self.documents.T[2:])
        ]

    def _moved(self, placed: Beads) -> Found:
        """Align each run of sentences outside these beads with those that it has anchors in."""
        left = []
        for places, side in zip(self._places(), (placed.T[:2], placed.T[2:])):
            is_left = ~np.isin(places.sentences, expand_ranges(*side)[1])
            left.append(Places(places.documents[is_left], places.sentences[is_left]))
        anchors = find_anchors(self.src, self.tgt, self.lexicon, *left)
        if not len(anchors):
            return Found.together()
        runs = np.hstack([_runs_around(*side) for side in zip(left, anchors.T)])
        runs, owners = np.unique(runs, axis=0, return_inverse=True)
        # Each block starts as its runs turned inside out, and grows to reach around its anchors.
        blocks = runs[:, [1, 0, 3, 2]]
        np.minimum.at(blocks[:, ::2], owners, anchors - _MOVE_REACH)
        np.maximum.at(blocks[:, 1::2], owners, anchors + _MOVE_REACH)
        blocks = np.clip(blocks, runs[:, [0, 0, 2, 2]], runs[:, [1, 1, 3, 3]])
        return self._search(blocks, anchors)

    def _search(self, blocks: Beads, anchors: np.ndarray, every: int = 1) -> Found:
        found = []
        for band, is_own in portions(band_of(blocks, anchors), every):
            lattice = Lattice.of(band)
            by_form = self.form.scores(lattice)
            by_words = in_any_order(self.src, self.tgt, self.lexicon, lattice)
            rough = lattice.posteriors(by_form + _WORD_WEIGHT * by_words, self.form.gaps)

            # Only the beads that are not ruled out are scored with the order of their words.
            shortlist = np.nonzero(rough > _SHORTLISTED)
            beads = lattice.beads(*shortlist)
            by_words[:] = -np.inf
            by_words[shortlist] = in_order(self.src, self.tgt, self.lexicon, beads)
            fine = lattice.posteriors(by_form + _WORD_WEIGHT * by_words, self.form.gaps)
            is_kept = is_own[lattice.row[shortlist[1]]]
            found.append(Found(beads[is_kept], fine[shortlist][is_kept]))
        return Found.together(*found)


def blocks_of(src_sizes: Iterable[int], tgt_sizes: Iterable[int]) -> Beads:
    """The blocks of documents with so many sentences, if they follow one another in two texts."""
    src, tgt = (np.cumsum([0, *sizes]) for sizes in (src_sizes, tgt_sizes))
    return np.stack([src[:-1], src[1:], tgt[:-1], tgt[1:]], axis=1)


def _runs_around(places: Places, sentences: np.ndarray) -> np.ndarray:
    """(sentences, 2) the start and the end of the run of consecutive places that holds each."""
    is_first = np.diff(places.sentences, prepend=-2) > 1
    is_first |= np.diff(places.documents, prepend=-1) > 0
    starts, stops = places.sentences[is_first], places.sentences[np.roll(is_first, -1)] + 1
    runs = np.searchsorted(starts, sentences, side="right") - 1
    return np.stack([starts[runs], stops[runs]], axis=1)
