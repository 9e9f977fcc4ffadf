"""Analysers by name. A model records the names, so that it always sees the same tokens."""

from collections.abc import Iterator
from functools import cache
from importlib import metadata

from ..errors import InputError
from ..formats.languages import primary
from .tokens import Analyser, Analysis, locate

NAMES = "sudachi, english, moses, tokenized or spacy:PIPELINE"
_DEFAULTS = {"ja": "sudachi", "en": "english"}
_PACKAGES = {
    "sudachi": ["sudachipy", "sudachidict-core"],
    "moses": ["sacremoses", "spacy", "en_core_web_sm"],
    "english": [],
    "tokenized": [],
}


def default_analyser(language: str) -> str:
    if primary(language) not in _DEFAULTS:
        raise InputError(
            f"there is no built-in analyser for '{language}'; name a spaCy pipeline with "
            "--src-analyser or --tgt-analyser spacy:PIPELINE, or give --tokenized text"
        )
    return _DEFAULTS[primary(language)]


def split_tokens(line: str) -> list[str]:
    """The tokens of tokenised text. Only the ASCII space separates them."""
    return [token for token in line.split(" ") if token]


def _tokenized(lines: list[str]) -> Iterator[Analysis]:
    for line in lines:
        words = split_tokens(line)
        yield list(locate(line, words)), [(word, "X", "") for word in words]


@cache
def load_analyser(name: str) -> Analyser:
    if name == "sudachi":
        from .sudachi import Sudachi

        return Sudachi()
    if name == "english":
        from .english import English

        return English()
    if name == "tokenized":
        return _tokenized
    from .spacy import Moses, Pipeline

    return Moses() if name == "moses" else Pipeline(_packages(name)[-1])


@cache
def signature(name: str) -> str:
    """The analyser's name with the versions of all that shapes its output."""
    versions = [(p, d.version) for p in _packages(name) for d in metadata.distributions(name=p)]
    return f"{name} {sorted(set(versions))}"


def _packages(name: str) -> list[str]:
    if name.startswith("spacy:"):
        return ["spacy", name.removeprefix("spacy:")]
    if name not in _PACKAGES:
        raise InputError(f"unknown analyser '{name}'; use {NAMES}")
    return _PACKAGES[name]
