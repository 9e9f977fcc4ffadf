"""Finding a glossary's terms in many lines at once.

Every token starts a path, and all paths grow a token at a time for as long as what they spell
begins a term. Text is compared by a polynomial hash, so that joining two pieces is arithmetic.
"""

import re
from collections.abc import Iterable, Iterator, Sequence, Sized
from functools import lru_cache
from itertools import chain, repeat
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..corpus.analysed import Analysed
from .folding import WORD_CHARACTER, base_forms, fold, fold_width

_is_word = re.compile(WORD_CHARACTER).match
_BASE = np.uint64(0x9E3779B97F4A7C15)


class Spots(NamedTuple):
    """One row a match."""

    line: np.ndarray
    start: np.ndarray  # characters of the line
    end: np.ndarray
    term: np.ndarray  # index in `Spotter.terms`

    def take(self, rows: np.ndarray) -> "Spots":
        return Spots._make(column[rows] for column in self)

    def rows(self) -> Iterator[tuple[int, int, int, int]]:
        return zip(*(column.tolist() for column in self))

    def line_sizes(self, text: Analysed) -> list[int]:
        return np.bincount(self.line, minlength=len(text.lines)).tolist()


def longest_first(*sides: tuple[Analysed, Spots]) -> np.ndarray:
    """The rows that share no character with an earlier chosen one, the longest chosen first.

    With two sides a row is a pair of spots. The result is in the order of the first side's text.
    """
    columns, size = [], 0
    for text, spots in sides:
        offsets = np.append(size, _sizes(text.lines)).cumsum()
        columns += [offsets[spots.line] + spots.start, offsets[spots.line] + spots.end]
        size = offsets[-1]
    order = np.lexsort([spots.start - spots.end for _, spots in reversed(sides)])
    taken, chosen = bytearray(size), []
    places = (column[order].tolist() for column in columns[:2] + columns[-2:])
    for row, a, b, c, d in zip(order.tolist(), *places):
        if taken.find(1, a, b) < 0 and (c == a or taken.find(1, c, d) < 0):
            taken[a:b], taken[c:d] = b"\1" * (b - a), b"\1" * (d - c)
            chosen.append(row)
    rows = np.array(chosen, np.int64)
    return rows[columns[0][rows].argsort()]


