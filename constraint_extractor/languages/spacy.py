"""Analysers that use a spaCy pipeline: on its own tokens, or on Moses tokens as in the paper."""

import re
from collections.abc import Iterator
from typing import Any

from ..errors import InputError
from .english_forms import english_form
from .tokens import Analysis, locate

ENGLISH_PIPELINE = "en_core_web_sm"
# Moses deletes control characters and rewrites its own marker; blanks keep the offsets true.
_CONTROL = re.compile(r"[\x00-\x1f]")
_MARKER, _DISGUISED_MARKER = "DOTMULTI", "DOTMULTi"


def _load(name: str) -> Any:
    try:
        import spacy
    except ImportError:
        raise InputError("this analyser needs spaCy; run: pip install spacy sacremoses") from None
    try:
        return spacy.load(name, exclude=["parser", "ner", "lemmatizer", "senter"])
    except OSError, ImportError:
        remedy = f"run: python -m spacy download {name}"
        raise InputError(f"spaCy cannot load the pipeline {name}; {remedy}") from None


class Pipeline:
    """Any spaCy pipeline, with its own tokens and tags."""

    def __init__(self, name: str) -> None:
        self._pipeline = _load(name)

    def __call__(self, lines: list[str]) -> Iterator[Analysis]:
        """Each line's tokens."""
        for document in self._pipeline.pipe(lines, batch_size=64):
            words = [word for word in document if not word.is_space]
            yield [w.idx for w in words], [(w.text, w.pos_ or "X", "", w.text) for w in words]


class Moses:
    """The term paper's English: Moses tokens with spaCy's tags."""

    def __init__(self) -> None:
        self._pipeline = _load(ENGLISH_PIPELINE)
        from sacremoses import MosesTokenizer

        self._moses = MosesTokenizer("en")

    def __call__(self, lines: list[str]) -> Iterator[Analysis]:
        """Each line's tokens."""
        from spacy.tokens import Doc

        sentences = [self.tokenize(line) for line in lines]
        documents = (Doc(self._pipeline.vocab, words) for _, words in sentences)
        for (starts, _), document in zip(sentences, self._pipeline.pipe(documents, batch_size=64)):
            yield starts, [english_form(w.text, w.pos_.replace("SPACE", "X")) for w in document]

    def tokenize(self, line: str) -> tuple[list[int], list[str]]:
        """Where each token starts, and its text."""
        safe = _CONTROL.sub(" ", line).replace(_MARKER, _DISGUISED_MARKER)
        words = self._moses.tokenize(safe, escape=False)
        starts = list(locate(safe, words))
        return starts, [line[start : start + len(word)] for start, word in zip(starts, words)]
