"""Hashes of runs of tokens. A run has one key however its analyser cut it into tokens.

The key of the characters c[0], c[1], ... is the sum of c[k] * BASE ** k, modulo 2 ** 64. So the
keys of any number of runs come from one running sum. Models store them: they must never change.
"""

from dataclasses import dataclass

import numpy as np

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 1 << 64)
_TRANSLATION_BITS = 36  # of a pair's key
_SCRAMBLE = np.uint64(0xBF58476D1CE4E5B9)


@dataclass(frozen=True)
class Pieces:
    """Strings as numbers that can be joined. The arrays are uint64, with a row for each string."""

    value: np.ndarray
    shift: np.ndarray  # BASE ** its length
    unshift: np.ndarray  # the inverse of that

    @classmethod
    def of(cls, joined: str) -> Pieces:
        """From strings that each end with a NUL."""
        characters, starts, ends = character_runs(joined)
        lengths = ends - starts
        value = characters.sums(starts, ends)
        return cls(value, characters.shift[lengths], characters.unshift[lengths])

    @classmethod
    def uniform(cls, values: np.ndarray) -> Pieces:
        """Numbers, each of which counts as one character."""
        shift = np.full(len(values), _BASE, np.uint64)
        return cls(values.astype(np.uint64), shift, np.full(len(values), _INVERSE, np.uint64))

    def __getitem__(self, rows: np.ndarray) -> Pieces:
        return Pieces(self.value[rows], self.shift[rows], self.unshift[rows])


class RunKeys:
    """The keys of the runs of a sequence of pieces."""

    def __init__(self, pieces: Pieces) -> None:
        one, zero = np.ones(1, np.uint64), np.zeros(1, np.uint64)
        self.shift = np.concatenate([one, pieces.shift.cumprod()])
        self.unshift = np.concatenate([one, pieces.unshift.cumprod()])
        self._running = np.concatenate([zero, (pieces.value * self.shift[:-1]).cumsum()])

    def sums(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """The uint64 sum of each run `start:end`."""
        return (self._running[end] - self._running[start]) * self.unshift[start]

    def followed_by(self, start: np.ndarray, end: np.ndarray, last: np.ndarray) -> np.ndarray:
        """The sum of each run with one more piece, whose value is `last`."""
        total = self._running[end] - self._running[start] + last * self.shift[end]
        return total * self.unshift[start]


def character_runs(joined: str) -> tuple[RunKeys, np.ndarray, np.ndarray]:
    """The keys of the runs of characters, and where each NUL-ended string starts and ends."""
    characters = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    ends = np.flatnonzero(characters == 0)
    starts = np.concatenate([[0], ends + 1])[:-1]
    return RunKeys(Pieces.uniform(characters)), starts, ends


def as_keys(sums: np.ndarray) -> np.ndarray:
    """int64 keys that are spread evenly over their range, as a `KeySet` needs."""
    return (sums * _SCRAMBLE).view(np.int64)


def pair_keys(numbers: np.ndarray, translations: np.ndarray) -> np.ndarray:
    """One key for a term's or a line's number and a translation's key. They sort by the number."""
    top_bits = translations.view(np.uint64) >> np.uint64(64 - _TRANSLATION_BITS)
    return (numbers.astype(np.int64) << _TRANSLATION_BITS) | top_bits.view(np.int64)


def split_pair_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers, and as much of the translations' keys as `pair_keys` reads."""
    return keys >> _TRANSLATION_BITS, keys << (64 - _TRANSLATION_BITS)
