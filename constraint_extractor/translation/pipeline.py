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
from ..engines.searching import SearchingEngine
from ..errors import InputError
from ..languages.language import Language
from ..languages.splitting import halves_of, in_frame, sentences_of, with_line_breaks
from ..markup.recognising import Kind
from ..markup.segments import Segment
from ..matching.constraining import Constrainer
from ..records import Glossary, Span, Term
from ..trust import Trust
from .floating import share_out
from .messages import Message
from .requests import AnyLine, Request, with_glossary, with_places, without_banned_spellings
from .results import Outcome, Translation, joined, nth_texts
from .sentences import SentenceTranslator
from .settings import PipelineSettings, Splitting

_UNSPACED = Language("", "", "Hani")  # stands for an unnamed language without spaces
# A translation that is shorter than this share of the usual length is tried again in two halves,
_SUSPECT_RATIO = 0.65
# and they take its place if they are longer by this share.
_LEAST_GAIN = 0.15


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
        trust: Trust | None = None,
    ) -> None:
        self.engine, self.settings = engine, settings or PipelineSettings()
        target = Language.of(tgt_lang)
        if not target.is_named and not engine.has_spaces:
            target = _UNSPACED
        self.languages = Language.of(src_lang), target
        self.sentences = SentenceTranslator(engine, self.settings, self.languages)
        self._constrainer = Constrainer(glossary, trust) if glossary else None
        self._analyser = analyser or (Language.of(glossary.src_lang).analyser if glossary else "")
        self.lock = threading.RLock()

    def translate(self, lines: Iterable[AnyLine]) -> list[Translation]:
        """A Translation for each line. A string is a line of the `fairseq` format."""
        messages = [self._message(Request.of(line)) for line in lines]
        variants = [variant for message in messages for variant in message.variants]
        with self.lock:
            found = iter(self._passages(self.with_terms(variants)))
        return [self._assembled(each, list(islice(found, len(each.variants)))) for each in messages]

    def log_usage(self) -> None:
        """Say how many of the glossary's terms the lines so far have had."""
        if self._constrainer:
            self._constrainer.usage.log()

    def with_terms(self, requests: Sequence[Request]) -> list[Request]:
        """With the glossary's terms and bans, and with each term's place in the source."""
        if self._constrainer and requests:
            texts = [request.segment.text.replace("\0", " ") for request in requests]
            with self.lock:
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
        checked = self._checked(list(live.values()), self._in_parts(jobs))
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
        spans = sentences_of(segment, self.languages[0], by_sentence, request.term_spans)
        return spans or (everything if request.terms else [])

    def _in_parts(
        self, jobs: Sequence[tuple[Request, list[Span]]], are_clauses: bool = False
    ) -> list[Translation]:
        """Each request, with these spans translated apart."""
        divided = [request.parts(spans) for request, spans in jobs]
        found = self._sentences([part for parts, _ in divided for part in parts])
        shared_out = [
            self._with_floating_terms(request, parts, floating, found)
            for (request, _), (parts, floating) in zip(jobs, divided)
        ]
        found |= self._sentences([part for own in shared_out for part in own if part not in found])
        results = []
        for (request, spans), parts in zip(jobs, shared_out):
            translations = [found[part] for part in parts]
            texts = [
                in_frame(request.segment, spans, texts, self.languages[1], are_clauses)
                for texts in nth_texts(translations)
            ]
            results.append(joined(translations, texts))
        return results

    def _with_floating_terms(
        self,
        request: Request,
        parts: list[Request],
        floating: list[Term],
        found: dict[Request, Translation],
    ) -> list[Request]:
        """The parts again, each with its share of the terms that are in none of them."""
        ordered = self.settings.ordered
        pairs = (
            [(part.segment.plain, found[part].texts[0]) for part in parts]
            if floating or ordered
            else []
        )
        if ordered and len(parts) > 1:  # the order that the user gave overrules the source's
            floating = [replace(term, src_span=None) for term in request.terms]
            parts = [replace(part, terms=()) for part in parts]
        if not floating:
            return parts
        homes = share_out(self.engine, floating, pairs, self.languages[1], ordered)
        shares = [[t for t, home in zip(floating, homes) if home == k] for k in range(len(parts))]
        return [replace(part, terms=(*part.terms, *own)) for part, own in zip(parts, shares)]

    def _sentences(self, requests: Sequence[Request]) -> dict[Request, Translation]:
        """Each different sentence once; and again in two halves, if a part of it seems lost."""
        requests = list(dict.fromkeys(requests))
        if not requests:
            return {}
        may_halve = self.settings.splitting is Splitting.ALL and not self.engine.takes_advice
        found = dict(zip(requests, self.sentences.translate(requests, may_give_up=may_halve)))
        if not may_halve:
            return found
        halved = ((request, self._halves(request, found[request])) for request in requests)
        jobs = [(request, halves) for request, halves in halved if halves]
        for (request, _), in_halves in zip(jobs, self._in_parts(jobs, are_clauses=True)):
            if self._is_better(request, in_halves, found[request]):
                found[request] = in_halves
        failed = [r for r, _ in jobs if found[r].outcome is Outcome.FAILED and self.settings.check]
        for request, forced in zip(failed, self.sentences.translate(failed, may_give_up=False)):
            if forced.outcome.badness <= Outcome.DOUBTFUL.badness:
                cause = "the model left out a part, whose numbers had to be forced in"
                found[request] = Translation(forced.outputs, Outcome.DOUBTFUL, cause)
        return found

    def _is_better(self, request: Request, in_halves: Translation, whole: Translation) -> bool:
        """Whether a sentence's two halves are to take the place of its translation as a whole."""
        is_usable = whole.outcome.badness <= Outcome.DOUBTFUL.badness
        if is_usable and self._doubles_a_term(request, in_halves, whole):
            return False
        if in_halves.outcome is not whole.outcome:
            return in_halves.outcome.badness < whole.outcome.badness
        gain = min(self._ratio(request, in_halves), 1.0) - self._ratio(request, whole)
        return whole.outcome is not Outcome.FAILED and gain > _LEAST_GAIN

    def _doubles_a_term(self, request: Request, in_halves: Translation, whole: Translation) -> bool:
        """A model that is given half a sentence may make up the rest from the words that it has."""
        texts = [in_halves.texts[0], whole.texts[0]]
        halves_use, whole_use = term_uses([request.sentence] * 2, texts, self.languages[1])
        return halves_use.doubled(request.terms, whole_use) > 0

    def _halves(self, request: Request, whole: Translation) -> list[Span]:
        """Nothing, unless the sentence is to be tried again."""
        has_fault = whole.outcome is not Outcome.TRANSLATED
        seems_short = self.settings.check and self._ratio(request, whole) < _SUSPECT_RATIO
        if request.tokens is None and (has_fault or seems_short):
            return halves_of(request.segment, self.languages[0], request.term_spans, has_fault)
        return []

    def _ratio(self, request: Request, translation: Translation) -> float:
        return length_ratio(request.segment.text, translation.texts[0], self.languages)

    def _checked(self, requests: list[Request], found: list[Translation]) -> list[Translation]:
        """The last check, of the lines that were put together or have their markup back."""
        changed = [
            k
            for k, each in enumerate(found)
            if each.outcome.badness < Outcome.FELL_BACK.badness and not each.outputs[0].tokens
        ]
        results = list(found)
        asked = [(k, text) for k in changed for text in _readings(requests[k], found[k].texts[0])]
        sentences = [requests[k].sentence for k, _ in asked]
        uses = term_uses(sentences, [text for _, text in asked], self.languages[1])
        is_searched = isinstance(self.engine, SearchingEngine)
        right = {k for (k, _), use in zip(asked, uses) if use.is_right}
        for k in changed:
            is_reported = found[k].outcome is Outcome.DOUBTFUL and not is_searched
            if (
                self.settings.enforce
                and requests[k].segment.text
                and not (k in right or is_reported)
            ):
                results[k] = Translation.failed("its terms and bans are not met in the whole line")
        return list(map(_with_markup_and_length_checked, requests, results))


def _readings(request: Request, text: str) -> set[str]:
    """The translation, and the same without marks such as `**`, which may stand inside a term."""
    segment, unmarked = request.segment, text
    for part in segment.protected if request.terms else ():
        if part.kind in (Kind.TAG, Kind.SIGN):
            unmarked = unmarked.replace(segment.text_of(part), "", 1)
    return {text, unmarked}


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
