"""A text to translate, with its terms and bans."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ..checking.terms import Wording, spellings, term_uses, wording
from ..errors import InputError
from ..formats.annotations.constraints import MAX_BANS, MAX_TERM, MAX_TERMS, parse_line
from ..formats.files import MAX_LINE
from ..languages.language import Language
from ..markup.segments import Segment
from ..matching.matcher import Matcher, Rule, occurrences
from ..records import Sentence, Span, Term

_NOT_TEXT = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Request:
    """A line or a part of one. A term without a `src_span` may go anywhere in its translation."""

    segment: Segment
    terms: tuple[Term, ...] = ()
    banned: tuple[str, ...] = ()
    banned_forms: tuple[str, ...] = ()
    tokens: tuple[int, ...] | None = None  # what the engine must read, whatever the text is
    problem: str = ""  # why it cannot be translated

    @classmethod
    def of(cls, line: AnyLine) -> Request:
        """A string is a line of the `fairseq` format. A mistake in it becomes the `problem`."""
        if isinstance(line, Request):
            return line
        try:
            given = parse_line(line) if isinstance(line, str) else line
            text = given.text if isinstance(given, Segment) else given.src or ""
            if len(text) > MAX_LINE:
                raise InputError(f"it is over {MAX_LINE:,} characters long")
        except InputError as error:
            return cls(Segment(""), problem=str(error))
        if isinstance(given, Segment):
            return cls(given)
        terms = tuple(
            Term(
                term.src,
                names[0],
                _span_in(text, term),
                None,
                None,
                names[1:],
                term.dictionary_form,
            )
            for term in given.terms
            if (names := tuple(dict.fromkeys(filter(str.strip, spellings(term)))))
        )
        return cls(Segment.of(text), terms, tuple(given.banned), tuple(given.banned_forms))

    @property
    def sentence(self) -> Sentence:
        """As the judge of terms takes it."""
        return Sentence(self.segment.text, None, self.terms, self.banned, self.banned_forms)

    def parts(self, spans: Sequence[Span]) -> tuple[list[Request], list[Term]]:
        """Some spans of the text, each with the bans and its own terms; and the other terms.

        An only part has all the terms, and as much of the `max_length` as the rest leaves it.
        """
        own: list[list[Term]] = [[] for _ in spans]
        others = own[0] if len(spans) == 1 else []
        for term in self.terms:
            start, end = term.src_span or (-1, -1)
            k = bisect_right(spans, start, key=lambda span: span[0]) - 1
            if k >= 0 and end <= spans[k][1]:
                own[k].append(replace(term, src_span=(start - spans[k][0], end - spans[k][0])))
            else:
                others.append(replace(term, src_span=None))
        segments = list(map(self.segment.slice, spans))
        if len(spans) == 1 and (limit := self.segment.max_length) is not None:
            rest = len(self.segment.visible) - len(segments[0].visible)
            segments[0] = replace(segments[0], max_length=limit - rest)
        parts = [replace(self, segment=each, terms=(*terms,)) for each, terms in zip(segments, own)]
        return parts, [] if len(spans) == 1 else others

    @property
    def term_spans(self) -> list[Span]:
        """Where its terms are known to be."""
        return [term.src_span for term in self.terms if term.src_span]


AnyLine = str | Sentence | Segment | Request


def sentence_of(
    source: str | None, terms: Iterable[str | Sequence[str] | Term], banned: Iterable[str]
) -> Sentence:
    """A source with its terms and bans, as a program gives them."""
    if isinstance(terms, str) or isinstance(banned, str):
        raise TypeError("terms and banned are lists of strings")
    required = []
    for term in terms:
        if isinstance(term, Term):
            required.append(term)
        elif names := _stripped([term] if isinstance(term, str) else term):
            required.append(Term(None, names[0], alternatives=names[1:]))
    return Sentence(source, None, tuple(required), _stripped(banned))


def with_glossary(request: Request, spotted: Sentence) -> Request:
    """The line's own terms and bans, and the glossary's where they add something."""
    given = {text for term in request.terms for text in spellings(term)}
    terms = [term for term in spotted.terms if given.isdisjoint(spellings(term))]
    return replace(
        request,
        terms=(*request.terms, *terms),
        banned=(*request.banned, *spotted.banned),
        banned_forms=(*request.banned_forms, *spotted.banned_forms),
    )


def with_places(request: Request, language: Language) -> Request:
    """With a `src_span` for each term whose source is found.

    A dictionary form gets a term for each occurrence of its source, however often it is listed.
    One that is only a part of a longer term, on both sides, is left to that term.
    """
    if all(term.src_span or not term.src for term in request.terms):
        return request
    places = _source_places(request.segment.text, request.terms, language)
    taken = {term.src_span for term in request.terms}
    terms: list[Term] = []
    seen: set[Wording] = set()
    for term in request.terms:
        if (
            not term.src_span
            and term.src not in places
            and _is_part_of_another(term, request.terms)
        ):
            continue
        spans = (
            []
            if term.src_span
            else places.get(term.src or "") or _as_substring(term, request, language)
        )
        free = [span for span in spans if span not in taken]
        if not term.dictionary_form:
            free = free[:1]
        terms += [replace(term, src_span=span) for span in free]
        taken.update(free)
        is_listed_again = term.dictionary_form and term.src and wording(term) in seen
        if not free and (term.src_span or not is_listed_again):
            terms.append(term)
        seen.add(wording(term))
    return replace(request, terms=tuple(terms))


def without_banned_spellings(request: Request, language: Language) -> Request:
    """Raises `InputError` if that leaves a term no spelling, or if the line is past a limit."""
    names = list(dict.fromkeys(name for term in request.terms for name in spellings(term)))
    _check_limits(request, names)
    if not names or not (request.banned or request.banned_forms):
        return request
    allowed = allowed_texts(request.sentence, names, language)
    terms = []
    for term in request.terms:
        kept = [name for name in spellings(term) if name in allowed]
        if not kept:
            raise InputError(f"the term '{term.tgt}' is both required and banned")
        terms.append(replace(term, tgt=kept[0], alternatives=tuple(kept[1:])))
    return replace(request, terms=tuple(terms))


def allowed_texts(sentence: Sentence, texts: Sequence[str], language: Language) -> list[str]:
    """The texts that hold none of the sentence's banned phrases."""
    if not sentence.banned and not sentence.banned_forms:
        return list(texts)
    return _allowed(sentence.banned, sentence.banned_forms, tuple(texts), language)


