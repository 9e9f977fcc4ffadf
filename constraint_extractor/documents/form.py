"""What its form says for a bead: its shape, its lengths, and where its sentences end.

Translators differ, so all of this is estimated from the beads found so far. The priors, which
serve a short text, and the weights were chosen on Text+Berg's dev article and on documents made
from memories, as `eval/documents.py` makes them.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..matching.matches import expand_ranges
from .lattice import MOST_JOINED, SHAPES, Beads, Gaps, Lattice
from .text import Ending, Sentences

# The kinds of evidence overlap, so each counts for less than its log odds.
_LENGTH_WEIGHT, _BREAK_WEIGHT = 0.8, 0.65
_BEAD_BONUS = 0.4

_PRIOR_BEADS = 30  # what the priors weigh against the text
# Each further sentence makes a shape rarer. The second does so most.
_SECOND_SENTENCE, _FURTHER_SENTENCE, _JOINED_ON_BOTH_SIDES = 0.14, 0.2, 1.3

_TYPICAL_LENGTH = 80.0  # letters
_TYPICAL_VARIANCE = 160.0  # of the difference between that length and its translation's
_VARIANCE_GROWTH = 1.3  # the power of the length by which that grows
_LEAST_LENGTH = 5.0  # is added to every length there
_DEGREES_OF_FREEDOM = 8  # of Student's t: free translations make the tails heavy
_VARIANCE_STEPS = 5
_GAMMA_SHAPES = (1.0, 10.0)  # the least and the greatest, for the lengths of a text's sentences

_STRAY = -4.2  # the log weight of leaving out a sentence of the mean length
_STRAY_BY_LENGTH = -1.2  # for each unit of its log length: page numbers and captions are short
_GAP_OPENING, _GAP_EXTENSION = -6.0, -0.15


class _BreakPrior(NamedTuple):
    """What is expected of the kinds of break between sentences."""

    inside: tuple[float, ...]  # for each kind, how readily it lies inside a bead
    agreement: float  # how often a bead's two sides end alike, apart from chance


_INSIDE = {
    Ending.COLON: 4.0,
    Ending.SEMICOLON_OR_COMMA: 6.0,
    Ending.NO_MARK: 3.0,
    Ending.FALSE_END: 17.0,
}
_ENDING_PRIOR = _BreakPrior(tuple(_INSIDE.get(ending, 1.0) for ending in Ending), 0.6)
_PARAGRAPH_PRIOR = _BreakPrior((1.0, 0.05), 0.8)


class _Breaks(NamedTuple):
    """The log odds of one way to classify breaks."""

    kinds: tuple[np.ndarray, np.ndarray]  # (sentences) of the break after each, on either side
    inside: list[np.ndarray]  # (kinds) for a break inside a bead, on either side
    at_end: np.ndarray  # (kinds, kinds) for the two at a bead's end

    @classmethod
    def estimate(
        cls,
        kinds: tuple[np.ndarray, np.ndarray],
        prior: _BreakPrior,
        beads: Beads,
        weights: np.ndarray,
    ) -> _Breaks:
        size = len(prior.inside)
        shares = [
            _smoothed(np.bincount(side, minlength=size), np.ones(size), size / 2) for side in kinds
        ]
        inside = []
        for side, share, (starts, stops) in zip(kinds, shares, (beads.T[:2], beads.T[2:])):
            owners, sentences = expand_ranges(starts, stops - 1)
            counts = np.bincount(side[sentences], weights[owners], size)
            inside.append(np.log(_smoothed(counts, share * prior.inside) / share))
        by_chance = np.outer(*shares)
        expected = (1 - prior.agreement) * by_chance + prior.agreement * np.diag(
            np.minimum(*shares)
        )
        pairs = kinds[0][beads[:, 1] - 1] * size + kinds[1][beads[:, 3] - 1]
        counts = np.bincount(pairs, weights, size * size).reshape(size, size)
        return cls(kinds, inside, np.log(_smoothed(counts, expected) / by_chance))


class _Spans(NamedTuple):
    """(MOST_JOINED, sentences + 1) for the last 1, 2, ... sentences before each place of a text."""

    lengths: np.ndarray
    scores: np.ndarray  # all of a bead's score that depends on this side alone

    @classmethod
    def of(cls, lengths: np.ndarray, inside: np.ndarray) -> _Spans:
        ends, counts = np.arange(len(lengths) + 1), np.arange(1, MOST_JOINED + 1)[:, None]
        starts = np.maximum(ends - counts, 0)
        length_before, inside_before = (np.append(0, each.cumsum()) for each in (lengths, inside))
        totals = np.maximum(length_before[ends] - length_before[starts], lengths.min())
        breaks = inside_before[np.maximum(ends - 1, 0)] - inside_before[starts]

        # Unrelated sentences have lengths from a gamma distribution, and so have their sums.
        shape = np.clip(lengths.mean() ** 2 / (lengths.var() + 1), *_GAMMA_SHAPES)
        scale, shapes = lengths.mean() / shape, shape * counts
        by_chance = (shapes - 1) * np.log(totals) - totals / scale - shapes * np.log(scale)
        by_chance -= np.vectorize(math.lgamma)(shapes)
        scores = _BREAK_WEIGHT * breaks - _LENGTH_WEIGHT * by_chance / 2
        return cls(totals.astype(np.float32), scores.astype(np.float32))


@dataclass(frozen=True)
class FormModel:
    """How one text's sentences were turned into the other's."""

    shapes: np.ndarray  # (shapes) the log of each one's share of the beads
    variance: float  # at the typical length
    breaks: tuple[_Breaks, _Breaks]
    src: _Spans
    tgt: _Spans
    gaps: Gaps

    @classmethod
    def estimate(
        cls, src: Sentences, tgt: Sentences, beads: Beads, weights: np.ndarray
    ) -> FormModel:
        """From beads that are right with these probabilities. With none, it is the prior."""
        sizes = beads[:, 1::2] - beads[:, ::2]
        counts = (sizes == SHAPES[:, None]).all(axis=2) @ weights
        shapes = np.log(_smoothed(counts, _shape_prior()))
        stretch, variance = _length_model(src, tgt, beads, weights)
        paragraphs = src.ends_paragraph, tgt.ends_paragraph
        breaks = (
            _Breaks.estimate((src.endings, tgt.endings), _ENDING_PRIOR, beads, weights),
            _Breaks.estimate(paragraphs, _PARAGRAPH_PRIOR, beads, weights),
        )
        spans, strays = [], []
        for side, lengths in enumerate((src.lengths * stretch, tgt.lengths / stretch)):
            inside = np.sum([each.inside[side][each.kinds[side]] for each in breaks], axis=0)
            spans.append(_Spans.of(lengths, inside))
            strays.append(
                np.append(0, _STRAY + _STRAY_BY_LENGTH * np.log(lengths / lengths.mean()))
            )
        gaps = Gaps(strays[0], strays[1], _GAP_OPENING, _GAP_EXTENSION)
        return cls(shapes, variance, breaks, spans[0], spans[1], gaps)

    def scores(self, lattice: Lattice) -> np.ndarray:
        """(shapes, nodes) the log weight of each bead."""
        src_lengths, src_scores = (each[:, lattice.src][SHAPES[:, 0] - 1] for each in self.src)
        tgt_lengths, tgt_scores = (each[:, lattice.tgt][SHAPES[:, 1] - 1] for each in self.tgt)
        variances = self.variance * _growth(src_lengths, tgt_lengths)
        lengths = _log_student_t(src_lengths - tgt_lengths, variances)
        at_end = sum(
            each.at_end[each.kinds[0][lattice.src - 1], each.kinds[1][lattice.tgt - 1]]
            for each in self.breaks
        )
        shapes = self.shapes[:, None] + _BEAD_BONUS
        return _LENGTH_WEIGHT * lengths + src_scores + tgt_scores + shapes + _BREAK_WEIGHT * at_end


def _shape_prior() -> np.ndarray:
    extra = SHAPES.sum(axis=1) - 2
    prior = np.where(extra, _SECOND_SENTENCE * _FURTHER_SENTENCE ** (extra - 1.0), 1)
    return prior * _JOINED_ON_BOTH_SIDES ** (SHAPES.min(axis=1) - 1)


def _smoothed(counts: np.ndarray, prior: np.ndarray, weight: float = _PRIOR_BEADS) -> np.ndarray:
    """Each count's share, as if `weight` more had been counted in the proportions of `prior`."""
    return (counts + weight * prior / prior.sum()) / (counts.sum() + weight)


