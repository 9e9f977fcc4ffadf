"""TER's edit script (Snover et al. 2006), with the limits and tie-breaks of tercom 0.10.0.

sacrebleu prunes its search differently, and so counts other totals on a few long sentences.
Words are numbers in the kernels, and -1 is no word.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from ..errors import InputError

Edit = tuple[str | None, str | None]  # the output's word and the reference's; None for no word
MAX_WORDS = 1000
_BEAM, _LONGEST_SHIFT, _FARTHEST_SHIFT = 20, 10, 50
_UNREACHED = 1 << 20
_NO_WORD = -1


@dataclass(frozen=True)
class Script:
    """The number of phrases to move, and the words to change after that."""

    shifts: int
    edits: list[Edit]

    def __len__(self) -> int:
        return self.shifts + len(self.edits)


def edit_script(output: list[str], reference: list[str]) -> Script:
    """What turns `output` into `reference`. Its length is TER's number of edits."""
    if max(len(output), len(reference)) > MAX_WORDS:
        raise InputError(f"TER takes sentences of up to {MAX_WORDS:,} words; split the longer ones")
    words = list(dict.fromkeys([*output, *reference]))
    numbers = {word: k for k, word in enumerate(words)}
    ours, theirs = (np.array([numbers[w] for w in side], np.int32) for side in (output, reference))
    costs = np.empty((len(ours) + 1, len(theirs) + 1), np.int32)
    path = np.empty((len(ours) + len(theirs), 2), np.int32)
    shifts, first_step = _search(ours, theirs, costs, path)
    named = [*words, None]
    return Script(shifts, [(named[a], named[b]) for a, b in path[first_step:].tolist() if a != b])


@njit(cache=True, nogil=True)
def _search(
    output: np.ndarray, reference: np.ndarray, costs: np.ndarray, path: np.ndarray
) -> tuple[int, int]:
    """Make the best shift for as long as one pays for itself.

    Returns the number of shifts, and the row of `path` at which the final alignment starts.
    """
    wrong_in_output = np.empty(len(output), np.int32)
    wrong_in_reference = np.empty(len(reference), np.int32)
    opposite = np.empty(len(reference), np.int32)
    shifts = 0
    while True:
        costs.fill(_UNREACHED)  # tracing looks beyond the band
        distance = _distance(output, reference, costs)
        first_step = _trace(output, reference, costs, path)
        j = i = 0
        for step in range(first_step, len(path)):
            is_wrong = path[step, 0] != path[step, 1]
            if path[step, 0] != _NO_WORD:
                wrong_in_output[j] = is_wrong
                j += 1
            if path[step, 1] != _NO_WORD:
                wrong_in_reference[i] = is_wrong
                opposite[i] = j - 1
                i += 1
        alignment = wrong_in_output, wrong_in_reference, opposite
        start, size, after = _best_shift(output, reference, alignment, distance, costs)
        if size == 0:
            return shifts, first_step
        output = _shifted(output, start, size, after)
        shifts += 1


@njit(cache=True, nogil=True)
def _distance(output: np.ndarray, reference: np.ndarray, costs: np.ndarray) -> int:
    """Levenshtein's, with a beam: `costs[j, i]` is of `output[:j]` against `reference[:i]`.

    A cell that is too far behind its row's best diagonal step is struck out. Only the band of
    cells that are reached is written, and the others keep what they held.
    """
    end, limit = len(reference), _UNREACHED - 1
    first = last = 0  # of the row's band
    costs[0, 0] = 0
    for j in range(len(output) + 1):
        is_last_row = j == len(output)
        while costs[j, first] > limit and not is_last_row:
            costs[j, first] = _UNREACHED
            first += 1
        if not is_last_row:
            costs[j + 1, first] = _UNREACHED
        best, i, last_kept = _UNREACHED - 1 - _BEAM, first, first
        while i <= last:
            cost = costs[j, i]
            if cost > limit and not is_last_row:
                cost = costs[j, i] = _UNREACHED
            else:
                last_kept = i
            if i < last:  # the reference's word is inserted
                costs[j, i + 1] = min(costs[j, i + 1], cost + 1)
            elif i < end and cost < _UNREACHED:
                last += 1
                costs[j, last] = cost + 1
            if not is_last_row:
                costs[j + 1, i] = min(costs[j + 1, i], cost + 1)  # the output's word is deleted
                if i < end:  # or kept, or replaced
                    costs[j + 1, i + 1] = cost + (output[j] != reference[i])
                    best = min(best, costs[j + 1, i + 1])
            i += 1
        limit, last = best + _BEAM, min(last_kept + 1, end)
    return costs[len(output), end]


