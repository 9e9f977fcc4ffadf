"""One direction of the HMM alignment model (Vogel et al. 1996), for one sentence pair.

Word `j` of one side comes from position `i` of the other, or from NULL, which keeps the position.
Positions count from 1; position 0 lies before the sentence. Rows are padded with zeros to whole
vector blocks.
"""

import numpy as np
from numba import njit

from ..simd import WIDTH, add_scaled, dot, inner_kernel, multiply

MAX_TOKENS = 400  # of one side; a longer pair is aligned piece by piece
CENTRE = MAX_TOKENS + WIDTH  # the column of a jump table that holds the jump 0
JUMP_COLUMNS = 2 * CENTRE + 2
ONES = np.ones(MAX_TOKENS + WIDTH, np.float32)
SCRATCH = 6 * (MAX_TOKENS + WIDTH) ** 2  # numbers of working space that any pair needs


@njit(cache=True, nogil=True, inline="always")
def padded(positions: int) -> int:
    return (positions + WIDTH) // WIDTH * WIDTH


@inner_kernel
def model1_posteriors(emission: np.ndarray, null: np.ndarray, positions: int) -> None:
    """Turn `emission` (words, padded positions) into link posteriors under IBM Model 1."""
    for j in range(len(emission)):
        row = emission[j]
        scale = np.float32(1) / (row.sum() + null[j] * np.float32(positions))
        for i in range(len(row)):
            row[i] *= scale


@inner_kernel
def hmm_posteriors(
    emission: np.ndarray,
    null: np.ndarray,
    positions: int,
    contexts: np.ndarray,
    jumps: np.ndarray,
    cumulative: np.ndarray,
    prune: float,
    jump_counts: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Turn `emission` (words, padded positions) into link posteriors, by forward-backward.

    Word `j` jumps from `i` to `k` with the weight `jumps[contexts[j], CENTRE + k - i]`, normalised
    over `k` by `cumulative`, the running sum of `jumps`. No jump leaves a position whose forward
    probability is at most `prune`, unless all are. Expected jumps, each divided by its weight,
    are added to `jump_counts`.
    """
    words, width = emission.shape
    blocks, area = width // WIDTH, words * width
    linked, pulled = scratch[:area].reshape(words, width), scratch[area : area + width]
    at = beta = scratch[area + width : area + 2 * width]
    scales, firsts = scratch[-words:], scratch[-2 * words - 1 : -words].view(np.uint32)
    # The jumps made: where from, the forward probability there, and the normaliser.
    origins = scratch[2 * area + 2 * width : 3 * area + 3 * width].view(np.int32)
    masses, norms = scratch[3 * area + 3 * width :], scratch[4 * area + 4 * width :]
    scratch[: area + 2 * width] = 0
    at[0], made = 1, np.uint64(0)

    # linked[j, k] = Σ_i at[i] p(k | i);  at ∝ emission[j] linked[j] + null[j] at
    for j in range(words):
        firsts[j] = first = made
        for least in (prune, np.float32(0)):
            for i in range(positions + 1 if made == first else 0):
                origins[made] = i
                made += np.uint64(at[i] > least)
        context = np.uint64(contexts[j])
        for k in range(first, made):
            zero = np.uint64(CENTRE - origins[k])
            reach = cumulative[context, zero + np.uint64(positions)] - cumulative[context, zero]
            norms[k] = np.float32(1) / np.float32(reach)
            masses[k] = at[np.uint64(origins[k])] * norms[k]
            add_scaled(
                linked,
                j * width,
                jumps,
                int(contexts[j]) * JUMP_COLUMNS + CENTRE - origins[k],
                masses[k],
                blocks,
            )
        scale = np.float32(1) / (dot(linked, j * width, emission, j * width, blocks) + null[j])
        scales[j] = scale
        multiply(pulled, 0, linked, j * width, emission, j * width, scale, blocks)
        add_scaled(pulled, 0, at, 0, null[j] * scale, blocks)
        multiply(at, 0, pulled, 0, ONES, 0, 1, blocks)
    firsts[words] = made

    beta[:] = 1
    for j in range(words - 1, -1, -1):
        multiply(pulled, 0, emission, j * width, beta, 0, scales[j], blocks)
        multiply(emission, j * width, linked, j * width, pulled, 0, 1, blocks)
        multiply(beta, 0, beta, 0, ONES, 0, null[j] * scales[j], blocks)
        for k in range(np.uint64(firsts[j]), np.uint64(firsts[j + 1])):
            zero = int(contexts[j]) * JUMP_COLUMNS + CENTRE - origins[k]
            beta[np.uint64(origins[k])] += norms[k] * dot(pulled, 0, jumps, zero, blocks)
            add_scaled(jump_counts, zero, pulled, 0, masses[k], blocks)
