"""Constrained translation from Python: strings in, strings out."""

import logging
import os
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from ..decoding.decoder import Decoder, Outcome, Translation
from ..errors import InputError
from ..formats.glossary import read_glossary
from ..formats.languages import Wanted
from ..formats.parallel import counted
from ..records import Sentence, Term
from .folder import checkpoints
from .launch import require_fairseq
from .options import Options

if TYPE_CHECKING:
    from .backend import TorchBackend

_GET_TRANSFORMERS = (
    "a Hugging Face model needs transformers and torch, which are not installed; "
    'in a checkout, run `pip install ".[transformers]"`'
)


class Translator:
    """A fairseq folder, a Hugging Face folder or a name on the hub, with the flags of `translate`.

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
        self.backend, self.options = _open(os.fspath(model), options or Options.parse(flags))
        self.decoder = make_decoder(self.backend, self.options)

    def translate(
        self,
        source: str,
        terms: Iterable[str | Sequence[str] | Term] = (),
        banned: Iterable[str] = (),
    ) -> str:
        """One sentence. A term is a string, a list of spellings of which one will do, or a Term."""
        return self.translate_all([sentence_of(source.strip(), terms, banned)])[0]

    def translate_all(self, lines: Iterable[str | Sentence]) -> list[str]:
        """Lines of the `fairseq` format, or sentences as `constrain` and `extract` give them."""
        return [texts[0] for texts in self.nbest(lines)]

    def nbest(self, lines: Iterable[str | Sentence]) -> list[list[str]]:
        """Up to `--nbest` different translations of each line, the best first."""
        translations = self.translations(lines)
        Tally().add(translations)
        return [translation.texts for translation in translations]

    def translations(self, lines: Iterable[str | Sentence]) -> list[Translation]:
        """Each line's `texts`, its `outcome`, and the `problem` if there was one. It is silent."""
        if isinstance(lines, str):
            raise TypeError("lines is a list of strings or of sentences")
        return self.decoder.translate(self.backend.for_decoder(lines, self.decoder))


class Tally(Counter[Outcome]):
    """What has become of a run's lines."""

    def add(self, translations: Sequence[Translation], numbers: Iterable[int] = ()) -> None:
        """Count these, and print their problems. Without `numbers` they follow those before."""
        for number, translation in zip(numbers or count(self.total() + 1), translations):
            self[translation.outcome] += 1
            if translation.outcome is not Outcome.TRANSLATED:
                print(f"line {number}: {translation.problem}", file=sys.stderr)

    @property
    def incomplete(self) -> int:
        """How many failed, or fell back to their terms alone."""
        return self.total() - self[Outcome.TRANSLATED]

    def __str__(self) -> str:
        parts = []
        if failed := self[Outcome.FAILED]:
            parts.append(f"{failed:,} failed")
        if fell_back := self[Outcome.FELL_BACK]:
            parts.append(f"{fell_back:,} fell back to the terms alone")
        lines = counted(self.total(), "line")
        return f"{self.incomplete:,} of {lines} could not be translated: {', and '.join(parts)}"


def make_decoder(backend: "TorchBackend", options: Options) -> Decoder:
    """A Decoder with the options' settings and glossary."""
    if options.append_only and not backend.reads_terms:
        raise InputError("--append-only needs --term-separator, or a --prompt with {terms}")
    backend.threads = options.threads or backend.threads
    languages, glossary = (options.src_lang, options.tgt_lang), None
    if options.glossary:
        glossary = read_glossary(options.glossary, Wanted.of(*languages), options.glossary_encoding)
    return Decoder(backend, options.settings(), *languages, glossary, options.source_analyser)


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
        elif spellings := _stripped([term] if isinstance(term, str) else term):
            required.append(Term(None, spellings[0], alternatives=spellings[1:]))
    return Sentence(source, None, tuple(required), _stripped(banned))


def _stripped(phrases: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, phrases)))


def _open(model: str, options: Options) -> tuple["TorchBackend", Options]:
    """torch is imported only here, once the model is known to be there."""
    path = Path(model)
    if not path.is_dir() and not _may_be_on_the_hub(model):
        raise InputError("no such folder; give a model's folder, or its name on the hub", model)
    is_hugging_face = (path / "config.json").is_file() and not any(path.glob("dict*.txt"))
    if path.is_dir() and not is_hugging_face:
        require_fairseq()
        checkpoints(path, options)
        level = logging.root.level
        from fairseq_plugin.opening import open_folder

        logging.root.setLevel(level)  # importing fairseq-fixed lowers it to DEBUG
        return open_folder(path, options)
    if not (find_spec("transformers") and find_spec("torch")):
        raise InputError(_GET_TRANSFORMERS, model)
    from .huggingface.opening import open_model

    return open_model(model, options)


def _may_be_on_the_hub(name: str) -> bool:
    """Such a name is `model` or `owner/model`."""
    owner, _, model = name.rpartition("/")
    is_path = os.path.exists(name) or os.path.isdir(owner) or name.startswith(("/", ".", "~"))
    return bool(model) and "/" not in owner and not is_path
