"""RIBES (Isozaki et al. 2010), with the word matching and defaults of NTT's script 1.03.1."""

import math
from bisect import bisect_left, insort
from collections import defaultdict

ALPHA, BETA = 0.25, 0.10


def ribes(hypothesis: list[str], reference: list[str]) -> float:
    order = _reference_positions(hypothesis, reference)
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


def _reference_positions(hypothesis: list[str], reference: list[str]) -> list[int]:
    """Each word's place in the reference, if some context makes it unique on both sides.

    The context grows a word at a time, to the left and then to the right.
    """
    sentences = hypothesis, reference
    places: list[defaultdict[str, list[int]]] = [defaultdict(list), defaultdict(list)]
    for words, index in zip(sentences, places):
        for k, word in enumerate(words):
            index[word].append(k)
    order = []
    for i, word in enumerate(hypothesis):
        alive = {step: [index[word] for index in places] for step in (-1, 1)}
        width, found = 0, None
        while alive and found is None:
            for step in list(alive):
                offset = step * width
                context = hypothesis[i + offset] if 0 <= i + offset < len(hypothesis) else None
                own, other = alive[step] = [
                    [k for k in ks if 0 <= k + offset < len(words) and words[k + offset] == context]
                    for ks, words in zip(alive[step], sentences)
                ]
                if len(own) == len(other) == 1:
                    found = other[0]
                    order.append(found)
                    break
                if not other:
                    del alive[step]
            width += 1
    return order
