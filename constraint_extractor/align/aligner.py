"""The built-in aligner, and its training by EM."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from ..corpus.cache import Cache, Stored, digest
from ..corpus.keys import Tally, add_up
from ..workers import Workers
from .agreement import COUNT_UNIT, Counts, Pass, count_links, likely_links
from .cooccurrence import Sets, WordPairs, cooccurring_pairs
from .design import DESIGNS, LATEST_REVISION, Design
from .hmm import JUMP_COLUMNS, MAX_TOKENS
from .links import Links
from .pieces import cut_at_sentences, cut_diagonally, whole_pairs
from .side_model import JUMP_CONTEXTS, SideModel, jumps_by_bucket
from .table import PairTable
from .words import Encoded, Part, Words

MODEL1_EPOCHS, HMM_EPOCHS = 1, 3
_LEAST_COUNT = 0.01  # a pair with fewer expected links leaves the table


@dataclass(frozen=True)
class Aligner:
    """Two HMMs, one for each direction, that share a table of word pairs."""

    src: SideModel
    tgt: SideModel
    table: PairTable

    def align(self, src: Words, tgt: Words) -> Links:
        """The likely links of a shard, which may be new text."""
        kind = Pass(hmm=True, fertility_penalty=self.src.design.fertility_penalty)
        no_counts = np.zeros((2, 0, JUMP_COLUMNS), np.float32)
        batches = list(self._likely_links(src, tgt, self._encode(src, tgt), kind, no_counts))
        if not batches:
            return Links.of_directions([], [])
        fields = ("src", "tgt", "forward", "backward")
        return Links.of(*(np.concatenate([batch[name] for batch in batches]) for name in fields))

    def links(self, part: Part) -> Links:
        """The links that the part carries, or else ours."""
        return part.links.load() if part.links else self.align(*part.load())

    def expect(self, src: Words, tgt: Words, kind: Pass, counts: Counts) -> None:
        """The E-step: add a shard's expected counts to `counts`."""
        sides = self._encode(src, tgt)
        jump_counts = np.zeros((2, (JUMP_CONTEXTS + 1) * kind.hmm, JUMP_COLUMNS), np.float32)
        for links in self._likely_links(src, tgt, sides, kind, jump_counts):
            count_links(links, sides, self.table.arrays, counts)
        if kind.hmm:
            for total, found, side in zip(counts.jumps, jump_counts, (self.src, self.tgt)):
                expected = jumps_by_bucket(found * side.direction.jumps.weights)
                total += (expected * COUNT_UNIT).astype(np.int64)

    def _encode(self, src: Words, tgt: Words) -> tuple[Encoded, Encoded]:
        design = self.src.design
        return src.encode(design, self.src.vocabulary), tgt.encode(design, self.tgt.vocabulary)

    def _likely_links(
        self,
        src: Words,
        tgt: Words,
        sides: tuple[Encoded, Encoded],
        kind: Pass,
        jump_counts: np.ndarray,
    ) -> Iterator[np.ndarray]:
        pieces = _pieces(src, tgt, self.src.design)
        directions = self.src.direction, self.tgt.direction
        return likely_links(sides, pieces, self.table, directions, kind, jump_counts)


def _pieces(src: Words, tgt: Words, design: Design) -> np.ndarray:
    if design.cuts_at_sentences:
        return cut_at_sentences(src.side, tgt.side)
    return cut_diagonally(whole_pairs(src.side, tgt.side), MAX_TOKENS, MAX_TOKENS)


def train_aligner(parts: Sequence[Part], workers: Workers, cache: Cache) -> Stored[Aligner]:
    """Model 1 and then the HMM, in both directions at once."""
    key = digest(LATEST_REVISION, *(part.key for part in parts))
    return cache.get(Aligner, key, partial(_train, parts, workers))


def _train(parts: Sequence[Part], workers: Workers) -> Aligner:
    aligner = _first_guess(parts, workers)
    schedule = [Pass(hmm=False)] * MODEL1_EPOCHS + [Pass(hmm=True)] * HMM_EPOCHS
    for epoch, kind in enumerate(schedule, 1):
        task = partial(_expect, aligner, kind, epoch == len(schedule))
        label = f"aligning, epoch {epoch} of {len(schedule)}"
        shares = workers.map(task, workers.split(parts), label)
        counts = next(shares)
        for share in shares:
            for total, more in zip(counts, share):
                total += more
        aligner = _maximise(aligner, counts)
    return aligner


