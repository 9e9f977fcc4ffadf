"""The built-in aligner: its parameters, and their training by EM."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce

import numpy as np

from ..corpus.cache import Cache, Stored, digest
from ..corpus.keys import KeySet, Tally, add_up
from ..workers import Workers
from .agreement import CLASSES, UNIT, Counts, Direction, align_shard
from .chain import CENTRE, JUMP_COLUMNS
from .links import Links
from .table import PairTable, cooccurring_pairs
from .words import Part, Words

MODEL1_EPOCHS, HMM_EPOCHS = 2, 3
_PRIOR_LINKS = 3.0  # each word is smoothed with this many links to the unigram distribution
_NULL_ODDS = 0.7
_LEAST_COUNT = 0.02  # a pair with fewer expected links leaves the table
_PRIOR_JUMPS = 30.0
_NEAR = 8  # longer jumps share a weight, that falls with their length
_LENGTHS = np.arange(JUMP_COLUMNS) - CENTRE
_BUCKET = np.clip(_LENGTHS, -_NEAR, _NEAR) + _NEAR
_BUCKET_STARTS = np.unique(_BUCKET, return_index=True)[1]


@dataclass(frozen=True)
class SideModel:
    """What the aligner knows about one side. Arrays end with a row for unknown words."""

    vocabulary: KeySet
    occurrences: np.ndarray
    linked: np.ndarray  # expected links of each word
    unlinked: np.ndarray  # expected times that NULL gave it
    jumps: np.ndarray  # (CLASSES ** 2, 2 * _NEAR + 1) expected jumps of each length

    @cached_property
    def direction(self) -> Direction:
        unigram = (self.occurrences + 0.5) / (self.occurrences.sum() + 0.5)
        total = self.linked + _PRIOR_LINKS
        null_rate = (self.unlinked.sum() + 1) / (self.occurrences.sum() + 2)
        null = (self.unlinked / null_rate + 1) / (self.occurrences + 1)
        classes = np.zeros(len(unigram))
        commonest = np.argsort(-self.occurrences[:-1], kind="stable")[: CLASSES - 1]
        classes[commonest] = np.arange(1, len(commonest) + 1)
        columns = [1 / total, _PRIOR_LINKS / total, 1 / unigram, _NULL_ODDS * null + 1e-4, classes]
        jumps = _jump_weights(self.jumps)
        words = np.stack(columns, axis=1).astype(np.float32)
        return Direction(words, jumps.astype(np.float32), jumps.cumsum(axis=1))


@dataclass(frozen=True)
class Aligner:
    src: SideModel
    tgt: SideModel
    table: PairTable

    def align(self, src: Words, tgt: Words) -> Links:
        nothing = np.zeros(0, np.int64)
        counts = Counts(nothing, nothing, nothing, nothing.reshape(0, 0, 0))
        tokens, posteriors = self._run(src, tgt, True, counts)
        return Links.of(*tokens.T, *posteriors.T)

    def links(self, part: Part) -> Links:
        return part.links.load() if part.links else self.align(*part.load())

    def _run(
        self, src: Words, tgt: Words, hmm: bool, counts: Counts
    ) -> tuple[np.ndarray, np.ndarray]:
        sides = src.encode(self.src.vocabulary), tgt.encode(self.tgt.vocabulary)
        table = self.table.rows, self.table.targets, self.table.counts
        return align_shard(*sides, table, self.src.direction, self.tgt.direction, hmm, counts)


def train_aligner(parts: Sequence[Part], workers: Workers, cache: Cache) -> Stored[Aligner]:
    """Model 1 and then the HMM, in both directions at once."""
    key = digest(*(part.key for part in parts))
    return cache.get(Aligner, key, partial(_train, parts, workers))


def _train(parts: Sequence[Part], workers: Workers) -> Aligner:
    aligner = _first_guess(parts, workers)
    schedule = [False] * MODEL1_EPOCHS + [True] * HMM_EPOCHS
    for epoch, hmm in enumerate(schedule, 1):
        label = f"aligning, epoch {epoch} of {len(schedule)}"
        shares = workers.map(partial(_expect, aligner, hmm), workers.split(parts), label)
        counts = reduce(lambda a, b: Counts(*map(np.add, a, b)), shares)
        aligner = _maximise(aligner, counts)
    return aligner


def _first_guess(parts: Sequence[Part], workers: Workers) -> Aligner:
    languages = []
    for keys, counts in add_up(workers.map(_count_words, parts, "counting words")):
        occurrences = np.r_[counts[:, 0], 0].astype(np.float32)
        jumps = np.zeros((CLASSES**2, 2 * _NEAR + 1))
        languages.append(
            SideModel(KeySet.of(keys), occurrences, occurrences, occurrences / 4, jumps)
        )
    src, tgt = languages
    task = partial(_cooccurring, parts, src.vocabulary, tgt.vocabulary)
    shares = [(k, workers.count) for k in range(workers.count)]
    s, t, guess = map(np.concatenate, zip(*workers.map(task, shares, "pairing words")))
    order = np.argsort(s, kind="stable")  # the same table for any number of workers
    return _with_pairs(src, tgt, s[order], t[order], guess[order])


def _count_words(part: Part) -> tuple[Tally, Tally]:
    src, tgt = part.load()
    return src.count(), tgt.count()


def _cooccurring(
    parts: Sequence[Part], src_words: KeySet, tgt_words: KeySet, share: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    def columns(part: Part) -> list[np.ndarray]:
        sides = [words.encode(known) for words, known in zip(part.load(), (src_words, tgt_words))]
        return [column for side in sides for column in (np.diff(side.bounds), side.ids)]

    src_sizes, src, tgt_sizes, tgt = map(np.concatenate, zip(*map(columns, parts)))
    src_bounds, tgt_bounds = np.r_[0, src_sizes.cumsum()], np.r_[0, tgt_sizes.cumsum()]
    return cooccurring_pairs(src_bounds, src, tgt_bounds, tgt, share)


def _expect(aligner: Aligner, hmm: bool, parts: Sequence[Part]) -> Counts:
    sizes = aligner.table.counts, aligner.src.occurrences, aligner.tgt.occurrences
    pairs, src_null, tgt_null = (np.zeros(len(array), np.int64) for array in sizes)
    counts = Counts(pairs, src_null, tgt_null, np.zeros((2, CLASSES**2, JUMP_COLUMNS), np.int64))
    for part in parts:
        aligner._run(*part.load(), hmm, counts)
    return counts


def _maximise(aligner: Aligner, counts: Counts) -> Aligner:
    slots = np.flatnonzero((counts.pairs > _LEAST_COUNT * UNIT) & (aligner.table.targets >= 0))
    src, tgt = (
        replace(
            old,
            unlinked=(np.maximum(null, 0) / UNIT).astype(np.float32),
            jumps=np.add.reduceat(jumps, _BUCKET_STARTS, axis=1) / UNIT,
        )
        for old, null, jumps in zip((aligner.src, aligner.tgt), counts[1:3], counts.jumps)
    )
    return _with_pairs(src, tgt, *aligner.table.pairs(slots), counts.pairs[slots] / UNIT)


def _with_pairs(
    src: SideModel, tgt: SideModel, s: np.ndarray, t: np.ndarray, counts: np.ndarray
) -> Aligner:
    src, tgt = (
        replace(side, linked=np.bincount(ids, counts, len(side.linked)).astype(np.float32))
        for side, ids in ((src, s), (tgt, t))
    )
    return Aligner(src, tgt, PairTable.of(len(src.vocabulary), s, t, counts))


def _jump_weights(counts: np.ndarray) -> np.ndarray:
    """(contexts, JUMP_COLUMNS) weights from counts by bucket, backed off to all contexts'."""
    first_guess = 1 + 3 / (1 + np.abs(np.arange(-_NEAR, _NEAR + 1) - 1)) ** 2
    first_guess[[0, -1]] = 8
    overall = counts.sum(axis=0) + 10 * first_guess
    smoothed = counts + _PRIOR_JUMPS * overall / overall.sum()
    spread = np.where(np.abs(_LENGTHS) < _NEAR, 1, _NEAR / np.maximum(_LENGTHS**2, 1))
    return np.ascontiguousarray(
        (smoothed / smoothed.sum(axis=1, keepdims=True))[:, _BUCKET] * spread
    )
