"""Logistic regression with few features, pulled towards given weights."""

import numpy as np

_NEWTON_STEPS = 12
_LONGEST_STEP = 1.0  # of any weight: from far away Newton's method overshoots


def sigmoid(logits: np.ndarray) -> np.ndarray:
    """The probability for each logit."""
    return 0.5 + 0.5 * np.tanh(logits / 2)


def fit_logistic(
    features: np.ndarray, labels: np.ndarray, prior: np.ndarray, pulls: np.ndarray
) -> np.ndarray:
    """The weights with the least log loss plus sum(pulls * (weights - prior) ** 2) / 2.

    `features` is (features, examples), and `labels` says whether each example is positive.
    """
    table, weights = features.astype(np.float64), prior
    for _ in range(_NEWTON_STEPS):
        probability = sigmoid(weights @ table)
        gradient = table @ (probability - labels) + pulls * (weights - prior)
        curvature = (table * (probability * (1 - probability))) @ table.T + np.diag(pulls)
        step = np.linalg.solve(curvature, gradient)
        weights = weights - step / max(1, np.abs(step).max() / _LONGEST_STEP)
    return weights
