"""Section 4.3, measured: how attention behaves on missing words and on the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .detection import LinkedPair

_PICTURES = 6


@dataclass(frozen=True)
class Contrast:
    """A measure's means, and the 95% interval of their difference by resampling sentences."""

    missing: float
    other: float
    difference: tuple[float, float]


@dataclass(frozen=True)
class Picture:
    pair: LinkedPair
    left_to_right: list[list[float]]  # (target words, source words + the end of the sentence)
    right_to_left: list[list[float]]


@dataclass(frozen=True)
class AttentionAnalysis:
    missing_words: int
    other_words: int
    measures: dict[str, Contrast]
    pictures: list[Picture]


def compare_attention(
    pairs: Sequence[LinkedPair], forward: Sequence[np.ndarray], backward: Sequence[np.ndarray]
) -> AttentionAnalysis:
    """Spread is a row's entropy over the most that it could be; movement is total variation."""

    def spread(weights: np.ndarray) -> np.ndarray:
        return -(weights * np.log(weights + 1e-12)).sum(axis=1) / np.log(max(weights.shape[1], 2))

    measures = {
        "spread, left to right": [spread(a) for a in forward],
        "spread, right to left": [spread(b) for b in backward],
        "movement": [np.abs(a - b).sum(axis=1) / 2 for a, b in zip(forward, backward)],
    }
    marks = [np.isin(np.arange(len(a)), pair.missing) for pair, a in zip(pairs, forward)]
    sizes = np.array([(mark.sum(), (~mark).sum()) for mark in marks])
    samples = np.random.default_rng(0).multinomial(
        len(pairs), np.full(len(pairs), 1 / len(pairs)), 1000
    )
    contrasts = {}
    for name, values in measures.items():
        sums = np.array([(row[mark].sum(), row[~mark].sum()) for row, mark in zip(values, marks)])
        means = (samples @ sums) / np.maximum(samples @ sizes, 1)
        low, high = np.percentile(means[:, 0] - means[:, 1], [2.5, 97.5]).tolist()
        missing, other = (sums.sum(axis=0) / np.maximum(sizes.sum(axis=0), 1)).tolist()
        contrasts[name] = Contrast(missing, other, (low, high))
    shown = [k for k, pair in enumerate(pairs) if pair.missing and max(forward[k].shape) <= 20][
        :_PICTURES
    ]
    pictures = [
        Picture(pairs[k], forward[k].round(3).tolist(), backward[k].round(3).tolist())
        for k in shown
    ]
    return AttentionAnalysis(int(sizes[:, 0].sum()), int(sizes[:, 1].sum()), contrasts, pictures)
