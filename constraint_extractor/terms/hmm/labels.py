"""Terms as a label for each token: outside any, at the beginning of one, or inside it."""

import numpy as np

from ...matching.overlap import without_overlap

LABELS = 3
OUTSIDE, BEGIN, INSIDE = range(LABELS)


def spans_of(labels: np.ndarray) -> np.ndarray:
    """The (start, end) of each term in a valid label sequence."""
    starts = np.flatnonzero(labels == BEGIN)
    breaks = np.append(np.flatnonzero(labels != INSIDE), len(labels))
    ends = breaks[np.searchsorted(breaks, starts, side="right")]
    return np.stack([starts, ends], axis=1)


def labels_of(spans: np.ndarray, tokens: int) -> np.ndarray:
    """The label sequence of (start, end) spans; of two that overlap, the longer is kept."""
    spans = spans[spans[:, 0] < spans[:, 1]]
    longest_first = np.argsort(spans[:, 0] - spans[:, 1], kind="stable")
    labels = np.full(tokens, OUTSIDE, np.uint8)
    for start, end in spans[without_overlap(spans, longest_first)].tolist():
        labels[start] = BEGIN
        labels[start + 1 : end] = INSIDE
    return labels
