"""Whether a translation holds a term, as plain string operations.

The decoder's automaton (`search/`) is tested against these.
"""

import unicodedata
from collections.abc import Iterator

from ..records import Span


def is_word_character(character: str) -> bool:
    """A letter, a digit, or a mark that belongs to one."""
    return character.isalnum() or unicodedata.category(character).startswith("M")


def capitalised(term: str) -> str:
    return term[:1].upper() + term[1:]


def occurrences(text: str, term: str, spaced: bool = True) -> Iterator[Span]:
    """The term's places, without overlap. A text may start with its capitalised form.

    In a `spaced` language no letter or digit may stand beside it.
    """
    if text.startswith(capitalised(term)) and _is_free(text, 0, len(capitalised(term)), spaced):
        position = len(capitalised(term))
        yield 0, position
    else:
        position = 0
    while term and (start := text.find(term, position)) >= 0:
        position = start + 1
        if _is_free(text, start, start + len(term), spaced):
            position = start + len(term)
            yield start, position


def holds(text: str, term: str, spaced: bool = True) -> bool:
    return any(occurrences(text, term, spaced))


def _is_free(text: str, start: int, end: int, spaced: bool) -> bool:
    beside = text[max(start - 1, 0) : start] + text[end : end + 1]
    return not (spaced and any(map(is_word_character, beside)))
