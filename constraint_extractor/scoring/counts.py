"""Precision, recall and F1."""

from collections.abc import Set
from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    """Of `found` items, `right` are among the `true` ones. The scores are percentages."""

    right: int = 0
    found: int = 0
    true: int = 0

    @classmethod
    def of(cls, found: Set[object], true: Set[object]) -> Counts:
        """The counts for an exact match of two sets."""
        return cls(len(found & true), len(found), len(true))

    def __add__(self, other: Counts) -> Counts:
        return Counts(self.right + other.right, self.found + other.found, self.true + other.true)

    @property
    def precision(self) -> float:
        """How many of the found items are right."""
        return 100 * self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        """How many of the true items were found."""
        return 100 * self.right / max(self.true, 1)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return 200 * self.right / max(self.found + self.true, 1)
