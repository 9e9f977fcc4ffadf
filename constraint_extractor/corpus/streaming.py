"""A corpus of any length, analysed a batch at a time."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, starmap

from ..languages.analysers import signature
from ..workers import Batch, Workers, batches
from .analysed import Analysed
from .cache import Cache, digest

Column = tuple[str, list[str]]  # an analyser, and lines for it


def stream_analysed(
    rows: Iterable[tuple[str, ...]], analysers: tuple[str, ...], workers: Workers, cache: Cache
) -> Iterator[Analysed]:
    """For each batch of rows, each of its columns in turn. The cache is read, and never filled."""
    columns = columns_of(batches(rows), analysers)
    head = list(islice(columns, len(analysers) + 1))
    if len(head) <= len(analysers):  # one batch is analysed in less time than numba takes to load
        return starmap(Analysed.of, head)
    task = partial(_recall_or_analyse, cache)
    return workers.map(task, chain(head, columns), "analysing", needs_gil=True)


def columns_of(batched: Iterable[Batch], analysers: tuple[str, ...]) -> Iterator[Column]:
    """The columns of each batch of rows in turn."""
    for batch in batched:
        for k, analyser in enumerate(analysers):
            yield analyser, [row[k] for row in batch]


def column_key(column: Column) -> str:
    """The name of a column's analysis in the cache."""
    analyser, lines = column
    return digest(signature(analyser), len(lines), "\0".join(lines))


def _recall_or_analyse(cache: Cache, column: Column) -> Analysed:
    from .side import Side  # it brings numba in

    side = cache.recall(Side, column_key(column))
    return side.analysed() if side else Analysed.of(*column)
