"""The scores of WAT's restricted translation task.

A term counts if it is a substring of the output: in any case in English, and as typed in Japanese.
"""

from collections.abc import Sequence

import numpy as np

from ..checking.terms import spellings
from ..languages.language import Language
from ..matching.matcher import Rule, holds
from .metric import Metric
from .standard import Bleu
from .texts import Texts


class TermRecall(Metric):
    """The share of terms that count."""

    name, title = "term_recall", "Term recall"
    meaning = "The share of the given terms that the output holds as typed, even inside a word."

    @classmethod
    def lacks(cls, test: Texts) -> str:
        """It needs each sentence's terms, and no reference."""
        return "--terms" if test.terms is None else ""

    def statistics(self, outputs: Sequence[str]) -> np.ndarray:
        """The terms that are there, and all terms."""
        return _recalled(self.test, outputs)


class Consistency(TermRecall):
    """The share of all sentences that lack no term."""

    name, title = "consistency", "WAT consistency"
    meaning = "The share of sentences that hold all their terms in that way."

    def statistics(self, outputs: Sequence[str]) -> np.ndarray:
        """Whether the sentence has all its terms, and 1."""
        present, terms = _recalled(self.test, outputs).T
        return np.column_stack([present == terms, np.ones(len(outputs))])


class FinalScore(Bleu):
    """BLEU, with an empty line for each sentence that lacks a term."""

    name, title = "final_score", "WAT final score"
    meaning = "BLEU, with each sentence that lacks a term counted as empty."
    in_parts = False

    @classmethod
    def lacks(cls, test: Texts) -> str:
        """It needs terms and a reference."""
        return TermRecall.lacks(test) or Bleu.lacks(test)

    def statistics(self, outputs: Sequence[str]) -> np.ndarray:
        """BLEU's."""
        present, terms = _recalled(self.test, outputs).T
        kept = [output if whole else "" for output, whole in zip(outputs, present == terms)]
        return super().statistics(kept)


def _recalled(test: Texts, outputs: Sequence[str]) -> np.ndarray:
    """(sentences, 2): how many of its target terms an output holds, and how many there are."""
    language, rows = Language.of(test.language), []
    for sentence, output in zip(test.terms or (), outputs):
        terms = [spellings(term) for term in sentence.terms if term.tgt]
        held = {
            term: any(holds(output, text, language, Rule.SUBSTRING) for text in term)
            for term in set(terms)
        }
        rows.append((sum(held[term] for term in terms), len(terms)))
    return np.array(rows)
