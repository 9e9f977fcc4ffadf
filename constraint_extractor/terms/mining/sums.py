"""Named numbers for each use of a phrase, and their means over a corpus."""

from collections.abc import Sequence

import numpy as np

from ...corpus.keys import Tally, tally

Columns = dict[str, np.ndarray]
USES = "uses"  # the column that counts, in every table
_UNIT = 32  # sums are whole numbers of these parts, so that their order does not matter


def sum_by_key(keys: np.ndarray, columns: Columns, names: Sequence[str]) -> Tally:
    """For each key its number of rows, and then its sum of each named column."""
    table = np.ones((len(keys), len(names) + 1), np.int64)
    for k, name in enumerate(names, 1):
        table[:, k] = np.rint(columns[name] * np.float32(_UNIT))
    return tally(keys, table)


def means(sums: np.ndarray, names: Sequence[str]) -> Columns:
    """From what `sum_by_key` gave, added up."""
    uses = sums[:, 0].astype(np.float32)
    totals = (sums[:, k].astype(np.float32) for k in range(1, len(names) + 1))
    return {USES: uses} | {name: total / (uses * _UNIT) for name, total in zip(names, totals)}


def take(columns: Columns, rows: np.ndarray) -> Columns:
    """The chosen rows of every column."""
    return {name: values[rows] for name, values in columns.items()}
