"""The second round's features: how a pair's first score stands among those that overlap it."""

import numpy as np
from numba import njit

NAMES = ("same src", "same tgt", "longer", "shorter", "crossing", "sum")
_NONE = -9.0


@njit(cache=True, nogil=True)
def rival_features(places: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """(2 * len(NAMES) + 2, pairs): the best rival of each kind, and the pair's lead over it."""
    kinds = len(NAMES)
    table = np.full((2 * kinds + 2, len(logits)), _NONE, np.float32)
    table[kinds - 1] = 0
    for side in (0, 2):
        order = np.argsort(places[:, side], kind="mergesort")
        for position, a in enumerate(order):
            for b in order[position + 1 :]:
                if places[b, side] >= places[a, side + 1]:
                    break
                if side == 0 or places[a, 1] <= places[b, 0] or places[b, 1] <= places[a, 0]:
                    for pair, rival in ((a, b), (b, a)):
                        kind = _relation(places, pair, rival)
                        table[kind, pair] = max(table[kind, pair], logits[rival])
                        table[kinds - 1, pair] += 1 / (1 + np.exp(-logits[rival]))
    for pair, logit in enumerate(logits):
        table[kinds:-2, pair] = logit - table[:kinds, pair]
        table[-2, pair], table[-1, pair] = logit - table[: kinds - 1, pair].max(), logit
    return table


@njit(cache=True, inline="always")
def _relation(places: np.ndarray, pair: int, rival: int) -> int:
    a, b = places[rival, 0] - places[pair, 0], places[rival, 1] - places[pair, 1]
    c, d = places[rival, 2] - places[pair, 2], places[rival, 3] - places[pair, 3]
    if a == b == 0:
        return 0
    if c == d == 0:
        return 1
    if max(a, c) <= 0 <= min(b, d):
        return 2
    return 3 if max(b, d) <= 0 <= min(a, c) else 4
