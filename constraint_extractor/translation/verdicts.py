"""Holding a translation of one sentence to the rules of `checking`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..checking.completeness import doubt_about
from ..checking.numbers import NumberFault, number_faults
from ..checking.terms import TermUse, term_uses, wording
from ..languages.language import Language
from ..markup.recognising import STANDS_FOR_A_WORD, Kind
from ..markup.segments import Segment
from ..matching.overlap import overlaps
from ..records import Span
from ..search.vocabulary import UNKNOWN
from .line import Line

_WORD_WITH_A_GAP = re.compile(rf"\w*{UNKNOWN}[\w{UNKNOWN}]*")
_NEVER_ADDED = (Kind.TAG, Kind.BREAK, Kind.PLACEHOLDER)


class Severity(NamedTuple):
    """Counts of faults, the gravest first. Of two translations, that with the lesser is better."""

    terms: int = 0  # missing, banned or out of order; a placeholder is a term
    quantities: int = 0  # with markup that is not the source's
    doubts: int = 0  # it may be incomplete
    misfits: int = 0  # it is too long, or has a placeholder twice


@dataclass(frozen=True)
class Verdict:
    """What is wrong with a translation."""

    use: TermUse
    is_out_of_order: bool = False
    repeated_placeholders: list[Span] = field(default_factory=list)
    numbers: list[NumberFault] = field(default_factory=list)
    added_markup: list[Span] = field(default_factory=list)
    doubt: str = ""
    is_too_long: bool = False

    @property
    def severity(self) -> Severity:
        """Its faults, counted."""
        return Severity(
            self.use.spans.count(None) + len(self.use.banned) + self.is_out_of_order,
            len(self.numbers) + len(self.added_markup),
            int(bool(self.doubt)),
            len(self.repeated_placeholders) + self.is_too_long,
        )


def verdicts(
    pairs: Sequence[tuple[Line, str]], languages: tuple[Language, Language], check: bool
) -> list[Verdict]:
    """For each line and translation. Unless `check` is set, only terms and markup are judged."""
    sentences, texts = [line.sentence for line, _ in pairs], [text for _, text in pairs]
    uses = term_uses(sentences, texts, languages[1])
    return [_verdict(line, text, use, languages, check) for (line, text), use in zip(pairs, uses)]


def _verdict(
    line: Line, text: str, use: TermUse, languages: tuple[Language, Language], check: bool
) -> Verdict:
    source, placeholders = line.source.text, line.sentence.terms[line.first_placeholder :]
    is_out_of_order = all(use.spans) and not all(_is_in_order(line, c, use) for c in line.chains)
    places = {place.span for term in placeholders for place in use.places[wording(term)]}
    repeated = sorted(places.difference(use.spans))
    added_markup = _added_markup(line, text, use) if line.hidden or check else []
    if not check or not source:
        return Verdict(use, is_out_of_order, repeated, added_markup=added_markup)
    if gap := _WORD_WITH_A_GAP.search(text):
        doubt = f"the model cannot write a letter of '{gap[0]}'"
    else:
        doubt = doubt_about(source, text, languages)
    is_too_long = line.max_length is not None and len(text) > line.max_length
    numbers = _number_faults(line, text, use, languages)
    return Verdict(use, is_out_of_order, repeated, numbers, added_markup, doubt, is_too_long)


def _is_in_order(line: Line, chain: Sequence[int], use: TermUse) -> bool:
    position = 0
    for index in chain:
        places = use.places[wording(line.sentence.terms[index])]
        end = next((place.span[1] for place in places if place.span[0] >= position), None)
        if end is None:
            return False
        position = end
    return True


def _added_markup(line: Line, text: str, use: TermUse) -> list[Span]:
    """The tags and placeholders that the model has made up."""
    segment = Segment.of(text)
    of_terms = [place.span for places in use.places.values() for place in places]
    return [
        (part.start, part.end)
        for part in segment.protected
        if part.kind in _NEVER_ADDED and segment.text_of(part) not in line.source.text
        if part.kind not in STANDS_FOR_A_WORD or text[part.start] != "&"
        if not overlaps((part.start, part.end), of_terms)
    ]


def _number_faults(
    line: Line, text: str, use: TermUse, languages: tuple[Language, Language]
) -> list[NumberFault]:
    """A number inside a term is the glossary's business: 三条 is `Sanjo`.

    The terms may also be what explains a number, as the era is in 寛永17年（1640年）. So a fault
    counts only if it is one both with the terms and without them.
    """
    terms = line.sentence.terms[: line.first_placeholder]
    placed = [(term.src_span, span) for term, span in zip(terms, use.spans) if term.src_span]
    source, target = _without_tags(line.source.text), _without_tags(text)
    faults = number_faults(source, target, languages)
    if faults and placed:
        known = set(map(_subject, faults))
        source = _blanked(source, [src_span for src_span, _ in placed])
        target = _blanked(target, [span for _, span in placed if span])
        faults = [f for f in number_faults(source, target, languages) if _subject(f) in known]
    of_terms = [span for span in use.spans if span]
    return [f for f in faults if f.src_span or not overlaps(f.tgt_span or (0, 0), of_terms)]


def _subject(fault: NumberFault) -> str:
    """The numeral or the sign that a fault is about."""
    return fault.quantity.numeral if fault.quantity else fault.expected


def _without_tags(text: str) -> str:
    """A chat model is shown them, and their brackets and digits are no signs or numbers."""
    if "<" not in text:
        return text
    tags = (part for part in Segment.of(text).protected if part.kind in (Kind.TAG, Kind.BREAK))
    return _blanked(text, [(part.start, part.end) for part in tags])


def _blanked(text: str, spans: list[Span]) -> str:
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text
