"""Where terms were found in some lines."""

from collections.abc import Iterator, Sequence, Sized
from typing import NamedTuple

import numpy as np

from .overlap import without_overlap

# How far a match is from its term. Where two terms match the same text, the nearer one is meant.
AS_WRITTEN, INFLECTED, VARIANT = range(3)


class Matches(NamedTuple):
    """One row a match."""

    line: np.ndarray
    start: np.ndarray  # characters of the line
    end: np.ndarray
    term: np.ndarray  # index in `Matcher.terms`
    distance: np.ndarray  # AS_WRITTEN, INFLECTED or VARIANT

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Matches:
        """From (line, start, end, term, distance) rows."""
        return cls(*np.array(rows, np.int64).reshape(-1, len(cls._fields)).T)

    @classmethod
    def joined(cls, parts: Sequence[Matches]) -> Matches:
        """The rows of all the parts."""
        return cls(*map(np.concatenate, zip(*parts)))

    def take(self, rows: np.ndarray) -> Matches:
        """These rows alone."""
        return Matches(*(column[rows] for column in self))

    def rows(self) -> Iterator[tuple[int, int, int, int]]:
        """The line, start, end and term of each match."""
        return zip(self.line.tolist(), self.start.tolist(), self.end.tolist(), self.term.tolist())

    def by_line(self, lines: int) -> Iterator[list[tuple[int, int, int]]]:
        """For each of so many lines, its (start, end, term) rows. They must be in line order."""
        rows = list(zip(self.start.tolist(), self.end.tolist(), self.term.tolist()))
        bounds = self.line.searchsorted(np.arange(lines + 1)).tolist()
        return (rows[first:last] for first, last in zip(bounds, bounds[1:]))


def longest_first(*sides: tuple[Sequence[str], Matches]) -> np.ndarray:
    """The rows that share no character with one chosen before, the longest being chosen first.

    A side is lines with their matches. With two sides, a row is a pair of matches. Of rows of one
    length the earlier is chosen, and the result keeps the rows' order.
    """
    columns = []
    for lines, matches in sides:
        line_starts = bounds_of(lines)[matches.line]
        columns += [line_starts + matches.start, line_starts + matches.end]
    order = np.lexsort([matches.start - matches.end for _, matches in reversed(sides)])
    return without_overlap(np.stack(columns, axis=1), order)


def bounds_of(items: Sequence[Sized]) -> np.ndarray:
    """(items + 1): where each item would start if they were laid end to end."""
    sizes = np.fromiter(map(len, items), np.int64, len(items))
    return np.append(0, sizes.cumsum())


def expand_ranges(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every member of the ranges: the range that it is in, and itself.

    The ranges 4:6 and 9:10 give [0, 0, 1] and [4, 5, 9].
    """
    sizes = ends - starts
    owners = np.repeat(np.arange(len(starts)), sizes)
    first_rows = sizes.cumsum() - sizes
    return owners, starts[owners] + np.arange(len(owners)) - first_rows[owners]