def _first_guess(parts: Sequence[Part], workers: Workers) -> Aligner:
    tallies = add_up(workers.map(_count_words, parts, "counting words"))
    src, tgt = (SideModel.untrained(keys, counts[:, 0]) for keys, counts in tallies)
    task = partial(_cooccurring, parts, src, tgt)
    found = workers.map(task, _even_ranges(src.occurrences[:-1], workers.count), "pairing words")
    pairs = WordPairs.joined(list(found))
    return _with_pairs(src, tgt, pairs, pairs)


def _count_words(part: Part) -> tuple[Tally, Tally]:
    """A line with an empty side counts for nothing."""
    src, tgt = part.load()
    has_both = (np.diff(src.side.bounds) > 0) & (np.diff(tgt.side.bounds) > 0)
    design = DESIGNS[LATEST_REVISION]
    return src.count(design, has_both), tgt.count(design, has_both)


def _even_ranges(sizes: np.ndarray, count: int) -> list[range]:
    """`count` ranges of rows, whose `sizes` add up to about the same."""
    running = sizes.cumsum(dtype=float)
    inner = np.searchsorted(running, np.arange(1, count) * sizes.sum() / count).tolist()
    return [range(start, end) for start, end in pairwise([0, *inner, len(sizes)])]


def _cooccurring(
    parts: Sequence[Part], src_model: SideModel, tgt_model: SideModel, src_words: range
) -> WordPairs:
    design, src_sets, tgt_sets = src_model.design, [], []
    for part in parts:
        src, tgt = part.load()
        pieces = _pieces(src, tgt, design)
        src_sets.append(Sets.of_words(src.ids(design, src_model.vocabulary), pieces[:, :2]))
        tgt_sets.append(Sets.of_words(tgt.ids(design, tgt_model.vocabulary), pieces[:, 2:]))
    return cooccurring_pairs(Sets.joined(src_sets), Sets.joined(tgt_sets), src_words)


def _expect(aligner: Aligner, kind: Pass, is_last: bool, parts: Sequence[Part]) -> Counts:
    slots = len(aligner.table.counts)
    counts = Counts(
        pairs=np.zeros(slots, np.int64),
        squares=np.zeros(slots if is_last else 0, np.int64),
        src_aligned=np.zeros(len(aligner.src.occurrences), np.int64),
        tgt_aligned=np.zeros(len(aligner.tgt.occurrences), np.int64),
        jumps=np.zeros((2, *aligner.src.jumps.shape), np.int64),
    )
    for part in parts:
        aligner.expect(*part.load(), kind, counts)
    return counts


def _maximise(aligner: Aligner, counts: Counts) -> Aligner:
    """The M-step. If `counts` has squares, each pair's count leaves one link out."""
    src = _with_counts(aligner.src, counts.src_aligned, counts.jumps[0])
    tgt = _with_counts(aligner.tgt, counts.tgt_aligned, counts.jumps[1])
    counts.pairs[0] = 0  # the slot of all pairs that are not in the table
    slots = np.flatnonzero(counts.pairs > int(_LEAST_COUNT * COUNT_UNIT))
    pairs = WordPairs(*aligner.table.pairs(slots), counts.pairs[slots] / COUNT_UNIT)
    if not len(counts.squares):
        return _with_pairs(src, tgt, pairs, pairs)
    # A link must not be its own evidence, or a rare word would keep whatever it first took.
    # Of links with the strengths g, the one to be aligned again has about Σg² / Σg.
    held_out = pairs.counts - counts.squares[slots] / counts.pairs[slots]
    kept = held_out > _LEAST_COUNT
    return _with_pairs(src, tgt, pairs, WordPairs(pairs.src[kept], pairs.tgt[kept], held_out[kept]))


def _with_counts(side: SideModel, aligned: np.ndarray, jumps: np.ndarray) -> SideModel:
    unlinked = np.maximum(side.occurrences - aligned / COUNT_UNIT, 0)
    return replace(side, unlinked=unlinked.astype(np.float32), jumps=jumps / COUNT_UNIT)


def _with_pairs(src: SideModel, tgt: SideModel, links: WordPairs, kept: WordPairs) -> Aligner:
    """Each word's total counts all its `links`; the table holds the `kept` ones."""
    src, tgt = (
        replace(side, linked=np.bincount(ids, links.counts, len(side.linked)).astype(np.float32))
        for side, ids in ((src, links.src), (tgt, links.tgt))
    )
    return Aligner(src, tgt, PairTable.of(len(src.vocabulary), *kept))
