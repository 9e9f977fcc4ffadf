"""What a model copies from its source, found by asking it once."""

from collections.abc import Sequence
from functools import cached_property

from .batching import BatchedModel
from .draft import Draft

_NAMES = "X Y Z Q W ABC XYZ NHK BBC IBM JR NTT CD TV".split()
_MADE_UP_WORDS = "Zorvak Telmira Brandiko Quelbar".split()
_SURE, _LEAST = -1.0, -3.0  # log-probabilities of a copy


class Copying:
    """A model's habits. Each is found out when it is first needed."""

    def __init__(self, model: BatchedModel) -> None:
        self._model = model

    @cached_property
    def names(self) -> list[str]:
        """Short names that it copies, the surest first.

        Most models copy a letter. One that has seen little Latin script knows only some names.
        """
        scores = [min(score, _SURE) for score in self._scores(_NAMES)]
        ranked = sorted(zip(_NAMES, scores), key=lambda each: -each[1])
        return [name for name, score in ranked if score >= _LEAST]

    @cached_property
    def unknown_words(self) -> bool:
        """Whether it copies words that it has never seen."""
        return max(self._scores(_MADE_UP_WORDS)) >= _LEAST

    def _scores(self, words: Sequence[str]) -> list[float]:
        """The log-probability that the translation of each word begins with the word."""
        backend = self._model.backend
        pairs = [
            (backend.encode(word), Draft.of(word, backend).hypothesis.tokens) for word in words
        ]
        return [float(scores[:-1].sum()) for scores in self._model.score(pairs)]
