"""A term that shares its words with another: `cas confirmé` in `cas suspects ou confirmés`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..languages.function_words import coordinators
from ..languages.language import Language
from ..records import Span
from .matcher import occurrences

_WORD = re.compile(r"[\w'’-]+")
_MOST_WORDS = 3  # that the other term has of its own
_START = 4  # letters by which a word is known in its forms, for a quick test


def coordinated(line: str, term: str, language: Language) -> Iterator[Span]:
    """For each such use of the term, the words that it does not share."""
    starts = [word[:_START] for word in term.lower().split()]
    if len(starts) < 2 or not all(start in line.lower() for start in starts):
        return
    words = list(_WORD.finditer(line))
    for k, word in enumerate(words):
        if word[0] not in coordinators(language.code):
            continue
        for first in range(max(k - _MOST_WORDS, 1), k):  # `cas [suspects ou] confirmés`
            for _, end in _across(line, (words[first].start(), word.end() + 1), term, language):
                yield word.end() + 1, end
        for last in words[k + 1 : k + 1 + _MOST_WORDS]:  # `suspected [or confirmed] cases`
            for start, _ in _across(line, (word.start(), last.end() + 1), term, language):
                yield start, word.start() - 1


def _across(line: str, cut: Span, term: str, language: Language) -> Iterator[Span]:
    """Where the line has the term around the cut, once that is taken out."""
    before, after = line[: cut[0]], line[cut[1] :]
    last, first = before.rstrip().rpartition(" ")[2].lower(), after.partition(" ")[0].lower()
    starts = [word[:_START] for word in term.lower().split()]
    if not any(one in last and other in first for one, other in pairwise(starts)):
        return
    for start, end in occurrences(before + after, term, language):
        if start < cut[0] < end:
            yield start, end + cut[1] - cut[0]
