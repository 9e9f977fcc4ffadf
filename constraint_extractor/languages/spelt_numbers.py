"""Whether a text has a given number in words, in any language that the Unicode CLDR can spell."""

from contextlib import suppress
from functools import cache, lru_cache

import regex
from unicode_rbnf import FormatPurpose, RbnfEngine

from .language import Language

_LARGEST = 10**6
_SHORTEST_STEM = 3  # letters
_MARKS = regex.compile(r"[\xad\u0591-\u05c7\u064b-\u0652]")  # soft hyphens, and optional vowels
# A word may have a conjunction or an article written onto its front.
_CLITICS = {"ar": "[وفبلك]?(?:ال)?", "he": "[ובלמשה]{0,2}"}


def spells(text: str, number: int, language: Language) -> bool:
    """In any gender or case, as a cardinal or an ordinal, and perhaps as the start of a word."""
    pattern = _pattern(number, language.code) if 0 <= number <= _LARGEST else None
    return pattern is not None and pattern.search(_MARKS.sub("", text)) is not None


def can_spell(language: Language) -> bool:
    """Whether the language's words for numbers are known."""
    return _engine(language.code) is not None


@cache
def _engine(code: str) -> RbnfEngine | None:
    code = {"nb": "no"}.get(code, code)
    return RbnfEngine.for_language(code) if code in RbnfEngine.get_supported_languages() else None


@lru_cache(1 << 12)
def _pattern(number: int, code: str) -> regex.Pattern[str] | None:
    if (engine := _engine(code)) is None:
        return None
    spellings: set[str] = set()
    for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
        # Some languages have no ordinals, and the library lacks a few of the CLDR's constructs.
        with suppress(Exception):
            spellings.update(engine.format_number(number, purpose).text_by_ruleset.values())
    stems = {_stem(_MARKS.sub("", text).strip()) for text in spellings if text.strip()}
    if not stems:
        return None
    start = "" if code in ("th", "lo", "km", "my") else rf"(?<!\p{{L}}){_CLITICS.get(code, '')}"
    return regex.compile(f"(?i){start}(?:{'|'.join(sorted(stems))})")


def _stem(word: str) -> str:
    """A pattern. A long word may change its last letter, and a short one must stand whole."""
    if len(word) < _SHORTEST_STEM:
        return regex.escape(word) + r"(?![\p{Latin}\p{Cyrillic}])"
    return regex.escape(word[: max(len(word) - 1, _SHORTEST_STEM)])
