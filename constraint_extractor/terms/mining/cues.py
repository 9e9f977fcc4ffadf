"""What the wording around one use of a phrase shows: that it is a term, or that it is none."""

from functools import cache

import numpy as np

from ...languages.language import Language
from ...languages.locales import locale_of
from .keys import Pieces, RunKeys
from .layout import on_both_sides
from .phrases import Phrases
from .text import Role

_NAME_MARKS = "「『《〈", "」』》〉"  # the opening ones, and the closing ones
_QUOTATION_MARKS = _NAME_MARKS[0] + "\"“„«‘'", _NAME_MARKS[1] + "\"”“»’'"


def is_quoted(phrases: Phrases) -> np.ndarray:
    """Whether each fills a pair of quotation marks, as a term does where it is defined."""
    return _is_between(phrases, *_QUOTATION_MARKS)


def is_marked_as_a_name(phrases: Phrases) -> np.ndarray:
    """Whether each fills the brackets that Chinese and Japanese put around a name or a title."""
    return _is_between(phrases, *_NAME_MARKS)


def _is_between(phrases: Phrases, opening: str, closing: str) -> np.ndarray:
    text = phrases.text
    opens = np.append(False, text.is_written(*opening)) & ~text.opens_line
    closes = np.append(text.is_written(*closing), False) & ~text.opens_line
    return opens[phrases.start] & closes[phrases.end]


def is_abbreviated(phrases: Phrases) -> np.ndarray:
    """Whether each is a long form with its acronym after it in brackets, or is that acronym.

    The two start with the same letter: `personal protective equipment (PPE)`.
    """
    text = phrases.text
    is_bracketed = np.roll(text.is_written("(", "（"), 1) & np.roll(text.is_written(")", "）"), -1)
    acronyms = np.flatnonzero(is_bracketed & text.is_in_capitals)
    found = np.zeros(len(phrases), bool)
    long_forms = np.flatnonzero(np.isin(phrases.end + 1, acronyms))
    start, end = phrases.start[long_forms], phrases.end[long_forms]
    words = phrases.total(text.is_content)[long_forms]
    surfaces, forms = text.side.surfaces, text.side.tokens
    for row, first, acronym, size in zip(long_forms, forms[start], forms[end + 1], words):
        capitals = [letter for letter in surfaces[acronym] if letter.isupper()]
        found[row] = surfaces[first][0].upper() == capitals[0] and 2 * size >= len(capitals)
    is_word = phrases.end - phrases.start == 1
    return found | (is_word & np.isin(phrases.start, phrases.end[found] + 1))


def is_inside_a_name(phrases: Phrases) -> np.ndarray:
    """Whether a compound with capitals goes on past an end of each, as `Hong Kong` does."""
    text = phrases.text
    goes_on = on_both_sides(text.has_capital) & ~text.is_edge
    return goes_on[phrases.start] | goes_on[phrases.end]


def is_numbered(phrases: Phrases) -> np.ndarray:
    """Whether each has a number in digits, or is joined to one, as 年春 is in 1967年春."""
    text = phrases.text
    is_number = text.opens_with_a_digit & (text.role == Role.NUMBER) & ~text.is_piece
    is_joined = np.append(False, is_number) & ~text.follows_space
    return (phrases.total(is_number) > 0) | is_joined[phrases.start]


def is_date_or_country(phrases: Phrases) -> np.ndarray:
    """Whether each is the name of a month, a day of the week, a country or a language."""
    text = phrases.text
    written = RunKeys(Pieces.of("\0".join([*text.side.surfaces, ""]))[text.side.tokens])
    return np.isin(written.sums(phrases.start, phrases.end), _common_names(text.language))


@cache
def _common_names(language: Language) -> np.ndarray:
    """The sums of those that the Unicode CLDR lists, without their spaces."""
    locale = locale_of(language)
    if locale is None:
        return np.zeros(0, np.uint64)
    tables = locale.months["format"]["wide"], locale.days["format"]["wide"], locale.territories
    languages = [name for code, name in locale.languages.items() if len(code) == 2]
    names = [*(name for table in tables for name in table.values()), *languages]
    return Pieces.of("".join(f"{name.replace(' ', '')}\0" for name in names)).value
