"""A parallel corpus, analysed once into shards that later passes and later runs reuse."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from ..workers import Workers
from .cache import Cache, Stored, digest
from .side import Side, analyse
from .streaming import Column, column_key, columns_of

MIN_CACHED_LINES = 1_000


@dataclass(frozen=True)
class Shard:
    """Up to 10,000 analysed pairs. It is cheap to send to a worker, which loads it."""

    src: Stored[Side]
    tgt: Stored[Side]

    @property
    def key(self) -> str:
        """Its name in the cache."""
        return digest(self.src.key, self.tgt.key)

    def load(self) -> tuple[Side, Side]:
        """The source and the target."""
        return self.src.load(), self.tgt.load()


def analyse_columns(
    rows: Iterable[tuple[str, ...]], analysers: tuple[str, ...], workers: Workers, cache: Cache
) -> Iterator[Stored[Side]]:
    """For each batch of rows, the analysis of each of its columns in turn."""
    columns = columns_of(rows, analysers)
    return workers.map(partial(_analyse, cache), columns, "analysing", needs_gil=True)


def stream_corpus(
    pairs: Iterable[tuple[str, str]], analysers: tuple[str, str], workers: Workers, cache: Cache
) -> Iterator[Shard]:
    """The corpus a shard at a time, from the cache where it has them."""
    sides = analyse_columns(pairs, analysers, workers, cache)
    return (Shard(src, tgt) for src, tgt in zip(sides, sides))


def analyse_corpus(
    pairs: Iterable[tuple[str, str]], analysers: tuple[str, str], workers: Workers, cache: Cache
) -> list[Shard]:
    """All the shards of a corpus."""
    return list(stream_corpus(pairs, analysers, workers, cache))


def _analyse(cache: Cache, column: Column) -> Stored[Side]:
    store = cache if len(column[1]) >= MIN_CACHED_LINES else Cache(None)
    return store.get(Side, column_key(column), partial(analyse, *column))


def analyse_whole(
    pairs: Sequence[tuple[str, str]], analysers: tuple[str, str], cache: Cache
) -> Shard:
    """A small corpus as one shard."""
    return Shard(*(_analyse(cache, (a, [p[k] for p in pairs])) for k, a in enumerate(analysers)))
