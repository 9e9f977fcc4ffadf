"""Constrained translation from Python: strings in, strings out."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from ..engines.engine import Engine, ScoringEngine
from ..engines.options import Options
from ..engines.registry import open_model
from ..engines.searching import SearchingEngine
from ..errors import InputError
from ..formats.glossaries.reading import read_glossary
from ..formats.languages import Wanted
from ..languages.language import Language
from ..records import Glossary, Sentence, Term
from .fixing.fixer import Fixer
from .fixing.results import Fixed
from .journal import Journal, run_name
from .pipeline import Pipeline
from .progress import Progress, in_steps
from .requests import AnyLine, Request, sentence_of
from .results import Tally, Translation
from .settings import PipelineSettings, Splitting

if TYPE_CHECKING:
    from ..engines.backend import TorchBackend


_FOR_THE_FIXING_MODEL = ("src_lang", "tgt_lang", "fast", "threads", "cpu")


class Translator:
    """A model's folder, its name on the hub or a chat server's URL, with `translate`'s flags.

    Several threads may call it. A line that fails gets a message and an empty translation.

    >>> translator = Translator("google-t5/t5-small", "--src-lang", "en", "--tgt-lang", "de")
    >>> term = Term("storage", "Speicher", dictionary_form=True)
    >>> translator.translate("The storage is full.", [term])
    'Der Speicher ist voll.'
    """

    def __init__(
        self, model: str | os.PathLike[str], *flags: object, options: Options | None = None
    ) -> None:
        """`options` stands for flags that have been parsed already."""
        opened, self.options = open_model(os.fspath(model), options or Options.parse(flags))
        self.backend = None if isinstance(opened, Engine) else opened
        self._glossary = glossary_of(self.options)
        self.pipeline = make_pipeline(opened, self.options, self._glossary)
        self._name = run_name(os.fspath(model), self.pipeline.engine.revision, self.options)
        if self.options.fix_with:
            if self.backend:
                raise InputError(
                    "--fix-with is for a chat server; this model meets its terms itself"
                )
            kept = {name: getattr(self.options, name) for name in _FOR_THE_FIXING_MODEL}
            local = Translator(self.options.fix_with, options=Options(**kept))
            self.pipeline.sentences.drafter.fixer = local.fixer

    def translate(
        self,
        source: str,
        terms: Iterable[str | Sequence[str] | Term] = (),
        banned: Iterable[str] = (),
    ) -> str:
        """One text. A term is a string, a list of spellings of which one will do, or a Term."""
        return self.translate_all([sentence_of(source.strip(), terms, banned)])[0]

    def translate_all(self, lines: Iterable[AnyLine]) -> list[str]:
        """Lines of the `fairseq` format, segments, or sentences as `constrain` gives them."""
        return [texts[0] for texts in self.nbest(lines)]

    def fix_all(self, pairs: Iterable[tuple[AnyLine, str]]) -> list[Fixed]:
        """Put the terms into translations that exist, each given with its source."""
        with self.pipeline.lock:
            return self.fixer.fix(pairs)

    @cached_property
    def fixer(self) -> Fixer:
        """What `fix_all` uses."""
        engine, options = self.pipeline.engine, self.options
        if not isinstance(engine, ScoringEngine):
            raise InputError("a chat server cannot score a translation; name a local model")
        tags, trust = (options.src_lang, options.tgt_lang), options.trust()
        return Fixer(engine, tags, self._glossary, trust)

    def nbest(self, lines: Iterable[AnyLine]) -> list[list[str]]:
        """Up to `--nbest` different translations of each line, the best first."""
        translations = self.translations(lines)
        Tally().add(translations)
        return [translation.texts for translation in translations]

    def translations(
        self, lines: Iterable[AnyLine], progress: Progress | None = None
    ) -> list[Translation]:
        """Each line's `texts`, its `outcome`, and the `problem` if there was one. It is silent."""
        return [each for buffer in self.buffers(lines, None, progress) for each in buffer]

    def buffers(
        self, lines: Iterable[AnyLine], size: int | None, progress: Progress | None = None
    ) -> Iterator[list[Translation]]:
        """The same for so many lines at a time. A run that was interrupted is taken up again."""
        if isinstance(lines, str):
            raise TypeError("lines is a list of strings or of sentences")
        backend = self.backend
        requests = (request_of(backend, line) if backend else Request.of(line) for line in lines)
        with self.pipeline.engine.resumable():
            yield from self._in_buffers(requests, size, progress)

    def _in_buffers(
        self, requests: Iterator[Request], size: int | None, progress: Progress | None
    ) -> Iterator[list[Translation]]:
        journal, progress = Journal(self._name), progress or Progress(is_shown=False)
        while buffer := list(islice(requests, size)):
            found = journal.recall(buffer)
            self.pipeline.with_terms([buffer[k] for k in found])  # for the count of terms found
            is_last = size is None or len(buffer) < size
            progress.begin(len(buffer), len(found), is_last)
            # Lines of like length go together, so that few batches are half empty.
            lengths = [len(request.segment.text) for request in buffer]
            waiting = sorted(set(range(len(buffer))) - found.keys(), key=lengths.__getitem__)
            for step in in_steps(waiting, lengths.__getitem__):
                asked = [buffer[k] for k in step]
                translations = self.pipeline.translate(asked)
                found.update(zip(step, translations))
                if not is_last or len(found) < len(buffer):
                    journal.record(asked, translations)
                progress.advance(len(step))
            yield [found[k] for k in range(len(buffer))]
        journal.finish()


