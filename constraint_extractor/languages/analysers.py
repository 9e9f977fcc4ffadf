"""Analysers by name. A model records the names, so that it always sees the same tokens."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib import metadata
from itertools import accumulate, compress, count
from operator import add

from ..errors import InputError
from ..formats.languages import primary
from .tokens import Analyser, Analysis

NAMES = "sudachi, english, moses, tokenized or spacy:PIPELINE"
_DEFAULTS = {"ja": "sudachi", "en": "english"}
_PACKAGES = {
    "sudachi": ["sudachipy", "sudachidict-core"],
    "moses": ["sacremoses", "spacy", "en_core_web_sm"],
    "english": [],
    "tokenized": [],
    "tokenized-ja": ["sudachipy", "sudachidict-core"],
}
_REVISIONS = {"english": 1}  # of what ships in this package


def default_analyser(language: str, tokenized: bool = False) -> str:
    if tokenized:
        return "tokenized-ja" if primary(language) == "ja" else "tokenized"
    if primary(language) not in _DEFAULTS:
        raise InputError(
            "only Japanese and English have built-in analysers; "
            "give --src-lang and --tgt-lang, and "
            "for another language --src-analyser or --tgt-analyser spacy:PIPELINE, "
            "or --tokenized text"
        )
    return _DEFAULTS[primary(language)]


def _tokenized(reading: Callable[[str], str], lines: list[str]) -> Iterator[Analysis]:
    """Only the ASCII space separates tokens."""
    form = cache(lambda word: (word, "X", reading(word)))
    for line in lines:
        pieces = line.split(" ")
        starts = map(add, accumulate(map(len, pieces), initial=0), count())
        yield list(compress(starts, pieces)), list(map(form, filter(None, pieces)))


@cache
def load_analyser(name: str) -> Analyser:
    if name in ("sudachi", "tokenized-ja"):
        from .sudachi import Sudachi

        return Sudachi() if name == "sudachi" else partial(_tokenized, Sudachi().reading)
    if name == "english":
        from .english import English

        return English()
    if name == "tokenized":
        return partial(_tokenized, lambda word: "")
    from .spacy import Moses, Pipeline

    return Moses() if name == "moses" else Pipeline(_packages(name)[-1])


@cache
def signature(name: str) -> str:
    """The analyser's name with the versions of all that shapes its output."""
    versions = [(p, d.version) for p in _packages(name) for d in metadata.distributions(name=p)]
    return f"{name} {_REVISIONS.get(name) or sorted(set(versions))}"


def _packages(name: str) -> list[str]:
    if name.startswith("spacy:"):
        return ["spacy", name.removeprefix("spacy:")]
    if name not in _PACKAGES:
        raise InputError(f"unknown analyser '{name}'; use {NAMES}")
    return _PACKAGES[name]
