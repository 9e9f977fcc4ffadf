"""The built-in aligner, and its training by EM."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..corpus.cache import Cache, Stored, digest
from ..corpus.keys import Tally, add_up
from ..formats.arrays import flatten
from ..workers import Workers, available_cores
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

    @cached_property
    def fingerprint(self) -> str:
        """A name for all that it has learnt."""
        state = hashlib.blake2b(digest_size=16)
        for array in flatten(self).values():
            state.update(array.tobytes())
        return state.hexdigest()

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
        jump_counts = np.zeros((2, JUMP_CONTEXTS + 1, JUMP_COLUMNS), np.float32)
        for links in self._likely_links(src, tgt, sides, kind, jump_counts):
            count_links(links, sides, self.table, counts)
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
    src, tgt, costs = _count_words(parts, workers)
    task = partial(_guess_rows, parts, src, tgt)
    aligner = _joined(
        src, tgt, workers.map(task, _ranges(src.occurrences, workers.count), "pairing words")
    )
    shares = _balanced(parts, costs, workers.count)
    schedule = [Pass(hmm=False)] * MODEL1_EPOCHS + [Pass(hmm=True)] * HMM_EPOCHS
    for epoch, kind in enumerate(schedule, 1):
        e_step = partial(_expect, aligner, kind, epoch == len(schedule))
        counts = list(workers.map(e_step, shares, f"aligning, epoch {epoch} of {len(schedule)}"))
        aligner = _maximise(aligner, counts, min(workers.count, available_cores()))
    return aligner


def _count_words(parts: Sequence[Part], workers: Workers) -> tuple[SideModel, SideModel, list[int]]:
    """Both vocabularies, and the cost of aligning each part."""
    costs = []

    def tallies() -> Iterator[tuple[Tally, Tally]]:
        for src, tgt, cost in workers.map(_count_part, parts, "counting words"):
            costs.append(cost)
            yield src, tgt

    src, tgt = (SideModel.untrained(keys, counts[:, 0]) for keys, counts in add_up(tallies()))
    return src, tgt, costs


def _count_part(part: Part) -> tuple[Tally, Tally, int]:
    """A line with an empty side counts for nothing."""
    src, tgt = part.load()
    src_lengths, tgt_lengths = np.diff(src.side.bounds), np.diff(tgt.side.bounds)
    has_both = (src_lengths > 0) & (tgt_lengths > 0)
    cells = np.minimum(src_lengths, MAX_TOKENS).astype(np.int64) @ tgt_lengths
    design = DESIGNS[LATEST_REVISION]
    return src.count(design, has_both), tgt.count(design, has_both), int(cells)


def _balanced(parts: Sequence[Part], costs: list[int], workers: int) -> list[list[Part]]:
    """A share for each worker. The dearest part left goes to the one that has the least."""
    shares: list[list[Part]] = [[] for _ in range(min(workers, len(parts)))]
    loads = np.zeros(len(shares))
    for number in np.argsort(costs)[::-1]:
        worker = loads.argmin()
        shares[worker].append(parts[number])
        loads[worker] += costs[number]
    return shares


def _ranges(sizes: np.ndarray, count: int) -> list[range]:
    """`count` ranges of words, whose `sizes` add up to about the same."""
    running = sizes.cumsum(dtype=float)
    inner = np.searchsorted(running, np.arange(1, count) * running[-1] / count).tolist()
    return [range(start, end) for start, end in pairwise([0, *inner, len(sizes)])]


class _Rows(NamedTuple):
    """The table's rows for a range of source words, and the links that they give each word."""

    table: PairTable
    src_linked: np.ndarray  # (words of the range)
    tgt_linked: np.ndarray  # (target words + 1)

    @classmethod
    def of(cls, words: int, tgt: SideModel, links: WordPairs, kept: WordPairs) -> _Rows:
        """Each word's total counts all its `links`; the table holds the `kept` ones."""
        src_linked = np.bincount(links.src, links.counts, words)
        tgt_linked = np.bincount(links.tgt, links.counts, len(tgt.occurrences))
        return cls(PairTable.of(words, *kept), src_linked, tgt_linked)


def _joined(src: SideModel, tgt: SideModel, rows: Iterable[_Rows]) -> Aligner:
    tables, src_linked, tgt_linked = zip(*rows)
    src = replace(src, linked=np.concatenate(src_linked).astype(np.float32))
    tgt = replace(tgt, linked=np.sum(tgt_linked, axis=0).astype(np.float32))
    return Aligner(src, tgt, PairTable.joined(tables))


def _guess_rows(parts: Sequence[Part], src: SideModel, tgt: SideModel, words: range) -> _Rows:
    """The first guess, from how often words occur together."""
    src_sets, tgt_sets = [], []
    for part in parts:
        src_words, tgt_words = part.load()
        pieces = _pieces(src_words, tgt_words, src.design)
        src_sets.append(Sets.of_words(src_words.ids(src.design, src.vocabulary), pieces[:, :2]))
        tgt_sets.append(Sets.of_words(tgt_words.ids(tgt.design, tgt.vocabulary), pieces[:, 2:]))
    pairs = cooccurring_pairs(Sets.joined(src_sets), Sets.joined(tgt_sets), words)
    pairs = pairs._replace(counts=np.rint(pairs.counts * COUNT_UNIT) / COUNT_UNIT)
    return _Rows.of(len(words), tgt, pairs, pairs)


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


def _maximise(aligner: Aligner, shares: list[Counts], threads: int) -> Aligner:
    """The M-step, on this machine, from each worker's counts."""
    jumps = reduce(np.add, (share.jumps for share in shares))
    src_aligned = reduce(np.add, (share.src_aligned for share in shares))
    tgt_aligned = reduce(np.add, (share.tgt_aligned for share in shares))
    src = _with_counts(aligner.src, src_aligned, jumps[0])
    tgt = _with_counts(aligner.tgt, tgt_aligned, jumps[1])
    ranges = _ranges(np.diff(aligner.table.rows), threads)
    rows = Workers(threads).map(partial(_maximise_rows, aligner, shares), ranges, "pruning pairs")
    return _joined(src, tgt, rows)


def _with_counts(side: SideModel, aligned: np.ndarray, jumps: np.ndarray) -> SideModel:
    unlinked = np.maximum(side.occurrences - aligned / COUNT_UNIT, 0)
    return replace(side, unlinked=unlinked.astype(np.float32), jumps=jumps / COUNT_UNIT)


def _maximise_rows(aligner: Aligner, shares: list[Counts], words: range) -> _Rows:
    """If the counts have squares, each pair's count leaves one link out."""
    first, end = aligner.table.rows[[words.start, words.stop]]
    counts = reduce(np.add, (share.pairs[first:end] for share in shares))
    used = np.flatnonzero(counts > int(_LEAST_COUNT * COUNT_UNIT))
    slots, counts = first + used, counts[used]
    src, tgt = aligner.table.pairs(slots)
    pairs = kept = WordPairs(src - words.start, tgt, counts / COUNT_UNIT)
    if len(shares[0].squares):
        # A link must not be its own evidence, or a rare word would keep whatever it first took.
        # Of links with the strengths g, the one to be aligned again has about Σg² / Σg.
        held_out = pairs.counts - sum(share.squares[slots] for share in shares) / counts
        is_kept = held_out > _LEAST_COUNT
        kept = WordPairs(pairs.src[is_kept], pairs.tgt[is_kept], held_out[is_kept])
    return _Rows.of(len(words), aligner.tgt, pairs, kept)
