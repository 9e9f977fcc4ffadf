"""Whether spans overlap, and choosing, best first, those that do not."""

import sys
from collections.abc import Callable, Iterable
from functools import cache

import numpy as np

from ..records import Span

# For fewer rows, Python takes less time than it takes to load the kernel, or numba too.
_MOST_INTERPRETED, _MOST_WITHOUT_NUMBA = 3_000, 20_000


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    """Whether a span shares a character with any of the others."""
    return any(start < span[1] and span[0] < end for start, end in others)


def without_overlap(places: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The rows of `order`, sorted, that overlap no earlier row that was chosen.

    `places` is (rows, 2) for spans of one text, as start and end, or (rows, 4) for pairs of spans
    in two texts. A pair overlaps another if either of its spans does.
    """
    places = np.ascontiguousarray(places, np.int64)
    taken = np.zeros((places.shape[1] // 2, places.max(initial=0)), np.bool_)
    chosen = np.zeros(len(places), np.bool_)
    most = _MOST_INTERPRETED if "numba" in sys.modules else _MOST_WITHOUT_NUMBA
    choose = _choose if len(order) <= most else _compiled()
    choose(places, np.ascontiguousarray(order, np.int64), taken, chosen)
    return np.flatnonzero(chosen)


def _choose(places: np.ndarray, order: np.ndarray, taken: np.ndarray, chosen: np.ndarray) -> None:
    """Fills `taken` (texts, positions) and `chosen` (rows)."""
    for row in order:
        is_free = True
        for text in range(len(taken)):
            position, end = places[row, 2 * text], places[row, 2 * text + 1]
            while is_free and position < end:
                is_free = not taken[text, position]
                position += 1
        if is_free:
            chosen[row] = True
            for text in range(len(taken)):
                for position in range(places[row, 2 * text], places[row, 2 * text + 1]):
                    taken[text, position] = True


@cache
def _compiled() -> Callable[..., None]:
    from numba import njit

    return njit(cache=True, nogil=True)(_choose)
