"""What it costs: the credit, or the penalty, that the policy adds to the model's score.

Left to the model's scores alone, a search puts a term off, writes the model's own word as well,
and then runs on so as to spread the cost over more words.
"""

from typing import NamedTuple

import numpy as np

from ..simd import inner_kernel
from .guide import Guides
from .hypotheses import BEGINS, LENGTHENS, OUTSIDE, RESUMES, SPELLS, Candidates, Offers, Rules


class Policy(NamedTuple):
    """How a constrained search spends its beam, in nats. `eval/tuning.py` tries other values."""

    inner_share: float = 0.5  # of a small cost inside a term, the part that counts
    inner_cap: float = 1.0  # past this, that cost grows only as its logarithm
    term_bonus: float = 3.0  # for each term begun
    bank_penalty: float = 3.0  # for each better hypothesis with as many terms begun
    repeat_penalty: float = 1.0  # for repeating two tokens; twice this for three or more
    overrun_penalty: float = 5.0  # for going on where the model would end
    surplus_penalty: float = 5.0  # for writing a term once too often
    ending_penalty: float = 0.5  # for a token that turns one form of a term into another
    transfer: float = 0.7  # of the own word's lead over a term, the part that the term is given
    own_word_penalty: float = 5.0  # for writing the word that a term replaces
    resume: float = 0.7  # as `transfer`, for the draft's next token just after the term
    novelty_penalty: float = 0.4  # for a token that the draft does not have, or not as often
    credit_share: float = 1.0  # of the credit, the part that counts in the final rank
    stretch: float = 1.6  # times the length at which the model first ends: the most that helps
    window: float = 20.0  # a candidate this far behind the best is dropped
    patience: float = 0.2  # and one this far for each token behind a finished hypothesis


@inner_kernel
def charge(
    policy: Policy,
    rules: Rules,
    guides: Guides,
    offers: Offers,
    overruns: bool,
    found: Candidates,
    first: int,
    last: int,
) -> None:
    """Update the credit of the candidates `first:last`, which continue one hypothesis.

    If it `overruns`, the model would end here, though terms are unmet.
    """
    rows = found.rows
    for k in range(first, last):
        move, token = found.move[k], rows.token[k]
        if found.drops_term[k]:
            rows.credit[k] -= rows.at_stake[k]
        if found.drops_term[k] or move in (OUTSIDE, BEGINS, RESUMES):
            rows.at_stake[k] = 0.0

        credit = 0.0
        if move == BEGINS:
            lead = _own_word_score(guides, offers, found, k) - _best_alike(found, first, last, k)
            credit = policy.transfer * max(lead, 0.0)
        elif move == SPELLS:
            credit = _spelling_credit(policy, _best_alike(found, first, last, k))
        elif move == LENGTHENS:
            credit = -policy.ending_penalty
        elif move == RESUMES:
            lead = _own_word_score(guides, offers, found, k) - found.token_score[k]
            credit = policy.resume * max(lead, 0.0)
        if found.unfinished[k] and move != RESUMES:
            rows.at_stake[k] += credit

        credit -= policy.surplus_penalty * found.surplus[k]
        if token != rules.eos and move in (OUTSIDE, RESUMES):
            prefix = offers.prefixes[rows.parent[k]]
            credit -= _straying_penalty(policy, guides, prefix, rows.line[k], token)
        if token != rules.eos and overruns:
            credit -= policy.overrun_penalty
        rows.credit[k] += credit


@inner_kernel
def _best_alike(found: Candidates, first: int, last: int, k: int) -> float:
    """The best score of the tokens that make the same move as candidate `k` for the same term.

    They all get the credit that it earns, so that the model still chooses among a term's forms.
    """
    best = -np.inf
    for other in range(first, last):
        if found.move[other] == found.move[k] and found.term[other] == found.term[k]:
            best = max(best, found.token_score[other])
    return best


@inner_kernel
def _spelling_credit(policy: Policy, score: float) -> float:
    """Every hypothesis must pay for a term's spelling, so that says little about its place."""
    cost = max(-score, 0.0)
    return cost - policy.inner_cap * np.log1p(cost * policy.inner_share / policy.inner_cap)


@inner_kernel
def _own_word_score(guides: Guides, offers: Offers, found: Candidates, k: int) -> float:
    """How much the model wants its own word for candidate `k`'s term here.

    A term that begins at such a place stands in for the word. Just after the term the model may
    still want it, and then the token that followed it in the draft stands in.
    """
    line, row = found.rows.line[k], found.rows.parent[k]
    best = -np.inf
    for word in range(guides.own_term.shape[1]):
        stands_in = found.move[k] == BEGINS or guides.own_after[line, word] == found.rows.token[k]
        if guides.own_term[line, word] == found.term[k] and stands_in:
            best = max(best, offers.scores[row, offers.first_own + word])
    return best


@inner_kernel
def _straying_penalty(
    policy: Policy, guides: Guides, prefix: np.ndarray, line: int, token: int
) -> float:
    """For a token outside the terms that repeats a phrase, or that the draft lacks."""
    draft = guides.draft[line]
    penalty = policy.repeat_penalty * _repeat_size(prefix, token)
    if _count(prefix, token) < _count(draft, token):
        return penalty
    penalty += policy.novelty_penalty
    if _count(guides.own_token[line], token):
        penalty += policy.own_word_penalty
    return penalty


@inner_kernel
def _count(tokens: np.ndarray, token: int) -> int:
    count = 0
    for other in tokens:
        count += other == token
    return count


@inner_kernel
def _repeat_size(prefix: np.ndarray, token: int) -> int:
    """1 if `token` would repeat a bigram, 2 if a trigram, and otherwise 0."""
    longest, end = 0, len(prefix)
    for k in range(1, end):
        if prefix[k] == token and prefix[k - 1] == prefix[end - 1]:
            is_trigram = k > 1 and prefix[k - 2] == prefix[end - 2]
            longest = max(longest, 2 if is_trigram else 1)
    return longest
