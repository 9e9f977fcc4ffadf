"""Which spans of one language could be terms: a logistic regression on hashed features.

It sees tags, shapes and common words only. So it cannot learn the seed's terms by heart, and
what it says about the corpus is as fair to a seed sentence as to a new one.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...hashing import mix
from ...languages.tokens import UNIVERSAL
from ...simd import exact_kernel, inlined_kernel
from ..spans import folds
from .quota import MOST_TIMES_QUOTA, best_rows
from .tokens import EDGE, NOMINAL, Tokens

MAX_SPAN = 8  # tokens
_MOST_NON_NOMINALS = 3  # in a span
_LEAST_EDGE_SHARE = 0.002  # of the seed's terms, that must start or end with a class of words
_KEPT_PER_TOKEN, _KEPT_PER_LINE = 0.6, 6  # the quota of a line's spans
_LOST_SHARE = 0.005  # of the seed's terms, whose logits are too low for them to be proposed
_HIGHEST_BOUND = -5.0  # a span with a higher logit is not dropped, however easy the seed is
_FOLDS, _EPOCHS, _LEARNING_RATE = 5, 4, 0.1

# Feature templates, by number: seven for each edge of a span, then those of the whole span.
# A template and a value hash to a row of the weights, which models store.
_WEIGHTS = 1 << 17
_VALUE_FACTOR, _TEMPLATE_FACTOR, _DROPPED_BITS = 0x9E3779B1, 0x5BD1E995, 13
_START, _END = range(2)
_WORD, _NEIGHBOUR, _TAG_PAIR, _CONTEXT, _SHAPE_PAIR, _ALONE, _WORD_AND_ROLE = range(7)
_PER_EDGE = 7
_TAGS, _SHAPES, _LENGTH, _BIAS, _INNER_WORD = range(2 * _PER_EDGE, 2 * _PER_EDGE + 5)
_SHAPE_VALUES, _ROLE_VALUES = 16, 8  # room for each in a feature's value
_NO_SHAPE = _SHAPE_VALUES - 1


class Spans(NamedTuple):
    """The proposed spans of one side. But for `bounds`, a row for each span, in token order."""

    bounds: np.ndarray  # (lines + 1)
    start: np.ndarray
    end: np.ndarray
    key: np.ndarray  # the hash of its words
    logit: np.ndarray
    least_logit: float = -np.inf  # that a span needed

    @property
    def line(self) -> np.ndarray:
        """The line of each span."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))


@dataclass(frozen=True)
class Proposer:
    """The regression of one language."""

    edges: np.ndarray  # (2, POS classes) whether a term may start, or end, with the class
    weights: np.ndarray
    least_logit: float = -np.inf  # of a span that is proposed; format 1 has no such bound

    @classmethod
    def train(cls, tokens: Tokens, terms: np.ndarray) -> tuple[Proposer, Spans]:
        """From the true spans (n, 2). Also returns the spans of these same lines.

        Each is scored without its fold's labels: trees would trust flattered scores too far.
        """
        edge_classes = tokens.pos[terms[:, 0]], tokens.pos[terms[:, 1] - 1]
        counts = np.array([np.bincount(pos, minlength=len(UNIVERSAL)) for pos in edge_classes])
        edges = counts > _LEAST_EDGE_SHARE * len(terms)
        edges[:, [UNIVERSAL.index("NOUN"), UNIVERSAL.index("PROPN")]] = True
        allowed = _Allowed.of(tokens, edges)
        spans = allowed.spans
        is_term = np.isin(spans.start.astype(np.int64) << 32 | spans.end, terms @ [1 << 32, 1])

        random = np.random.default_rng(0)
        order = np.concatenate([random.permutation(len(is_term)) for _ in range(_EPOCHS)])
        fold = folds(len(tokens.bounds) - 1, _FOLDS)[spans.line]
        logits = np.empty(len(is_term), np.float32)
        for k in range(_FOLDS):
            weights = allowed.fit(is_term, order[fold[order] != k])
            logits[fold == k] = allowed.logits(weights)[fold == k]
        least = float(np.quantile(logits[is_term], _LOST_SHARE)) if is_term.any() else -np.inf
        proposer = cls(edges, allowed.fit(is_term, order), min(least, _HIGHEST_BOUND))
        return proposer, proposer._likeliest(tokens, spans, logits)

    def propose(self, tokens: Tokens) -> Spans:
        """The likeliest spans of each line."""
        allowed = _Allowed.of(tokens, self.edges)
        return self._likeliest(tokens, allowed.spans, allowed.logits(self.weights))

    def _likeliest(self, tokens: Tokens, spans: Spans, logits: np.ndarray) -> Spans:
        quotas = (np.diff(tokens.bounds) * _KEPT_PER_TOKEN + _KEPT_PER_LINE).astype(np.int64)
        kept = _room_for_spans(tokens, MOST_TIMES_QUOTA * int(quotas.sum()))
        most = np.diff(spans.bounds).max(initial=0)
        scratch = np.empty(most), np.empty(most), np.empty(most, np.int64)
        _keep_best(
            spans._replace(logit=logits, least_logit=self.least_logit),
            tokens.word,
            quotas,
            *scratch,
            kept,
        )
        return _filled(kept)._replace(least_logit=self.least_logit)


