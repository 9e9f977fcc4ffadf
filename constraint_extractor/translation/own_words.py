"""Finding the model's own word for a term in its draft: the word that the term is to replace."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..languages.language import Language
from ..likeness import likeness
from ..search.weights import FUNCTION_WORD_SHARE, OWN_WORD_COST, OWN_WORD_LIKENESS
from .draft import Draft

_TAKEN = -1e3


class Located(NamedTuple):
    """Some consecutive words of a draft."""

    words: range
    evidence: float  # in nats; above 0, they are likely to be the term's translation


def locate(
    draft: Draft,
    drops: np.ndarray | None,
    spellings: Sequence[str],
    taken: set[int],
    banned: set[int],
    language: Language,
) -> Located:
    """The words, outside those `taken`, that translate one occurrence of a term.

    `drops` come from occluding the occurrence, if its place in the source is known. Words that
    are spelt like one of the `spellings` count too, and so do the `banned` ones.
    """
    term_words = {word for text in spellings for word in _split(text)} - language.function_words
    bonus = 2 * OWN_WORD_LIKENESS if drops is None else OWN_WORD_LIKENESS
    values = np.zeros(len(draft.words))
    is_content = np.zeros(len(draft.words), bool)
    for k, word in enumerate(draft.spellings):
        drop = 0.0 if drops is None else drops[k]
        is_content[k] = word[0].isalnum() and word.lower() not in language.function_words
        if k in taken:
            values[k] = _TAKEN
        elif is_content[k]:
            values[k] = (
                drop - OWN_WORD_COST + bonus * max(likeness(word.lower(), term_words), k in banned)
            )
        else:
            values[k] = FUNCTION_WORD_SHARE * drop - OWN_WORD_COST / 2
    words, evidence = _best_run(values)
    content = [k for k in words if is_content[k]]
    if not content:
        return Located(range(0), min(evidence, 0.0))
    return Located(range(content[0], content[-1] + 1), evidence)


def _best_run(values: np.ndarray) -> tuple[range, float]:
    """The consecutive items, at least one, with the largest sum; and that sum."""
    best, best_sum = range(0), -np.inf
    start, total = 0, 0.0
    for k, value in enumerate(values.tolist()):
        if total <= 0:
            start, total = k, 0.0
        total += value
        if total > best_sum:
            best, best_sum = range(start, k + 1), total
    return best, best_sum


def _split(text: str) -> list[str]:
    return text.lower().replace("-", " ").split()
