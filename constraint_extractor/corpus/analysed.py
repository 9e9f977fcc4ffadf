"""Lines cut into tokens, for work that needs no model's view of them, and so no numba."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count, starmap
from typing import NamedTuple

import numpy as np

from ..formats.parallel import peek
from ..languages.analysers import load_analyser, signature
from ..languages.tokens import Form
from ..workers import Workers, batches
from .cache import Cache, digest

Column = tuple[str, list[str]]  # an analyser, and lines for it


class Analysed(NamedTuple):
    """Line `n` has the tokens `bounds[n]:bounds[n + 1]`; token `t` is form `tokens[t]`."""

    lines: list[str]
    bounds: np.ndarray  # (lines + 1)
    tokens: np.ndarray  # (tokens)
    starts: np.ndarray  # (tokens) offset in the line, in code points
    surfaces: list[str]  # of each distinct form
    tags: list[str]
    readings: list[str]

    @classmethod
    def of(cls, analyser: str, lines: list[str]) -> "Analysed":
        rows: defaultdict[Form, int] = defaultdict(count().__next__)
        bounds = [0]
        tokens: list[int] = []
        starts: list[int] = []
        for offsets, forms in load_analyser(analyser)(lines):
            tokens += map(rows.__getitem__, forms)
            starts += offsets
            bounds.append(len(tokens))
        arrays = [np.array(values, np.int32) for values in (bounds, tokens, starts)]
        surfaces, tags, readings = ([form[k] for form in rows] for k in range(3))
        return cls(lines, arrays[0], arrays[1], arrays[2], surfaces, tags, readings)


def stream_analysed(
    rows: Iterable[tuple[str, ...]], analysers: tuple[str, ...], workers: Workers, cache: Cache
) -> Iterator[Analysed]:
    """For each batch of rows, each of its columns in turn. The cache is read, and never filled."""
    head, columns = peek(columns_of(rows, analysers), len(analysers) + 1)
    if len(head) <= len(analysers):  # one batch is analysed in less time than numba takes to load
        return starmap(Analysed.of, head)
    return workers.map(partial(_recall_or_analyse, cache), columns, "analysing", needs_gil=True)


def columns_of(rows: Iterable[tuple[str, ...]], analysers: tuple[str, ...]) -> Iterator[Column]:
    for batch in batches(rows):
        for k, analyser in enumerate(analysers):
            yield analyser, [row[k] for row in batch]


def column_key(column: Column) -> str:
    analyser, lines = column
    return digest(signature(analyser), len(lines), "\0".join(lines))


def _recall_or_analyse(cache: Cache, column: Column) -> Analysed:
    from .side import Side

    stored = cache.find(Side, column_key(column))
    return stored.load().analysed() if stored else Analysed.of(*column)