class _Allowed(NamedTuple):
    """Every span that may be a term, with its features as rows of the weights."""

    spans: Spans  # with no logits yet
    whole_rows: np.ndarray  # (spans, 2) for _TAGS and _SHAPES
    edge_rows: np.ndarray  # (tokens, 2, _PER_EDGE + 1); the last is _ALONE's for a one-token span
    inner_rows: np.ndarray  # (tokens)
    is_edge: np.ndarray  # (tokens, 2) whether a span may start, or end, there

    @classmethod
    def of(cls, tokens: Tokens, edges: np.ndarray) -> _Allowed:
        size = len(tokens.pos)
        # A word that the tagger leaves open may be a noun, and so may begin or end a term.
        may_be_edge = edges | (np.array(UNIVERSAL) == "X")
        is_edge = np.ascontiguousarray(may_be_edge.T).take(tokens.pos, axis=0)
        edge_rows = np.empty((size, 2, _PER_EDGE + 1), np.uint32)
        inner_rows = np.empty(size, np.uint32)
        _token_features(tokens, is_edge, edge_rows, inner_rows)
        room = size * MAX_SPAN + 1
        spans, whole_rows = _room_for_spans(tokens, room), np.empty((room, 2), np.uint32)
        _list_spans(tokens, is_edge, spans, whole_rows)
        return cls(_filled(spans), whole_rows, edge_rows, inner_rows, is_edge)

    def logits(self, weights: np.ndarray) -> np.ndarray:
        logits = np.empty(len(self.spans.start), np.float32)
        _score(self, weights, np.empty((len(self.inner_rows), 2, 2), np.float32), logits)
        return logits

    def fit(self, is_term: np.ndarray, order: np.ndarray) -> np.ndarray:
        """The weights after AdaGrad has seen the spans in `order`."""
        weights, squares = np.zeros(_WEIGHTS, np.float32), np.ones(_WEIGHTS)
        rows = np.empty(_INNER_WORD + MAX_SPAN, np.uint32)
        _adagrad(self, is_term, order, weights, squares, rows)
        return weights


def _room_for_spans(tokens: Tokens, room: int) -> Spans:
    return Spans(
        bounds=np.zeros(len(tokens.bounds), np.int64),
        start=np.empty(room, np.int32),
        end=np.empty(room, np.int32),
        key=np.empty(room, np.int64),
        logit=np.empty(room, np.float32),
    )


def _filled(spans: Spans) -> Spans:
    """Without the room that was not used."""
    used = slice(spans.bounds[-1])
    return Spans(
        spans.bounds, spans.start[used], spans.end[used], spans.key[used], spans.logit[used]
    )


@inlined_kernel
def _row(template: int, value: int) -> np.uint32:
    """The row of the weights for a feature."""
    scattered = value * _VALUE_FACTOR + template * _TEMPLATE_FACTOR
    return np.uint32((scattered >> _DROPPED_BITS) & (_WEIGHTS - 1))


@exact_kernel
def _token_features(
    tokens: Tokens, is_edge: np.ndarray, edge_rows: np.ndarray, inner_rows: np.ndarray
) -> None:
    """Fill the arrays of `_Allowed` that have a row for each token."""
    common, tag, shape = tokens.common, tokens.tag, tokens.shape
    for line in range(len(tokens.bounds) - 1):
        first, last = tokens.bounds[line], tokens.bounds[line + 1]
        for t in range(first, last):
            word = common[t]
            inner_rows[t] = _row(np.int64(_INNER_WORD), word)
            for edge in range(2):
                if not is_edge[t, edge]:
                    continue
                outward = -1 if edge == _START else 1
                near, far = t + outward, t + 2 * outward
                near_word, near_tag, near_shape, near_role = 0, 0, _NO_SHAPE, EDGE
                if first <= near < last:
                    near_word, near_tag = common[near], tag[near]
                    near_shape, near_role = shape[near], tokens.role[near]
                far_tag = tag[far] if first <= far < last else 0
                shapes = (shape[t] * _SHAPE_VALUES + near_shape) * _ROLE_VALUES + near_role

                rows, base = edge_rows[t, edge], edge * _PER_EDGE
                rows[_WORD] = _row(base + _WORD, word)
                rows[_NEIGHBOUR] = _row(base + _NEIGHBOUR, near_word)
                rows[_TAG_PAIR] = _row(base + _TAG_PAIR, mix(tag[t], near_tag))
                rows[_CONTEXT] = _row(base + _CONTEXT, mix(near_word, far_tag))
                rows[_SHAPE_PAIR] = _row(base + _SHAPE_PAIR, shapes)
                rows[_ALONE] = _row(base + _ALONE, mix(word, np.int64(0)))
                rows[_WORD_AND_ROLE] = _row(base + _WORD_AND_ROLE, mix(word, near_role))
                rows[_PER_EDGE] = _row(base + _ALONE, mix(word, np.int64(1)))


