"""One step of the search for a whole batch: which continuations go on, and which end.

A line without demands gets fairseq's beam search exactly. A line with demands gets dynamic beam
allocation (Post and Vilar 2018), with a bank for each number of terms begun, and two changes
that keep forced terms from spoiling the sentence:

- Once a term is begun, the rest of it costs little. Every finished hypothesis must pay for the
  spelling, so that says nothing about the place, and it would drive the search to put terms off
  and then to run on, so as to spread the cost over more words.
- A bank's hypotheses compete with the others', with a bonus for each term and a handicap for
  each better hypothesis in the bank, instead of getting a fixed share of the beam.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from ..simd import inner_kernel
from .automaton import BYTES_DUE, TEXT_HASH, assess, close_word, propose, write
from .demands import Patterns


class Policy(NamedTuple):
    """How a line with demands spends its beam. All values are in nats, and tuned on dev."""

    inner_share: float = 0.3  # of the cost of a token inside a term, the part that counts
    inner_cap: float = 1.0  # and the most that it can cost
    start_cap: float = 12.0  # the same for a term's first token
    start_share: float = 1.0
    bonus: float = 3.0  # for each term begun
    crowding: float = 1.5  # for each better hypothesis in the bank
    window: float = 10.0  # a candidate this far behind the best is dropped
    overrun: float = 5.0  # for going on where the model would end
    patience: float = 0.2  # a hypothesis this far per token behind a finished one is dropped
    final: float = 1.0
    word: float = 0.0


EXHAUSTIVE = Policy(1.0, np.inf, np.inf, 1.0, 0.0, 0.0, np.inf, 0.0, np.inf)
_NEAR_BAN = 4.0  # handicap while a banned phrase is pending: a longer word may still save it


class Rules(NamedTuple):
    beam: int
    min_length: int
    length_power: float
    eos: int
    unk: int
    policy: Policy


class Rows(NamedTuple):
    """Hypotheses, in the order of their lines."""

    line: np.ndarray
    parent: np.ndarray  # the row at the step before
    token: np.ndarray
    score: np.ndarray  # float32 sums of log-probabilities, as fairseq keeps them
    credit: np.ndarray  # (rows, 2) what the policy adds to the score; and the part still at stake
    committed: np.ndarray  # only the term brought it here, so it must go on with the term
    state: np.ndarray


class Lines(NamedTuple):
    max_length: np.ndarray
    finished: np.ndarray  # hypotheses so far
    best: np.ndarray  # the rank of the best of them


@njit(cache=True, nogil=True)
def new_rows(size: int, width: int) -> Rows:
    return Rows(
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.zeros(size, np.float32),
        np.zeros((size, 2), np.float64),
        np.zeros(size, np.bool_),
        np.zeros((size, width), np.int32),
    )


@inner_kernel
def _copy(source: Rows, k: int, target: Rows, row: int) -> None:
    target.line[row], target.parent[row], target.token[row] = (
        source.line[k],
        source.parent[k],
        source.token[k],
    )
    target.score[row], target.committed[row] = source.score[k], source.committed[k]
    target.credit[row, 0], target.credit[row, 1] = source.credit[k, 0], source.credit[k, 1]
    for column in range(source.state.shape[1]):
        target.state[row, column] = source.state[k, column]


@njit(cache=True, nogil=True)
def wanted_tokens(patterns: Patterns, rows: Rows, eos: int) -> np.ndarray:
    """For each row, the tokens whose scores are needed besides the best: EOS, and the terms'."""
    most = 2 * np.diff(patterns.line_patterns).max() + 2
    tokens, width = np.full((len(rows.line), most), eos, np.int64), 1
    for row, line in enumerate(rows.line):
        size = 1 + propose(patterns, line, rows.state[row], tokens[row, 1:])
        tokens[row, size], width = eos, max(width, size)
    return np.ascontiguousarray(tokens[:, :width])


