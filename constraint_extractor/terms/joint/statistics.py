"""What the whole corpus says about each phrase and each pair of phrases."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ...corpus.forms import CAPITALISED_SHAPES
from ...corpus.keys import KeySet, Tally, add_up, tally
from ...simd import exact_kernel
from .candidates import Candidates
from .proposer import Spans
from .tokens import BRACKET, EDGE, NOMINAL, QUOTE, Tokens

PHRASE_COLUMNS = (
    *("count", "heading", "opening", "free left", "free right", "free", "before bracket"),
    *("enclosed", "capitalised", "probability", "consistency"),
)
PAIR_COLUMNS = ("count", "heading", "consistency", "preferred")
UNIT = 16  # sums are integers, in sixteenths
_COUNT, _HEADING = 0, 1  # in both tables
_PREFERRED_SHARE = 0.95  # of the best consistency that either of its spans has in any pair
_NEARBY_ROWS = 200  # of a very long line, only those this near count as the same line


@dataclass(frozen=True)
class Table:
    """Sums by hash."""

    keys: KeySet
    sums: np.ndarray  # (keys + 1, columns); the last row, for an absent key, is zero

    @classmethod
    def of(cls, keys: np.ndarray, sums: np.ndarray) -> Table:
        """From sorted distinct keys, and a row of sums for each."""
        return cls(KeySet.of(keys), np.vstack([sums, np.zeros((1, sums.shape[1]), sums.dtype)]))

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        return self.sums.take(self.keys.find(keys), axis=0)


@dataclass(frozen=True)
class Statistics:
    """The sums of `PHRASE_COLUMNS` for each side's phrases, and of `PAIR_COLUMNS` for pairs."""

    src: Table
    tgt: Table
    pairs: Table
    lines: KeySet  # the sentence pairs that were counted

    def look_up(self, found: Candidates) -> list[np.ndarray]:
        """Three tables (columns, pairs): for each pair's source, for its target and for itself.

        A line of the corpus gets no support from itself, which a new line could not have.
        """
        is_counted = self.lines.find(found.line_keys) < len(self.lines)
        tables = self.src, self.tgt, self.pairs
        sums = [table[keys] for table, keys in zip(tables, _keys(found))]
        if is_counted.any():
            pair_bounds = np.searchsorted(found.line, np.arange(len(is_counted) + 1))
            bounds = found.spans[0].bounds, found.spans[1].bounds, pair_bounds
            for arrays in zip(sums, _keys(found), _observe(found), bounds):
                _subtract_own_line(*arrays, is_counted)
        columns = []
        for table, rows in zip(sums, (*found.members, np.arange(len(found.line)))):
            columns.append(np.empty((table.shape[1], len(rows)), np.float32))
            _to_columns(table, rows, columns[-1])
        return columns


@exact_kernel
def _subtract_own_line(
    sums: np.ndarray, keys: np.ndarray, own: np.ndarray, bounds: np.ndarray, is_counted: np.ndarray
) -> None:
    """Take from each row of `sums` what the rows of its line with the same key have added."""
    for line in range(len(is_counted)):
        if not is_counted[line]:
            continue
        for k in range(bounds[line], bounds[line + 1]):
            row = np.uint64(k)
            if not sums[row, _COUNT]:
                continue
            first, last = (
                max(bounds[line], k - _NEARBY_ROWS),
                min(bounds[line + 1], k + _NEARBY_ROWS),
            )
            key = keys[row]
            for other in range(np.uint64(first), np.uint64(last)):
                if keys[other] == key:
                    for column in range(np.uint64(own.shape[1])):
                        sums[row, column] = max(sums[row, column] - own[other, column], 0)


