"""One direction of IBM Model 1 and of the HMM alignment model (Vogel et al. 1996), for one pair.

Word `j` of one side comes from position `i` of the other, or from NULL, which keeps the position.
Positions count from 1; position 0 lies before the sentence. A matrix has a row of `ROW` numbers for
each word, with zeros from the last position to the end of its vector block.
"""

from typing import NamedTuple

import numpy as np

from ..simd import (
    WIDTH,
    above,
    add_scaled,
    aligned_zeros,
    copy_scaled,
    damp,
    dot,
    exact_kernel,
    fill,
    lowest_bit,
    multiply,
    multiply_add,
)

MAX_TOKENS = 400  # of one side; a longer pair is aligned piece by piece
ROW = MAX_TOKENS + WIDTH
NO_JUMP = ROW  # the column of a jump table that holds the jump of length 0
JUMP_COLUMNS = 2 * NO_JUMP + 2
_ONES = np.ones(ROW, np.float32)


class Jumps(NamedTuple):
    """A jump from `i` to `k` has the weight `weights[context, NO_JUMP + k - i]`."""

    weights: np.ndarray  # (contexts, JUMP_COLUMNS) float32
    cumulative: np.ndarray  # the running sums of each row, in float64
    to_end: bool  # the last context is that of a last jump, to the end of the sentence


class Trellis(NamedTuple):
    """One direction of one pair: what goes in, what comes out, and working space."""

    emission: np.ndarray  # (words, ROW) p(word | position)
    null: np.ndarray  # (words) p(word | NULL)
    contexts: np.ndarray  # (words) the row of the jump table that leads to each word
    posteriors: np.ndarray  # (words, ROW) p(the word comes from the position)
    alpha: np.ndarray  # (ROW) forward probabilities, which add up to 1
    beta: np.ndarray  # (ROW) backward probabilities
    product: np.ndarray  # (ROW)
    scales: np.ndarray  # (words) what each word's forward probabilities were scaled by
    # Word j jumped from the positions `origins[origin_bounds[j]:origin_bounds[j + 1]]`.
    origin_bounds: np.ndarray
    origins: np.ndarray
    normalisers: np.ndarray  # of each origin: 1 / the weight of all jumps from there
    masses: np.ndarray  # of each origin: its forward probability times its normaliser

    @classmethod
    def empty(cls) -> Trellis:
        """Room for any pair."""
        return cls(
            emission=aligned_zeros(MAX_TOKENS, ROW),
            null=np.zeros(MAX_TOKENS, np.float32),
            contexts=np.zeros(MAX_TOKENS, np.uint32),
            posteriors=aligned_zeros(MAX_TOKENS, ROW),
            alpha=aligned_zeros(ROW),
            beta=aligned_zeros(ROW),
            product=aligned_zeros(ROW),
            scales=np.zeros(MAX_TOKENS, np.float32),
            origin_bounds=np.zeros(MAX_TOKENS + 1, np.uint32),
            origins=np.zeros(MAX_TOKENS * ROW, np.uint32),
            normalisers=np.zeros(MAX_TOKENS * ROW, np.float32),
            masses=np.zeros(MAX_TOKENS * ROW, np.float32),
        )


@exact_kernel
def model1_posteriors(trellis: Trellis, words: int, positions: int) -> None:
    """Fill `trellis.posteriors` under Model 1, in which every position is as likely as another."""
    emission, posteriors = trellis.emission, trellis.posteriors
    blocks = positions // WIDTH + 1
    for j in range(words):
        total = dot(emission, j * ROW, _ONES, 0, blocks) + trellis.null[j] * positions
        copy_scaled(posteriors, j * ROW, emission, j * ROW, 1 / total, blocks)


