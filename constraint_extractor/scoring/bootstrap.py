"""The bootstrap (Koehn 2004): how a figure varies when the sentences are drawn again."""

import numpy as np

RESAMPLES = 1000
_PERCENTILES = (2.5, 97.5)


def resampled_sums(statistics: np.ndarray, resamples: int = RESAMPLES) -> np.ndarray:
    """From (sentences, columns) to (resamples, columns): the sums over each draw of the sentences.

    The seed is fixed, so tables of one length get the same draws, and their figures are paired.
    """
    random, size = np.random.default_rng(0), len(statistics)
    sums = np.empty((resamples, statistics.shape[1]))
    for resample in range(resamples):
        times_drawn = np.bincount(random.integers(size, size=size), minlength=size)
        sums[resample] = times_drawn @ statistics
    return sums


def interval(samples: np.ndarray) -> tuple[float, float]:
    """The range that holds the middle 95% of the samples."""
    low, high = np.percentile(samples, _PERCENTILES).tolist()
    return low, high


def p_value(differences: np.ndarray) -> float:
    """Two-sided: how often resampled differences fall on the rarer side of zero."""
    rarer_side = min(np.sum(differences <= 0), np.sum(differences >= 0))
    return min(1.0, 2 * (int(rarer_side) + 1) / (len(differences) + 1))
