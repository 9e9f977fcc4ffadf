"""What it costs: the credit, or the penalty, that the search adds to the model's score.

Left to the model's scores alone, a search puts a term off, strays from its draft, and repeats
itself so as to spread the term's cost over more words.
"""

import numpy as np

from ..simd import inner_kernel
from .guide import Guides
from .hypotheses import OUTSIDE, SPELLS, Candidates, Offers, Rules
from .weights import SearchWeights


@inner_kernel
def charge(
    weights: SearchWeights,
    rules: Rules,
    guides: Guides,
    offers: Offers,
    found: Candidates,
    first: int,
    last: int,
) -> None:
    """Update the credit of the candidates `first:last`, which continue one hypothesis."""
    rows = found.rows
    for k in range(first, last):
        move, token = found.move[k], rows.token[k]
        rows.credit[k] -= weights.surplus_penalty * found.surplus[k]
        if found.drops_term[k]:
            rows.credit[k] -= rows.at_stake[k]
        if found.drops_term[k] or move == OUTSIDE:
            rows.at_stake[k] = 0.0
        if move == SPELLS:
            credit = (1 - weights.spelling_share) * _least_spelling_cost(found, first, last)
            rows.credit[k] += credit
            rows.at_stake[k] += credit * found.unfinished[k]
        elif move == OUTSIDE and token != rules.eos:
            prefix, draft = offers.prefixes[rows.parent[k]], guides.draft[rows.line[k]]
            rows.credit[k] -= weights.repeat_penalty * _repeat_size(prefix, token)
            if _count(prefix, token) >= _count(draft, token):
                rows.credit[k] -= weights.novelty_penalty


@inner_kernel
def _least_spelling_cost(found: Candidates, first: int, last: int) -> float:
    """The cost of the likeliest of the tokens that spell a term further.

    They all get the credit that it earns, so that the model still chooses among a term's forms.
    """
    best = -np.inf
    for k in range(first, last):
        if found.move[k] == SPELLS:
            best = max(best, found.token_score[k])
    return max(-best, 0.0)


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