@lru_cache(1 << 10)
def _allowed(
    banned: tuple[str, ...], forms: tuple[str, ...], texts: tuple[str, ...], language: Language
) -> list[str]:
    uses = term_uses([Sentence(None, None, (), banned, forms)] * len(texts), texts, language)
    return [text for text, use in zip(texts, uses) if not use.banned]


def _span_in(text: str, term: Term) -> Span | None:
    if term.src_span and 0 <= term.src_span[0] < term.src_span[1] <= len(text):
        return term.src_span[0], term.src_span[1]
    return None


def _stripped(phrases: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, phrases)))


def _check_limits(request: Request, names: list[str]) -> None:
    texts = (*names, *request.banned)
    count = sum(len(spellings(term)) for term in request.terms if not term.src_span)
    too_many = count > MAX_TERMS or len(request.banned) > MAX_BANS
    if too_many or max(map(len, texts), default=0) > MAX_TERM:
        raise InputError(
            f"a line may have {MAX_TERMS} terms and {MAX_BANS:,} banned phrases "
            f"of {MAX_TERM} characters each"
        )
    if _NOT_TEXT.search("".join(texts)):
        raise InputError("a term or a banned phrase holds a lone surrogate, which is not text")


def _source_places(text: str, terms: Sequence[Term], language: Language) -> dict[str, list[Span]]:
    """Where the source has each of the terms. The longer of two wins."""
    sources = tuple(dict.fromkeys(term.src for term in terms if term.src))
    places: dict[str, list[Span]] = {}
    for _, start, end, number in _matcher(sources, language).find([text]).rows():
        places.setdefault(sources[number], []).append((start, end))
    return places


def _as_substring(term: Term, request: Request, language: Language) -> list[Span]:
    """The first place of a source that the analyser does not find as a word."""
    return occurrences(request.segment.text, term.src or "", language, Rule.SUBSTRING)[:1]


def _is_part_of_another(term: Term, terms: Sequence[Term]) -> bool:
    """As *type* = Art is of *page type* = Seitenart."""
    src, tgt = (term.src or "").lower(), (term.tgt or "").lower()
    return (
        bool(src)
        and term.dictionary_form
        and any(
            src in (other.src or "").lower() != src and tgt in (other.tgt or "").lower()
            for other in terms
        )
    )


@lru_cache(256)
def _matcher(phrases: tuple[str, ...], language: Language) -> Matcher:
    return Matcher(phrases, language, Rule.DICTIONARY_FORM)
