"""One step of beam search for a whole batch, without constraints and with them.

Each returns the hypotheses that go on and their number, then those that end and their number.
"""

import numpy as np
from numba import njit

from ..simd import inner_kernel
from .allowed import KEPT, MOST_PROPOSALS, choose_columns, extend
from .costs import charge
from .guide import Guides
from .hypotheses import Beam, Lines, Offers, Rules, copy_row, new_beam, new_candidates
from .patterns import Alphabet, Patterns
from .selection import END, GO_ON, select
from .weights import SearchWeights


@njit(cache=True, nogil=True)
def plain_step(
    rules: Rules, lines: Lines, beam: Beam, offers: Offers
) -> tuple[Beam, int, Beam, int]:
    """fairseq's beam search, exactly. A row's offers are sorted, so they are merged."""
    step = offers.prefixes.shape[1]
    room = min(len(lines.finished) * rules.beam, offers.tokens.size)
    going, ended = new_beam(room, 0), new_beam(room, 0)
    n_going = n_ended = first = 0
    next_column = np.zeros(len(beam.line), np.int64)
    while first < len(beam.line):
        line, last = beam.line[first], _end_of_line(beam, first)
        end_column = offers.top
        if step >= lines.max_length[line]:  # only the stop token is left
            end_column = offers.top + 1
            for row in range(first, last):
                next_column[row] = offers.top
        first_going, place, leading_score = n_going, 0, -np.inf
        while n_going - first_going < rules.beam:
            best, best_score = -1, np.float32(-np.inf)
            for row in range(first, last):
                column = next_column[row]
                if (
                    column < end_column
                    and beam.score[row] + offers.scores[row, column] > best_score
                ):
                    best, best_score = row, beam.score[row] + offers.scores[row, column]
            is_too_far_behind = (
                place > 0 and leading_score - best_score > rules.plain_window / place
            )
            if best < 0 or is_too_far_behind:
                break
            token = offers.tokens[best, next_column[best]]
            next_column[best] += 1
            if token != rules.eos:
                _append(going, n_going, line, best, token, best_score)
                n_going += 1
            elif step < rules.min_length:
                continue
            elif place < rules.beam and lines.finished[line] < rules.beam:
                _append(ended, n_ended, line, best, token, best_score)
                n_ended += 1
                lines.finished[line] += 1
            leading_score = max(leading_score, float(best_score))
            place += 1
        if lines.finished[line] >= rules.beam:
            n_going = first_going
        first = last
    return going, n_going, ended, n_ended


@inner_kernel
def _append(beam: Beam, row: int, line: int, parent: int, token: int, score: float) -> None:
    beam.line[row] = line
    beam.parent[row] = parent
    beam.token[row] = token
    beam.score[row] = score


@inner_kernel
def _end_of_line(beam: Beam, first: int) -> int:
    last = first
    while last < len(beam.line) and beam.line[last] == beam.line[first]:
        last += 1
    return last


@njit(cache=True, nogil=True)
def constrained_step(
    patterns: Patterns,
    alphabet: Alphabet,
    guides: Guides,
    weights: SearchWeights,
    rules: Rules,
    lines: Lines,
    beam: Beam,
    offers: Offers,
) -> tuple[Beam, int, Beam, int]:
    """Extend each line's hypotheses in every allowed way, price them, and keep the best."""
    step, width = offers.prefixes.shape[1], beam.state.shape[1]
    columns = np.zeros(offers.first_proposal + 1 + MOST_PROPOSALS, np.int64)
    kept = np.full(1, offers.top + KEPT)
    found = new_candidates(min(rules.beam + 1, len(beam.line)) * len(columns), width)
    room = min(len(lines.finished) * (rules.beam + 1), len(beam.line) * len(columns))
    going, ended = new_beam(room, width), new_beam(room, width)
    n_going = n_ended = first = 0
    while first < len(beam.line):
        line, last = beam.line[first], _end_of_line(beam, first)
        size = 0
        for row in range(first, last):
            end = size
            if step < guides.kept[line] and offers.tokens[row, kept[0]] != rules.unk:
                end = extend(patterns, alphabet, rules, lines, beam, offers, row, kept, found, size)
            if end == size:
                guides.kept[line] = 0  # the line leaves its draft for good
                tried = columns[: choose_columns(rules, offers, row, columns)]
                end = extend(
                    patterns, alphabet, rules, lines, beam, offers, row, tried, found, size
                )
            charge(weights, rules, guides, offers, found, size, end)
            size = end
        order, fates = select(rules, weights, lines, line, found, size, step)
        for place in range(size):
            if fates[place] == END:
                copy_row(found.rows, order[place], ended, n_ended)
                n_ended += 1
            elif fates[place] == GO_ON:
                copy_row(found.rows, order[place], going, n_going)
                n_going += 1
        first = last
    return going, n_going, ended, n_ended
