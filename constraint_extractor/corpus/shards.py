"""A parallel corpus, analysed once into shards that later passes and later runs reuse."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from ..workers import Workers
from .analysers import signature
from .cache import Cache, Stored, digest
from .side import Side, analyse

SHARD_LINES = 10_000
SHARD_CHARACTERS = 4_000_000
MIN_CACHED_LINES = 1_000


@dataclass(frozen=True)
class Shard:
    src: Stored[Side]
    tgt: Stored[Side]

    @property
    def key(self) -> str:
        return digest(self.src.key, self.tgt.key)

    def load(self) -> tuple[Side, Side]:
        return self.src.load(), self.tgt.load()


def batches(rows: Iterable[tuple[str, ...]]) -> Iterator[list[tuple[str, ...]]]:
    """Rows of parallel lines, a shard's worth at a time."""
    batch, characters = [], 0
    for row in rows:
        batch.append(row)
        characters += sum(map(len, row))
        if len(batch) == SHARD_LINES or characters >= SHARD_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def analyse_columns(
    rows: Iterable[tuple[str, ...]], analysers: tuple[str, ...], workers: Workers, cache: Cache
) -> Iterator[Stored[Side]]:
    """For each batch of rows, the analysis of each of its columns in turn."""
    jobs = (
        (analyser, [row[column] for row in batch])
        for batch in batches(rows)
        for column, analyser in enumerate(analysers)
    )
    return workers.map(partial(_analyse, cache), jobs, "analysing", needs_gil=True)


def analyse_corpus(
    pairs: Iterable[tuple[str, str]], analysers: tuple[str, str], workers: Workers, cache: Cache
) -> list[Shard]:
    sides = analyse_columns(pairs, analysers, workers, cache)
    return [Shard(src, tgt) for src, tgt in zip(sides, sides)]


def _analyse(cache: Cache, job: tuple[str, list[str]]) -> Stored[Side]:
    analyser, lines = job
    key = digest(signature(analyser), len(lines), "\0".join(lines))
    store = cache if len(lines) >= MIN_CACHED_LINES else Cache(None)
    return store.get(Side, key, partial(analyse, analyser, lines))
