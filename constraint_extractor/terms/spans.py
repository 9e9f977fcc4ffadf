"""Terms in a shard as token spans: those that a model found, or those that the seed gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..align.links import Links
from ..corpus.cache import Cache, digest
from ..corpus.shards import Shard, analyse_whole
from ..corpus.side import Side
from ..records import Sentence, Span, Term
from .hmm.lattice import labels_of

_LEAST_SHARED = 0.3  # link strength between two terms that are a pair


@dataclass(frozen=True)
class TermSpans:
    """One row a term. An unknown side is the empty span (0, 0)."""

    src: np.ndarray  # (terms, 2) start and end token
    tgt: np.ndarray
    confidence: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "TermSpans":
        return TermSpans(self.src[rows], self.tgt[rows], self.confidence[rows])

    @property
    def rows(self) -> np.ndarray:
        return np.c_[self.src, self.tgt]

    @property
    def pairs(self) -> "TermSpans":
        """The terms with both sides known."""
        return self[(self.src[:, 1] > 0) & (self.tgt[:, 1] > 0)]

    def among(self, others: "TermSpans") -> np.ndarray:
        known = set(map(tuple, others.rows.tolist()))
        return np.array([tuple(row) in known for row in self.rows.tolist()], bool)

    def sentences(self, src: Side, tgt: Side) -> Iterator[Sentence]:
        """Every line with its terms, in the order of the source."""
        terms: list[list[Term]] = [[] for _ in range(len(src))]
        sides = _slices(src, self.src), _slices(tgt, self.tgt)
        for (i, s, s_span), (j, t, t_span), p in zip(*sides, self.confidence.tolist()):
            terms[max(i, j)].append(Term(s, t, s_span, t_span, round(p, 3)))
        for source, target, found in zip(src.lines, tgt.lines, terms):
            found.sort(key=lambda term: (not term.src_span, term.src_span or term.tgt_span))
            yield Sentence(source, target, tuple(found))


def _slices(side: Side, spans: np.ndarray) -> Iterator[tuple[int, str | None, Span | None]]:
    """The line, the text and the characters of each span."""
    known = spans[spans[:, 1] > 0]
    places = side.line_of(known[:, 0]), side.starts[known[:, 0]], side.ends[known[:, 1] - 1]
    rows = zip(*(column.tolist() for column in places))
    for end_token in spans[:, 1].tolist():
        line, start, end = next(rows) if end_token else (-1, 0, 0)
        yield (line, side.lines[line][start:end], (start, end)) if end_token else (-1, None, None)


@dataclass(frozen=True)
class Labelled:
    """Analysed sentence pairs with their true terms."""

    shard: Shard
    terms: TermSpans

    @classmethod
    def of(
        cls, sentences: Sequence[Sentence], analysers: tuple[str, str], cache: Cache
    ) -> "Labelled":
        """A span that ends inside a token grows to hold the token."""
        shard = analyse_whole([(s.src or "", s.tgt or "") for s in sentences], analysers, cache)
        src, tgt = shard.load()
        rows = [
            (*_cover(src, line, term.src_span), *_cover(tgt, line, term.tgt_span))
            for line, sentence in enumerate(sentences)
            for term in sentence.terms
        ]
        spans = np.array(rows, np.int64).reshape(-1, 4)
        return cls(shard, TermSpans(spans[:, :2], spans[:, 2:], np.ones(len(spans))))

    @property
    def key(self) -> str:
        return digest(self.shard.key, self.terms.rows.tolist())

    def labels(self) -> list[np.ndarray]:
        spans = self.terms.src, self.terms.tgt
        return [labels_of(each, len(side.tokens)) for each, side in zip(spans, self.shard.load())]


def _cover(side: Side, line: int, span: Span | None) -> Span:
    start, end = side.cover(line, span) if span else (0, 0)
    return (start, end) if start < end else (0, 0)


def folds(lines: int, count: int) -> np.ndarray:
    """Each line's fold. Neighbours stay together: they often come from one document."""
    return np.arange(lines) * count // max(lines, 1)


def span_f1(found: np.ndarray, true: np.ndarray) -> float:
    """Exact-match F1 of two sets of spans, or of pairs of spans."""
    a, b = ({tuple(row) for row in rows.tolist() if any(row)} for rows in (found, true))
    return 2 * len(a & b) / max(len(a) + len(b), 1)


def precision_and_recall(found: TermSpans, true: TermSpans) -> np.ndarray:
    """(threshold, precision, recall) rows."""
    right = found.among(true)
    kept = ((p, right[found.confidence >= p]) for p in np.arange(1, 20) / 20)
    return np.array(
        [
            (p, hits.mean(), hits.sum() / len(true.src))
            for p, hits in kept
            if len(hits) and len(true.src)
        ]
    )


def pair_up(src: np.ndarray, tgt: np.ndarray, links: Links) -> np.ndarray:
    """(source term, target term) rows, the most strongly linked first; then the terms left over."""
    owners = []
    for spans, tokens in ((src, links.src), (tgt, links.tgt)):
        term = np.searchsorted(spans[:, 0], tokens, side="right") - 1
        owners.append(np.where(tokens < np.r_[spans[:, 1], 0][term], term, -1))
    between = (owners[0] >= 0) & (owners[1] >= 0)
    keys, rows = np.unique(owners[0][between] << 32 | owners[1][between], return_inverse=True)
    shared = np.bincount(rows, links.strength[between])
    free_src, free_tgt = set(range(len(src))), set(range(len(tgt)))
    pairs = []
    for key in keys[np.argsort(-shared, kind="stable")][: np.sum(shared >= _LEAST_SHARED)].tolist():
        i, j = divmod(key, 1 << 32)
        if i in free_src and j in free_tgt:
            free_src.remove(i)
            free_tgt.remove(j)
            pairs.append((i, j))
    pairs += [(i, -1) for i in sorted(free_src)] + [(-1, j) for j in sorted(free_tgt)]
    return np.array(pairs, np.int64).reshape(-1, 2)
