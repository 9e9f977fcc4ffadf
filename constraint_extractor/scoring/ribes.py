"""RIBES (Isozaki et al. 2010), with the word matching and defaults of NTT's script 1.03.1."""

import math
from bisect import bisect_left, insort

ALPHA, BETA = 0.25, 0.10  # the weights of precision and of brevity


def ribes(hypothesis: list[str], reference: list[str]) -> float:
    """How far the words that both share are in the same order, from 0 to 1."""
    order = reference_positions(hypothesis, reference)
    if len(order) < 2 and not (order and len(reference) == 1):
        return 0.0
    ascending = 0
    seen: list[int] = []
    for position in order:
        ascending += bisect_left(seen, position)
        insort(seen, position)
    kendall = ascending / math.comb(len(order), 2) if len(order) > 1 else 1.0
    brevity = min(1.0, math.exp(1 - len(reference) / len(hypothesis)))
    return kendall * (len(order) / len(hypothesis)) ** ALPHA * brevity**BETA


def reference_positions(hypothesis: list[str], reference: list[str]) -> list[int]:
    """Each word's place in the reference, if some context makes it unique on both sides.

    The shorter context wins, and of two as short, the one on the left.
    """
    rightwards = _unique_phrases(hypothesis, reference)
    leftwards = _unique_phrases(hypothesis[::-1], reference[::-1])
    order = []
    for start in range(len(hypothesis)):
        left, right = leftwards.get(len(hypothesis) - 1 - start), rightwards.get(start)
        if left and (not right or left[0] <= right[0]):
            order.append(len(reference) - 1 - left[1])
        elif right:
            order.append(right[1])
    return order


def _unique_phrases(hypothesis: list[str], reference: list[str]) -> dict[int, tuple[int, int]]:
    """From a start in the hypothesis to (length, start in the reference) of the shortest phrase
    that each of them has exactly once.

    Among the sorted suffixes of both, such a phrase begins two neighbours and no other suffix.
    """
    numbers = {word: k for k, word in enumerate(hypothesis + reference)}
    text = [*map(numbers.__getitem__, hypothesis), -1, *map(numbers.__getitem__, reference), -2]
    suffixes = _sorted_suffixes(text)
    shared = [*_shared_lengths(text, suffixes), 0]
    phrases = {}
    for rank in range(1, len(text)):
        length = max(shared[rank - 1], shared[rank + 1]) + 1
        if length <= shared[rank]:
            first, second = sorted(suffixes[rank - 1 : rank + 1])
            if first < len(hypothesis) < second:
                phrases[first] = length, second - len(hypothesis) - 1
    return phrases


def _sorted_suffixes(text: list[int]) -> list[int]:
    """The suffix array, by doubling the width that is compared. The last symbol is unique."""
    width = 8  # so that the first round settles most sentences
    keys = [tuple(text[start : start + width]) for start in range(len(text))]
    while len(distinct := set(keys)) < len(text):
        rank_of = {key: rank for rank, key in enumerate(sorted(distinct))}
        ranks = [rank_of[key] for key in keys]
        keys = list(zip(ranks, ranks[width:] + [-1] * width))
        width *= 2
    return sorted(range(len(text)), key=keys.__getitem__)


def _shared_lengths(text: list[int], suffixes: list[int]) -> list[int]:
    """How many symbols each sorted suffix shares with the one before it (Kasai et al. 2001)."""
    shared, length = [0] * len(text), 0
    for rank in sorted(range(len(text)), key=suffixes.__getitem__):  # in the order of the text
        if rank == 0:
            continue  # the last symbol, which is the smallest
        start, neighbour = suffixes[rank], suffixes[rank - 1]
        while text[start + length] == text[neighbour + length]:
            length += 1
        shared[rank] = length
        length = max(length - 1, 0)
    return shared
