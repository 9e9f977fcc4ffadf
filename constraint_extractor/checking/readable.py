"""A unit as its reader gets it: one branch of a message, and letters in place of entities."""

import html
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from ..markup.recognising import Kind
from ..markup.segments import Segment
from ..markup.selectors import Selector, selectors_in

OTHER = "other"  # the branch that every plural and select must have
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,10}|#[0-9]{2,6}|#x[0-9A-Fa-f]{2,5});")
_KEY_IN_A_WORD = re.compile(r"(?<=\w)[&_~](?=[^\W\d_])")
_PERCENT_FIRST = re.compile(
    r"%([0-9]+(?:[.,][0-9]+)?)(?![$0-9]|[.0-9]*[a-z]\b)"
)  # as Turkish writes it
_MOST_PIPED_FORMS, _LONGEST_PIPED = 6, 500
_LEAST_LIKENESS = 0.7  # of a singular and its plural


def readable(src: Segment, tgt: Segment) -> tuple[str, str]:
    """The two texts, for every rule but that of markup."""
    source, target = (_with_letters(with_one_branch(segment.text)) for segment in (src, tgt))
    if is_piped_plural(source):
        source, target = source.rpartition("|")[2], target.rpartition("|")[2]
    source, target = with_percent_last(source, target), with_percent_last(target, source)
    if any(part.kind is Kind.ACCESS_KEY for part in src.protected):
        keys = _KEY_IN_A_WORD.findall(target)
        is_known = any(part.kind is Kind.ACCESS_KEY for part in tgt.protected)
        if len(keys) == 1 and not is_known:  # `D&NS`, which by itself could be a name like `R&D`
            target = _KEY_IN_A_WORD.sub("", target)
    return source, target


def with_one_branch(text: str) -> str:
    """Each selector gives way to its most general branch."""
    if "{" not in text:
        return text
    for selector in reversed(list(selectors_in(text))):
        start, end = selector.span
        text = text[:start] + with_one_branch(general_branch(selector)) + text[end:]
    return text


def general_branch(selector: Selector) -> str:
    """`other`, or else the last."""
    return selector.branches.get(OTHER, list(selector.branches.values())[-1])


def all_selectors(text: str) -> Iterator[Selector]:
    """With those that are inside others."""
    for selector in selectors_in(text):
        yield selector
        for branch in selector.branches.values():
            yield from all_selectors(branch)


def is_piped_plural(text: str) -> bool:
    """Whether it is a singular and a plural with `|` between them, as Symfony and Vue have it."""
    if not 0 < text.count("|") < _MOST_PIPED_FORMS or len(text) > _LONGEST_PIPED:
        return False
    *_, singular, plural = text.split("|")
    return SequenceMatcher(None, singular, plural).ratio() >= _LEAST_LIKENESS


def with_percent_last(text: str, other: str) -> str:
    """`5%` for the `%5` that looks like a placeholder, if the other side has it as a number."""

    def turned(found: re.Match[str]) -> str:
        digits = re.sub("[.,]", "[.,]", found[1])
        is_number = re.search(rf"(?<![%\d]){digits}(?!\d)", other) and found[0] not in other
        return f"{found[1]}%" if is_number else found[0]

    return _PERCENT_FIRST.sub(turned, text) if "%" in text else text


def _with_letters(text: str) -> str:
    def letter(entity: re.Match[str]) -> str:
        character = html.unescape(entity[0])
        return character if character.isalpha() else entity[0]

    return _ENTITY.sub(letter, text) if "&" in text else text
