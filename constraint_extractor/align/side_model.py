"""What the aligner knows about one of its two languages."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..corpus.forms import Forms
from ..corpus.keys import KeySet
from .agreement import WORD_CLASSES, Direction
from .design import DESIGNS, LATEST_REVISION, Design
from .hmm import JUMP_COLUMNS, NO_JUMP, Jumps
from .words import stems

JUMP_CONTEXTS = WORD_CLASSES**2
_LONG_JUMP = 8  # jumps of this length or more share a bucket, and a weight that falls with length
_JUMP_LENGTHS = np.arange(JUMP_COLUMNS) - NO_JUMP
_BUCKET_OF_COLUMN = np.clip(_JUMP_LENGTHS, -_LONG_JUMP, _LONG_JUMP) + _LONG_JUMP
_BUCKETS = 2 * _LONG_JUMP + 1
_PRIOR_JUMPS = 30.0  # each context is smoothed with this many jumps like those of all contexts
_GUESSED_JUMPS = 10.0  # the weight of the first guess in those
_FIRST_NULL_SHARE = 0.25  # of a word's occurrences, before training
_LEAST_NULL = 1e-4


@dataclass(frozen=True)
class SideModel:
    """The arrays of words end with a row for unknown words."""

    vocabulary: KeySet
    occurrences: np.ndarray
    linked: np.ndarray  # expected links of each word
    unlinked: np.ndarray  # expected times that NULL gave it
    jumps: np.ndarray  # (contexts, buckets) expected jumps; then the last jumps, if it makes them
    revision: int = 1  # which format 1 does not record

    @classmethod
    def untrained(cls, keys: np.ndarray, counts: np.ndarray) -> SideModel:
        """From the sorted hashes of the corpus's words, and how often each occurs."""
        occurrences = np.append(counts, 0).astype(np.float32)
        unlinked = occurrences * _FIRST_NULL_SHARE
        jumps = np.zeros((JUMP_CONTEXTS + 1, _BUCKETS))
        return cls(KeySet.of(keys), occurrences, occurrences, unlinked, jumps, LATEST_REVISION)

    @property
    def design(self) -> Design:
        """The choices that it was trained with."""
        return DESIGNS[self.revision]

    def occurrences_of(self, forms: Forms) -> np.ndarray:
        """(forms) how often each one's stem occurs in the training corpus."""
        return self.occurrences[self.vocabulary.find(stems(forms, self.design))]

    @cached_property
    def direction(self) -> Direction:
        """Its smoothed parameters, as the kernels read them."""
        design, occurrences = self.design, self.occurrences
        unigram = (occurrences + 0.5) / (occurrences.sum() + 0.5)
        links = self.linked + design.prior_links
        mean_null_rate = (self.unlinked.sum() + 1) / (occurrences.sum() + 2)
        relative_null_rate = (self.unlinked / mean_null_rate + 1) / (occurrences + 1)
        null = design.null_odds * relative_null_rate + _LEAST_NULL
        columns = [1 / links, design.prior_links / links, 1 / unigram, null, self._classes()]
        return Direction(np.stack(columns, axis=1, dtype=np.float32), self._jump_weights())

    def _classes(self) -> np.ndarray:
        """(words + 1) the commonest words have the classes from 1 on."""
        commonest = np.argsort(-self.occurrences[:-1], kind="stable")[: WORD_CLASSES - 1]
        classes = np.zeros(len(self.occurrences), np.float32)
        classes[commonest] = np.arange(1, len(commonest) + 1)
        return classes

    def _jump_weights(self) -> Jumps:
        """Each context's counts, backed off to those of all contexts."""
        distance_from_next = np.abs(np.arange(-_LONG_JUMP, _LONG_JUMP + 1) - 1)
        first_guess = 1 + 3 / (1 + distance_from_next) ** 2
        first_guess[[0, -1]] = _LONG_JUMP
        overall = self.jumps[:JUMP_CONTEXTS].sum(axis=0) + _GUESSED_JUMPS * first_guess
        smoothed = self.jumps + _PRIOR_JUMPS * overall / overall.sum()
        by_bucket = smoothed / smoothed.sum(axis=1, keepdims=True)
        is_long = np.abs(_JUMP_LENGTHS) >= _LONG_JUMP
        share_of_bucket = np.where(is_long, _LONG_JUMP / np.maximum(_JUMP_LENGTHS**2, 1), 1)
        weights = by_bucket.take(_BUCKET_OF_COLUMN, axis=1) * share_of_bucket
        return Jumps(weights.astype(np.float32), weights.cumsum(axis=1), self.design.jumps_to_end)


def jumps_by_bucket(counts: np.ndarray) -> np.ndarray:
    """From (contexts, JUMP_COLUMNS) to (contexts, buckets)."""
    first_columns = np.searchsorted(_BUCKET_OF_COLUMN, np.arange(_BUCKETS))
    return np.add.reduceat(counts, first_columns, axis=1)
