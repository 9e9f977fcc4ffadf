"""Forward-backward and Viterbi for the term HMM, whose state is (POS, label).

An *entry* is a word with one of its POS. Token `t` may be any of the entries
`first[t]:first[t] + count[t]`, with any of the three labels; no other state is ever touched.
The names psi, tau, omega and gamma are those of Sawada and Oda (2022).
"""

from typing import NamedTuple

import numpy as np

from ...simd import exact_kernel, inlined_kernel, inner_kernel
from .labels import BEGIN, INSIDE, LABELS, OUTSIDE

NO_GAMMA = np.ones((0, LABELS), np.float32)
_TINY = 1e-300
_Triple = tuple[float, float, float]  # by label; numba keeps a tuple in registers


class Lattice(NamedTuple):
    """The entries that each token of a shard may be."""

    bounds: np.ndarray  # (lines + 1)
    first: np.ndarray  # (tokens)
    count: np.ndarray  # type: ignore[assignment]
    tags: np.ndarray  # (entries) the POS of each


class Parameters(NamedTuple):
    """Probabilities, or the expected counts of the same events."""

    psi: np.ndarray  # (POS, 3) start
    tau: np.ndarray  # (POS, next POS, 3, next 3) transition
    omega: np.ndarray  # (entries, 3) emission


class _Trellis(NamedTuple):
    """One line's working space, with a row, or cell, for each entry of each of its tokens."""

    alpha: np.ndarray  # (cells, 3)
    beta: np.ndarray
    emission: np.ndarray


@inlined_kernel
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


@inlined_kernel
def _times(a: _Triple, b: _Triple, scale: float) -> _Triple:
    return a[0] * b[0] * scale, a[1] * b[1] * scale, a[2] * b[2] * scale


@inlined_kernel
def _add(array: np.ndarray, k: int, values: _Triple) -> None:
    for label in range(LABELS):
        array[np.uint64(k), label] += values[label]


