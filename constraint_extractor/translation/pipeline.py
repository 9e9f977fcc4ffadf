"""From lines and their terms to translations, for any Engine."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from ..checking.completeness import length_ratio
from ..checking.markup import markup_faults
from ..checking.terms import term_uses
from ..corpus.analysed import Analysed
from ..engines.engine import Engine
from ..errors import InputError
from ..languages.language import Language
from ..markup.segments import Segment
from ..matching.constraining import Constrainer
from ..records import Glossary, Span
from .floating import share_out
from .messages import Message
from .requests import AnyLine, Request, with_glossary, with_places, without_banned_spellings
from .results import Outcome, Translation, joined, nth_texts
from .sentences import Attempt, SentenceTranslator
from .settings import PipelineSettings, Splitting
from .splitting import halves_of, in_frame, sentences_of, with_line_breaks

_UNSPACED = Language("", "", "Hani")  # stands for an unnamed language without spaces
# A translation that is shorter than this share of the usual length is tried again in two halves,
_SUSPECT_RATIO = 0.75
# and they take its place if they are longer by this share.
_LEAST_GAIN = 0.15
_UNPLACED = 99


class Pipeline:
    """Translates with an Engine. Several threads may call it; they take turns.

    The languages are tags, or empty if unknown. `analyser` cuts the source for the glossary.
    """

    def __init__(
        self,
        engine: Engine,
        settings: PipelineSettings | None = None,
        src_lang: str = "",
        tgt_lang: str = "",
        glossary: Glossary | None = None,
        analyser: str = "",
    ) -> None:
        self.engine, self.settings = engine, settings or PipelineSettings()
        target = Language.of(tgt_lang)
        if not target.is_named and not engine.has_spaces:
            target = _UNSPACED
        self.languages = Language.of(src_lang), target
        self.sentences = SentenceTranslator(engine, self.settings, self.languages)
        self._constrainer = Constrainer(glossary) if glossary else None
        self._analyser = analyser or (Language.of(glossary.src_lang).analyser if glossary else "")
        self._lock = threading.RLock()

    def translate(self, lines: Iterable[AnyLine]) -> list[Translation]:
        """A Translation for each line. A string is a line of the `fairseq` format."""
        messages = [self._message(Request.of(line)) for line in lines]
        variants = [variant for message in messages for variant in message.variants]
        with self._lock:
            found = iter(self._passages(self.with_terms(variants)))
        return [self._assembled(each, list(islice(found, len(each.variants)))) for each in messages]

    def with_terms(self, requests: Sequence[Request]) -> list[Request]:
        """With the glossary's terms and bans, and with each term's place in the source."""
        if self._constrainer:
            texts = [request.segment.text.replace("\0", " ") for request in requests]
            with self._lock:
                spotted = list(self._constrainer.sentences(Analysed.of(self._analyser, texts)))
            requests = list(map(with_glossary, requests, spotted))
        completed = []
        for request in requests:
            try:
                request = without_banned_spellings(request, self.languages[1])
                completed.append(with_places(request, self.languages[0]))
            except InputError as error:
                completed.append(replace(request, terms=(), problem=request.problem or str(error)))
        return completed

    def _message(self, request: Request) -> Message:
        try:
            return Message(request, self.languages)
        except InputError as error:
            return Message(Request(Segment(""), problem=str(error)), self.languages)

    def _assembled(self, message: Message, variants: list[Translation]) -> Translation:
        if failed := [each for each in variants if each.outcome is Outcome.FAILED]:
            return failed[0]
        try:
            texts = [message.text(own, self.settings.check) for own in nth_texts(variants)]
        except InputError as error:
            return Translation.failed(error)
        return joined(variants, texts)

    def _passages(self, requests: Sequence[Request]) -> list[Translation]:
        """Split each, translate its sentences, and check the whole."""
        live = {k: self._protected(each) for k, each in enumerate(requests) if not each.problem}
        jobs = [(request, self._sentence_spans(request)) for request in live.values()]
        attempts = self._in_parts(jobs)
        checked = self._checked(list(live.values()), [each.translation for each in attempts])
        found = dict(zip(live, checked))
        return [found.get(k) or Translation.failed(each.problem) for k, each in enumerate(requests)]

    def _protected(self, request: Request) -> Request:
        if request.tokens is not None:  # the engine reads these, markup and all
            return replace(request, segment=Segment(request.segment.text))
        request = replace(request, segment=with_line_breaks(request.segment))
        return self.sentences.protector.with_non_words(request)

    def _sentence_spans(self, request: Request) -> list[Span]:
        segment, splitting = request.segment, self.settings.splitting
        everything = [(0, len(segment.text))]
        if request.tokens is not None or (splitting is not Splitting.ALL and not segment.protected):
            return everything
        by_sentence = splitting is not Splitting.NONE
        spans = sentences_of(segment, self.languages[0], by_sentence, _term_spans(request))
        return spans or (everything if request.terms else [])

    def _in_parts(
        self, jobs: Sequence[tuple[Request, list[Span]]], are_clauses: bool = False
    ) -> list[Attempt]:
        """Each request, with these spans translated apart."""
        parts = [_parts(request, spans) for request, spans in jobs]
        found = self._sentences([part for own in parts for part in own])
        for k, (request, _) in enumerate(jobs):
            parts[k] = self._with_floating_terms(request, parts[k], found)
        found |= self._sentences([part for own in parts for part in own if part not in found])
        results = []
        for (request, spans), own in zip(jobs, parts):
            attempts = [found[part] for part in own]
            translations = [attempt.translation for attempt in attempts]
            texts = [
                in_frame(request.segment, spans, texts, self.languages[1], are_clauses)
                for texts in nth_texts(translations)
            ]
            ratio = length_ratio(request.segment.plain, Segment.of(texts[0]).plain, self.languages)
            unplaced = sum(attempt.unplaced for attempt in attempts)
            results.append(Attempt(joined(translations, texts), ratio, unplaced))
        return results

    def _with_floating_terms(
        self, request: Request, parts: list[Request], found: dict[Request, Attempt]
    ) -> list[Request]:
        """The parts again, each with its share of the terms that were in none of them."""
        if sum(len(part.terms) for part in parts) == len(request.terms):
            if len(parts) < 2 or not self.settings.ordered or len(request.terms) < 2:
                return parts
        ordered = self.settings.ordered
        placed = {(term.src, term.tgt) for part in parts for term in part.terms}
        floating = [
            replace(term, src_span=None)
            for term in request.terms
            if ordered or not term.src_span or (term.src, term.tgt) not in placed
        ]
        pairs = [(part.segment.plain, found[part].translation.texts[0]) for part in parts]
        homes = share_out(self.engine, floating, pairs, self.languages[1], ordered)
        return [
            replace(
                part,
                terms=(() if ordered else part.terms)
                + tuple(term for term, home in zip(floating, homes) if home == k),
            )
            for k, part in enumerate(parts)
        ]

    def _sentences(self, requests: Sequence[Request]) -> dict[Request, Attempt]:
        """Each different sentence once; and again in two halves, if a part of it seems lost."""
        requests = list(dict.fromkeys(requests))
        if not requests:
            return {}
        found = dict(zip(requests, self.sentences.translate(requests)))
        if self.settings.splitting is not Splitting.ALL:
            return found
        halved = ((request, self._halves(request, found[request])) for request in requests)
        jobs = [(request, halves) for request, halves in halved if halves]
        for (request, _), in_halves in zip(jobs, self._in_parts(jobs, are_clauses=True)):
            if _is_better(in_halves, found[request]):
                found[request] = in_halves
        return found

    def _halves(self, request: Request, attempt: Attempt) -> list[Span]:
        """Nothing, unless the sentence is to be tried again."""
        has_fault = attempt.translation.outcome is not Outcome.TRANSLATED
        seems_short = attempt.length_ratio < _SUSPECT_RATIO or attempt.unplaced > _UNPLACED
        if request.tokens is None and (has_fault or (self.settings.check and seems_short)):
            return halves_of(request.segment, self.languages[0], _term_spans(request), has_fault)
        return []

    def _checked(self, requests: list[Request], found: list[Translation]) -> list[Translation]:
        """The last check, of the lines that were put together from parts or have their markup back."""
        changed = [
            k
            for k, each in enumerate(found)
            if each.outcome.badness < Outcome.FELL_BACK.badness and not each.outputs[0].tokens
        ]
        sentences = [requests[k].sentence for k in changed if self.settings.enforce]
        uses = term_uses(sentences, [found[k].texts[0] for k in changed], self.languages[1])
        results = list(found)
        for k, use in zip(changed, uses):
            if requests[k].segment.text and not use.is_right:
                results[k] = Translation.failed("its terms and bans are not met in the whole line")
        return list(map(_with_markup_and_length_checked, requests, results))


def _with_markup_and_length_checked(request: Request, found: Translation) -> Translation:
    segment = request.segment
    if found.outcome is Outcome.FAILED or not (segment.protected or segment.max_length):
        return found
    written = Segment.of(found.texts[0])
    for fault in markup_faults(Segment.of(segment.text), written) if segment.protected else ():
        if not any(fault.found in (term.tgt or "") for term in request.terms) or fault.expected:
            return Translation.failed(f"no translation was found with its markup: {fault.message}")
    length = len(written.visible)
    if segment.max_length and length > segment.max_length and found.outcome is Outcome.TRANSLATED:
        return found.too_long(length, segment.max_length)
    return found


def _term_spans(request: Request) -> list[Span]:
    return [term.src_span for term in request.terms if term.src_span]


def _parts(request: Request, spans: list[Span]) -> list[Request]:
    """An only part has all the terms, and what the frame leaves of the line's length."""
    parts = [request.part(span) for span in spans]
    if len(parts) != 1:
        return parts
    (part,), (start, end), limit = parts, spans[0], request.segment.max_length
    inside = iter(part.terms)
    terms = tuple(
        next(inside)
        if term.src_span and start <= term.src_span[0] and term.src_span[1] <= end
        else replace(term, src_span=None)
        for term in request.terms
    )
    if limit is not None:
        limit -= len(request.segment.visible) - len(part.segment.visible)
    return [replace(part, segment=replace(part.segment, max_length=limit), terms=terms)]


def _is_better(in_halves: Attempt, whole: Attempt) -> bool:
    badness = [attempt.translation.outcome.badness for attempt in (in_halves, whole)]
    if badness[0] != badness[1]:
        return badness[0] < badness[1]
    gain = min(in_halves.length_ratio, 1.0) - whole.length_ratio
    return gain > _LEAST_GAIN or (gain > 0 and in_halves.unplaced < whole.unplaced)
