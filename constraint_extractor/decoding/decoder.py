"""From lines and their terms to translations, for any Backend."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from ..corpus.analysed import Analysed
from ..errors import InputError
from ..formats.constraints import parse_line
from ..formats.files import MAX_LINE
from ..languages.analysers import default_analyser
from ..matching.constraining import Constrainer
from ..records import Glossary, Sentence, Term
from .allocation import TERM_AWARE
from .backend import Backend, Tokens
from .beam import Hypothesis, SearchSettings, search, tokens_needed
from .demands import Demands


@dataclass(frozen=True)
class DecodingSettings:
    """How lines are translated."""

    beam: int = 5
    nbest: int = 1
    min_length: int = 1
    length_power: float = 1.0  # a score is divided by its length to this power
    no_repeat: int = 0  # no n-gram of this size occurs twice
    max_length_ratio: float = 0.0  # a translation has at most ratio * source + margin tokens,
    max_length_margin: int = 200  # and those that its terms need
    batch_size: int | None = 32  # lines
    batch_tokens: int | None = None  # source tokens, padding included
    ordered: bool = False  # the terms come in the order given
    enforce: bool = True  # otherwise a Backend that reads terms is only shown them
    fast: bool = False  # a little quality may be given up for speed


class Outcome(Enum):
    """What became of a line."""

    TRANSLATED = "translated"
    FELL_BACK = "fell back"  # the text is the terms alone
    FAILED = "failed"  # the text is empty


@dataclass(frozen=True)
class Translation:
    """A line's translations, best first: at least one, and no two with the same text."""

    texts: list[str]
    hypotheses: list[Hypothesis]  # the tokens and scores of each text
    outcome: Outcome = Outcome.TRANSLATED
    problem: str = ""  # a whole message, if the line failed or fell back


@dataclass(frozen=True)
class Request:
    """A line that is ready to be translated."""

    source: Tokens
    constraints: Demands  # as the search sees them
    empty: bool = False  # the user gave no source text
    problem: str = ""  # why it cannot be translated

    @property
    def terms(self) -> list[str]:
        """The first spelling of each term, as the tokens must write it."""
        return [term[0] for term in self.constraints.terms]