@inlined_kernel
def _dot(a: _Triple, b: _Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined_kernel
def _transition(tau: np.ndarray, block: int, a: _Triple) -> _Triple:
    """a @ tau[block : block + 3]"""
    o, b, i = _row(tau, block + OUTSIDE), _row(tau, block + BEGIN), _row(tau, block + INSIDE)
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
    counts = Parameters(*(np.zeros(array.shape) for array in model))
    posteriors = np.zeros((len(lattice.first), LABELS), np.float32)
    cells = np.diff(lattice.bounds).max(initial=0) * lattice.count.max(initial=0)
    trellis = _Trellis(*np.empty((3, cells, LABELS)))
    # None in place of an array has numba compile the common cases without it.
    weights = gamma if len(gamma) else None
    inner, outer = (None, weights) if mask_after else (weights, None)
    count = lattice.count if lattice.count.max(initial=0) > 1 else None
    _expect(lattice, count, _in_rows(model), inner, outer, _in_rows(counts), posteriors, trellis)
    return counts, posteriors


def _in_rows(parameters: Parameters) -> Parameters:
    """With a view of tau that has a block of three rows for each (POS, next POS)."""
    return parameters._replace(tau=parameters.tau.reshape(-1, LABELS))


@inner_kernel
def _expect(
    lattice: Lattice,
    count: np.ndarray | None,
    model: Parameters,
    inner: np.ndarray | None,
    outer: np.ndarray | None,
    counts: Parameters,
    posteriors: np.ndarray,
    trellis: _Trellis,
) -> None:
    """`inner` and `outer` are gamma inside the recursion and after it. `count` is the lattice's."""
    for line in range(len(lattice.bounds) - 1):
        start, end = np.int64(lattice.bounds[line]), np.int64(lattice.bounds[line + 1])
        cells, scale = _forward(lattice, count, model, inner, start, end, trellis)
        _backward(
            lattice, count, model, outer, start, end, trellis, cells, scale, counts, posteriors
        )


@inlined_kernel
def _forward(
    lattice: Lattice,
    count: np.ndarray | None,
    model: Parameters,
    gamma: np.ndarray | None,
    start: int,
    end: int,
    trellis: _Trellis,
) -> tuple[int, float]:
    """Fill alpha and the emissions of a line. Returns its cells, and 1 / the last one's sum.

    alpha[t] = emission[t] * (alpha[t - 1] @ tau), scaled by the sum of the token before.
    """
    first, tags = lattice.first, lattice.tags
    alpha, beta, emission = trellis
    tau, tag_count = model.tau, len(model.psi)
    cell, scale = 0, 1.0
    earlier_entry, earlier_entries = 0, 0
    for t in range(start, end):
        entry, entries = first[np.uint64(t)], _entries(count, t)
        total = 0.0
        for e in range(entries):
            tag = tags[np.uint64(entry + e)]
            arriving = (0.0, 0.0, 0.0) if earlier_entries else _row(model.psi, tag)
            for p in range(earlier_entries):
                block = (tags[np.uint64(earlier_entry + p)] * tag_count + tag) * LABELS
                step = _transition(tau, block, _row(alpha, cell - earlier_entries + p))
                arriving = arriving[0] + step[0], arriving[1] + step[1], arriving[2] + step[2]
            emitted = _times(_row(model.omega, entry + e), _weights(gamma, t), scale)
            for label in range(LABELS):
                emission[np.uint64(cell + e), label] = emitted[label]
                alpha[np.uint64(cell + e), label] = arriving[label] * emitted[label]
                beta[np.uint64(cell + e), label] = t == end - 1
            total += _dot(arriving, emitted)
        cell += entries
        scale = 1 / total
        earlier_entry, earlier_entries = entry, entries
    return cell, scale


@inlined_kernel
def _backward(
    lattice: Lattice,
    count: np.ndarray | None,
    model: Parameters,
    gamma: np.ndarray | None,
    start: int,
    end: int,
    trellis: _Trellis,
    cell: int,
    scale: float,
    counts: Parameters,
    posteriors: np.ndarray,
) -> None:
    """Fill beta, and add each state's and each transition's posterior, masked by `gamma`.

    beta[t - 1] = tau @ (emission[t] * beta[t]). `cell` and `scale` are those of `_forward`.
    """
    first, tags = lattice.first, lattice.tags
    alpha, beta, emission = trellis
    tau, tau_counts = model.tau, counts.tau
    tag_count = len(model.psi)
    for t in range(end - 1, start - 1, -1):
        entry, entries = first[np.uint64(t)], _entries(count, t)
        earlier_entry, earlier_entries = 0, 0
        if t > start:
            earlier_entry, earlier_entries = first[np.uint64(t - 1)], _entries(count, t - 1)
        cell -= entries
        earlier_cell = cell - earlier_entries
        mask, earlier_mask = _weights(gamma, t), _weights(gamma, max(t - 1, start))

        state_scale = transition_scale = scale
        if gamma is not None:  # what the mask leaves must add up to 1 again
            states = transitions = _TINY
            for e in range(entries):
                onward = _times(_row(beta, cell + e), mask, 1.0)
                states += _dot(_row(alpha, cell + e), onward)
                for p in range(earlier_entries):
                    block = (tags[earlier_entry + p] * tag_count + tags[entry + e]) * LABELS
                    leaving = _times(_row(alpha, earlier_cell + p), earlier_mask, 1.0)
                    arriving = _transition(tau, block, leaving)
                    transitions += _dot(arriving, _times(onward, _row(emission, cell + e), 1.0))
            state_scale, transition_scale = 1 / states, 1 / transitions

        for e in range(entries):
            tag, onward = tags[np.uint64(entry + e)], _row(beta, cell + e)
            state = _times(_times(_row(alpha, cell + e), onward, state_scale), mask, 1.0)
            _add(counts.omega, entry + e, state)
            _add(posteriors, t, state)
            if t == start:
                _add(counts.psi, tag, state)
            emitted_onward = _times(onward, _row(emission, cell + e), 1.0)
            for p in range(earlier_entries):
                block = (tags[np.uint64(earlier_entry + p)] * tag_count + tag) * LABELS
                leaving = _times(_row(alpha, earlier_cell + p), earlier_mask, transition_scale)
                for label in range(LABELS):
                    step = _times(_row(tau, block + label), emitted_onward, 1.0)
                    beta[np.uint64(earlier_cell + p), label] += step[0] + step[1] + step[2]
                    _add(tau_counts, block + label, _times(step, mask, leaving[label]))


def viterbi(lattice: Lattice, model: Parameters, gamma: np.ndarray) -> np.ndarray:
    """The label of each token on its line's best path. `gamma` (tokens, 3) weighs the labels."""
    labels = np.zeros(len(lattice.first), np.uint8)
    states = LABELS * lattice.count.max(initial=0)
    longest = np.diff(lattice.bounds).max(initial=0)
    scores, origins = np.zeros((2, states)), np.zeros((longest, states), np.int32)
    _viterbi(lattice, model, gamma, scores, origins, labels)
    return labels


@exact_kernel
def _viterbi(
    lattice: Lattice,
    model: Parameters,
    gamma: np.ndarray,
    scores: np.ndarray,
    origins: np.ndarray,
    labels: np.ndarray,
) -> None:
    """A token's state is `LABELS * its entry's number + its label`.

    `scores` (2, states) holds this token's and the last one's in turn, each scaled by the best
    before it. `origins` (tokens of a line, states) holds the best state to come from.
    """
    bounds, first, count, tags = lattice
    for line in range(len(bounds) - 1):
        start, end = bounds[line], bounds[line + 1]
        best, scale = 0, 1.0
        for t in range(start, end):
            now, last = scores[t % 2], scores[1 - t % 2]
            best = 0
            for state in range(LABELS * count[t]):
                entry, label = first[t] + state // LABELS, state % LABELS
                score, origin = 0.0, 0
                if t == start:
                    score = model.psi[tags[entry], label]
                else:
                    for earlier in range(LABELS * count[t - 1]):
                        earlier_tag = tags[first[t - 1] + earlier // LABELS]
                        tau = model.tau[earlier_tag, tags[entry], earlier % LABELS, label]
                        if last[earlier] * tau > score:
                            score, origin = last[earlier] * tau, earlier
                now[state] = score * (model.omega[entry, label] * _weights(gamma, t)[label] * scale)
                origins[t - start, state] = origin
                if now[state] > now[best]:
                    best = state
            scale = 1 / now[best]
        for t in range(end - 1, start - 1, -1):
            labels[t] = best % LABELS
            best = origins[t - start, best]
