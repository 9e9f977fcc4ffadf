"""The term HMM's kernels against enumeration of every path."""

from itertools import pairwise, product

import numpy as np
import pytest

from constraint_extractor.corpus.side import analyse
from constraint_extractor.terms.hmm.gamma import Projection, mask
from constraint_extractor.terms.hmm.labels import BEGIN, INSIDE, OUTSIDE, labels_of, spans_of
from constraint_extractor.terms.hmm.lattice import NO_GAMMA, Lattice, Parameters, expect, viterbi
from constraint_extractor.terms.hmm.model import Inventory, estimate


def random_case(seed):
    random = np.random.default_rng(seed)
    size, entries, pos = random.integers(1, 5), 7, 3
    model = Parameters(
        random.random((pos, 3)), random.random((pos, pos, 3, 3)), random.random((entries, 3))
    )
    model.psi[:, INSIDE] = model.tau[:, :, OUTSIDE, INSIDE] = 0
    columns = (
        [0, 0, size],
        random.integers(entries - 1, size=size),
        random.integers(1, 3, size=size),
        random.integers(pos, size=entries),
    )
    gamma = (random.random((size, 3)) * (random.random((size, 3)) > [0, 0.3, 0.3])).astype(
        np.float32
    )
    gamma[:, BEGIN] += 0.01 * (seed % 2)
    return Lattice(*(np.array(column, np.int32) for column in columns)), model, gamma


def paths(lattice, model, gamma):
    choices = [
        product(range(first, first + count), range(3))
        for first, count in zip(lattice.first, lattice.count)
    ]
    for path in product(*choices):
        p = model.psi[lattice.tags[path[0][0]], path[0][1]] * np.prod(
            [model.omega[state] for state in path]
        )
        for (a, x), (b, y) in pairwise(path):
            p *= model.tau[lattice.tags[a], lattice.tags[b], x, y]
        yield (
            path,
            p * np.prod([weights[label] for weights, (_, label) in zip(gamma, path)], dtype=float),
        )


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("masking", ["none", "inside", "after"])
def test_expected_counts(seed, masking):
    lattice, model, gamma = random_case(seed)
    every = list(paths(lattice, model, gamma if masking == "inside" else ()))
    expected, size = Parameters(*map(np.zeros_like, model)), len(lattice.first)
    posteriors = np.zeros((size, 3))

    def weighted(*places):  # Algorithm 1 masks one token, or one pair of tokens, at a time
        outer = places if masking == "after" else ()
        weights = np.array(
            [p * np.prod([gamma[t, path[t][1]] for t in outer]) for path, p in every]
        )
        return zip((path for path, _ in every), weights / weights.sum())

    for t in range(size):
        for path, p in weighted(t):
            expected.omega[path[t]] += p
            posteriors[t, path[t][1]] += p
            expected.psi[lattice.tags[path[0][0]], path[0][1]] += p * (t == 0)
        for path, p in weighted(t - 1, t) if t else ():
            (a, x), (b, y) = path[t - 1 : t + 1]
            expected.tau[lattice.tags[a], lattice.tags[b], x, y] += p
    counts, found = expect(
        lattice, model, NO_GAMMA if masking == "none" else gamma, masking == "after"
    )
    for ours, theirs in zip((*counts, found), (*expected, posteriors)):
        np.testing.assert_allclose(ours, theirs, atol=1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_viterbi(seed):
    lattice, model, gamma = random_case(seed)
    for weights in (NO_GAMMA, gamma):
        every = list(paths(lattice, model, weights))
        labels = viterbi(lattice, model, weights).tolist()
        ours = max(p for path, p in every if [label for _, label in path] == labels)
        assert ours == pytest.approx(max(p for _, p in every))


def test_invalid_patterns_are_impossible_and_anything_unseen_has_a_path():
    seed = analyse("english", ["The heat pump works."])
    inventory = Inventory.of([Inventory.describe(seed)])
    hmm = estimate(inventory, inventory.count(seed, labels_of(np.array([[1, 3]]), 5)), 0.2)
    assert not hmm.psi[:, INSIDE].any() and not hmm.tau[:, :, OUTSIDE, INSIDE].any()
    np.testing.assert_allclose(hmm.tau.sum(axis=(1, 3)), 1)
    assert spans_of(hmm.tag(seed)).tolist() == [[1, 3]]
    _, posteriors = hmm.expect(analyse("english", ["Oh, 12 of them quickly and $ " * 2000]))
    np.testing.assert_allclose(posteriors.sum(axis=1), 1, rtol=1e-5)


def test_equation_2():
    projection = Projection(
        np.array([OUTSIDE, OUTSIDE, BEGIN], np.uint8),
        np.array([1 << INSIDE, 0, 1 << OUTSIDE], np.uint8),
        None,
    )
    assert mask(projection, False, False).tolist() == [[1, 0, 1], [1, 0, 0], [1, 1, 0]]
    assert mask(projection, True, True).tolist() == [[1, 1, 1], [1, 1, 1], [1, 1, 0]]