@njit(cache=True, nogil=True)
def _trace(output: np.ndarray, reference: np.ndarray, costs: np.ndarray, path: np.ndarray) -> int:
    """Fill the end of `path` with the (output word, reference word) pairs behind `costs`.

    Returns the first row that was filled.
    """
    j, i, step = len(output), len(reference), len(path)
    while i or j:
        is_diagonal = False
        if i > 0 and j > 0:
            is_diagonal = costs[j, i] == costs[j - 1, i - 1] + (output[j - 1] != reference[i - 1])
        is_extra_word = not is_diagonal and j > 0 and costs[j, i] == costs[j - 1, i] + 1
        step -= 1
        path[step, 0] = path[step, 1] = _NO_WORD
        if is_diagonal or is_extra_word:
            j -= 1
            path[step, 0] = output[j]
        if not is_extra_word:
            i -= 1
            path[step, 1] = reference[i]
    return step


@njit(cache=True, nogil=True)
def _best_shift(
    output: np.ndarray,
    reference: np.ndarray,
    alignment: tuple[np.ndarray, np.ndarray, np.ndarray],
    distance: int,
    costs: np.ndarray,
) -> tuple[int, int, int]:
    """(start, size, the position to follow) of the shift that saves most; size 0 if none does.

    A phrase moves only to where the reference has it, and only if it is wrong in both places.
    `alignment` says which words of each side are wrong, and which output word each of the
    reference's stands opposite or after. Longer phrases are tried first.
    """
    wrong_in_output, wrong_in_reference, opposite = alignment
    longest = _longest_movable(output, reference, wrong_in_output, opposite)
    best, best_gain = (0, 0, 0), -1
    for size in range(_LONGEST_SHIFT, 0, -1):
        for start in range(len(output)):
            if size > longest[start] or not _any(wrong_in_output, start, size):
                continue
            for place in range(len(reference) - size + 1):
                if not _can_move(output, reference, opposite, start, size, place):
                    continue
                if not _any(wrong_in_reference, place, size):
                    continue
                for offset in range(-1, size):
                    after = -1
                    if place + offset >= 0:
                        after = opposite[place + offset]
                        if after == start or (offset != 0 and after == opposite[place]):
                            continue
                    if best_gain >= 2 * size:  # no shift of this size can save more
                        return best
                    shifted = _shifted(output, start, size, after)
                    gain = distance - _distance(shifted, reference, costs) - 1
                    if gain > best_gain:
                        best, best_gain = (start, size, after), gain
    return best


@njit(cache=True, nogil=True)
def _longest_movable(
    output: np.ndarray, reference: np.ndarray, wrong: np.ndarray, opposite: np.ndarray
) -> np.ndarray:
    """For each start, the size at which tercom stops growing the phrase."""
    longest = np.empty(len(output), np.int32)
    for start in range(len(output)):
        longest[start] = 0
        for size in range(1, min(_LONGEST_SHIFT, len(output) - start) + 1):
            goes_on = not _any(wrong, start, size)
            for place in range(len(reference) - size + 1):
                goes_on = goes_on or _can_move(output, reference, opposite, start, size, place)
            if not goes_on:
                break
            longest[start] = size
    return longest


@njit(cache=True, nogil=True)
def _can_move(
    output: np.ndarray,
    reference: np.ndarray,
    opposite: np.ndarray,
    start: int,
    size: int,
    place: int,
) -> bool:
    """Whether the reference has the output's phrase at `place`, elsewhere and near enough."""
    if output[start] != reference[place]:
        return False
    way = opposite[place] - start
    if 0 <= way < size or abs(way) > _FARTHEST_SHIFT:
        return False
    same = 1
    while same < size and output[start + same] == reference[place + same]:
        same += 1
    return same == size


@njit(cache=True, nogil=True)
def _any(flags: np.ndarray, start: int, size: int) -> bool:
    total = 0
    for k in range(start, start + size):
        total += flags[k]
    return total > 0


@njit(cache=True, nogil=True)
def _shifted(words: np.ndarray, start: int, size: int, after: int) -> np.ndarray:
    """The words, with the phrase at `start` moved behind the position `after`."""
    new_start = after + 1
    if after >= start + size:
        new_start -= size
    elif after >= start:  # inside the phrase itself: tercom moves it right by so many words
        new_start = min(after, len(words) - size)
    shifted = np.empty(len(words), np.int32)
    for k in range(len(words)):
        if new_start <= k < new_start + size:
            shifted[k] = words[start + k - new_start]
        else:
            among_the_rest = k if k < new_start else k - size
            shifted[k] = words[among_the_rest if among_the_rest < start else among_the_rest + size]
    return shifted
