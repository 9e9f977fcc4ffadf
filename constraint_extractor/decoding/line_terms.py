"""What a line's translation must and must not hold, as the user means it and the Matcher judges."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ..errors import InputError
from ..formats.constraints import MAX_BANS, MAX_TERM, MAX_TERMS
from ..languages.language import Language
from ..matching.letters import is_word_character
from ..matching.matcher import Matcher, Rule, occurrences
from ..records import Sentence, Span, Term

_NOT_TEXT = re.compile("[\ud800-\udfff]")
_JOINTS = (" ", ", ", " / ", " ; ", " · ")


@dataclass(frozen=True)
class RequiredTerm:
    """A term with all its occurrences in the line."""

    names: tuple[str, ...]  # any one of them will do
    rule: Rule
    times: int  # it must occur this often in any case
    src: str | None = None
    src_spans: tuple[Span, ...] = ()  # each gets an occurrence of its own, if it is translated
    ordered: bool = False  # it comes after the term before it

    @property
    def most(self) -> int:
        """How many occurrences the source can account for."""
        return max(self.times, len(self.src_spans))


@dataclass(frozen=True)
class LineTerms:
    """A line's terms and bans."""

    language: Language  # of the translation
    required: tuple[RequiredTerm, ...] = ()
    banned: tuple[str, ...] = ()  # letter for letter
    banned_forms: tuple[str, ...] = ()  # in any form

    def __bool__(self) -> bool:
        return bool(self.required) or self.has_bans

    @classmethod
    def of(
        cls, sentence: Sentence, src_language: Language, language: Language, ordered: bool = False
    ) -> "LineTerms":
        """Without the names that hold a banned phrase. Raises if that leaves a term none."""
        terms = [term for term in sentence.terms if term.tgt and term.tgt.strip()]
        _check_limits(terms, sentence.banned)
        forms = dict.fromkeys(filter(None, sentence.banned_forms))
        literal = dict.fromkeys(
            phrase for phrase in sentence.banned if phrase and phrase not in forms
        )
        bans = cls(language, (), tuple(literal), tuple(forms))
        groups: dict[object, list[Term]] = {}
        for k, term in enumerate(terms):
            key = k if ordered else (frozenset(_names(term)), term.dictionary_form)
            groups.setdefault(key, []).append(term)
        places = _source_places(sentence.src or "", terms, src_language)
        allowed = set(bans.allowed([name for term in terms for name in _names(term)]))
        required = [_required(group, places, allowed) for group in groups.values()]
        if ordered:
            required[1:] = [replace(term, ordered=True) for term in required[1:]]
        return replace(bans, required=tuple(required))

    @property
    def has_bans(self) -> bool:
        """Whether any phrase is banned."""
        return bool(self.banned or self.banned_forms)

    @property
    def is_ordered(self) -> bool:
        """Whether some of the terms must come in their order."""
        return any(term.ordered for term in self.required)

    def places(self, text: str) -> list[list[Span]]:
        """For each term, where the text holds it, in order and without overlap.

        A dictionary form that stands there letter for letter counts, whatever an analyser says.
        """
        inflecting = [term for term in self.required if term.rule is Rule.DICTIONARY_FORM]
        names = tuple(dict.fromkeys(name for term in inflecting for name in term.names))
        forms: dict[str, list[Span]] = {}
        if names:
            for _, start, end, number in _matcher(names, self.language).find_all([text]).rows():
                forms.setdefault(names[number], []).append((start, end))
        places = []
        for term in self.required:
            found = []
            for name in term.names:
                found += occurrences(text, name, self.language, Rule.LETTER_FOR_LETTER)
                if term.rule is Rule.DICTIONARY_FORM:
                    found += forms.get(name, [])
            places.append(_in_turn(found))
        return places

    def _ends(self, term: RequiredTerm, text: str, position: int) -> list[int]:
        """Where the term's occurrences end, of those that start at a position or later."""
        if self.language.has_spaces:  # nothing starts in the word at which the text is cut
            while 0 < position < len(text) and is_word_character(text[position - 1]):
                position += 1
        rest = " " * position + text[position:]
        return [
            end
            for name in term.names
            for _, end in occurrences(rest, name, self.language, term.rule)
        ]

    def banned_places(self, texts: Sequence[str]) -> list[list[Span]]:
        """Where each text holds a banned phrase."""
        places: list[list[Span]] = [[] for _ in texts]
        joined = "\n".join(texts)
        # A quick test first, as there may be thousands. The first letter may be a capital.
        literal = [phrase for phrase in self.banned if phrase[1:] in joined]
        matchers = [Matcher(literal, self.language, Rule.LETTER_FOR_LETTER)] if literal else []
        if self.banned_forms:
            matchers.append(_matcher(self.banned_forms, self.language))
        for matcher in matchers:
            for line, start, end, _ in matcher.find_all(texts).rows():
                places[line].append((start, end))
        return places

    def allowed(self, spellings: Sequence[str]) -> tuple[str, ...]:
        """The spellings that hold no banned phrase."""
        places = self.banned_places(spellings)
        return tuple(text for text, banned in zip(spellings, places) if not banned)

    def are_met(self, text: str) -> bool:
        """Whether the text holds every term as often as it must in any case, and no ban."""
        end = 0  # of the term before
        for term, places in zip(self.required, self.places(text)):
            if len(places) < term.times:
                return False
            if self.is_ordered:
                ends = self._ends(term, text, end if term.ordered else 0)
                if not ends:
                    return False
                end = min(ends)
        return not self.banned_places([text])[0]

    def with_more(self, required: Sequence[RequiredTerm], banned: str) -> "LineTerms":
        """The same with more terms, and with one more ban unless a term needs that phrase."""
        terms = (*self.required, *required)
        is_needed = not banned or any(banned in name for term in terms for name in term.names)
        bans = self.banned if is_needed else (*self.banned, banned)
        return replace(self, required=terms, banned=bans)

    def within(self, span: Span) -> "LineTerms":
        """The bans, and the terms that the source has in a span, counted from its start."""
        start, end = span
        required, follows = [], False
        for term in self.required:
            spans = tuple(
                (a - start, b - start) for a, b in term.src_spans if start <= a < b <= end
            )
            if spans:
                times, ordered = min(term.times, len(spans)), term.ordered and follows
                required.append(replace(term, times=times, src_spans=spans, ordered=ordered))
            follows = bool(spans)
        return replace(self, required=tuple(required))

    def shown(self) -> list[Term]:
        """The terms as a model that reads them is told them."""
        return [Term(term.src, term.names[0]) for term in self.required for _ in range(term.times)]

    def bare_text(self) -> str:
        """The terms alone, joined so that no banned phrase arises."""
        names = [term.tgt or "" for term in self.shown()]
        texts = self.allowed([joint.join(names) for joint in _JOINTS])
        if not texts:
            raise InputError("every way to join the terms holds a banned phrase")
        return texts[0]


