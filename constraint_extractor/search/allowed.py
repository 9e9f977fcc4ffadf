"""What is allowed: the tokens that a hypothesis is offered, and which of them it may take."""

import numpy as np
from numba import njit

from ..simd import inner_kernel
from .automaton import (
    BYTES_DUE,
    ConstraintProgress,
    assess,
    count_pending,
    propose,
    required,
    write,
)
from .guide import Guides
from .hypotheses import (
    CHOOSES,
    OUTSIDE,
    SPELLS,
    Beam,
    Candidates,
    Lines,
    Offers,
    Rules,
    copy_row,
)
from .patterns import Alphabet, Patterns

KEPT, FIRST_PROPOSAL = 1, 2  # columns of `wanted_tokens`
MOST_PROPOSALS = 12  # of the terms' tokens, the likeliest so many are tried for a hypothesis
_SPARE_TOKENS = 8  # with fewer than this besides twice what the terms need, room is tight
_LEAST_SCORE = -100.0  # the model may rule out what the user demands


@njit(cache=True, nogil=True)
def wanted_tokens(
    patterns: Patterns, alphabet: Alphabet, guides: Guides, beam: Beam, step: int, eos: int
) -> np.ndarray:
    """(rows, n) tokens whose scores are needed besides the best, padded with the stop token.

    The columns are the stop token, the draft's token if it is kept, and the terms' tokens.
    """
    most_patterns = 0
    for line in range(len(guides.draft)):
        count = patterns.line_patterns[line + 1] - patterns.line_patterns[line]
        most_patterns = max(most_patterns, count)
    tokens = np.full((len(beam.line), FIRST_PROPOSAL + 2 * most_patterns), eos, np.int64)
    most_proposals = 0
    for row in range(len(beam.line)):
        line = beam.line[row]
        if step < guides.kept[line]:
            tokens[row, KEPT] = guides.draft[line, step]
        size = propose(patterns, alphabet, line, beam.state[row], tokens[row, FIRST_PROPOSAL:])
        most_proposals = max(most_proposals, size)
    return tokens[:, : FIRST_PROPOSAL + most_proposals].copy()


@inner_kernel
def choose_columns(rules: Rules, offers: Offers, row: int, columns: np.ndarray) -> int:
    """Put in `columns` those of a row's offers that are worth trying; return their number.

    No two have the same token. They are the model's best, the stop token, the token on the
    shortest way to meet the terms, and the likeliest of the terms' other tokens.
    """
    tokens, scores = offers.tokens[row], offers.scores[row]
    size = 0
    for column in range(offers.top):
        if tokens[column] != rules.unk and scores[column] > -np.inf:
            columns[size] = column
            size += 1
    for column in (offers.top, offers.first_proposal):
        if column < len(tokens) and _is_new(tokens, columns, size, column):
            columns[size] = column
            size += 1
    for _ in range(MOST_PROPOSALS):
        best = -1
        for column in range(len(tokens) - 1, offers.first_proposal - 1, -1):
            better = best < 0 or scores[column] > scores[best]
            if better and tokens[column] != rules.unk and _is_new(tokens, columns, size, column):
                best = column
        if best < 0:
            break
        columns[size] = best
        size += 1
    return size


@inner_kernel
def _is_new(tokens: np.ndarray, columns: np.ndarray, size: int, column: int) -> bool:
    k = 0
    while k < size and tokens[columns[k]] != tokens[column]:
        k += 1
    return k == size


@inner_kernel
def extend(
    patterns: Patterns,
    alphabet: Alphabet,
    rules: Rules,
    lines: Lines,
    beam: Beam,
    offers: Offers,
    row: int,
    columns: np.ndarray,
    found: Candidates,
    size: int,
) -> int:
    """Add to `found` a row's allowed continuations among these columns; return its new size.

    A token is allowed if it writes no banned phrase and leaves room for the unmet terms.
    """
    line, step, out = beam.line[row], offers.prefixes.shape[1], found.rows
    room = lines.max_length[line] - step
    before = assess(patterns, alphabet, line, beam.state[row])
    for column in columns:
        token, state = offers.tokens[row, column], out.state[size]
        copy_row(beam, row, out, size)
        if token == rules.eos:
            valid = state[BYTES_DUE] == 0 and count_pending(patterns, line, state, True)
        else:
            valid = write(patterns, alphabet, line, state, token)
        if not valid:
            continue
        after = assess(patterns, alphabet, line, state)
        if token == rules.eos:
            fits = after.met == required(patterns, line) and step >= rules.min_length
        else:
            fits = after.needed < room
        written = alphabet.token_bounds[token + 1] - alphabet.token_bounds[token]
        continues = before.longest > 0 and after.longest == before.longest + written
        completes = after.met > before.met
        goes_on = continues or completes or _is_shortcut(before, after, room)
        if not fits or (beam.committed[row] and not goes_on):
            continue

        score = max(offers.scores[row, column], np.float32(_LEAST_SCORE))
        forced = column >= offers.first_proposal
        under_way = after.longest > 0 or (after.needed > 0 and not completes)
        out.parent[size] = row
        out.token[size] = token
        out.score[size] += score
        out.committed[size] = under_way and (forced or (beam.committed[row] and not completes))
        found.token_score[size] = score
        _describe(before, after, continues, found, size)
        size += 1
    return size


@inner_kernel
def _is_shortcut(before: ConstraintProgress, after: ConstraintProgress, room: int) -> bool:
    """Whether a committed hypothesis may go this way because it meets the terms sooner."""
    tight = 2 * before.needed + _SPARE_TOKENS >= room
    return after.needed < before.needed and (tight or before.longest == 0)


@inner_kernel
def _describe(
    before: ConstraintProgress,
    after: ConstraintProgress,
    continues: bool,
    found: Candidates,
    k: int,
) -> None:
    """Note what candidate `k` does for the terms."""
    completes = after.met > before.met
    whole_terms = np.floor(before.progress)
    was_spelling = before.progress > whole_terms
    if was_spelling and (continues or completes):
        found.move[k] = SPELLS
    elif continues or after.progress > whole_terms:
        found.move[k] = CHOOSES
    else:
        found.move[k] = OUTSIDE
    found.drops_term[k] = not continues and not completes
    found.unfinished[k] = after.progress > after.met
    found.surplus[k] = after.surplus - before.surplus
    found.bank[k] = np.ceil(after.progress)
    found.near_ban[k] = after.near_ban
    found.risky[k] = after.near_ban or after.in_character
