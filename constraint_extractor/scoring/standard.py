"""BLEU, chrF and TER, with sacrebleu's counts, formulas and signatures; and RIBES."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF, TER

from ..errors import naming
from .metric import Metric
from .ribes import ALPHA, BETA, ribes


class _Sacrebleu(Metric):
    """A metric that sacrebleu counts and computes."""

    in_parts = True

    @abstractmethod
    def _make(self) -> Any:
        """sacrebleu's object for it."""

    @cached_property
    def _sacrebleu(self) -> Any:
        metric = self._make()
        metric.num_refs = len(self.test.references)
        return metric

    def statistics(self, outputs: Sequence[str]) -> np.ndarray:
        """sacrebleu's, for each sentence."""
        return np.array(self._sacrebleu._extract_corpus_statistics(outputs, self.test.references))

    def aggregate(self, sums: np.ndarray) -> float:
        """By sacrebleu's formula."""
        return self._sacrebleu._compute_score_from_stats(sums.tolist()).score

    def is_defined(self, sums: np.ndarray) -> bool:
        """Always, even for empty texts."""
        return True

    @property
    def signature(self) -> str:
        """sacrebleu's own."""
        return str(self._sacrebleu.get_signature())


class Bleu(_Sacrebleu):
    """Papineni et al. 2002."""

    name, title = "bleu", "BLEU"
    meaning = "Runs of one to four words that the output shares with the reference."

    def _make(self) -> Any:
        return BLEU(tokenize=self.tokenizer_name, force=True)


class Chrf(_Sacrebleu):
    """Popović 2015."""

    name, title = "chrf", "chrF"
    meaning = "Runs of one to six characters that the output shares with the reference."
    word_order = 0

    def _make(self) -> Any:
        return CHRF(word_order=self.word_order)


class ChrfPlusPlus(Chrf):
    """Popović 2017."""

    name, title = "chrf++", "chrF++"
    meaning = "chrF, with words and pairs of words counted too."
    word_order = 2


class SacrebleuTer(_Sacrebleu):
    """Snover et al. 2006, with sacrebleu's search: slow, and on a few sentences not tercom's."""

    name, title = "ter_sacrebleu", "TER, by sacrebleu's search"
    meaning = "TER, with a search that differs on a few long sentences."
    lower_is_better = True
    is_default = False

    def _make(self) -> Any:
        return TER()

    def statistics(self, outputs: Sequence[str]) -> np.ndarray:
        """The fewest edits to any reference, and the references' mean length."""
        ours, *theirs = map(self._with_spaces, (outputs, *self.test.references))
        return np.array(self._sacrebleu._extract_corpus_statistics(ours, theirs))

    @property
    def signature(self) -> str:
        """sacrebleu's, and what cut text that has no spaces."""
        cutting = f"|pre-tok:{self.tokenizer.signature()}" if self._needs_spaces else ""
        return super().signature + cutting

    @property
    def _needs_spaces(self) -> bool:
        return not (self.test.tokenized or self.language.has_spaces)

    def _with_spaces(self, lines: Sequence[str]) -> Sequence[str]:
        return list(map(self.tokenizer, lines)) if self._needs_spaces else lines


class Ter(SacrebleuTer):
    """The same with the search of tercom 0.10.0."""

    name, title = "ter", "TER"
    meaning = (
        "Words to insert, delete, replace or move to turn the output into the reference, "
        "for every 100 words of the reference."
    )
    is_default = True

    def statistics(self, outputs: Sequence[str]) -> np.ndarray:
        """The fewest edits to any reference, and the references' mean length."""
        from .edits import edit_script  # loads numba

        rows = []
        texts = map(self._with_spaces, (outputs, *self.test.references))
        for number, lines in enumerate(zip(*texts), self.test.first_line):
            ours, *theirs = (self._sacrebleu._preprocess_segment(line).split() for line in lines)
            with naming(line=number):
                edits = min(len(edit_script(ours, words)) for words in theirs)
            rows.append((edits, sum(map(len, theirs)) / len(theirs)))
        return np.array(rows)

    @property
    def signature(self) -> str:
        """The same, and the search."""
        return super().signature + "|search:tercom"


class Ribes(Metric):
    """Isozaki et al. 2010."""

    name, title = "ribes", "RIBES"
    meaning = "How far the output has its words in the reference's order."
    in_parts = True

    def statistics(self, outputs: Sequence[str]) -> np.ndarray:
        """The score against the best reference, and 1."""
        rows = []
        for lines in zip(outputs, *self.test.references):
            ours, *theirs = map(self.lower_case_words, lines)
            rows.append((max(ribes(ours, words) for words in theirs), 1))
        return np.array(rows)

    @property
    def signature(self) -> str:
        """The tokens and the weights."""
        return f"case:lc|tok:{self.tokenizer.signature()}|alpha:{ALPHA:.2f}|beta:{BETA:.2f}"
