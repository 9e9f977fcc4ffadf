"""The rules LETTER_FOR_LETTER and SUBSTRING, as plain string operations.

The decoder's automaton is tested against these.
"""

import re
import unicodedata
from collections.abc import Iterator

from ..records import Span

_PARTICLE_LETTER = re.compile("[가-힣]")


def is_word_character(character: str) -> bool:
    """A letter, a digit, or a mark that belongs to one."""
    return character.isalnum() or unicodedata.category(character).startswith("M")


def may_begin_a_particle(character: str) -> bool:
    """Whether it may stand straight after a term, in a language that has particles."""
    return _PARTICLE_LETTER.match(character) is not None


def capitalised(term: str) -> str:
    """The term as it would open a sentence."""
    return term[:1].upper() + term[1:]


def letter_for_letter(
    text: str, term: str, spaced: bool, particles: bool = False
) -> Iterator[Span]:
    """The term's places, without overlap. A text may start with its capitalised form.

    In a `spaced` language no letter or digit may stand beside it, but for `particles` after it.
    """

    def is_free(start: int, end: int) -> bool:
        before, after = text[max(start - 1, 0) : start], text[end : end + 1]
        if particles and may_begin_a_particle(after):
            after = ""
        return not (spaced and any(map(is_word_character, before + after)))

    if not term:
        return
    position = 0
    if text.startswith(capitalised(term)) and is_free(0, len(capitalised(term))):
        position = len(capitalised(term))
        yield 0, position
    while (start := text.find(term, position)) >= 0:
        position = start + 1
        if is_free(start, start + len(term)):
            position = start + len(term)
            yield start, position


def substrings(text: str, term: str, ignore_case: bool) -> Iterator[Span]:
    """The term's places, without overlap, even inside words."""
    if term:
        for match in re.finditer(re.escape(term), text, re.IGNORECASE if ignore_case else 0):
            yield match.span()
