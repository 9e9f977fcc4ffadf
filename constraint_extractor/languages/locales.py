"""What the Unicode CLDR says about a language: how it writes numbers, and its plural categories."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol, get_group_symbol

from .language import Language

OTHER = "other"  # the plural category that every language has
_TRIED = range(1, 200)  # numbers that show how a plural rule behaves
_USUAL_EXAMPLE = 37  # past the days of a month and the numbers that are written as words


class Separators(NamedTuple):
    """How a language writes 1,250.5."""

    group: str
    decimal: str


@cache
def locale_of(language: Language) -> Locale | None:
    """The data for its region if there is any, or else for the language."""
    for tag in (language.tag.replace("-", "_"), language.code) if language.is_named else ():
        try:
            return Locale.parse(tag)
        except UnknownLocaleError, ValueError:
            continue
    return None


@cache
def separators(language: Language) -> Separators | None:
    """None if the language is not known."""
    locale = locale_of(language)
    return Separators(get_group_symbol(locale), get_decimal_symbol(locale)) if locale else None


@cache
def plural_categories(language: Language, ordinal: bool = False) -> dict[str, list[int]]:
    """Each category, such as `one` or `few`, with the small numbers that select it.

    The result is empty if the language is not known.
    """
    locale = locale_of(language)
    if locale is None:
        return {}
    rule = locale.ordinal_form if ordinal else locale.plural_form
    names = [name for name in ("zero", "one", "two", "few", "many") if name in rule.tags]
    return {name: [n for n in (*_TRIED, 0) if rule(n) == name] for name in (*names, OTHER)}


def example_of(numbers: Sequence[int]) -> int:
    """Of the numbers that select a plural form, one to translate that form for."""
    return numbers[0] if numbers and _USUAL_EXAMPLE not in numbers else _USUAL_EXAMPLE
