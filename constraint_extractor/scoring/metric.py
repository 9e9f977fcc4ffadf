"""What every metric of translations is: statistics for each sentence, and a function of their sum.

So one bootstrap serves them all.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar

import numpy as np

from ..languages.language import Language
from .texts import Texts


class Metric(ABC):
    """A metric, set up for one test set."""

    name: ClassVar[str]  # for --metrics, and in JSON
    title: ClassVar[str]  # in the report, with `meaning`
    meaning: ClassVar[str]
    lower_is_better: ClassVar[bool] = False
    is_count: ClassVar[bool] = False  # otherwise it is a percentage
    is_default: ClassVar[bool] = True
    in_parts: ClassVar[bool] = False  # it needs only texts, so workers may share the sentences

    def __init__(self, test: Texts) -> None:
        self.test = test
        self.language = Language.of(test.language)

    @classmethod
    def lacks(cls, test: Texts) -> str:
        """The input that the metric needs and the test set does not have, if any."""
        return "" if test.references else "--ref"

    @abstractmethod
    def statistics(self, outputs: Sequence[str]) -> np.ndarray:
        """(sentences, columns) for one system."""

    def aggregate(self, sums: np.ndarray) -> float:
        """The score from the columns' sums. By default, the first as a percentage of the second."""
        if self.is_count:
            return float(sums[0])
        return float(100 * sums[0] / max(sums[1], 1))

    def is_defined(self, sums: np.ndarray) -> bool:
        """False for a share of nothing, or a count of what cannot occur."""
        return bool(sums[1])

    @property
    def signature(self) -> str:
        """The settings that two scores must share to be compared."""
        return ""

    @property
    def tokenizer_name(self) -> str:
        """sacrebleu's name for what cuts the test set's text into words."""
        return "none" if self.test.tokenized else self.language.bleu_tokenizer

    @property
    def tokenizer(self) -> Any:
        """That tokeniser, which puts spaces between the words."""
        return _tokenizer(self.tokenizer_name)

    def lower_case_words(self, text: str) -> list[str]:
        """BLEU's tokens, in lower case."""
        return self.tokenizer(text).lower().split()


@cache
def _tokenizer(name: str) -> Any:
    """One for all metrics, since it remembers the lines that it has cut."""
    from sacrebleu.metrics import BLEU

    return BLEU(tokenize=name).tokenizer