@exact_kernel
def hmm_posteriors(
    trellis: Trellis,
    words: int,
    positions: int,
    jumps: Jumps,
    prune: np.float32,
    counts: np.ndarray,
) -> None:
    """Fill `trellis.posteriors` by forward-backward.

    No jump leaves a position whose forward probability is at most `prune`, unless all are.
    Expected jumps, each divided by its weight, are added to `counts` unless that is empty.
    """
    emission, null, contexts, posteriors, alpha, beta, product, scales = trellis[:8]
    origin_bounds, origins, normalisers, masses = trellis[8:]
    weights, cumulative = jumps.weights, jumps.cumulative
    blocks = positions // WIDTH + 1

    # Forward. arrived[j, k] = Σ_i alpha[i] p(k | i), and alpha ∝ emission arrived + null alpha.
    arrived = posteriors
    fill(alpha, 0, 0, blocks)
    alpha[0] = 1
    last = np.uint64(0)
    for j in range(words):
        first, least = last, prune
        while last == first:
            for block in range(0, positions + 1, WIDTH):
                bits = above(alpha, block, least)
                while bits:
                    origins[last] = block + lowest_bit(bits)
                    last += np.uint64(1)
                    bits &= bits - 1
            least = np.float32(0)
        origin_bounds[j + 1] = last

        context, row = contexts[j], j * ROW
        fill(arrived, row, 0, blocks)
        for k in range(first, last):
            column = np.uint64(NO_JUMP - origins[k])  # of the jump to position 0
            reach = cumulative[context, column + np.uint64(positions)] - cumulative[context, column]
            normalisers[k] = np.float32(1) / np.float32(reach)
            masses[k] = alpha[origins[k]] * normalisers[k]
            start = context * JUMP_COLUMNS + NO_JUMP - origins[k]
            add_scaled(arrived, row, weights, start, masses[k], blocks)
        scale = np.float32(1) / (dot(arrived, row, emission, row, blocks) + null[j])
        scales[j] = scale
        multiply(product, 0, arrived, row, emission, row, scale, blocks)
        add_scaled(product, 0, alpha, 0, null[j] * scale, blocks)
        copy_scaled(alpha, 0, product, 0, 1, blocks)

    # The last jump, to the position after the sentence.
    fill(beta, 0, 1, blocks)
    if jumps.to_end:
        from_start = np.uint64(NO_JUMP + positions + 1)  # the column of that jump from position 0
        for i in range(np.uint64(positions + 1)):
            beta[i] = weights[-1, from_start - i]
        scale = np.float32(1) / dot(alpha, 0, beta, 0, blocks)
        copy_scaled(beta, 0, beta, 0, scale, blocks)
        if len(counts):
            for i in range(np.uint64(positions + 1)):
                counts[-1, from_start - i] += alpha[i] * scale

    # Backward. beta[i] ∝ Σ_k p(k | i) emission[j, k] beta[k] + null[j] beta[i].
    for j in range(words - 1, -1, -1):
        row = j * ROW
        multiply(product, 0, emission, row, beta, 0, scales[j], blocks)
        multiply(posteriors, row, arrived, row, product, 0, 1, blocks)
        copy_scaled(beta, 0, beta, 0, null[j] * scales[j], blocks)
        for k in range(np.uint64(origin_bounds[j]), np.uint64(origin_bounds[j + 1])):
            start = contexts[j] * JUMP_COLUMNS + NO_JUMP - origins[k]
            onward = dot(product, 0, weights, start, blocks)
            beta[origins[k]] = multiply_add(normalisers[k], onward, beta[origins[k]])
            if len(counts):
                add_scaled(counts, start, product, 0, masses[k], blocks)


# A word's neighbour counts less against it: two words in a row often translate one.
_NEIGHBOUR_DISCOUNT = np.float32(0.7)


@exact_kernel
def penalise_fertility(trellis: Trellis, words: int, positions: int, penalty: float) -> None:
    """Lower each emission by how far the posteriors give its position to other words.

    An HMM cannot see that a position is taken already. A second pass over these emissions can.
    """
    emission, posteriors, fertility = trellis.emission, trellis.posteriors, trellis.alpha
    others, blocks = trellis.product, positions // WIDTH + 1
    fill(fertility, 0, 0, blocks)
    for j in range(words):
        add_scaled(fertility, 0, posteriors, j * ROW, 1, blocks)
    for j in range(words):
        copy_scaled(others, 0, fertility, 0, 1, blocks)
        add_scaled(others, 0, posteriors, j * ROW, -1, blocks)
        if j > 0:
            add_scaled(others, 0, posteriors, (j - 1) * ROW, -_NEIGHBOUR_DISCOUNT, blocks)
        if j < words - 1:
            add_scaled(others, 0, posteriors, (j + 1) * ROW, -_NEIGHBOUR_DISCOUNT, blocks)
        damp(emission, j * ROW, others, 0, penalty, blocks)
