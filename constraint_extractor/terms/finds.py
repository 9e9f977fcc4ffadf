"""The old names of `spans`."""

from .spans import Labelled, folds, pair_up, precision_and_recall
from .spans import TermSpans as Finds
from .spans import span_f1 as f1

__all__ = ["Finds", "Labelled", "f1", "folds", "pair_up", "precision_and_recall"]
