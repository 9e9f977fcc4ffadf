"""TER's edit script (Snover et al. 2006), with the limits and tie-breaks of tercom 0.10.0.

sacrebleu prunes its search differently, and so counts other totals on a few long sentences.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from ..errors import InputError

Edit = tuple[str | None, str | None]  # the output's word and the reference's; None for no word
MAX_WORDS = 1000
_BEAM, _LONGEST_SHIFT, _FARTHEST_SHIFT = 20, 10, 50
_UNREACHED = 1 << 20


@dataclass(frozen=True)
class Script:
    shifts: int
    edits: list[Edit]

    def __len__(self) -> int:
        return self.shifts + len(self.edits)


def edit_script(output: list[str], reference: list[str]) -> Script:
    """What turns `output` into `reference`. Its length is TER's number of edits."""
    if max(len(output), len(reference)) > MAX_WORDS:
        raise InputError(f"TER takes sentences of up to {MAX_WORDS:,} words; split the longer ones")
    words = list(dict.fromkeys([*output, *reference]))
    ids = {word: k for k, word in enumerate(words)}
    shifts, path = _search(
        *(np.array([ids[w] for w in side], np.int32) for side in (output, reference))
    )
    named = [*words, None]
    return Script(shifts, [(named[a], named[b]) for a, b in path.tolist() if a != b])


@njit(cache=True, nogil=True)
def _distance(output: np.ndarray, reference: np.ndarray, costs: np.ndarray) -> int:
    """Levenshtein's, with a beam: `costs[j, i]` is of `output[:j]` against `reference[:i]`.

    A cell that is too far behind its row's best diagonal step is struck out.
    """
    last, limit = len(output), _UNREACHED - 1
    costs[:] = _UNREACHED
    costs[0, 0] = 0
    for j in range(last + 1):
        best = _UNREACHED - 1 - _BEAM
        for i in range(len(reference) + 1):
            cost = costs[j, i]
            if cost > limit and j < last:
                costs[j, i] = _UNREACHED
                continue
            if j < last:
                costs[j + 1, i] = min(costs[j + 1, i], cost + 1)
            if i < len(reference):
                costs[j, i + 1] = min(costs[j, i + 1], cost + 1)
                if j < last:
                    costs[j + 1, i + 1] = cost + (output[j] != reference[i])
                    best = min(best, costs[j + 1, i + 1])
        limit = best + _BEAM
    return costs[last, len(reference)]


@njit(cache=True, nogil=True)
def _path(output: np.ndarray, reference: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The aligned (output word, reference word) pairs behind `costs`, with -1 for no word."""
    j, i = len(output), len(reference)
    path, free = np.full((i + j, 2), -1, np.int32), i + j
    while i or j:
        diagonal = (
            i > 0
            and j > 0
            and costs[j, i] == costs[j - 1, i - 1] + (output[j - 1] != reference[i - 1])
        )
        extra_word = not diagonal and j > 0 and costs[j, i] == costs[j - 1, i] + 1
        free -= 1
        if diagonal or extra_word:
            j -= 1
            path[free, 0] = output[j]
        if not extra_word:
            i -= 1
            path[free, 1] = reference[i]
    return path[free:]


@njit(cache=True, nogil=True)
def _shifts(
    output: np.ndarray, reference: np.ndarray, path: np.ndarray
) -> list[tuple[int, int, int]]:
    """(-length, start, the position to follow) of the shifts worth trying, the longest first.

    A phrase moves only to where the reference has it, and only if it is wrong in both places.
    """
    wrong = path[:, 0] != path[:, 1]
    ours, theirs = wrong[path[:, 0] >= 0], wrong[path[:, 1] >= 0]
    opposite = (np.cumsum(path[:, 0] >= 0) - 1)[path[:, 1] >= 0]
    found = []
    for start in range(len(output)):
        places = np.flatnonzero(reference == output[start])
        for size in range(1, min(_LONGEST_SHIFT, len(output) - start) + 1):
            places = places[places + size <= len(reference)]
            places = places[reference[places + size - 1] == output[start + size - 1]]
            distances = opposite[places] - start
            usable = places[
                ((distances < 0) | (distances >= size)) & (np.abs(distances) <= _FARTHEST_SHIFT)
            ]
            if not len(places):
                break
            if not ours[start : start + size].any():
                continue
            if not len(usable):
                break
            for place in usable:
                for offset in range(-1, size if theirs[place : place + size].any() else -1):
                    after = opposite[place + offset] if place + offset >= 0 else -1
                    if place + offset < 0 or (
                        after != start and (offset == 0 or after != opposite[place])
                    ):
                        found.append((-size, start, after))
    return [found[k] for k in np.argsort(np.array([shift[0] for shift in found]), kind="mergesort")]


@njit(cache=True, nogil=True)
def _search(output: np.ndarray, reference: np.ndarray) -> tuple[int, np.ndarray]:
    """Make the best shift for as long as one pays for itself; return their number and the path."""
    costs, made = np.empty((len(output) + 1, len(reference) + 1), np.int32), 0
    while True:
        distance = _distance(output, reference, costs)
        path, best, best_gain = _path(output, reference, costs), output, -1
        for minus_size, start, after in _shifts(output, reference, path):
            size = -minus_size
            if best_gain >= 2 * size:
                break
            rest = np.concatenate((output[:start], output[start + size :]))
            at = after + 1 if after < start else after if after < start + size else after + 1 - size
            shifted = np.concatenate((rest[:at], output[start : start + size], rest[at:]))
            gain = distance - _distance(shifted, reference, costs) - 1
            if gain > best_gain:
                best, best_gain = shifted, gain
        if best_gain < 0:
            return made, path
        output, made = best, made + 1
