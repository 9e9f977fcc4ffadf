"""Which spans of one language could be terms: a logistic regression on hashed features.

It sees tags, shapes and common words only. So it cannot learn the seed's terms by heart, and
what it says about the corpus is as fair to a seed sentence as to a new one.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from ...hashing import mix
from ...languages.tokens import UNIVERSAL
from ...simd import inner_kernel
from ..spans import folds
from .tokens import EDGE, NOMINAL, Tokens

MAX_SPAN = 8  # tokens
_WEIGHTS = 1 << 17
_FOLDS = 5
_PER_EDGE = 7
_MOST_FEATURES = 2 * _PER_EDGE + 4 + MAX_SPAN
_KEPT_PER_TOKEN, _KEPT_PER_LINE = 0.6, 6


class Spans(NamedTuple):
    bounds: np.ndarray  # (lines + 1); the next arrays have a row for each span, in token order
    start: np.ndarray
    end: np.ndarray
    key: np.ndarray  # the hash of its words
    logit: np.ndarray


@dataclass(frozen=True)
class Proposer:
    edges: np.ndarray  # (2, POS classes) whether a term may start, or end, with the class
    weights: np.ndarray

    @classmethod
    def train(cls, tokens: Tokens, terms: np.ndarray) -> tuple["Proposer", Spans]:
        """From the true spans (n, 2). Also returns the spans of these same lines.

        Each is scored without its fold's labels: trees would trust flattered scores too far.
        """
        ends = tokens.pos[terms[:, 0]], tokens.pos[terms[:, 1] - 1]
        edges = np.array(
            [np.bincount(pos, minlength=len(UNIVERSAL)) > 0.002 * len(terms) for pos in ends]
        )
        edges[:, [UNIVERSAL.index("NOUN"), UNIVERSAL.index("PROPN")]] = True
        spans = _allowed(tokens, edges)
        true = np.isin(spans[:, 1:] @ [1 << 32, 1], terms @ [1 << 32, 1])
        random = np.random.default_rng(0)
        order = np.concatenate([random.permutation(len(spans)) for _ in range(4)])
        fold = folds(len(tokens.bounds) - 1, _FOLDS)[spans[:, 0]]
        logits = np.empty(len(spans), np.float32)
        for k in range(_FOLDS):
            weights = _fit(tokens, spans, true, order[fold[order] != k])
            logits[fold == k] = _logits(tokens, spans[fold == k], weights)
        return cls(edges, _fit(tokens, spans, true, order)), _likeliest(tokens, spans, logits)

    def propose(self, tokens: Tokens) -> Spans:
        """The likeliest spans of each line."""
        spans = _allowed(tokens, self.edges)
        return _likeliest(tokens, spans, _logits(tokens, spans, self.weights))


def _logits(tokens: Tokens, spans: np.ndarray, weights: np.ndarray) -> np.ndarray:
    logits = np.empty(len(spans), np.float32)
    _score(tokens, spans, weights, logits, np.empty(_MOST_FEATURES, np.int64))
    return logits


def _likeliest(tokens: Tokens, spans: np.ndarray, logits: np.ndarray) -> Spans:
    quotas = (np.diff(tokens.bounds) * _KEPT_PER_TOKEN + _KEPT_PER_LINE).astype(np.int64)
    kept = best_of_each(spans[:, 0], logits, quotas)
    line, start, end = np.ascontiguousarray(spans[kept].T)
    bounds = np.searchsorted(line, np.arange(len(tokens.bounds)))
    return Spans(bounds, start, end, phrase_keys(tokens.word, start, end), logits[kept])


@njit(cache=True, nogil=True)
def best_of_each(groups: np.ndarray, scores: np.ndarray, quotas: np.ndarray) -> np.ndarray:
    """Which rows are among the `quotas[group]` best of their run of equal `groups`."""
    kept, first = np.ones(len(groups), np.bool_), 0
    for last in range(1, len(groups) + 1):
        if last == len(groups) or groups[last] != groups[first]:
            surplus = last - first - quotas[groups[first]]
            if surplus > 0:
                kept[first:last] = (
                    scores[first:last] >= np.partition(scores[first:last], surplus)[surplus]
                )
            first = last
    return kept


@njit(cache=True, nogil=True)
def phrase_keys(words: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    keys = np.zeros(len(starts), np.int64)
    for k in range(len(starts)):
        for t in range(starts[k], ends[k]):
            keys[k] = mix(keys[k], words[t])
    return keys


@njit(cache=True, nogil=True)
def _allowed(tokens: Tokens, edges: np.ndarray) -> np.ndarray:
    """(line, start, end) of every span that may be a term. It holds at most three non-nominals."""
    bounds, pos, role = tokens.bounds, tokens.pos, tokens.role
    spans, size = np.empty((len(pos) * MAX_SPAN + 1, 3), np.int32), 0
    for line in range(len(bounds) - 1):
        for start in range(bounds[line], bounds[line + 1]):
            if edges[0, pos[start]]:
                others = 0
                for last in range(start, min(start + MAX_SPAN, bounds[line + 1])):
                    others += role[last] != NOMINAL
                    spans[size, 0], spans[size, 1], spans[size, 2] = line, start, last + 1
                    size += edges[1, pos[last]] & (others < 4)
    return spans[:size]


@inner_kernel
def _features(tokens: Tokens, line: int, start: int, end: int, rows: np.ndarray) -> int:
    common, tag, shape = tokens.common, tokens.tag, tokens.shape
    first, last = tokens.bounds[line], tokens.bounds[line + 1]
    for k, inner, outer, far in (
        (0, start + 0, start - 1, start - 2),
        (_PER_EDGE, end - 1, end + 0, end + 1),
    ):
        beside = first <= outer < last
        word, role = (common[outer], tokens.role[outer]) if beside else (0, EDGE)
        rows[k], rows[k + 1] = common[inner], word
        rows[k + 2] = mix(tag[inner], tag[outer] if beside else 0)
        rows[k + 3] = mix(word, tag[far] if first <= far < last else 0)
        rows[k + 4] = (shape[inner] * 16 + (shape[outer] if beside else 15)) * 8 + role
        rows[k + 5] = mix(common[inner], end - start == 1)
        rows[k + 6] = mix(common[inner], role)
    tags = shapes = 0
    size = 2 * _PER_EDGE + 4
    for t in range(start, end):
        tags, shapes = mix(tags, tag[t]), mix(shapes, shape[t] * 8 + tokens.role[t])
        if start < t < end - 1:
            rows[size] = common[t]
            size += 1
    rows[2 * _PER_EDGE], rows[2 * _PER_EDGE + 1], rows[2 * _PER_EDGE + 2] = (
        tags,
        shapes,
        end - start,
    )
    rows[2 * _PER_EDGE + 3] = 0
    for k in range(size):
        rows[k] = (rows[k] * 0x9E3779B1 + min(k, 2 * _PER_EDGE + 4) * 0x5BD1E995) >> 13 & (
            _WEIGHTS - 1
        )
    return size


@inner_kernel
def _score(
    tokens: Tokens, spans: np.ndarray, weights: np.ndarray, logits: np.ndarray, rows: np.ndarray
) -> None:
    for k in range(len(spans)):
        total = np.float32(0)
        for feature in range(_features(tokens, spans[k, 0], spans[k, 1], spans[k, 2], rows)):
            total += weights[np.uint64(rows[feature])]
        logits[k] = total


@njit(cache=True, nogil=True)
def _fit(tokens: Tokens, spans: np.ndarray, true: np.ndarray, order: np.ndarray) -> np.ndarray:
    """AdaGrad."""
    weights, squares = np.zeros(_WEIGHTS, np.float32), np.ones(_WEIGHTS)
    rows = np.empty(_MOST_FEATURES, np.int64)
    for k in order:
        used = rows[: _features(tokens, spans[k, 0], spans[k, 1], spans[k, 2], rows)]
        logit = 0.0
        for row in used:
            logit += weights[row]
        error = 1 / (1 + np.exp(-logit)) - true[k]
        for row in used:
            squares[row] += error**2
            weights[row] -= 0.1 * error / np.sqrt(squares[row])
    return weights
