"""Finding the spans of terms that a file gives as strings alone."""

import re
from dataclasses import replace

from ..records import Sentence, Span


def with_spans(sentence: Sentence) -> tuple[Sentence, list[str]]:
    """The sentence with its terms placed, the longest first; and the strings that it lacks."""
    terms, absent = list(sentence.terms), []
    for side in ("src", "tgt"):
        text, key = getattr(sentence, side), f"{side}_span"
        taken = [span for term in terms if (span := getattr(term, key))]
        loose = [
            k for k, term in enumerate(terms) if getattr(term, side) and not getattr(term, key)
        ]
        strings = {k: getattr(terms[k], side) for k in loose if text is not None}
        for k in sorted(strings, key=lambda k: -len(strings[k])):
            if span := _best_place(text, strings[k], taken):
                taken.append(span)
                terms[k] = replace(terms[k], **{side: text[span[0] : span[1]], key: span})
            else:
                absent.append(strings[k])
    return replace(sentence, terms=tuple(terms)), absent


def _best_place(text: str, term: str, taken: list[Span]) -> Span | None:
    """A place that is free, then one that is a whole word, then one in the same case."""

    def faults(span: Span) -> tuple[bool, bool, bool]:
        start, end = span
        beside = text[max(start - 1, 0) : start] + text[end : end + 1]
        overlaps = any(a < end and start < b for a, b in taken)
        return overlaps, any(c.isascii() and c.isalnum() for c in beside), text[start:end] != term

    places = re.finditer(f"(?=({re.escape(term)}))", text, re.IGNORECASE)
    return min((match.span(1) for match in places), key=faults, default=None)
