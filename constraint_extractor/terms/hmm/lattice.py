"""Forward-backward and Viterbi for the term HMM, whose state is (POS, label).

An *entry* is a word with one of its POS. Token `t` may be any of the entries
`first[t]:first[t] + count[t]`, with any of the three labels; no other state is ever touched.
The names psi, tau, omega and gamma are those of Sawada and Oda (2022).
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from ...simd import inlined_kernel, inner_kernel

OUTSIDE, BEGIN, INSIDE = range(3)


class Lattice(NamedTuple):
    bounds: np.ndarray  # (lines + 1)
    first: np.ndarray  # (tokens)
    count: np.ndarray  # type: ignore[assignment]
    tags: np.ndarray  # (entries) the POS of each


class Parameters(NamedTuple):
    """Probabilities, or the expected counts of the same events."""

    psi: np.ndarray  # (POS, 3) start
    tau: np.ndarray  # (POS, next POS, 3, next 3) transition
    omega: np.ndarray  # (entries, 3) emission


NO_GAMMA = np.ones((0, 3), np.float32)
_Triple = tuple[float, float, float]


@njit(cache=True, inline="always")
def _row(array: np.ndarray, k: int) -> _Triple:
    row = np.uint64(k)
    return np.float64(array[row, 0]), np.float64(array[row, 1]), np.float64(array[row, 2])


@inlined_kernel
def _weights(gamma: np.ndarray | None, t: int) -> _Triple:
    if gamma is None:
        return 1.0, 1.0, 1.0
    return _row(gamma, t) if len(gamma) else (1.0, 1.0, 1.0)


@inlined_kernel
def _entries(count: np.ndarray | None, t: int) -> int:
    if count is None:
        return 1
    return count[np.uint64(t)]


@njit(cache=True, inline="always")
def _times(a: _Triple, b: _Triple, scale: float) -> _Triple:
    return a[0] * b[0] * scale, a[1] * b[1] * scale, a[2] * b[2] * scale


@njit(cache=True, inline="always")
def _add(array: np.ndarray, k: int, values: _Triple) -> None:
    for label in range(3):
        array[np.uint64(k), label] += values[label]


@njit(cache=True, inline="always")
def _dot(a: _Triple, b: _Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@njit(cache=True, inline="always")
def _forward(tau: np.ndarray, block: int, a: _Triple) -> _Triple:
    """a @ tau[block : block + 3]"""
    o, b, i = _row(tau, block), _row(tau, block + 1), _row(tau, block + 2)
    return _dot(a, (o[0], b[0], i[0])), _dot(a, (o[1], b[1], i[1])), _dot(a, (o[2], b[2], i[2]))


def expect(
    lattice: Lattice,
    model: Parameters,
    gamma: np.ndarray = NO_GAMMA,
    mask_after: bool = False,
) -> tuple[Parameters, np.ndarray]:
    """The E-step: expected counts, and each token's posterior over labels (tokens, 3).

    `gamma` (tokens, 3) weighs each token's labels inside the recursion or, with `mask_after`, as
    in Algorithm 1: alpha and beta come from an unmasked pass and are masked afterwards.
    """
    counts = Parameters(*map(np.zeros_like, model))
    posteriors = np.zeros((len(lattice.first), 3), np.float32)
    cells = np.diff(lattice.bounds).max(initial=0) * lattice.count.max(initial=0)
    inner: Any
    outer: Any
    inner, outer = (NO_GAMMA, gamma) if mask_after else (gamma, NO_GAMMA)
    # None in place of an array has numba compile the common cases without it.
    inner, outer = (each if len(each) else None for each in (inner, outer))
    count = lattice.count if lattice.count.max(initial=0) > 1 else None
    _expect(lattice, count, model, inner, outer, counts, posteriors, np.empty((3, cells, 3)))
    return counts, posteriors


@inner_kernel
def _expect(
    lattice: Lattice,
    count: np.ndarray | None,
    model: Parameters,
    inner: np.ndarray | None,
    outer: np.ndarray | None,
    counts: Parameters,
    posteriors: np.ndarray,
    scratch: np.ndarray,
) -> None:
    bounds, first, _, tags = lattice
    tau, tau_counts, pos = model.tau.reshape(-1, 3), counts.tau.reshape(-1, 3), len(model.psi)
    alpha, beta, emission = scratch[0], scratch[1], scratch[2]
    for line in range(len(bounds) - 1):
        start, end = np.int64(bounds[line]), np.int64(bounds[line + 1])
        # Each token's cells are scaled by the sum of the token before, which keeps them in range.
        cell, scale, likelihood = 0, 1.0, 0.0
        before, rivals = 0, 0
        for t in range(start, end):
            entry, entries, likelihood = first[np.uint64(t)], _entries(count, t), 0.0
            for e in range(entries):
                tag = tags[np.uint64(entry + e)]
                a = (0.0, 0.0, 0.0) if rivals else _row(model.psi, tag)
                for p in range(rivals):
                    block = (tags[np.uint64(before + p)] * pos + tag) * 3
                    step = _forward(tau, block, _row(alpha, cell - rivals + p))
                    a = a[0] + step[0], a[1] + step[1], a[2] + step[2]
                emitted = _times(_row(model.omega, entry + e), _weights(inner, t), scale)
                for label in range(3):
                    emission[np.uint64(cell + e), label] = emitted[label]
                    alpha[np.uint64(cell + e), label] = a[label] * emitted[label]
                    beta[np.uint64(cell + e), label] = t == end - 1
                likelihood += _dot(a, emitted)
            cell, scale, before, rivals = cell + entries, 1 / likelihood, entry, entries

        for t in range(end - 1, start - 1, -1):
            entry, entries = first[np.uint64(t)], _entries(count, t)
            before, rivals = (
                (first[np.uint64(t - 1)], _entries(count, t - 1)) if t > start else (0, 0)
            )
            cell -= entries
            mask, mask_before = _weights(outer, t), _weights(outer, max(t - 1, start))
            state_scale = pair_scale = scale
            if outer is not None:
                states = pairs = 1e-300
                for e in range(entries):
                    b = _times(_row(beta, cell + e), mask, 1.0)
                    states += _dot(_row(alpha, cell + e), b)
                    for p in range(rivals):
                        block = (tags[before + p] * pos + tags[entry + e]) * 3
                        a = _forward(
                            tau, block, _times(_row(alpha, cell - rivals + p), mask_before, 1.0)
                        )
                        pairs += _dot(a, _times(b, _row(emission, cell + e), 1.0))
                state_scale, pair_scale = 1 / states, 1 / pairs
            for e in range(entries):
                tag, b = tags[np.uint64(entry + e)], _row(beta, cell + e)
                state = _times(_times(_row(alpha, cell + e), b, state_scale), mask, 1.0)
                _add(counts.omega, entry + e, state)
                _add(posteriors, t, state)
                if t == start:
                    _add(counts.psi, tag, state)
                pulled = _times(b, _row(emission, cell + e), 1.0)
                for p in range(rivals):
                    block, source = (tags[np.uint64(before + p)] * pos + tag) * 3, cell - rivals + p
                    a = _times(_row(alpha, source), mask_before, pair_scale)
                    for label in range(3):
                        step = _times(_row(tau, block + label), pulled, 1.0)
                        beta[np.uint64(source), label] += step[0] + step[1] + step[2]
                        _add(tau_counts, block + label, _times(step, mask, a[label]))


@njit(cache=True, nogil=True)
def viterbi(lattice: Lattice, model: Parameters, gamma: np.ndarray) -> np.ndarray:
    """The label of each token on its line's best path."""
    bounds, first, count, tags = lattice
    labels = np.zeros(len(first), np.uint8)
    if not len(first):
        return labels
    states = 3 * count.max()
    scores, back = np.zeros((2, states)), np.zeros((np.diff(bounds).max(), states), np.int32)
    for start, end in zip(bounds[:-1], bounds[1:]):
        best, scale = 0, 1.0
        for t in range(start, end):
            now, best = t & 1, 0
            for state in range(3 * count[t]):
                entry, label = first[t] + state // 3, state % 3
                score, origin = (model.psi[tags[entry], label] if t == start else 0.0), 0
                for p in range(count[t - 1] if t > start else 0):
                    for k in range(3):
                        step = (
                            scores[1 - now, 3 * p + k]
                            * model.tau[tags[first[t - 1] + p], tags[entry], k, label]
                        )
                        score, origin = (step, 3 * p + k) if step > score else (score, origin)
                score *= model.omega[entry, label] * _weights(gamma, t)[label] * scale
                scores[now, state], back[t - start, state] = score, origin
                best = state if score > scores[now, best] else best
            scale = 1 / scores[now, best]
        for t in range(end - 1, start - 1, -1):
            labels[t], best = best % 3, back[t - start, best]
    return labels


def spans_of(labels: np.ndarray) -> np.ndarray:
    """The (start, end) of each term in a valid label sequence."""
    starts = np.flatnonzero(labels == BEGIN)
    breaks = np.flatnonzero(np.r_[labels != INSIDE, True])
    return np.stack([starts, breaks[np.searchsorted(breaks, starts, side="right")]], axis=1)


def labels_of(spans: np.ndarray, tokens: int) -> np.ndarray:
    """The label sequence of (start, end) spans; of two that overlap, the longer is kept."""
    labels = np.zeros(tokens, np.uint8)
    for start, end in sorted(spans.tolist(), key=lambda span: span[0] - span[1]):
        if start < end and not labels[start:end].any():
            labels[start:end], labels[start] = INSIDE, BEGIN
    return labels