@inner_kernel
def _expand(
    patterns: Patterns,
    rules: Rules,
    rows: Rows,
    row: int,
    offers: tuple[np.ndarray, np.ndarray, int],
    room: int,
    may_end: bool,
    out: Rows,
    size: int,
    banks: np.ndarray,
) -> int:
    """Append to `out` the valid continuations of a row with demands; return the new size.

    `offers` are tokens and their scores: the model's best, and from the given column the wanted.
    """
    (tokens, scores, top), line, policy = offers, rows.line[row], rules.policy
    met, progress, needed, _ = assess(patterns, line, rows.state[row])
    demanded = patterns.times[patterns.line_groups[line] : patterns.line_groups[line + 1]].sum()
    inside = progress % 1 > 0
    for column in range(len(tokens)):
        token, score, forced = tokens[column], scores[column], column >= top
        if forced:
            repeated = column > top and token == rules.eos
            for other in range(top):
                repeated |= tokens[other] == token and scores[other] > -np.inf
            if repeated:
                continue
            score = max(score, np.float32(-100))  # the model may rule out what the user demands
        elif token == rules.unk or score == -np.inf:
            continue
        _copy(rows, row, out, size)
        state = out.state[size]
        if token == rules.eos:
            valid = may_end and state[BYTES_DUE] == 0 and close_word(patterns, line, state)
            now_met, now, now_needed, near_ban = assess(patterns, line, state)
            if not valid or now_met < demanded:
                continue
        else:
            if not write(patterns, line, state, token):
                continue
            now_met, now, now_needed, near_ban = assess(patterns, line, state)
            advances = now > progress or now_met > met or now_needed < needed
            if now_needed >= room or (rows.committed[row] and not advances):
                continue
        credit, at_stake = rows.credit[row, 0], rows.credit[row, 1]
        if now_met > met:
            at_stake = 0.0
        elif now < progress:
            credit, at_stake = credit - at_stake, 0.0
        if now > progress:
            share, cap = (
                (policy.inner_share, policy.inner_cap)
                if inside
                else (policy.start_share, policy.start_cap)
            )
            relief = -score - min(-score * share, cap)
            credit, at_stake = credit + relief, at_stake + relief
        if token != rules.eos and tokens[0] == rules.eos and progress < demanded:
            credit -= policy.overrun
        out.parent[size], out.token[size], out.score[size] = row, token, rows.score[row] + score
        out.credit[size, 0], out.credit[size, 1] = credit, at_stake
        out.committed[size] = (forced or rows.committed[row]) and now_met == met and now_needed > 0
        banks[size, 0], banks[size, 1] = np.ceil(now), near_ban
        size += 1
    return size


@njit(cache=True, nogil=True)
def _priorities(rules: Rules, found: Rows, banks: np.ndarray, size: int) -> np.ndarray:
    """Of the candidates that write the same text, only the best keeps a priority."""
    policy = rules.policy
    merit = found.score[:size] + found.credit[:size, 0] - _NEAR_BAN * banks[:size, 1]
    priorities = np.full(size, -np.inf)
    taken, texts = np.zeros(banks[:size, 0].max() + 1 if size else 0, np.int64), set()
    for k in np.argsort(-merit, kind="mergesort"):
        bank, ends = banks[k, 0], found.token[k] == rules.eos
        text = (
            np.int64(found.state[k, TEXT_HASH]) << 32
            | found.state[k, 1] << 6
            | found.state[k, 0] << 3
            | found.state[k, BYTES_DUE] << 1
            | ends
        )
        if taken[bank] < rules.beam and text not in texts:
            texts.add(text)
            priorities[k] = merit[k] + policy.bonus * bank - policy.crowding * taken[bank]
            taken[bank] += not ends
    return priorities


@njit(cache=True, nogil=True)
def advance(
    patterns: Patterns,
    rules: Rules,
    lines: Lines,
    rows: Rows,
    step: int,
    tokens: np.ndarray,
    scores: np.ndarray,
    top: int,
) -> tuple[Rows, int, Rows, int]:
    """The rows that go on and their number, and those that end and their number.

    `tokens` and `scores` (rows, columns) hold the model's `top` best, then the wanted tokens.
    """
    beam, width, policy = rules.beam, rows.state.shape[1], rules.policy
    bounds = np.searchsorted(rows.line, np.arange(len(lines.finished) + 1))
    most = np.diff(bounds).max() * tokens.shape[1]
    room = np.sum(np.diff(bounds) > 0) * min(beam, most)
    going, ended, found = new_rows(room, width), new_rows(room, width), new_rows(most + 1, width)
    banks = np.zeros((most + 1, 2), np.int64)
    n_going = n_ended = 0
    for line in np.flatnonzero(np.diff(bounds)):
        plain = patterns.line_patterns[line] == patterns.line_patterns[line + 1]
        left, size = lines.max_length[line] - step, 0
        for row in range(bounds[line], bounds[line + 1]):
            if not plain:
                offers = tokens[row], scores[row], top
                size = _expand(
                    patterns,
                    rules,
                    rows,
                    row,
                    offers,
                    left,
                    step >= rules.min_length,
                    found,
                    size,
                    banks,
                )
                continue
            for column in range(top) if left else range(top, top + 1):
                token = tokens[row, column]
                if scores[row, column] > -np.inf and (
                    token != rules.eos or step >= rules.min_length
                ):
                    _copy(rows, row, found, size)
                    found.parent[size], found.token[size] = row, token
                    found.score[size] += scores[row, column]
                    size += 1
        priorities = (
            found.score[:size].astype(np.float64)
            if plain
            else _priorities(rules, found, banks, size)
        )
        order, first = np.argsort(-priorities, kind="mergesort"), n_going
        scale = (step + 1) ** rules.length_power
        for place, k in enumerate(order):
            behind = not plain and priorities[k] < priorities[order[0]] - policy.window
            if n_going - first == beam or priorities[k] == -np.inf or behind:
                break
            rank = (found.score[k] + policy.final * found.credit[k, 0]) / scale
            if found.token[k] != rules.eos:
                if plain or rank >= lines.best[line] - policy.patience:
                    _copy(found, k, going, n_going)
                    n_going += 1
            elif place < beam and (lines.finished[line] < beam or not plain):
                _copy(found, k, ended, n_ended)
                n_ended += 1
                lines.finished[line] += 1
                lines.best[line] = max(lines.best[line], rank)
        if lines.finished[line] >= beam:
            n_going = first
    return going, n_going, ended, n_ended
