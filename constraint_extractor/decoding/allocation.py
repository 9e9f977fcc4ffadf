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

from ..simd import inlined_kernel, inner_kernel
from .automaton import BYTES_DUE, TEXT_HASH, assess, close_word, propose, write
from .demands import Patterns


class Policy(NamedTuple):
    """How a line with demands spends its beam. Costs are in nats; all values are tuned on dev."""

    inner_share: float = 0.3  # of a small cost inside a term, the part that counts
    inner_cap: float = 1.0  # past this, that cost grows only as its logarithm
    bonus: float = 3.0  # for each term begun
    crowding: float = 3.0  # for each better hypothesis in the bank
    echo: float = 0.7  # for repeating two tokens; twice this for three or more
    overrun: float = 5.0  # for going on where the model would end
    stretch: float = 1.6  # times the length at which the model first ends: the most that helps
    window: float = 20.0  # a candidate this far behind the best is dropped
    patience: float = 0.2  # and one this far for each token behind a finished hypothesis


# A model that has read the terms knows their places better than a search that hurries them.
TERM_AWARE = Policy(bonus=0.0, crowding=1.0, echo=0.0)
EXHAUSTIVE = Policy(stretch=np.inf, window=np.inf, patience=np.inf)
_NEAR_BAN = 4.0  # handicap while a banned phrase is pending: a longer word may still save it


class Rules(NamedTuple):
    beam: int
    nbest: int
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
    natural_length: np.ndarray  # past this a longer hypothesis ranks no better for its length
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


@inlined_kernel
def _copy(source: Rows, k: int, target: Rows, row: int) -> None:
    target.line[row] = source.line[k]
    target.parent[row] = source.parent[k]
    target.token[row] = source.token[k]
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
def _echo(prefix: np.ndarray, token: int) -> int:
    """1 if `token` would repeat a bigram, 2 if a trigram."""
    longest, last = 0, len(prefix) - 1
    for k in range(1, len(prefix)):
        if prefix[k] == token:
            size = 1
            while size < min(k, 3) and prefix[k - size] == prefix[last + 1 - size]:
                size += 1
            longest = max(longest, size)
    return max(longest - 1, 0)


@inner_kernel
def _expand(
    patterns: Patterns,
    rules: Rules,
    rows: Rows,
    row: int,
    offers: tuple[np.ndarray, np.ndarray, np.ndarray, int],
    room: int,
    may_end: bool,
    out: Rows,
    size: int,
    banks: np.ndarray,
) -> int:
    """Append to `out` the valid continuations of a row with demands; return the new size.

    `offers` are the row's tokens so far, and next tokens with their scores: the model's best,
    and from the given column the wanted.
    """
    (prefix, tokens, scores, top), line, policy = offers, rows.line[row], rules.policy
    before = assess(patterns, line, rows.state[row])
    demanded = patterns.times[patterns.line_groups[line] : patterns.line_groups[line + 1]].sum()
    tight = 2 * before.needed + 8 >= room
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
        else:
            valid = write(patterns, line, state, token)
        now = assess(patterns, line, state)
        if not valid or (now.met < demanded if token == rules.eos else now.needed >= room):
            continue
        written = patterns.code_bounds[token + 1] - patterns.code_bounds[token]
        continues = before.longest > 0 and now.longest == before.longest + written
        completes = now.met > before.met
        shortcut = now.needed < before.needed and (tight or not before.longest)
        if rows.committed[row] and not (continues or completes or shortcut):
            continue

        credit, at_stake = rows.credit[row, 0], rows.credit[row, 1]
        if not continues:
            credit, at_stake = credit - at_stake * (not completes), 0.0
        if continues or (completes and before.progress % 1 > 0):
            eased = policy.inner_cap * np.log1p(
                max(-score, 0) * policy.inner_share / policy.inner_cap
            )
            credit, at_stake = credit - score - eased, at_stake - score - eased
        elif token != rules.eos and now.progress <= before.progress:
            credit -= policy.echo * _echo(prefix, token)
        if token != rules.eos and tokens[0] == rules.eos and before.progress < demanded:
            credit -= policy.overrun
        out.parent[size], out.token[size], out.score[size] = row, token, rows.score[row] + score
        out.credit[size, 0], out.credit[size, 1] = credit, at_stake
        under_way = now.longest > 0 or (now.needed > 0 and not completes)
        out.committed[size] = under_way and (forced or (rows.committed[row] and not completes))
        banks[size, 0], banks[size, 1] = np.ceil(now.progress), now.near_ban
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
    prefixes: np.ndarray,
    tokens: np.ndarray,
    scores: np.ndarray,
    top: int,
) -> tuple[Rows, int, Rows, int]:
    """The rows that go on and their number, and those that end and their number.

    `tokens` and `scores` (rows, columns) hold the model's `top` best, then the wanted tokens.
    """
    beam, width, policy = rules.beam, rows.state.shape[1], rules.policy
    step = prefixes.shape[1] - 1
    bounds = np.searchsorted(rows.line, np.arange(len(lines.finished) + 1))
    most = np.diff(bounds).max() * tokens.shape[1]
    room = np.sum(np.diff(bounds) > 0) * min(beam, most)
    going, ended, found = new_rows(room, width), new_rows(room, width), new_rows(most + 1, width)
    banks = np.zeros((most + 1, 2), np.int64)
    n_going = n_ended = 0
    for line in np.flatnonzero(np.diff(bounds)):
        plain = patterns.line_patterns[line] == patterns.line_patterns[line + 1]
        for row in range(bounds[line], bounds[line + 1] if not plain else 0):
            if tokens[row, 0] == rules.eos and lines.natural_length[line] == np.inf:
                needed = assess(patterns, line, rows.state[row]).needed
                lines.natural_length[line] = policy.stretch * (step + 1 + needed)
                deadline = max(policy.stretch * (step + 1) + 5, rules.min_length) + needed
                lines.max_length[line] = min(lines.max_length[line], deadline)
        left, size = lines.max_length[line] - step, 0
        for row in range(bounds[line], bounds[line + 1]):
            if not plain:
                offers = prefixes[row], tokens[row], scores[row], top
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
        scale = min(step + 1, lines.natural_length[line]) ** rules.length_power
        # Once length no longer counts, a rank can only fall: what is behind then stays behind.
        patience = (
            policy.patience if step + 1 < lines.natural_length[line] or rules.nbest > 1 else 0
        )
        for place, k in enumerate(order):
            behind = not plain and priorities[k] < priorities[order[0]] - policy.window
            if n_going - first == beam or priorities[k] == -np.inf or behind:
                break
            rank = found.score[k] / scale
            if found.token[k] != rules.eos:
                if plain or rank >= lines.best[line] - patience:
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
