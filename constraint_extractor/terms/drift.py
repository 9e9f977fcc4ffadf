"""Where the two sides of a corpus are out of step, as they are after a line is lost from one."""

from typing import NamedTuple

import numpy as np

_LEAST_WORDS = 3  # of a line whose links say anything
_BLOCK = 50  # lines
_GOOD_BLOCKS = 0.9  # the quantile that shows how well this corpus's translations are linked
_FALLEN = 0.55  # of that level
_LEAST_SHORTFALL = 8.0  # below the fallen level, summed over lines: about forty bad ones
_NO_TRANSLATIONS = 0.3  # a level that even the smallest corpus of translations passes
_LEAST_LINES = 200


class Drift(NamedTuple):
    """The lines `start:end`, of whose words only the part `linked` has a firm link."""

    start: int
    end: int
    linked: float
    usual: float | None  # that part in good lines, if there are any


def find_drift(linked: np.ndarray, words: np.ndarray) -> Drift | None:
    """The stretch in which the links fall away most, from each line's linked words and words."""
    lines = np.flatnonzero(words >= _LEAST_WORDS)
    if len(lines) < _LEAST_LINES:
        return None
    quality = (linked[lines] / words[lines]).astype(float)
    blocks = quality[: len(quality) // _BLOCK * _BLOCK].reshape(-1, _BLOCK).mean(axis=1)
    usual = float(np.quantile(blocks, _GOOD_BLOCKS))
    if usual < _NO_TRANSLATIONS:
        return Drift(0, len(words), float(quality.mean()), None)
    # The run with the greatest sum ends where the running sum is furthest above its lowest.
    shortfall = np.concatenate([[0], np.cumsum(_FALLEN * usual - quality)])
    rise = shortfall - np.minimum.accumulate(shortfall)
    end = int(rise.argmax())
    if rise[end] < _LEAST_SHORTFALL:
        return None
    start = int(shortfall[:end].argmin())
    last = len(words) if len(lines) - end < _BLOCK else int(lines[end - 1]) + 1
    return Drift(int(lines[start]), last, float(quality[start:end].mean()), usual)