@exact_kernel
def _list_spans(tokens: Tokens, is_edge: np.ndarray, spans: Spans, whole_rows: np.ndarray) -> None:
    """Fill the bounds, starts and ends of `spans`, and their `whole_rows`."""
    size = np.uint64(0)
    for line in range(len(tokens.bounds) - 1):
        line_end = tokens.bounds[line + 1]
        for start in range(tokens.bounds[line], line_end):
            if not is_edge[start, _START]:
                continue
            non_nominals = tags = shapes = np.int64(0)
            for t in range(np.uint64(start), np.uint64(min(start + MAX_SPAN, line_end))):
                non_nominals += tokens.role[t] != NOMINAL
                if non_nominals > _MOST_NON_NOMINALS:
                    break
                tags = mix(tags, tokens.tag[t])
                shapes = mix(shapes, np.int64(tokens.shape[t] * _ROLE_VALUES + tokens.role[t]))
                spans.start[size], spans.end[size] = start, np.int64(t) + 1
                whole_rows[size, 0] = _row(np.int64(_TAGS), tags)
                whole_rows[size, 1] = _row(np.int64(_SHAPES), shapes)
                size += np.uint64(is_edge[t, _END])
        spans.bounds[line + 1] = size


@exact_kernel
def _score(allowed: _Allowed, weights: np.ndarray, sums: np.ndarray, logits: np.ndarray) -> None:
    """Fill `logits`. `sums` (tokens, edge, whether the span is that token alone) is scratch."""
    spans, whole_rows, edge_rows, inner_rows, is_edge = allowed
    for t in range(np.uint64(len(is_edge))):
        for edge in range(2):
            if is_edge[t, edge]:
                total = np.float32(0)
                for template in range(_PER_EDGE):
                    if template != _ALONE:
                        total += weights[edge_rows[t, edge, template]]
                sums[t, edge, 0] = total + weights[edge_rows[t, edge, _ALONE]]
                sums[t, edge, 1] = total + weights[edge_rows[t, edge, _PER_EDGE]]
    bias = weights[_row(np.int64(_BIAS), np.int64(0))]
    for k in range(np.uint64(len(logits))):
        first, last = np.uint64(spans.start[k]), np.uint64(spans.end[k] - 1)
        is_alone = np.uint64(first == last)
        total = bias + sums[first, _START, is_alone] + sums[last, _END, is_alone]
        total += weights[whole_rows[k, 0]] + weights[whole_rows[k, 1]]
        total += weights[_row(np.int64(_LENGTH), np.int64(spans.end[k] - spans.start[k]))]
        for t in range(first + np.uint64(1), last):
            total += weights[inner_rows[t]]
        logits[k] = total


@exact_kernel
def _adagrad(
    allowed: _Allowed,
    is_term: np.ndarray,
    order: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
    rows: np.ndarray,
) -> None:
    """`squares` sums each weight's squared gradients. `rows` takes a span's features."""
    spans, whole_rows, edge_rows, inner_rows, _ = allowed
    for k in order:
        first, last = spans.start[k], spans.end[k] - 1
        for template in range(_PER_EDGE):
            column = _PER_EDGE if template == _ALONE and first == last else template
            rows[template] = edge_rows[first, _START, column]
            rows[_PER_EDGE + template] = edge_rows[last, _END, column]
        rows[_TAGS], rows[_SHAPES] = whole_rows[k, 0], whole_rows[k, 1]
        rows[_LENGTH] = _row(np.int64(_LENGTH), last + 1 - first)
        rows[_BIAS] = _row(np.int64(_BIAS), np.int64(0))
        size = _INNER_WORD
        for t in range(first + 1, last):
            rows[size] = inner_rows[t]
            size += 1

        logit = 0.0
        for feature in range(size):
            logit += weights[rows[feature]]
        error = 1 / (1 + math.exp(-logit)) - is_term[k]
        for feature in range(size):
            row = rows[feature]
            squares[row] += error * error
            weights[row] -= _LEARNING_RATE * error / math.sqrt(squares[row])


@exact_kernel
def _keep_best(
    spans: Spans,
    words: np.ndarray,
    quotas: np.ndarray,
    scores: np.ndarray,
    scratch: np.ndarray,
    rows: np.ndarray,
    kept: Spans,
) -> None:
    """Fill `kept` with each line's best `spans`, and give those their keys."""
    size = 0
    for line in range(len(quotas)):
        first, count = spans.bounds[line], spans.bounds[line + 1] - spans.bounds[line]
        for k in range(count):
            scores[k] = spans.logit[first + k]
        for k in range(best_rows(scores[:count], spans.least_logit, quotas[line], scratch, rows)):
            row, key = first + rows[k], np.int64(0)
            for t in range(spans.start[row], spans.end[row]):
                key = mix(key, words[np.uint64(t)])
            kept.start[size], kept.end[size] = spans.start[row], spans.end[row]
            kept.key[size], kept.logit[size] = key, spans.logit[row]
            size += 1
        kept.bounds[line + 1] = size
