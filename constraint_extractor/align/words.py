"""The corpus as an aligner sees it: sequences of word ids, with keys for how each word sounds."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..corpus.cache import Stored, digest
from ..corpus.forms import Forms
from ..corpus.keys import KeySet, Tally, tally
from ..corpus.shards import Shard
from ..corpus.side import Side
from ..hashing import mix_arrays
from .design import Design
from .links import Links

_SOUND_KEY_LETTERS = 4
_FEWEST_LETTERS = 3  # of a word that has sound keys; a number may be shorter
_ASCII = 128
_TERM_LABELS = 3  # O, B and I


@dataclass(frozen=True)
class Labels:
    """A term label for each token of a shard."""

    src: np.ndarray
    tgt: np.ndarray


class Encoded(NamedTuple):
    """One side of a shard for the kernels, with a row for each token."""

    ids: np.ndarray  # in the aligner's vocabulary; its size for an unknown word
    heads: np.ndarray  # the first letters of the romanised reading, or 0
    tails: np.ndarray  # its last letters, or 0


@dataclass(frozen=True)
class Words:
    """One side of a shard. The aligner knows a token by its stem.

    With term `labels` it knows it by the (stem, POS, label) triple of the term paper.
    """

    side: Side
    labels: np.ndarray | None

    @classmethod
    def of(cls, side: Side, labels: np.ndarray | None = None) -> Words:
        """The side's words, with a term label for each token if those are to count."""
        return cls(side, labels)

    def count(self, design: Design, lines: np.ndarray) -> Tally:
        """How often each word occurs in the lines that the mask `lines` marks."""
        keys, rows = self._keys(design)
        if not lines.all():
            rows = rows[np.repeat(lines, np.diff(self.side.bounds))]
        counts = np.bincount(rows, minlength=len(keys))
        return tally(keys[counts > 0], counts[counts > 0, None])

    def hashes(self, design: Design) -> np.ndarray:
        """(tokens) the hash of each token's word."""
        keys, rows = self._keys(design)
        return keys[rows]

    def ids(self, design: Design, vocabulary: KeySet) -> np.ndarray:
        """(tokens) each token's row in the vocabulary."""
        keys, rows = self._keys(design)
        return vocabulary.find(keys).take(rows)

    def encode(self, design: Design, vocabulary: KeySet) -> Encoded:
        """The ids, with the sound keys."""
        heads, tails = (keys.take(self.side.tokens) for keys in sound_keys(self.side.forms))
        return Encoded(self.ids(design, vocabulary), heads, tails)

    def _keys(self, design: Design) -> tuple[np.ndarray, np.ndarray]:
        """Hashes of words, and each token's row among them."""
        forms, tokens = self.side.forms, self.side.tokens
        if self.labels is None:
            return stems(forms, design), tokens
        tagged = mix_arrays(stems(forms, design), forms.pos.astype(np.int64))
        labels = np.tile(np.arange(_TERM_LABELS), len(tagged))
        triples = mix_arrays(np.repeat(tagged, _TERM_LABELS), labels)
        return triples, tokens * _TERM_LABELS + self.labels


@dataclass(frozen=True)
class Part:
    """A shard to be aligned, with the labels of its tokens if they are to count."""

    shard: Shard
    labels: Stored[Labels] | None = None
    links: Stored[Links] | None = None  # if another aligner has made them

    @property
    def key(self) -> str:
        """Its name in the cache."""
        return digest(self.shard.key, self.labels and self.labels.key)

    def load(self) -> tuple[Words, Words]:
        """The source's words and the target's."""
        src, tgt = self.shard.load()
        if self.labels is None:
            return Words.of(src), Words.of(tgt)
        labels = self.labels.load()
        return Words.of(src, labels.src), Words.of(tgt, labels.tgt)


def stems(forms: Forms, design: Design) -> np.ndarray:
    """(forms) the hashes that an aligner of this design knows words by."""
    return forms.lemma_stem if design.stems_lemmas else forms.stem


def sound_keys(forms: Forms) -> tuple[np.ndarray, np.ndarray]:
    """The first letters of each form's romanised reading as a number, and its last letters."""
    starts, ends = forms.sound_bounds[:-1], forms.sound_bounds[1:]
    sound = np.append(forms.sound, np.zeros(_SOUND_KEY_LETTERS, np.uint8))
    sizes = np.minimum(ends - starts, _SOUND_KEY_LETTERS)
    is_number = sound[starts] <= ord("9")
    sizes[(sizes < _FEWEST_LETTERS) & ~is_number] = 0
    heads, tails = np.zeros((2, len(sizes)), np.int32)
    for k in range(_SOUND_KEY_LETTERS):
        heads = np.where(k < sizes, heads * _ASCII + sound[starts + k], heads)
        tails = np.where(k < sizes, tails * _ASCII + sound[ends - sizes + k], tails)
    return heads, tails
