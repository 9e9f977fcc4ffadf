"""What the whole corpus says about each phrase and each pair of phrases."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numba import njit

from ...corpus.forms import SHAPES
from ...corpus.keys import KeySet, Tally, add_up, tally
from .candidates import Candidates
from .proposer import Spans
from .tokens import BRACKET, EDGE, NOMINAL, QUOTE, Tokens

PHRASE_COLUMNS = (
    *("count", "heading", "opening", "free left", "free right", "free", "before bracket"),
    *("enclosed", "capitalised", "probability", "consistency"),
)
PAIR_COLUMNS = ("count", "heading", "consistency", "preferred")
UNIT = 16  # sums are integers, in sixteenths
_TITLE, _UPPER = SHAPES.index("title"), SHAPES.index("upper")


@dataclass(frozen=True)
class Table:
    keys: KeySet
    sums: np.ndarray  # (keys + 1, columns); the last row, for an absent key, is zero

    @classmethod
    def of(cls, keys: np.ndarray, sums: np.ndarray) -> "Table":
        return cls(KeySet.of(keys), np.r_[sums, np.zeros((1, sums.shape[1]), sums.dtype)])

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        return np.take(self.sums, self.keys.find(keys), axis=0)


@dataclass(frozen=True)
class Statistics:
    src: Table
    tgt: Table
    pairs: Table
    lines: KeySet  # the sentence pairs that were counted

    def look_up(self, found: Candidates) -> list[np.ndarray]:
        """The sums for the source spans, the target spans and the pairs, from other lines only.

        So a line of the corpus gets no support from itself, which a new line could not have.
        """
        counted = self.lines.find(found.line_keys) < len(self.lines)
        tables = self.src, self.tgt, self.pairs
        sums = [table[keys] for table, keys in zip(tables, _keys(found))]
        if counted.any():
            lines = [
                *(side.line_of(s.start) for side, s in zip(found.sides, found.spans)),
                found.line,
            ]
            for total, keys, own, line in zip(sums, _keys(found), observe(found), lines):
                _subtract_line(total, keys, own, line, counted)
        return [total.astype(np.float32) / UNIT for total in sums]


@njit(cache=True, nogil=True)
def _subtract_line(
    sums: np.ndarray, keys: np.ndarray, own: np.ndarray, lines: np.ndarray, counted: np.ndarray
) -> None:
    first = 0
    for k in range(len(keys)):
        first = first if lines[first] == lines[k] else k
        other = max(first, k - 200)
        while counted[lines[k]] and other < min(len(keys), k + 200) and lines[other] == lines[k]:
            if keys[other] == keys[k]:
                for column in range(own.shape[1]):
                    sums[k, column] = max(sums[k, column] - own[other, column], 0)
            other += 1


def _keys(found: Candidates) -> list[np.ndarray]:
    return [found.spans[0].key, found.spans[1].key, found.keys]


def observe(found: Candidates) -> list[np.ndarray]:
    """What each source span, target span and pair adds to the sums."""
    phrases, best = [], []
    for tokens, spans, members in zip(found.tokens, found.spans, found.members):
        best.append(np.zeros(len(spans.key), np.float32))
        np.maximum.at(best[-1], members, found.consistency)
        phrases.append(_observe_spans(tokens, spans, best[-1]))
    (i, j), heading = found.members, PHRASE_COLUMNS.index("heading")
    preferred = found.consistency >= 0.95 * np.maximum(best[0][i], best[1][j])
    both_headings = (phrases[0][i, heading] > 0) & (phrases[1][j, heading] > 0)
    pairs = np.stack(
        [np.ones(len(i), np.float32), both_headings, found.consistency, preferred], axis=1
    )
    return [*phrases, np.rint(pairs * UNIT).astype(np.int32)]


@njit(cache=True, nogil=True)
def _observe_spans(tokens: Tokens, spans: Spans, consistency: np.ndarray) -> np.ndarray:
    seen = np.empty((len(spans.key), len(PHRASE_COLUMNS)), np.int32)
    for line in range(len(spans.bounds) - 1):
        for k in range(spans.bounds[line], spans.bounds[line + 1]):
            start, end = spans.start[k], spans.end[k]
            before = tokens.role[start - 1] if start > tokens.bounds[line] else EDGE
            after = tokens.role[end] if end < tokens.bounds[line + 1] else EDGE
            flags = (
                True,
                before == EDGE
                and (
                    after == EDGE
                    or after == BRACKET
                    and tokens.role[tokens.bounds[line + 1] - 1] == BRACKET
                ),
                before == EDGE and after != NOMINAL,
                before != NOMINAL,
                after != NOMINAL,
                before != NOMINAL and after != NOMINAL,
                after == BRACKET and before != BRACKET,
                before == after and (after == BRACKET or after == QUOTE),
                tokens.shape[start] == _TITLE or tokens.shape[start] == _UPPER,
            )
            for column, flag in enumerate(flags):
                seen[k, column] = flag * UNIT
            seen[k, -2] = round(UNIT / (1 + np.exp(-spans.logit[k])))
            seen[k, -1] = round(UNIT * consistency[k])
    return seen


def count_shard(found: Candidates) -> list[Tally]:
    lines = found.line_keys, np.zeros((len(found.line_keys), 0), np.int32)
    return [tally(*each) for each in (*zip(_keys(found), observe(found)), lines)]


def gather(shards: Iterable[list[Tally]]) -> Statistics:
    """Add up the shards' counts. What was seen once is kept only if it looked like a term."""
    src, tgt, pairs, lines = add_up(shards)
    tables = []
    for (keys, sums), columns in (
        (src, PHRASE_COLUMNS),
        (tgt, PHRASE_COLUMNS),
        (pairs, PAIR_COLUMNS),
    ):
        likely = columns.index("preferred" if columns is PAIR_COLUMNS else "probability")
        kept = (sums[:, 0] > UNIT) | (sums[:, 1] > 0) | (sums[:, likely] > 1)
        tables.append(Table.of(keys[kept], sums[kept]))
    return Statistics(tables[0], tables[1], tables[2], KeySet.of(lines[0]))
