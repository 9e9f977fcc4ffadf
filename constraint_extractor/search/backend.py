"""A model as the search sees it.

A Backend says what its tokens write (`Vocabulary`), turns a source into tokens, and scores the
next token. Everything else, from glossaries to markup, is done once for all of them by `Pipeline`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..records import Term
from .vocabulary import Vocabulary

Tokens = list[int]
_UNASSIGNED = "\U000e0fff"  # a character that no model knows


@dataclass(frozen=True)
class Query:
    """One step's questions to the model. Each array has a row for each live hypothesis.

    Rows come in the order of their lines. A line may have any number of them, or none.
    """

    lines: np.ndarray  # (rows) the index of its source
    parents: np.ndarray  # (rows) its row in the last query; at first, its line
    prefixes: np.ndarray  # (rows, step + 1) `eos`, then the tokens so far; `unk` for literals
    wanted: np.ndarray  # (rows, n) tokens whose scores are needed in any case
    blocked: tuple[np.ndarray, np.ndarray] | None  # (row, token) that may not be among the best
    top: int  # how many of the best tokens to give, at least 1


class Scorer(Protocol):
    """The model at work on some sources. It is called once a step, and keeps its own cache.

    At the first step it feeds the model whatever starts a line in place of the `eos`: a start
    token, a language token, or nothing after a prompt. It gives `-inf` to the tokens that are
    never to be written, such as padding.
    """

    def __call__(self, query: Query) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's best tokens, best first; their log-probabilities; and the wanted ones'.

        The shapes are (rows, top) int64, (rows, top) float32 and (rows, n) float32.
        """


class Backend(ABC):
    """A translation model. A subclass sets `vocabulary` and writes the three abstract methods."""

    vocabulary: Vocabulary
    reads_terms: bool = False  # `encode` shows the terms to the model, in a prompt or appended
    hidden_tokens: int = 0  # such as a language's; they count in a hypothesis's length

    @abstractmethod
    def encode(self, text: str, terms: Sequence[Term] = ()) -> Tokens:
        """All that the model reads for a source, with its prefix, prompt or language token.

        Only a Backend that `reads_terms` is given terms, and it is also called without them.
        A term has `tgt`, and `src` where that is known.
        """

    @abstractmethod
    def max_output_length(self, source: Tokens) -> int:
        """The most tokens that a translation can have, without its stop token.

        Raises `InputError` if the source is too long for the model.
        """

    @abstractmethod
    def scorer(self, sources: Sequence[Tokens]) -> Scorer:
        """A new Scorer for these sources. It shares nothing that changes with any other.

        A source may occur several times, and may have been in the call before.
        """

    def score(self, sources: Sequence[Tokens], targets: Sequence[Tokens]) -> list[np.ndarray]:
        """The log-probability of each token of each target, given the source beside it.

        A target ends with a stop token and holds no literals. This goes a step at a time; a
        Backend that can take a whole target at once should.
        """
        lengths = np.array([len(target) for target in targets])
        padded = np.full((len(targets), lengths.max() + 1), self.vocabulary.eos)
        for line, target in enumerate(targets):
            padded[line, 1 : len(target) + 1] = target
        scores = np.zeros((len(targets), lengths.max()), np.float32)
        scorer = self.scorer(sources)
        lines: np.ndarray = np.arange(len(targets))
        for step in range(lengths.max()):
            parents = np.flatnonzero(lengths[lines] > step)
            lines = lines[parents]
            prefixes, wanted = padded[lines, : step + 1], padded[lines, step + 1 : step + 2]
            _, _, wanted_scores = scorer(Query(lines, parents, prefixes, wanted, None, 1))
            scores[lines, step] = wanted_scores[:, 0]
        return [row[:length] for row, length in zip(scores, lengths)]

    def can_read(self, character: str) -> bool:
        """Whether the model can tell the character from none, and from one that it lacks."""
        own, *others = (self.encode(f"a{each}a") for each in (character, "", _UNASSIGNED))
        return own not in others

    def searched(self, text: str) -> str:
        """What the tokens must write for the output to hold `text`.

        The two differ for a model whose output is detokenised afterwards.
        """
        return text

    def text(self, tokens: Tokens) -> str:
        """The output for a hypothesis, which ends with a stop token and may hold literals."""
        return self.vocabulary.text_of(tokens)

    def run[Job, Result](
        self, work: Callable[[Sequence[Job]], list[Result]], batches: Sequence[Sequence[Job]]
    ) -> list[list[Result]]:
        """The results of each batch. Every use of the model is inside `work`.

        A Backend may set up the thread here, or give the batches to several threads.
        """
        return list(map(work, batches))
