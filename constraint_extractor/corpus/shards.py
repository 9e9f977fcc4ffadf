"""A parallel corpus, analysed once into shards that later passes and later runs reuse."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from ..workers import Batch, Workers, batches
from .cache import Cache, Stored, digest
from .side import Side, analyse
from .streaming import Column, column_key, columns_of

MIN_CACHED_LINES = 1_000
_FEW_CHARACTERS = 10_000  # are analysed sooner than they are sent to another process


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
    batched: Iterable[Batch], analysers: tuple[str, ...], workers: Workers, cache: Cache
) -> Iterator[Stored[Side]]:
    """For each batch of rows, the analysis of each of its columns in turn."""
    columns = columns_of(batched, analysers)
    task, is_light = partial(_analyse, cache), partial(_is_light, cache)
    return workers.map(task, columns, "analysing", needs_gil=True, is_light=is_light)


def stream_corpus(
    pairs: Iterable[tuple[str, str]], analysers: tuple[str, str], workers: Workers, cache: Cache
) -> Iterator[Shard]:
    """The corpus a shard at a time, from the cache where it has them."""
    return shards_of(batches(pairs), analysers, workers, cache)


def shards_of(
    batched: Iterable[Batch], analysers: tuple[str, str], workers: Workers, cache: Cache
) -> Iterator[Shard]:
    """A shard for each batch of pairs."""
    sides = analyse_columns(batched, analysers, workers, cache)
    return (Shard(src, tgt) for src, tgt in zip(sides, sides))


def analyse_corpus(
    pairs: Iterable[tuple[str, str]], analysers: tuple[str, str], workers: Workers, cache: Cache
) -> list[Shard]:
    """All the shards of a corpus."""
    return list(stream_corpus(pairs, analysers, workers, cache))


def _is_light(cache: Cache, column: Column) -> bool:
    return sum(map(len, column[1])) < _FEW_CHARACTERS or cache.has(Side, column_key(column))


def _analyse(cache: Cache, column: Column) -> Stored[Side]:
    store = cache if len(column[1]) >= MIN_CACHED_LINES else Cache(None)
    return store.get(Side, column_key(column), partial(analyse, *column))


def analyse_whole(
    pairs: Sequence[tuple[str, str]], analysers: tuple[str, str], cache: Cache
) -> Shard:
    """A small corpus as one shard."""
    return Shard(*(_analyse(cache, (a, [p[k] for p in pairs])) for k, a in enumerate(analysers)))
