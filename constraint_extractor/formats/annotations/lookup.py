"""Giving spans to the terms that a file lists for a sentence as strings alone.

The file says that they are there, so this only chooses a place. Whether a text holds a term at
all is for `matching/` to say.
"""

import re
from dataclasses import replace
from typing import Any

from ...records import Sentence, Span, Term


def with_spans(sentence: Sentence) -> tuple[Sentence, list[str]]:
    """The sentence with its terms placed, the longest first; and the strings that it lacks."""
    terms, absent = list(sentence.terms), []
    for side in ("src", "tgt"):
        if (text := getattr(sentence, side)) is not None:
            absent += _place(terms, side, text)
    return replace(sentence, terms=tuple(terms)), absent


def _place(terms: list[Term], side: str, text: str) -> list[str]:
    """Give each term without a span on this side the best place that is free, or else the best."""
    taken = bytearray(len(text))
    loose: dict[str, list[int]] = {}
    for number, term in enumerate(terms):
        if span := getattr(term, f"{side}_span"):
            _take(taken, span)
        elif string := getattr(term, side):
            loose.setdefault(string, []).append(number)
    absent = []
    for string in sorted(loose, key=len, reverse=True):
        places = _places(text, string)
        if not places:
            absent += [string] * len(loose[string])
            continue
        free = (span for span in places if not any(taken[span[0] : span[1]]))
        for number in loose[string]:
            start, end = span = next(free, places[0])
            _take(taken, span)
            placed: dict[str, Any] = {side: text[start:end], f"{side}_span": span}
            terms[number] = replace(terms[number], **placed)
    return absent


def _take(taken: bytearray, span: Span) -> None:
    start, end = span
    taken[start:end] = b"\1" * (end - start)


def _places(text: str, string: str) -> list[Span]:
    """Where the string stands: first as a whole word, and then in the same case."""

    def faults(span: Span) -> tuple[bool, bool]:
        start, end = span
        beside = text[max(start - 1, 0) : start] + text[end : end + 1]
        return any(c.isascii() and c.isalnum() for c in beside), text[start:end] != string

    found = re.finditer(f"(?=({re.escape(string)}))", text, re.IGNORECASE)
    return sorted((match.span(1) for match in found), key=faults)
