"""Comparing the language tags that files and users give."""

import re
from collections.abc import Iterable
from functools import cache

import langcodes

from ..languages.language import Language
from ..languages.scripts import OTHER

_RECOGNISED_SCRIPTS = ("Jpan", "Hans", "Hant", "Kore", "Thai")  # `guess` never calls them OTHER
_NO_USUAL_REGION = {"pt"}  # Brazil's to Unicode, and Portugal's to gettext
_REGION_IN_WORDS = re.compile(r"([A-Z][a-z]{3,})_([A-Z][A-Za-z_]{2,})")  # memoQ's Chinese_Taiwan


def same(first: str, second: str) -> bool:
    """Whether two tags name one language."""
    return Language.of(first).same_as(Language.of(second))


def distinct(tags: Iterable[str]) -> list[str]:
    """The first tag for each language."""
    kept: list[str] = []
    for tag in tags:
        if not best_match(tag, kept):
            kept.append(tag)
    return kept


def best_match(tag: str, available: Iterable[str]) -> str | None:
    """Of the tags that name its language, the nearest in region and script."""
    language = Language.of(tag)

    def distance(other: str) -> tuple[bool, bool, bool]:
        script_differs = Language.of(other).script != language.script
        return other != tag, short_tag(other) != short_tag(tag), script_differs

    return min((other for other in available if same(tag, other)), key=distance, default=None)


def other_regions[T](tags: dict[T, str], wanted: str) -> set[T]:
    """Those for another region than `wanted`'s, such as `pt_PT` for `pt-BR`, if any is for it."""
    alike = {key for key, tag in tags.items() if same(tag, wanted)}
    own = {key for key in alike if short_tag(tags[key]) == short_tag(wanted)}
    return alike - own if own else set()


@cache
def short_tag(tag: str) -> str:
    """A tag without what goes without saying: `ja` for `ja-JP` or `Japanese`; but `en-GB`."""
    language = Language.of(tag)
    if not language.is_named:
        return tag
    usual = langcodes.Language.get(language.code).maximize()
    found = re.search(r"[-_(]([A-Za-z]{2}|\d{3})\b", tag)
    region = found[1].upper() if found and found[1].upper() != "XX" else None
    if region and (region != usual.territory or language.code in _NO_USUAL_REGION):
        with_region = f"{language.code}-{region}"
        if Language.of(with_region).script == language.script:
            return with_region
    if language.script != usual.script:
        return f"{language.code}-{language.script}"
    return language.code


def heading_language(heading: str) -> str | None:
    """The language that a column's heading names, as a tag, if it names one."""
    if found := _REGION_IN_WORDS.fullmatch(heading):
        heading = f"{found[1]} ({found[2].replace('_', ' ')})"
    return heading if Language.named(heading) else None


def fit(tag: str | None, text: str | None) -> int:
    """2 if text that `guess` names so is in this language, 1 if it may be, and 0 if it is not."""
    if not tag or not text or not Language.of(tag).is_named:
        return 1
    language, guessed = Language.of(tag), Language.of(text)
    if text == OTHER:
        return int(language.script not in _RECOGNISED_SCRIPTS)
    if language.code == guessed.code:
        return 2
    both_unspaced = not language.has_spaces and not guessed.has_spaces
    return int(both_unspaced or language.script == guessed.script)
