"""A parallel corpus, analysed once into shards that later passes and later runs reuse."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from ..workers import Workers, batches
from .analysers import signature
from .cache import Cache, Stored, digest
from .side import Side, analyse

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


def stream_corpus(
    pairs: Iterable[tuple[str, str]], analysers: tuple[str, str], workers: Workers, cache: Cache
) -> Iterator[Shard]:
    sides = analyse_columns(pairs, analysers, workers, cache)
    return (Shard(src, tgt) for src, tgt in zip(sides, sides))


def analyse_corpus(
    pairs: Iterable[tuple[str, str]], analysers: tuple[str, str], workers: Workers, cache: Cache
) -> list[Shard]:
    return list(stream_corpus(pairs, analysers, workers, cache))


def _analyse(cache: Cache, job: tuple[str, list[str]]) -> Stored[Side]:
    analyser, lines = job
    key = digest(signature(analyser), len(lines), "\0".join(lines))
    store = cache if len(lines) >= MIN_CACHED_LINES else Cache(None)
    return store.get(Side, key, partial(analyse, analyser, lines))


def analyse_whole(
    pairs: Sequence[tuple[str, str]], analysers: tuple[str, str], cache: Cache
) -> Shard:
    """A small corpus as one shard."""
    return Shard(*(_analyse(cache, (a, [p[k] for p in pairs])) for k, a in enumerate(analysers)))