def _length_model(
    src: Sentences, tgt: Sentences, beads: Beads, weights: np.ndarray
) -> tuple[float, float]:
    """The factor by which each side's lengths meet the other's halfway, and the variance."""
    src_lengths = np.diff(np.append(0, src.lengths.cumsum())[beads[:, :2]])[:, 0]
    tgt_lengths = np.diff(np.append(0, tgt.lengths.cumsum())[beads[:, 2:]])[:, 0]
    # One of these is off if a chapter is missing, or sentences are joined, or a script is terse.
    guesses = tgt.lengths.sum() / src.lengths.sum(), tgt.lengths.mean() / src.lengths.mean(), 1
    prior_length = _TYPICAL_LENGTH * 4
    tgt_total = weights @ tgt_lengths + prior_length * sorted(guesses)[1]
    stretch = math.sqrt(tgt_total / (weights @ src_lengths + prior_length))

    src_lengths, tgt_lengths = src_lengths * stretch, tgt_lengths / stretch
    squares = (src_lengths - tgt_lengths) ** 2 / _growth(src_lengths, tgt_lengths)
    variance = _TYPICAL_VARIANCE
    for _ in range(_VARIANCE_STEPS):  # of EM for Student's t, in which outliers count for less
        damped = squares * (_DEGREES_OF_FREEDOM + 1) / (_DEGREES_OF_FREEDOM + squares / variance)
        total = weights @ damped + _PRIOR_BEADS * _TYPICAL_VARIANCE
        variance = float(total / (weights.sum() + _PRIOR_BEADS))
    return stretch, variance


def _growth(src_lengths: np.ndarray, tgt_lengths: np.ndarray) -> np.ndarray:
    """The variance at these lengths, as a multiple of that at the typical length."""
    return (((src_lengths + tgt_lengths) / 2 + _LEAST_LENGTH) / _TYPICAL_LENGTH) ** _VARIANCE_GROWTH


def _log_student_t(differences: np.ndarray, variances: np.ndarray) -> np.ndarray:
    degrees = _DEGREES_OF_FREEDOM
    constant = math.lgamma((degrees + 1) / 2) - math.lgamma(degrees / 2)
    tails = (degrees + 1) / 2 * np.log1p(differences**2 / (degrees * variances))
    return constant - np.log(degrees * math.pi * variances) / 2 - tails
