"""Terms in a shard as token spans: those that a model found, or those that the seed gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..align.links import Links
from ..corpus.cache import Cache, digest
from ..corpus.shards import Shard, analyse_whole
from ..corpus.side import Side
from ..matching.overlap import without_overlap
from ..records import Sentence, Span, Term
from ..scoring.counts import Counts
from .hmm.labels import labels_of

NO_PARTNER = -1  # see pair_up
_LEAST_SHARED = 0.3  # link strength between two terms that are a pair
_THRESHOLDS = np.arange(1, 20) / 20  # of the curve of precision and recall


@dataclass(frozen=True)
class TermSpans:
    """One row a term. An unknown side is the empty span (0, 0)."""

    src: np.ndarray  # (terms, 2) start and end token
    tgt: np.ndarray
    confidence: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, confidence: np.ndarray | None = None) -> TermSpans:
        """The inverse of `rows`. Without a `confidence`, the terms are certain."""
        rows = rows.astype(np.int64).reshape(-1, 4)
        return cls(
            rows[:, :2], rows[:, 2:], np.ones(len(rows)) if confidence is None else confidence
        )

    def __getitem__(self, rows: np.ndarray) -> TermSpans:
        return TermSpans(self.src[rows], self.tgt[rows], self.confidence[rows])

    @property
    def rows(self) -> np.ndarray:
        """(terms, 4): the source's start and end token, and the target's."""
        return np.hstack([self.src, self.tgt])

    @property
    def pairs(self) -> TermSpans:
        """The terms with both sides known."""
        return self[(self.src[:, 1] > 0) & (self.tgt[:, 1] > 0)]

    def among(self, others: TermSpans) -> np.ndarray:
        """A mask of the terms that `others` has too."""
        known = set(map(tuple, others.rows.tolist()))
        return np.array([tuple(row) in known for row in self.rows.tolist()], bool)

    def sentences(self, src: Side, tgt: Side) -> Iterator[Sentence]:
        """Every line with its terms: in the order of the source, then those that lack one."""
        has_src = self.src[:, 1] > 0
        lines = np.where(has_src, src.line_of(self.src[:, 0]), tgt.line_of(self.tgt[:, 0]))
        first_tokens = np.where(has_src, self.src[:, 0], self.tgt[:, 0])
        order = np.lexsort((self.src[:, 1], first_tokens, ~has_src, lines))
        ordered, lines = self[order], lines[order]
        src_texts, src_spans = _in_text(src, lines, ordered.src)
        tgt_texts, tgt_spans = _in_text(tgt, lines, ordered.tgt)
        confidence = ordered.confidence.astype(float).round(3).tolist()
        terms = tuple(map(Term, src_texts, tgt_texts, src_spans, tgt_spans, confidence))
        bounds = np.searchsorted(lines, np.arange(len(src) + 1)).tolist()
        by_line = (terms[start:end] for start, end in pairwise(bounds))
        return map(Sentence, src.lines, tgt.lines, by_line)


def _in_text(
    side: Side, lines: np.ndarray, spans: np.ndarray
) -> tuple[list[str | None], list[Span | None]]:
    """The text of each span of tokens, and its span of characters. None for an unknown side."""
    is_known = spans[:, 1] > 0
    starts, ends = np.zeros((2, len(spans)), np.int64)
    starts[is_known] = side.starts[spans[is_known, 0]]
    ends[is_known] = side.ends[spans[is_known, 1] - 1]
    places = list(zip(starts.tolist(), ends.tolist()))
    raw = side.lines
    texts = [raw[line][start:end] or None for line, (start, end) in zip(lines.tolist(), places)]
    return texts, [place if place[1] else None for place in places]


@dataclass(frozen=True)
class Labelled:
    """Analysed sentence pairs with their true terms."""

    shard: Shard
    terms: TermSpans

    @classmethod
    def of(
        cls, sentences: Sequence[Sentence], analysers: tuple[str, str], cache: Cache
    ) -> Labelled:
        """A span that ends inside a token grows to hold the token."""
        shard = analyse_whole([(s.src or "", s.tgt or "") for s in sentences], analysers, cache)
        src, tgt = shard.load()
        rows = [
            (*_cover(src, line, term.src_span), *_cover(tgt, line, term.tgt_span))
            for line, sentence in enumerate(sentences)
            for term in sentence.terms
        ]
        return cls(shard, TermSpans.of(np.array(rows)))

    @property
    def key(self) -> str:
        """Its name in the cache."""
        return digest(self.shard.key, self.terms.rows.tolist())

    def labels(self) -> list[np.ndarray]:
        """The terms as a label for each token: the source's, and the target's."""
        src, tgt = self.shard.load()
        return [
            labels_of(self.terms.src, len(src.tokens)),
            labels_of(self.terms.tgt, len(tgt.tokens)),
        ]


def _cover(side: Side, line: int, span: Span | None) -> Span:
    start, end = side.cover(line, span) if span else (0, 0)
    return (start, end) if start < end else (0, 0)


def folds(lines: int, count: int) -> np.ndarray:
    """Each line's fold. Neighbours stay together: they often come from one document."""
    return np.arange(lines) * count // max(lines, 1)


def span_f1(found: np.ndarray, true: np.ndarray) -> float:
    """Exact-match F1, from 0 to 1, of two arrays of spans or of pairs of spans."""
    sets = ({tuple(row) for row in rows.tolist() if any(row)} for rows in (found, true))
    return Counts.of(*sets).f1 / 100


def precision_and_recall(found: TermSpans, true: TermSpans) -> np.ndarray:
    """(threshold, precision, recall) rows, from 0 to 1, for the thresholds that keep any term."""
    is_right, rows = found.among(true), []
    for threshold in _THRESHOLDS:
        kept = found.confidence >= threshold
        counts = Counts(is_right[kept].sum(), kept.sum(), len(true.src))
        if counts.found and counts.true:
            rows.append((threshold, counts.precision / 100, counts.recall / 100))
    return np.array(rows)


def pair_up(src: np.ndarray, tgt: np.ndarray, links: Links) -> np.ndarray:
    """Rows of (source span, target span), by the strength of their links; then those left over.

    `src` and `tgt` are sorted (start, end) spans. One that is left over is with `NO_PARTNER`.
    """
    linked = np.stack([_span_of(src, links.src), _span_of(tgt, links.tgt)], axis=1)
    between = np.all(linked >= 0, axis=1)
    keys, pair_of_link = np.unique(linked[between] @ [len(tgt), 1], return_inverse=True)
    shared = np.bincount(pair_of_link, links.strength[between])
    strongest_first = np.argsort(-shared, kind="stable")[: np.sum(shared >= _LEAST_SHARED)]
    i, j = np.divmod(keys[strongest_first], len(tgt))
    # Two pairs overlap if they have the same span, which is here a range of one number.
    chosen = without_overlap(np.stack([i, i + 1, j, j + 1], axis=1), np.arange(len(i)))
    i, j = i[chosen], j[chosen]
    src_alone, tgt_alone = np.delete(np.arange(len(src)), i), np.delete(np.arange(len(tgt)), j)
    src_rows = np.concatenate([i, src_alone, np.full(len(tgt_alone), NO_PARTNER)])
    tgt_rows = np.concatenate([j, np.full(len(src_alone), NO_PARTNER), tgt_alone])
    return np.stack([src_rows, tgt_rows], axis=1)


def _span_of(spans: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """The row of the span that holds each token, or -1."""
    rows = np.searchsorted(spans[:, 0], tokens, side="right") - 1
    ends = np.append(spans[:, 1], 0)
    return np.where(tokens < ends[rows], rows, -1)
