"""Lines cut into tokens, for work that needs no model's view of them, and so no numba."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from ..workers import Workers, batches
from .analysers import load_analyser
from .cache import Cache
from .tokens import Form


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
    """For each batch of rows, each of its columns in turn.

    A single batch goes past the cache: loading the kernels that fill it takes as long as it does.
    """
    parts = batches(rows)
    head = list(islice(parts, 2))
    if len(head) == 1:
        yield from map(Analysed.of, analysers, map(list, zip(*head[0])))
    elif head:
        from .shards import analyse_columns

        rows = chain.from_iterable(chain(head, parts))
        for side in analyse_columns(rows, analysers, workers, cache):
            yield side.load().analysed()