@exact_kernel
def _to_columns(sums: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> None:
    """columns = sums[rows].T / UNIT"""
    for k in range(np.uint64(len(rows))):
        row = np.uint64(rows[k])
        for column in range(np.uint64(len(columns))):
            columns[column, k] = np.float32(sums[row, column]) / np.float32(UNIT)


def _keys(found: Candidates) -> list[np.ndarray]:
    return [found.spans[0].key, found.spans[1].key, found.keys]


def _observe(found: Candidates) -> list[np.ndarray]:
    """What each source span, target span and pair adds to the sums: (rows, columns) in `UNIT`s."""
    phrases, best = [], []
    for tokens, spans, members in zip(found.tokens, found.spans, found.members):
        consistency = np.zeros(len(spans.key), np.float32)
        np.maximum.at(consistency, members, found.consistency)
        seen = np.empty((len(spans.key), len(PHRASE_COLUMNS)), np.int32)
        _observe_spans(tokens, spans, np.exp(-spans.logit), consistency, seen)
        phrases.append(seen)
        best.append(consistency[members])
    i, j = found.members
    pairs = np.empty((len(i), len(PAIR_COLUMNS)), np.int32)
    pairs[:, _COUNT] = UNIT
    pairs[:, _HEADING] = phrases[0][i, _HEADING] & phrases[1][j, _HEADING]
    pairs[:, PAIR_COLUMNS.index("consistency")] = np.rint(found.consistency * UNIT)
    is_preferred = found.consistency >= _PREFERRED_SHARE * np.maximum(*best)
    pairs[:, PAIR_COLUMNS.index("preferred")] = is_preferred * UNIT
    return [*phrases, pairs]


@exact_kernel
def _observe_spans(
    tokens: Tokens,
    spans: Spans,
    odds_against: np.ndarray,
    consistency: np.ndarray,
    seen: np.ndarray,
) -> None:
    """Fill `seen` (spans, PHRASE_COLUMNS). `consistency` is that of each span's best pair."""
    for line in range(len(spans.bounds) - 1):
        line_start, line_end = tokens.bounds[line], tokens.bounds[line + 1]
        for k in range(np.uint64(spans.bounds[line]), np.uint64(spans.bounds[line + 1])):
            start, end = spans.start[k], spans.end[k]
            before = tokens.role[start - 1] if start > line_start else EDGE
            after = tokens.role[end] if end < line_end else EDGE
            is_glossed = (after == BRACKET) & (tokens.role[line_end - 1] == BRACKET)
            values = (
                UNIT * 1,  # count
                UNIT * ((before == EDGE) & ((after == EDGE) | is_glossed)),  # heading
                UNIT * ((before == EDGE) & (after != NOMINAL)),  # opening
                UNIT * (before != NOMINAL),  # free left
                UNIT * (after != NOMINAL),  # free right
                UNIT * ((before != NOMINAL) & (after != NOMINAL)),  # free
                UNIT * ((before != BRACKET) & (after == BRACKET)),  # before bracket
                UNIT * ((before == after) & ((after == BRACKET) | (after == QUOTE))),  # enclosed
                UNIT * CAPITALISED_SHAPES[tokens.shape[start]],  # capitalised
                round(UNIT / (1 + odds_against[k])),  # probability
                round(UNIT * consistency[k]),
            )
            for column in range(len(values)):
                seen[k, column] = values[column]


def count_shard(found: Candidates) -> list[Tally]:
    """A shard's sums for the source's phrases, the target's and the pairs; and its lines."""
    no_sums = np.zeros((len(found.line_keys), 0), np.int32)
    return [*map(tally, _keys(found), _observe(found)), tally(found.line_keys, no_sums)]


def gather(shards: Iterable[list[Tally]]) -> Statistics:
    """Add up the shards' counts."""
    src, tgt, pairs, (line_keys, _) = add_up(shards)
    probability, preferred = PHRASE_COLUMNS.index("probability"), PAIR_COLUMNS.index("preferred")
    tables = _pruned(*src, probability), _pruned(*tgt, probability), _pruned(*pairs, preferred)
    return Statistics(*tables, KeySet.of(line_keys))


def _pruned(keys: np.ndarray, sums: np.ndarray, likeliness: int) -> Table:
    """What was seen once is kept only as a heading, or if the column `likeliness` speaks for it."""
    kept = (sums[:, _COUNT] > UNIT) | (sums[:, _HEADING] > 0) | (sums[:, likeliness] > 1)
    return Table.of(keys[kept], sums[kept])
