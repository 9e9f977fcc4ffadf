"""Whether a word is spelt like others, as a name or a loanword is like its source."""

from collections.abc import Iterable
from difflib import SequenceMatcher

_LEAST_LIKENESS = 0.6  # of a word's letters, for it to pass as another spelling
_SHORTEST_ALIKE = 3  # letters


def likeness(word: str, others: Iterable[str]) -> float:
    """From 0 to 1, how nearly the word is one of the others."""
    best = 0.0
    for other in others:
        if min(len(word), len(other)) >= _SHORTEST_ALIKE and word[0] == other[0]:
            best = max(best, SequenceMatcher(None, word, other).ratio())
    return best if best >= _LEAST_LIKENESS else 0.0
