"""From the translation of a hidden text to one with the source's markup."""

import re
from bisect import bisect_left
from collections.abc import Container
from dataclasses import replace

from ..records import Span
from . import printf
from .hidden import Element, Hidden
from .placing import Insertion, TagPlacer, Target
from .recognising import Kind
from .segments import Segment


def restore(hidden: Hidden, target: Target, src_function_words: Container[str]) -> str:
    """The translation with each placeholder's original, and with the tags around their words."""
    originals = (placeholder.original for placeholder in hidden.placeholders)
    changes = dict(zip(target.placeholders, originals))
    for start, end in target.repeats:
        follows_a_space = target.text[:start].endswith(" ")
        changes[start - 1 if follows_a_space else start, end] = ""
    elements = _without_entities(hidden.elements, target.text, list(target.whole), changes)
    insertions = TagPlacer(hidden, target, src_function_words).insertions(elements)
    text = _written(target.text, insertions, changes).strip()
    for tag in hidden.tight_breaks:
        text = tag.join(re.split(f" ?{re.escape(tag)} ?", text))
    return _in_order(text, hidden.in_order)


def _written(text: str, insertions: list[Insertion], changes: dict[Span, str]) -> str:
    """The text with the insertions, and with other text in some spans that hold none."""
    pieces, position, done = [], 0, 0
    for (start, end), new in [*sorted(changes.items()), ((len(text), len(text)), "")]:
        until = bisect_left(insertions, start + 1, key=lambda insertion: insertion[0])
        for at, mark in insertions[done:until]:
            pieces += [text[position:at], mark]
            position = max(at, position)
        pieces += [text[position:start], new]
        position, done = end, until
    return "".join(pieces)


def _in_order(text: str, in_order: list[str]) -> str:
    """The text with the parts that are filled by their order in that of the source.

    The search has seen to that, but for those that were put back as tags are.
    """
    if len(set(in_order)) < 2:
        return text
    spans = [
        (start, end)
        for start, end, kind, _ in Segment.of(text).protected
        if kind is Kind.PLACEHOLDER and printf.is_filled_in_order(text[start:end])
    ]
    return _written(text, [], dict(zip(spans, in_order))) if len(spans) == len(in_order) else text


def _without_entities(
    elements: list[Element], text: str, whole: list[Span], changes: dict[Span, str]
) -> list[Element]:
    """An entity whose character the translation has takes its place, as one of the `changes`."""
    others = []
    for element in elements:
        place = _free_place(element.shown, text, [*whole, *changes]) if element.shown else None
        if place is None:
            children = _without_entities(element.children, text, whole, changes)
            others.append(replace(element, children=children))
        else:
            changes[place, place + 1] = element.opening
    return others


def _free_place(character: str, text: str, taken: list[Span]) -> int | None:
    """Where the text first has the character outside the `taken` spans."""
    places = (match.start() for match in re.finditer(re.escape(character), text))
    return next((k for k in places if not any(start <= k < end for start, end in taken)), None)
