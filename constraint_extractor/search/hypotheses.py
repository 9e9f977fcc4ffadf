"""The arrays that one step of the search reads and writes, for a whole batch."""

from typing import NamedTuple

import numpy as np
from numba import njit

from ..simd import inlined_kernel


class Rules(NamedTuple):
    """What is the same for all lines."""

    beam: int
    nbest: int
    min_length: int
    length_power: float
    plain_window: float  # a draft's hypothesis with n better ones may trail by this, divided by n
    eos: int
    unk: int  # a constrained search does not write it; -1 if it may


class Beam(NamedTuple):
    """Hypotheses, a row each, in the order of their lines."""

    line: np.ndarray
    parent: np.ndarray  # the row at the step before
    token: np.ndarray
    score: np.ndarray  # float32 sums of log-probabilities, as fairseq keeps them
    credit: np.ndarray  # what the weights add to the score
    at_stake: np.ndarray  # the part of the credit that is lost if the term under way is dropped
    committed: np.ndarray  # only the term brought it here, so it must go on with the term
    state: np.ndarray  # (rows, width) the automaton's


class Lines(NamedTuple):
    """Where the search of each line stands."""

    max_length: np.ndarray
    finished: np.ndarray  # hypotheses so far
    best: np.ndarray  # the rank of the best of them


class Offers(NamedTuple):
    """The next tokens that each row may take.

    The columns are the model's `top` best, best first, and then those of `wanted_tokens`.
    """

    prefixes: np.ndarray  # (rows, step) the tokens so far
    tokens: np.ndarray  # (rows, columns)
    scores: np.ndarray  # (rows, columns)
    top: int  # also the column of the stop token
    first_proposal: int  # the first column of the terms' tokens


# What a token does for the terms.
OUTSIDE, CHOOSES, SPELLS = range(3)


class Candidates(NamedTuple):
    """The allowed continuations of one line's hypotheses."""

    rows: Beam
    token_score: np.ndarray
    # It is OUTSIDE the terms; or CHOOSES to begin one, or to give one an ending; or SPELLS one
    # further.
    move: np.ndarray
    drops_term: np.ndarray  # it leaves a term that was begun unfinished
    unfinished: np.ndarray  # a term is under way after it
    surplus: np.ndarray  # the change in the occurrences that are too many
    bank: np.ndarray  # terms begun
    near_ban: np.ndarray  # a banned phrase is pending
    risky: np.ndarray  # it may have no allowed continuation: it is near a ban, or in a character


@njit(cache=True, nogil=True)
def new_beam(size: int, width: int) -> Beam:
    """`size` empty hypotheses, whose states have this width."""
    return Beam(
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.zeros(size, np.float32),
        np.zeros(size, np.float64),
        np.zeros(size, np.float64),
        np.zeros(size, np.bool_),
        np.zeros((size, width), np.int32),
    )


@njit(cache=True, nogil=True)
def new_candidates(size: int, width: int) -> Candidates:
    """Room for `size` candidates, whose states have this width."""
    return Candidates(
        new_beam(size, width),
        np.zeros(size, np.float64),
        np.zeros(size, np.int64),
        np.zeros(size, np.bool_),
        np.zeros(size, np.bool_),
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.zeros(size, np.bool_),
        np.zeros(size, np.bool_),
    )


@inlined_kernel
def copy_row(source: Beam, source_row: int, target: Beam, row: int) -> None:
    """Make a row of `target` the same as one of `source`."""
    target.line[row] = source.line[source_row]
    target.parent[row] = source.parent[source_row]
    target.token[row] = source.token[source_row]
    target.score[row] = source.score[source_row]
    target.credit[row] = source.credit[source_row]
    target.at_stake[row] = source.at_stake[source_row]
    target.committed[row] = source.committed[source_row]
    for column in range(source.state.shape[1]):
        target.state[row, column] = source.state[source_row, column]
