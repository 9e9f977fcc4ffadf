"""Section 4.3, measured: how attention behaves on missing words and on the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..scoring.bootstrap import interval, resampled_sums
from .detection import LinkedPair

PICTURES = 6  # pairs that the report draws
PICTURE_WORDS = 20  # at most, on either side of one
_TINY = 1e-12  # keeps the logarithm of a weight of 0 finite


@dataclass(frozen=True)
class Contrast:
    """A measure's means, and the 95% interval of their difference by resampling sentences."""

    missing: float
    other: float
    difference: tuple[float, float]


@dataclass(frozen=True)
class Picture:
    """A pair with the attention of both models."""

    pair: LinkedPair
    left_to_right: list[list[float]]  # (target words, source words + the end of the sentence)
    right_to_left: list[list[float]]


@dataclass(frozen=True)
class AttentionAnalysis:
    """How many words there are of each kind, and how they differ by each measure."""

    missing_words: int
    other_words: int
    measures: dict[str, Contrast]
    pictures: list[Picture]


def compare_attention(
    pairs: Sequence[LinkedPair], forward: Sequence[np.ndarray], backward: Sequence[np.ndarray]
) -> AttentionAnalysis:
    """From each pair's attention in the two directions, with a row for each target word."""
    measures = {
        "spread, left to right": list(map(_spread, forward)),
        "spread, right to left": list(map(_spread, backward)),
        "movement": list(map(_movement, forward, backward)),
    }
    masks = [np.isin(np.arange(len(rows)), pair.missing) for pair, rows in zip(pairs, forward)]
    sizes = np.array([(mask.sum(), (~mask).sum()) for mask in masks])
    contrasts = {name: _contrast(values, masks, sizes) for name, values in measures.items()}
    to_draw = [
        (pair, one, other)
        for pair, one, other in zip(pairs, forward, backward)
        if pair.missing and max(one.shape) <= PICTURE_WORDS
    ]
    pictures = [
        Picture(pair, one.round(3).tolist(), other.round(3).tolist())
        for pair, one, other in to_draw[:PICTURES]
    ]
    missing_words, other_words = sizes.sum(axis=0).tolist()
    return AttentionAnalysis(missing_words, other_words, contrasts, pictures)


def _spread(weights: np.ndarray) -> np.ndarray:
    """Each row's entropy, over the most that it could be."""
    entropy = -(weights * np.log(weights + _TINY)).sum(axis=1)
    return entropy / np.log(max(weights.shape[1], 2))


def _movement(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The total variation between the two, for each row."""
    return np.abs(one - other).sum(axis=1) / 2


def _contrast(values: list[np.ndarray], masks: list[np.ndarray], sizes: np.ndarray) -> Contrast:
    """`sizes` (pairs, 2) counts the words in each pair's mask, and the others."""
    sums = np.array([(row[mask].sum(), row[~mask].sum()) for row, mask in zip(values, masks)])
    missing, other = (sums.sum(axis=0) / np.maximum(sizes.sum(axis=0), 1)).tolist()
    means = resampled_sums(sums) / np.maximum(resampled_sums(sizes), 1)
    return Contrast(missing, other, interval(means[:, 0] - means[:, 1]))
