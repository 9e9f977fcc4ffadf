"""The corpus as an aligner sees it: sequences of word ids, with keys for how each word sounds."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from ..corpus.cache import Stored, digest
from ..corpus.keys import KeySet, Tally, tally
from ..corpus.shards import Shard
from ..corpus.side import Side
from ..hashing import mix_arrays
from .links import Links

_SOUND_KEY = 4  # letters


@dataclass(frozen=True)
class Labels:
    """A term label for each token of a shard."""

    src: np.ndarray
    tgt: np.ndarray


class Encoded(NamedTuple):
    bounds: np.ndarray  # (lines + 1)
    ids: np.ndarray  # (tokens) in the aligner's vocabulary; its size for an unknown word
    heads: np.ndarray  # (tokens) the first letters of the romanised reading, or 0
    tails: np.ndarray  # (tokens) its last letters, or 0


@dataclass(frozen=True)
class Words:
    """One side of a shard. The aligner knows token `t` as `keys[tokens[t]]`."""

    side: Side
    keys: np.ndarray
    tokens: np.ndarray

    @classmethod
    def of(cls, side: Side, labels: np.ndarray | None = None) -> "Words":
        """Stems, or with `labels` the (stem, POS, label) triples of the term paper."""
        if labels is None:
            return cls(side, side.forms.stem, side.tokens)
        tagged = np.repeat(mix_arrays(side.forms.stem, side.forms.pos.astype(np.int64)), 3)
        return cls(side, mix_arrays(tagged, np.arange(len(tagged)) % 3), side.tokens * 3 + labels)

    def count(self) -> Tally:
        counts = np.bincount(self.tokens, minlength=len(self.keys))
        return tally(self.keys[counts > 0], counts[counts > 0, None])

    def encode(self, vocabulary: KeySet) -> Encoded:
        side = self.side
        heads, tails = sound_keys(side.forms.sound, side.forms.sound_bounds)
        ids = vocabulary.find(self.keys)[self.tokens]
        return Encoded(side.bounds, ids, heads[side.tokens], tails[side.tokens])


@dataclass(frozen=True)
class Part:
    """A shard to be aligned, with the labels of its tokens if they are to count."""

    shard: Shard
    labels: Stored[Labels] | None = None
    links: Stored[Links] | None = None  # if another aligner has made them

    @property
    def key(self) -> str:
        return digest(self.shard.key, self.labels and self.labels.key)

    def load(self) -> tuple[Words, Words]:
        src, tgt = self.shard.load()
        if self.labels is None:
            return Words.of(src), Words.of(tgt)
        labels = self.labels.load()
        return Words.of(src, labels.src), Words.of(tgt, labels.tgt)


@njit(cache=True, nogil=True)
def sound_keys(sound: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    heads, tails = np.zeros(len(bounds) - 1, np.int32), np.zeros(len(bounds) - 1, np.int32)
    for form in range(len(heads)):
        start, end = bounds[form], bounds[form + 1]
        size = min(end - start, _SOUND_KEY)
        if size > 2 or (size > 0 and sound[start] <= ord("9")):
            for k in range(size):
                heads[form] = heads[form] * 128 + sound[start + k]
                tails[form] = tails[form] * 128 + sound[end - size + k]
    return heads, tails
