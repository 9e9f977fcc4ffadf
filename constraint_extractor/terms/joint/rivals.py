"""The second round's features: how a pair's first score stands among those that overlap it."""

import numpy as np

from ...simd import exact_kernel, inlined_kernel

KINDS = 5
_SAME_SRC, _SAME_TGT, _LONGER, _SHORTER, _CROSSING = range(KINDS)  # what a rival is to a pair
NO_RIVAL = -9.0  # in place of a logit


def rival_features(places: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """(2 * KINDS + 4, pairs), from the pairs' `Candidates.places` and their first logits.

    The rows are the best logit of each kind of rival, and the sum of all rivals' probabilities;
    the pair's lead over each of those; its lead over the best rival of all; and its own logit.
    """
    rivals = np.full((KINDS + 1, len(logits)), NO_RIVAL, np.float32)
    rivals[KINDS] = 0
    probabilities = 1 / (1 + np.exp(-logits).astype(float))
    for column in (0, 2):
        order = np.argsort(places[:, column], kind="stable")
        _meet_rivals(places, column, order, logits, probabilities, rivals)
    return np.vstack([rivals, logits - rivals, logits - rivals[:KINDS].max(axis=0), logits])


@exact_kernel
def _meet_rivals(
    places: np.ndarray,
    column: int,
    order: np.ndarray,
    logits: np.ndarray,
    probabilities: np.ndarray,
    rivals: np.ndarray,
) -> None:
    """Add to `rivals` the pairs that overlap on the side whose starts are in `column`.

    Those that overlap on both sides are added for the source only. `order` sorts the starts.
    """
    for position in range(len(order)):
        one = order[position]
        for other in order[position + 1 :]:
            if places[other, column] >= places[one, column + 1]:
                break
            sources_overlap = (
                places[one, 0] < places[other, 1] and places[other, 0] < places[one, 1]
            )
            if column and sources_overlap:
                continue
            for pair, rival in ((one, other), (other, one)):
                kind = _kind(places, pair, rival)
                rivals[kind, pair] = max(rivals[kind, pair], logits[rival])
                rivals[KINDS, pair] += probabilities[rival]


@inlined_kernel
def _kind(places: np.ndarray, pair: int, rival: int) -> int:
    """By how much later each of the rival's four edges is than the pair's."""
    src_start, src_end = places[rival, 0] - places[pair, 0], places[rival, 1] - places[pair, 1]
    tgt_start, tgt_end = places[rival, 2] - places[pair, 2], places[rival, 3] - places[pair, 3]
    if src_start == src_end == 0:
        return _SAME_SRC
    if tgt_start == tgt_end == 0:
        return _SAME_TGT
    if max(src_start, tgt_start) <= 0 <= min(src_end, tgt_end):
        return _LONGER
    if max(src_end, tgt_end) <= 0 <= min(src_start, tgt_start):
        return _SHORTER
    return _CROSSING
