"""What the path from a segment to its translation asks of an engine.

An `Engine` must only translate texts. A `ScoringEngine` also scores a given translation, which
shows where terms and tags belong. A `SearchingEngine` also searches step by step, which makes the
terms certain.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..records import Term

_NAMES = "X Y Z Q W ABC XYZ NHK BBC IBM JR NTT CD TV".split()
_MADE_UP_WORDS = "Zorvak Telmira Brandiko Quelbar".split()
_SURE, _LEAST = -1.0, -3.0  # log-probabilities of a copy


@dataclass(frozen=True)
class Source:
    """What an engine reads."""

    text: str  # empty if only the tokens are known
    terms: tuple[Term, ...] = ()  # for an engine that `reads_terms`
    tokens: tuple[int, ...] | None = None
    advice: tuple[tuple[str, str], ...] = ()  # each earlier reply, and what was wrong with it


@dataclass(frozen=True, slots=True)
class Output:
    """A translation. An engine that does not score gives only the text."""

    text: str
    tokens: Sequence[int] = ()  # with the stop token
    pieces: Sequence[bytes] = ()  # the UTF-8 that each token writes
    token_scores: Sequence[float] = ()  # log-probabilities
    score: float = 0.0  # what it is ranked by


class Engine(ABC):
    """Anything that translates."""

    reads_terms = False  # it can be shown a source's terms, in a prompt or after the source
    reads_markup = False  # it keeps tags and placeholders itself, so they are not hidden from it
    takes_advice = False  # it can be told what was wrong, and asked again
    revision = ""  # tells its model from another of the same name
    has_spaces = True  # it writes a language that has spaces between its words
    loses_whole_words = False  # an `<unk>` that stands alone is a word, and no mere sign

    @abstractmethod
    def translate(self, sources: Sequence[Source]) -> list[Iterable[Output]]:
        """Each source's translations, the best first."""

    def resumable(self) -> AbstractContextManager[None]:
        """Around a run. An engine that is paid for keeps its replies until the run has ended."""
        return nullcontext()

    def check_length(self, source: Source) -> None:  # noqa: B027
        """Raise `InputError` if the source is too long."""

    def check_output_length(self, source: Source, text: str) -> None:  # noqa: B027
        """Raise `InputError` if the engine could not write so long a text for the source."""

    def can_read(self, character: str) -> bool:
        """Whether the engine can tell this character from others."""
        return True

    def can_write(self, character: str) -> bool:
        """Whether a translation can have this character."""
        return True

    @cached_property
    def copied_names(self) -> list[str]:
        """Short names that it copies from its source, the surest first."""
        return _NAMES

    @cached_property
    def copies_unknown_words(self) -> bool:
        """Whether it copies words that it has never seen."""
        return True


class ScoringEngine(Engine):
    """An engine that says how likely a given translation is."""

    @abstractmethod
    def output_of(self, text: str) -> Output:
        """A text with its tokens and pieces."""

    @abstractmethod
    def score(self, pairs: Sequence[tuple[Source, Output]]) -> list[np.ndarray]:
        """For each source and translation, the log-probability of each token."""

    @cached_property
    def copied_names(self) -> list[str]:
        """Most models copy a letter. One that has seen little Latin script knows only some."""
        scores = [min(score, _SURE) for score in self._copy_scores(_NAMES)]
        ranked = sorted(zip(_NAMES, scores), key=lambda each: -each[1])
        return [name for name, score in ranked if score >= _LEAST]

    @cached_property
    def copies_unknown_words(self) -> bool:
        """The model is asked once, with some made-up words."""
        return max(self._copy_scores(_MADE_UP_WORDS)) >= _LEAST

    def _copy_scores(self, words: Sequence[str]) -> list[float]:
        """The log-probability that the translation of each word begins with the word."""
        pairs = [(Source(word), self.output_of(word)) for word in words]
        return [float(scores[:-1].sum()) for scores in self.score(pairs)]