def _names(term: Term) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(str.strip, (term.tgt or "", *term.alternatives))))


def _in_turn(spans: list[Span]) -> list[Span]:
    """The spans from left to right without overlap; of two that start together, the longer."""
    kept: list[Span] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or start >= kept[-1][1]:
            kept.append((start, end))
    return kept


def _check_limits(terms: Sequence[Term], banned: Sequence[str]) -> None:
    names = [name for term in terms for name in _names(term)]
    too_long = any(len(text) > MAX_TERM for text in (*names, *banned))
    if len(names) > MAX_TERMS or len(banned) > MAX_BANS or too_long:
        raise InputError(
            f"a line may have {MAX_TERMS} terms and {MAX_BANS:,} banned phrases "
            f"of {MAX_TERM} characters each"
        )
    if _NOT_TEXT.search("".join((*names, *banned))):
        raise InputError("a term or a banned phrase holds a lone surrogate, which is not text")


def _required(group: list[Term], places: dict[str, list[Span]], allowed: set[str]) -> RequiredTerm:
    """One term from its listings. A dictionary form is not forced again for a repeated source."""
    first = group[0]
    names = tuple(name for name in _names(first) if name in allowed)
    if not names:
        raise InputError(f"the term '{first.tgt}' is both required and banned")
    spans: set[Span] = set()
    for term in group:
        spans.update([term.src_span] if term.src_span else places.get(term.src or "", ()))
    if not first.dictionary_form:
        return RequiredTerm(names, Rule.LETTER_FOR_LETTER, len(group), first.src, (*sorted(spans),))
    times = max(sum(not term.src for term in group), 1)
    return RequiredTerm(names, Rule.DICTIONARY_FORM, times, first.src, (*sorted(spans),))


def _source_places(text: str, terms: Sequence[Term], language: Language) -> dict[str, list[Span]]:
    """Where the source has the terms that come without a span. The longer of two terms wins."""
    sources = tuple(dict.fromkeys(term.src for term in terms if term.src))
    places: dict[str, list[Span]] = {}
    if all(term.src_span or not term.src for term in terms):
        return places
    for _, start, end, number in _matcher(sources, language).find([text]).rows():
        places.setdefault(sources[number], []).append((start, end))
    for source in sources:
        if source not in places:
            places[source] = occurrences(text, source, language, Rule.SUBSTRING)[:1]
    return places


@lru_cache(256)
def _matcher(phrases: tuple[str, ...], language: Language) -> Matcher:
    return Matcher(phrases, language, Rule.DICTIONARY_FORM)