def request_of(backend: TorchBackend, line: AnyLine, tokens: list[int] | None = None) -> Request:
    """A line for this model. `tokens` are for callers that have cut the source already."""
    request = Request.of(line)
    if not isinstance(line, str | Sentence) or request.problem:
        return request
    if backend.input_is_cut:
        tokens = tokens or backend.encode(request.segment.text)
        request = Request.of(backend.in_whole_words(request.sentence))
    text = request.segment.text
    has_no_source = not text and (isinstance(line, str) or line.src is not None)
    if tokens is None or has_no_source or (backend.reads_terms and text):
        return request
    return request if tokens == backend.encode(text) else replace(request, tokens=tuple(tokens))


def glossary_of(options: Options) -> Glossary | None:
    """The options' glossaries as one."""
    if not options.glossary:
        return None
    wanted = Wanted.of(options.src_lang, options.tgt_lang)
    trust, columns = options.trust(), options.glossary_columns
    return read_glossary(
        options.glossary, wanted, options.glossary_encoding, trust, columns=columns
    )


def make_pipeline(
    model: TorchBackend | Engine,
    options: Options,
    glossary: Glossary | None,
    takes_sentences: bool = False,
) -> Pipeline:
    """A Pipeline with the options' settings.

    A caller that `takes_sentences` gets the model's own output, held only to its terms and markup.
    """
    if options.append_only and not model.reads_terms:
        raise InputError("--append-only needs --term-separator, or a --prompt with {terms}")
    splitting = Splitting.NONE if options.no_split else Splitting.ALL
    settings = PipelineSettings(
        splitting=Splitting.WITH_MARKUP if takes_sentences else splitting,
        check=not (options.no_check or takes_sentences),
        nbest=options.nbest,
        ordered=options.constraints == "ordered",
        enforce=not options.append_only,
    )
    if isinstance(model, Engine):
        engine = model
    else:
        model.threads = options.threads or model.threads
        elides = Language.of(options.tgt_lang).elides
        search = replace(options.settings(), elides=elides, marks_unknown=settings.check)
        engine = SearchingEngine(model, search)
    languages = options.src_lang, options.tgt_lang
    return Pipeline(
        engine,
        settings,
        *languages,
        glossary,
        options.source_analyser,
        options.trust(),
    )
