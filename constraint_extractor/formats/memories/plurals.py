"""Gettext's `Plural-Forms`, such as `nplurals=2; plural=(n != 1);`."""

import gettext
import re
from contextlib import suppress
from functools import cache

from ...errors import InputError
from ...languages.language import Language
from ...languages.locales import example_of
from ...markup import printf
from ...markup.recognising import Kind, protected_parts
from ..files import File

_TRIED = range(200)  # numbers that show how a formula behaves
_COUNT_NAME = re.compile(r"(?i)(?:\b|_)(?:n|count|num|number|total)(?:\b|_)")
_MANY = 5  # numbers, from which on msgfmt wants a form to show which one is meant


def count_of(plural_forms: str) -> int:
    """How many forms there are; 0 if the header does not say, as a template's does not."""
    found = re.search(r"nplurals\s*=\s*(\d)\b", plural_forms)
    return int(found[1]) if found else 0


@cache
def _forms(plural_forms: str) -> list[int]:
    """The form of each number in `_TRIED`. A formula that cannot be read is taken for English's."""
    if formula := re.search(r"plural\s*=([^;]+)", plural_forms):
        with suppress(ValueError, SyntaxError, ZeroDivisionError):
            return list(map(gettext.c2py(formula[1].strip()), _TRIED))
    return [int(number != 1) for number in _TRIED]


def singular_form(plural_forms: str) -> int:
    """The form that the number one takes."""
    return _forms(plural_forms)[1]


def numbers_of(plural_forms: str, form: int) -> list[int]:
    """The small numbers that take a form. Zero comes last, as it is the least typical."""
    numbers = [number for number, own in enumerate(_forms(plural_forms)) if own == form]
    return sorted(numbers, key=lambda number: number == 0)


def serves_many(plural_forms: str, form: int) -> bool:
    """Whether a form is that of many numbers."""
    return len(numbers_of(plural_forms, form)) >= _MANY


def counted_by(source: str, plural_forms: str, form: int) -> tuple[tuple[str, int], ...]:
    """The source's variable for its count, if it has one, with a number that selects the form."""
    parts = (part for part in protected_parts(source) if part.kind is Kind.PLACEHOLDER)
    variables = [text for start, end, *_ in parts if (text := source[start:end]) != "%%"]
    # The count is the variable that is named as one; or else the first number, or the only one.
    counts = [*filter(_COUNT_NAME.search, variables), *filter(printf.writes_a_number, variables)]
    if len(variables) == 1:
        counts = variables
    number = example_of(numbers_of(plural_forms, form))
    return tuple((count, number) for count in counts[:1])


def usual_plural_forms(tag: str, file: File) -> str:
    """The header that a language's catalogues usually have."""
    from babel import UnknownLocaleError
    from babel.messages.plurals import get_plural

    try:
        return get_plural(Language.of(tag).code).plural_forms
    except UnknownLocaleError, ValueError:
        message = f"the plural forms of '{tag}' are not known; add Plural-Forms to its header"
        raise InputError(message, file) from None
