"""Finding many phrases in many lines at once, where each token may be spelt in several ways.

Every token starts a path, and all paths grow a token at a time for as long as what they spell
begins a phrase. Text is compared by a polynomial hash, so that joining two pieces is arithmetic.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from .matches import bounds_of, expand_ranges

_BASE = np.uint64(0x9E3779B97F4A7C15)
_SPACE = np.uint64(ord(" "))
_NO_PHRASE = -1


class Tokens(NamedTuple):
    """The tokens of some lines, one after another."""

    spellings: Sequence[Sequence[str]]  # of each distinct form; the first is as it is written
    forms: np.ndarray  # (tokens)
    ends_line: np.ndarray  # (tokens)
    space_follows: np.ndarray  # (tokens) a phrase that goes on has a space here


class Found(NamedTuple):
    """One row for each run of tokens that spells a phrase."""

    first: np.ndarray  # token
    last: np.ndarray
    phrase: np.ndarray
    as_written: np.ndarray  # every token took its first spelling


class _Hashes(NamedTuple):
    """`hash(a + b) = hash(a) + shift(a) * hash(b)`, modulo 2⁶⁴."""

    prefixes: np.ndarray  # of every prefix of every string
    whole: np.ndarray  # (strings)
    shifts: np.ndarray  # (strings)


class _Paths(NamedTuple):
    first: np.ndarray
    last: np.ndarray
    hash: np.ndarray
    shift: np.ndarray
    as_written: np.ndarray

    def take(self, rows: np.ndarray) -> _Paths:
        return _Paths(*(column[rows] for column in self))


class Phrases:
    """A set of distinct phrases, none of them empty, known by their places in the list."""

    def __init__(self, phrases: list[str]) -> None:
        hashes = _hashes(phrases)
        past_the_last = ~np.uint64(0)
        self._prefixes = np.sort(np.append(hashes.prefixes, past_the_last))
        self._phrase_at = np.full(len(self._prefixes), _NO_PHRASE)
        self._phrase_at[self._prefixes.searchsorted(hashes.whole)] = np.arange(len(phrases))
        # A token spells at least a letter, but for one, such as a middle dot, between two others.
        self._most_tokens = 2 * max(map(len, phrases), default=1)

    def find(self, tokens: Tokens) -> Found:
        """Every run of tokens that spells a phrase. None begins or ends with an empty spelling."""
        form_bounds = bounds_of(tokens.spellings)
        spellings = _hashes(list(chain.from_iterable(tokens.spellings)))
        is_first = np.zeros(len(spellings.whole), bool)
        is_first[form_bounds[:-1]] = True
        is_empty = spellings.shifts == 1

        # The first step is taken once for each spelling, not for each token.
        first_places, may_begin = self._places(spellings.whole)
        may_begin &= ~is_empty
        starting_forms = np.logical_or.reduceat(may_begin, form_bounds[:-1])
        first = np.flatnonzero(starting_forms[tokens.forms])
        nothing = np.zeros(len(first), np.uint64)
        paths = _Paths(first, first, nothing, nothing + np.uint64(1), np.ones(len(first), bool))

        found = []
        for step in range(self._most_tokens):
            forms = tokens.forms[paths.last]
            owners, spelling = expand_ranges(form_bounds[forms], form_bounds[forms + 1])
            hashes = paths.hash[owners] + paths.shift[owners] * spellings.whole[spelling]
            if step == 0:
                places, alive = first_places[spelling], may_begin[spelling]
            else:
                places, alive = self._places(hashes)
            spelling, places = spelling[alive], places[alive]
            paths = paths.take(owners[alive])
            paths = paths._replace(
                hash=hashes[alive],
                shift=paths.shift * spellings.shifts[spelling],
                as_written=paths.as_written & is_first[spelling],
            )

            phrases = self._phrase_at[places]
            is_whole = (phrases != _NO_PHRASE) & ~is_empty[spelling]
            whole = paths.take(is_whole)
            found.append(Found(whole.first, whole.last, phrases[is_whole], whole.as_written))

            paths = _to_next_token(paths.take(~tokens.ends_line[paths.last]), tokens)
            if not len(paths.first):
                break
        return Found(*map(np.concatenate, zip(*found)))

    def _places(self, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each hash's place among the prefixes, and whether it is one."""
        distinct, inverse = np.unique(hashes, return_inverse=True)  # sorted, they are found faster
        places: np.ndarray = np.asarray(self._prefixes.searchsorted(distinct))[inverse]
        return places, self._prefixes[places] == hashes


def _to_next_token(paths: _Paths, tokens: Tokens) -> _Paths:
    spaced = tokens.space_follows[paths.last]
    paths.hash[spaced] += paths.shift[spaced] * _SPACE
    paths.shift[spaced] *= _BASE
    return paths._replace(last=paths.last + 1)


def _hashes(strings: list[str]) -> _Hashes:
    bounds = bounds_of(strings)
    sizes = np.diff(bounds)
    codes = np.frombuffer("".join(strings).encode("utf-32-le", "surrogatepass"), np.uint32)
    owners, positions = expand_ranges(np.zeros_like(sizes), sizes)
    powers = _BASE ** np.arange(sizes.max(initial=0) + 1, dtype=np.uint64)
    sums = np.append(np.uint64(0), np.cumsum(codes * powers[positions]))
    before = sums[bounds[:-1]]
    return _Hashes(sums[1:] - before[owners], sums[bounds[1:]] - before, powers[sizes])