class Decoder:
    """Translates with a Backend. Several threads may call it; they take turns.

    The languages are tags, or empty if unknown. `analyser` cuts the source for the glossary.
    """

    def __init__(
        self,
        backend: Backend,
        settings: DecodingSettings | None = None,
        src_lang: str = "",
        tgt_lang: str = "",
        glossary: Glossary | None = None,
        analyser: str = "",
    ) -> None:
        self.backend = backend
        self.settings = settings = settings or DecodingSettings()
        if min(settings.beam, settings.nbest) < 1 or settings.nbest > settings.beam:
            raise InputError("--beam and --nbest must be positive, and --nbest at most --beam")
        self._search_settings = SearchSettings(
            min(settings.beam, backend.vocabulary.size - 1),
            settings.nbest,
            settings.min_length,
            settings.length_power,
            settings.no_repeat,
        )
        if backend.reads_terms:
            self._search_settings = replace(self._search_settings, policy=TERM_AWARE)
        self._constrainer = Constrainer(glossary) if glossary else None
        self._analyser = analyser or (default_analyser(glossary.src_lang) if glossary else "")
        self._lock = threading.RLock()

    def translate(self, lines: Iterable[str | Sentence | Request]) -> list[Translation]:
        """A Translation for each line. A string is a line of the `fairseq` format."""
        requests = [line if isinstance(line, Request) else self.request(line) for line in lines]
        found: dict[int, Translation] = {}
        with self._lock:
            for batch in self.batches(requests):
                translations = self.backend.run(self._translate, [requests[k] for k in batch])
                found.update(zip(batch, translations))
        return [found[k] for k in range(len(requests))]

    def request(self, line: str | Sentence, source: Tokens | None = None) -> Request:
        """Prepare a line. A mistake in it is not raised: the line fails when it is translated.

        `source` is for callers that have tokens already. The sentence's `src` may then be None.
        """
        try:
            sentence = parse_line(line) if isinstance(line, str) else line
            with self._lock:
                return self._request(sentence, source)
        except InputError as error:
            return Request(self.backend.encode(""), Demands(), problem=str(error))

    def batches(self, requests: Sequence[Request]) -> list[list[int]]:
        """The requests' indices, those of like length together, longest first."""
        size, tokens = self.settings.batch_size, self.settings.batch_tokens
        batches: list[list[int]] = []
        room = 0
        for k in sorted(range(len(requests)), key=lambda k: -len(requests[k].source)):
            if room <= 0:
                batches.append([])
                room = size or len(requests)
                if tokens:
                    room = min(room, tokens // max(len(requests[k].source), 1))
            batches[-1].append(k)
            room -= 1
        return batches

    def _request(self, sentence: Sentence, source: Tokens | None) -> Request:
        text, backend = sentence.src or "", self.backend
        if len(text) > MAX_LINE:
            raise InputError(f"it is over {MAX_LINE:,} characters long")
        empty = sentence.src == "" or (sentence.src is None and source is None)
        if self._constrainer:
            analysed = Analysed.of(self._analyser, [text.replace("\0", " ")])
            sentence = _merged(sentence, next(self._constrainer.sentences(analysed)))
        demands = Demands.of(sentence, backend.vocabulary.spaced, self.settings.ordered)
        if backend.reads_terms and text:
            given = [term for term in sentence.terms if term.tgt]
            shown = [Term(t.src, spellings[0]) for t, spellings in zip(given, demands.terms)]
            source = backend.encode(text, shown)
        elif source is None:
            source = backend.encode(text)
        backend.room(source)
        searched = demands.respelled(backend.searched) if self.settings.enforce else Demands()
        return Request(source, searched, empty)

    def _translate(self, requests: Sequence[Request]) -> list[Translation]:
        backend, settings = self.backend, self.settings
        live = [request for request in requests if not request.problem and not request.empty]
        lengths = []
        for request in live:
            length = int(settings.max_length_ratio * len(request.source))
            length = max(length + settings.max_length_margin, settings.min_length)
            length += tokens_needed(request.constraints, backend.vocabulary)
            lengths.append(min(length, backend.room(request.source)))
        found = []
        if live:
            found = search(
                backend.scorer([request.source for request in live]),
                [request.constraints for request in live],
                lengths,
                backend.vocabulary,
                self._search_settings,
            )
        by_request = dict(zip(map(id, live), found))
        return [self._translation(r, by_request.get(id(r), [])) for r in requests]

    def _translation(self, request: Request, hypotheses: list[Hypothesis]) -> Translation:
        by_text: dict[str, Hypothesis] = {}
        for hypothesis in hypotheses:
            if len(by_text) < self.settings.nbest:
                by_text.setdefault(self.backend.text(hypothesis.tokens), hypothesis)
        if by_text:
            return Translation(list(by_text), list(by_text.values()))
        vocabulary = self.backend.vocabulary
        try:
            if request.problem:
                raise InputError(request.problem)
            tokens = vocabulary.tokens_of(request.constraints.bare_text(vocabulary.spaced))
            if len(tokens) > (room := self.backend.room(request.source)):
                raise InputError(f"the terms need more than the model's {room} positions")
        except InputError as error:
            return self._unsearched([], Outcome.FAILED, f"{error}; its translation is left empty")
        if request.empty:
            return self._unsearched(tokens, Outcome.TRANSLATED, "")
        problem = "no translation was found that avoids its bans; its terms are written alone"
        return self._unsearched(tokens, Outcome.FELL_BACK, problem)

    def _unsearched(self, tokens: Tokens, outcome: Outcome, problem: str) -> Translation:
        tokens = [*tokens, self.backend.vocabulary.eos]
        hypothesis = Hypothesis(tokens, [0.0] * len(tokens), 0.0)
        return Translation([self.backend.text(tokens)], [hypothesis], outcome, problem)


def _merged(own: Sentence, spotted: Sentence) -> Sentence:
    """The line's own terms and bans, and the glossary's where they add something."""
    given = {text for term in own.terms for text in (term.tgt, *term.alternatives)}
    terms = [term for term in spotted.terms if not given & {term.tgt, *term.alternatives}]
    return replace(own, terms=(*own.terms, *terms), banned=(*own.banned, *spotted.banned))