def spread(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every member of the ranges: the range that it is in, and itself."""
    owners = np.repeat(np.arange(len(starts)), ends - starts)
    return owners, np.arange(len(owners)) + (ends - np.cumsum(ends - starts))[owners]


class Spotter:
    """Terms match whole tokens, whatever their width or case, and inflected if `english`.

    The exception is an abbreviation: `IT` is not found in "it".
    """

    def __init__(self, terms: Iterable[str], english: bool) -> None:
        self.terms, self._english = list(terms), english
        groups: dict[str, list[int]] = {}
        for number, term in enumerate(self.terms):
            groups.setdefault(fold(term), []).append(number)
        groups.pop("", None)
        self._groups = list(groups.values())
        # A group's term, or -1 where that depends on the case of the text.
        self._certain = np.array(
            [-1 if g[1:] or _is_abbreviation(self.terms[g[0]]) else g[0] for g in self._groups], int
        )
        prefixes, whole, _ = _hashes(list(groups))
        self._prefixes = np.sort(np.append(prefixes, ~np.uint64(0)))
        self._group_of = np.full(len(self._prefixes), -1)
        self._group_of[self._prefixes.searchsorted(whole)] = np.arange(len(whole))

    def spot(self, text: Analysed) -> Spots:
        """The longest terms that do not overlap, in the order of the text."""
        spots = self.spot_all(text)
        return spots.take(longest_first((text, spots)))

    def spot_all(self, text: Analysed) -> Spots:
        """Every match. Of those with one span, an uninflected one comes first."""
        if not (text.surfaces and self._groups):
            return Spots(*np.zeros((4, 0), int))
        lines = np.repeat(np.arange(len(text.lines)), np.diff(text.bounds))
        ends = text.starts + _sizes(text.surfaces)[text.tokens]
        first, last, groups = self._walk(text, lines, ends)
        spots = Spots(lines[first], text.starts[first], ends[last], self._certain[groups])
        doubts = np.flatnonzero(spots.term < 0)
        spots.term[doubts] = [
            self._choose(group, text.lines[line][start:end])
            for group, (line, start, end, _) in zip(groups[doubts], spots.take(doubts).rows())
        ]
        return spots.take(spots.term >= 0)

    def _walk(self, text: Analysed, lines: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The first token, the last token and the group of each match."""
        verbs = map("VERB".__eq__, text.tags)
        forms = list(map(_spellings, text.surfaces, repeat(self._english), verbs))
        words, opens, closes = (list(map(itemgetter(k), forms)) for k in range(3))
        bounds = np.append(0, _sizes(words).cumsum())
        _, word_hashes, word_shifts = _hashes(list(chain.from_iterable(words)))
        goes_on = np.append(lines[1:] == lines[:-1], False)
        spaced = np.array(closes)[text.tokens[:-1]] & np.array(opens)[text.tokens[1:]]
        spaced &= text.starts[1:] > ends[:-1]

        first = last = np.arange(len(lines))
        hashes, shifts = np.zeros(len(lines), np.uint64), np.ones(len(lines), np.uint64)
        found = []
        while len(first):
            paths, word = spread(bounds[text.tokens[last]], bounds[text.tokens[last] + 1])
            first, last = first[paths], last[paths]
            hashes = hashes[paths] + shifts[paths] * word_hashes[word]
            shifts = shifts[paths] * word_shifts[word]
            distinct, inverse = np.unique(hashes, return_inverse=True)
            places = np.searchsorted(self._prefixes, distinct).take(inverse)
            alive, groups = self._prefixes[places] == hashes, self._group_of[places]
            whole = np.flatnonzero(alive & (groups >= 0))
            found.append(np.stack((first[whole], last[whole], groups[whole])))
            alive &= goes_on[last]
            first, last, hashes, shifts = first[alive], last[alive], hashes[alive], shifts[alive]
            gaps = spaced[last]
            hashes[gaps] += shifts[gaps] * np.uint64(ord(" "))
            shifts[gaps] *= _BASE
            last += 1
        return np.concatenate(found, 1)

    def _choose(self, group: int, text: str) -> int:
        """Of terms that fold alike, the one whose case fits the text; -1 if none does."""
        numbers = {self.terms[number]: number for number in self._groups[group]}
        if text in numbers:
            return numbers[text]
        text = fold_width(text)
        fitting = [term for term in numbers if text.startswith(fold_width(term))]
        fitting = fitting or [term for term in numbers if not _is_abbreviation(term)]
        return numbers[fitting[0]] if fitting else -1


def _sizes(items: Sequence[Sized]) -> np.ndarray:
    return np.fromiter(map(len, items), int, len(items))


def _is_abbreviation(term: str) -> bool:
    return term.isupper() and len(term) <= 5


@lru_cache(1 << 18)
def _spellings(surface: str, english: bool, verb: bool) -> tuple[tuple[str, ...], bool, bool]:
    """A token folded, then what it may be a form of; and whether it opens and closes a word."""
    word = fold(surface)
    spellings = (word, *base_forms(word, verb)) if english else (word,)
    return spellings, bool(_is_word(word)), bool(_is_word(word[-1:]))


def _hashes(strings: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The hash of every prefix, and each string's hash and shift.

    `hash(a + b) = hash(a) + shift(a) * hash(b)`, modulo 2⁶⁴.
    """
    sizes = _sizes(strings)
    codes = np.frombuffer("".join(strings).encode("utf-32-le", "surrogatepass"), np.uint32)
    owners, positions = spread(np.zeros_like(sizes), sizes)
    powers = _BASE ** np.arange(sizes.max(initial=0) + 1, dtype=np.uint64)
    sums = np.append(np.uint64(0), np.cumsum(codes * powers[positions]))
    before = sums[sizes.cumsum() - sizes]
    return sums[1:] - before[owners], sums[sizes.cumsum()] - before, powers[sizes]
