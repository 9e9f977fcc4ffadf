"""What is kept: which of a line's candidates go on, and which end.

This is dynamic beam allocation (Post and Vilar 2018), with a *bank* for each number of terms
begun. But a bank gets no fixed share of the beam: its hypotheses compete with the others', with
a bonus for each term and a penalty for each better hypothesis in the bank.
"""

import numpy as np
from numba import njit

from .automaton import BYTES_DUE, LAST, PARTIAL_CODE, TEXT_HASH
from .hypotheses import Candidates, Lines, Rules
from .weights import SearchWeights

DROP, GO_ON, END = range(3)


@njit(cache=True, nogil=True)
def select(
    rules: Rules,
    weights: SearchWeights,
    lines: Lines,
    line: int,
    found: Candidates,
    size: int,
    step: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The first `size` candidates in their order of priority, and DROP, GO_ON or END for each.

    If all that go on are risky, the best safe one goes on too, beyond the beam.
    """
    rows = found.rows
    priorities = _priorities(rules, weights, found, size)
    order = np.argsort(-priorities, kind="mergesort")
    fates = np.full(size, DROP)
    ranks = (rows.score[:size] + rows.credit[:size]) / (step + 1) ** rules.length_power
    going = safe = 0
    for place in range(size):
        k = order[place]
        in_beam = going < rules.beam and priorities[k] >= priorities[order[0]] - weights.window
        if priorities[k] == -np.inf or not in_beam:
            break
        if rows.token[k] == rules.eos:
            if place < rules.beam:
                fates[place] = END
                lines.finished[line] += 1
                lines.best[line] = max(lines.best[line], ranks[k])
        elif ranks[k] >= lines.best[line] - weights.patience:
            fates[place] = GO_ON
            going += 1
            safe += not found.risky[k]
    if lines.finished[line] >= rules.beam:  # only what is ahead of them all goes on
        for place in range(size):
            if fates[place] == GO_ON and ranks[order[place]] <= lines.best[line]:
                fates[place] = DROP
    if safe == 0 and lines.finished[line] == 0:
        for place in range(size):
            if not found.risky[order[place]] and rows.token[order[place]] != rules.eos:
                fates[place] = GO_ON
                break
    return order, fates


@njit(cache=True, nogil=True)
def _priorities(rules: Rules, weights: SearchWeights, found: Candidates, size: int) -> np.ndarray:
    """Of the candidates that write the same text, only the best keeps a priority."""
    rows = found.rows
    scores = np.empty(size)
    banks = 1
    for k in range(size):
        scores[k] = rows.score[k] + rows.credit[k] - weights.near_ban_penalty * found.near_ban[k]
        banks = max(banks, found.bank[k] + 1)
    priorities = np.full(size, -np.inf)
    better = np.zeros(banks, np.int64)  # hypotheses so far in each bank
    texts = set()
    for k in np.argsort(-scores, kind="mergesort"):  # type: ignore[assignment]
        bank, state, ends = found.bank[k], rows.state[k], rows.token[k] == rules.eos
        text = state[TEXT_HASH], state[LAST], state[PARTIAL_CODE], state[BYTES_DUE], ends
        if better[bank] < rules.beam and text not in texts:
            texts.add(text)
            priorities[k] = (
                scores[k] + weights.term_bonus * bank - weights.bank_penalty * better[bank]
            )
            better[bank] += not ends
    return priorities
