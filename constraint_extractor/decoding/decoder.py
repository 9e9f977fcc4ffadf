"""From lines and their terms to translations, for any Backend."""

import math
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from ..corpus.analysed import Analysed
from ..errors import InputError
from ..formats.constraints import parse_line
from ..formats.files import MAX_LINE
from ..languages.language import Language
from ..matching.constraining import Constrainer
from ..records import Glossary, Sentence
from .backend import Backend, Tokens
from .batching import BatchedModel
from .beam import Hypothesis, SearchSettings
from .costs import Policy
from .draft import Draft
from .line import Line
from .line_terms import LineTerms
from .markup import restore_markup
from .masked import Masked
from .masking import mask
from .passage import translate_passages, whole_passage
from .reviser import Reviser
from .settings import DecodingSettings
from .strategy import Strategy

__all__ = ["Decoder", "DecodingSettings", "Outcome", "Request", "Translation"]

# A model that has read the terms knows their places better than a search that hurries them.
_TERM_AWARE = Policy(term_bonus=0.0, bank_penalty=1.0, repeat_penalty=0.0, novelty_penalty=0.0)
_FAST_PLAIN_WINDOW = 2.0  # nats: see `Rules`
_UNSPACED = Language("", "", "Hani")  # stands for an unnamed language without spaces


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

    line: Line
    terms: list[str]  # the first spelling of each term, as the tokens must write it
    empty: bool = False  # the user gave no source text
    problem: str = ""  # why it cannot be translated
    masked: Masked | None = None  # if the source has markup
    copied: str = ""  # a source that is nothing but markup is its own translation

    @property
    def source(self) -> Tokens:
        """What the model reads first."""
        return self.line.source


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
        self._src_language, self._tgt_language = Language.of(src_lang), Language.of(tgt_lang)
        if not self._tgt_language.is_named and not backend.vocabulary.spaced:
            self._tgt_language = _UNSPACED
        search_settings = SearchSettings(
            beam=min(settings.beam, backend.vocabulary.size - 1),
            nbest=settings.nbest,
            min_length=settings.min_length,
            length_power=settings.length_power,
            no_repeat=settings.no_repeat,
            policy=_TERM_AWARE if backend.reads_terms else Policy(),
            plain_window=_FAST_PLAIN_WINDOW if settings.fast and settings.nbest == 1 else math.inf,
            elides=self._tgt_language.elides,
            framing=backend.framing,
        )
        self._model = BatchedModel(backend, settings)
        self.reviser = Reviser(self._model, search_settings, Strategy())
        self._constrainer = Constrainer(glossary) if glossary else None
        self._analyser = analyser or (Language.of(glossary.src_lang).analyser if glossary else "")
        self._lock = threading.RLock()

    def translate(self, lines: Iterable[str | Sentence | Request]) -> list[Translation]:
        """A Translation for each line. A string is a line of the `fairseq` format."""
        requests = [line if isinstance(line, Request) else self.request(line) for line in lines]
        with self._lock:
            found = self._search(requests)
            return [self._result(each, found.get(k, [])) for k, each in enumerate(requests)]

    def request(self, line: str | Sentence, source: Tokens | None = None) -> Request:
        """Prepare a line. A mistake in it is not raised: the line fails when it is translated.

        `source` is for callers that have tokens already. The sentence's `src` may then be None.
        """
        try:
            sentence = parse_line(line) if isinstance(line, str) else line
            with self._lock:
                return self._request(sentence, source)
        except InputError as error:
            nothing = Line(self.backend.encode(""), None, LineTerms(self._tgt_language))
            return Request(nothing, [], problem=str(error))

    def _request(self, sentence: Sentence, source: Tokens | None) -> Request:
        text, backend = sentence.src or "", self.backend
        if len(text) > MAX_LINE:
            raise InputError(f"it is over {MAX_LINE:,} characters long")
        empty = sentence.src == "" or (sentence.src is None and source is None)
        if self._constrainer:
            analysed = Analysed.of(self._analyser, [text.replace("\0", " ")])
            sentence = _merged(sentence, next(self._constrainer.sentences(analysed)))
        tokens = backend.encode(text)
        if source is not None and list(source) != tokens and not (backend.reads_terms and text):
            tokens, text = list(source), ""  # these tokens are all that is known
        masked = mask(sentence, self.reviser.copying) if text else None
        if masked and not masked.has_words:
            return Request(Line(tokens, None, LineTerms(self._tgt_language)), [], True, copied=text)
        if masked:
            sentence = masked.sentence
            text = sentence.src or ""
            tokens = backend.encode(text)
        terms = LineTerms.of(
            sentence, self._src_language, self._tgt_language, self.settings.ordered
        )
        if not self.settings.enforce:
            tokens, terms = backend.encode(text, terms.shown()), LineTerms(self._tgt_language)
        if masked:
            unknown = backend.vocabulary.text_of([backend.vocabulary.unk])  # it looks like a tag
            terms = terms.with_more(masked.required(), banned=unknown)
        backend.room(tokens)
        names = [backend.searched(term.tgt or "") for term in terms.shown()]
        line = Line(tokens, text or None, terms)
        return Request(line, names, empty or bool(masked and not text), masked=masked)

    def _search(self, requests: Sequence[Request]) -> dict[int, list[Draft]]:
        """The translations of the requests that need the model, by their index."""
        live = {k: each for k, each in enumerate(requests) if not each.problem and not each.empty}
        plain = {k: each.line for k, each in live.items() if not each.masked}
        found = dict(zip(plain, self.reviser.translate(list(plain.values()))))
        marked = {k: (each.line, each.masked) for k, each in live.items() if each.masked}
        passages = dict(zip(marked, translate_passages(self.reviser, list(marked.values()))))
        jobs = [(*marked[k], passage) for k in marked for passage in passages[k]]
        restored = iter(restore_markup(self._model, jobs, self._src_language))
        return found | {k: [next(restored) for _ in passages[k]] for k in marked}

    def _result(self, request: Request, drafts: list[Draft]) -> Translation:
        """The drafts; or if there are none, the terms alone; or else no text."""
        if drafts:
            return _translation(drafts)
        try:
            if request.problem:
                raise InputError(request.problem)
            draft = Draft.of(request.copied or request.line.terms.bare_text(), self.backend)
            room = self.backend.room(request.source) if request.terms else math.inf
            if len(draft.hypothesis.tokens) - 1 > room:
                raise InputError(f"the terms need more than the model's {room} positions")
        except InputError as error:
            problem = f"{error}; its translation is left empty"
            return _translation([Draft.of("", self.backend)], Outcome.FAILED, problem)
        if not request.terms and not request.empty:
            problem = "no translation was found that avoids its bans; it is left empty"
            return _translation([draft], Outcome.FAILED, problem)
        if request.masked:
            job = request.line, request.masked, whole_passage(request.line, draft)
            (draft,) = restore_markup(self._model, [job], self._src_language)
        if request.empty:
            return _translation([draft])
        problem = "no translation was found that meets its terms and bans; the terms stand alone"
        return _translation([draft], Outcome.FELL_BACK, problem)


def _translation(
    drafts: list[Draft], outcome: Outcome = Outcome.TRANSLATED, problem: str = ""
) -> Translation:
    by_text = {draft.text: draft.hypothesis for draft in reversed(drafts)}
    texts = list(dict.fromkeys(draft.text for draft in drafts))
    return Translation(texts, [by_text[text] for text in texts], outcome, problem)


def _merged(own: Sentence, spotted: Sentence) -> Sentence:
    """The line's own terms and bans, and the glossary's where they add something."""
    given = {text for term in own.terms for text in (term.tgt, *term.alternatives)}
    terms = [term for term in spotted.terms if not given & {term.tgt, *term.alternatives}]
    return replace(
        own,
        terms=(*own.terms, *terms),
        banned=(*own.banned, *spotted.banned),
        banned_forms=(*own.banned_forms, *spotted.banned_forms),
    )
