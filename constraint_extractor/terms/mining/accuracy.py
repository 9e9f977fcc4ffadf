"""Is this its translation? How often a row is expected to be right where it is forced.

accuracy = (its share of the term's uses) * (the chance that the links paired the right words)

A few uses say little, so the share counts two more than there are, as in Laplace's rule.
"""

from math import sumprod
from typing import NamedTuple

import numpy as np

from .recount import Use
from .sums import Columns

_IMAGINED_USES = 2
# The share of those that have the best translation. A name is seldom translated in two ways.
_OF_A_NAME, _OF_A_VERB, _OF_OTHERS = 0.8, 0.2, 0.5
_NESTED_WEIGHT = 0.25  # of a use inside a longer term, where this one would not be forced
# What a translation needs in another part of speech than its usual one, to hold for that too.
_LEAST_HITS, _LEAST_COVERAGE = 2, 0.6
_DOUBT = 0.25  # in votes
_PARAPHRASE = 4  # times that


class Occasions(NamedTuple):
    """The segments on which a term would be forced. Lists have a count for each `Use`."""

    weights: tuple[float, ...]  # of a segment with each `Use`
    total: float  # the weight of all the term's segments, and of the imagined ones
    pos: str  # that the term is forced as; "" for any

    @classmethod
    def of(cls, pos: str, hits: list[int], uses: list[int]) -> Occasions:
        """`pos` and `hits` are of the best translation, and `uses` of the term.

        A term is forced as one part of speech, unless its translation serves the other as well:
        召喚 is both "a summon" and "to summon". Nested uses never outweigh the others, since word
        links inside a longer term are often crossed.
        """
        other = Use.NO_VERB if pos == "VERB" else Use.VERB
        alone = uses[Use.NO_VERB] + uses[Use.VERB]
        weights = [1.0, 1.0, min(_NESTED_WEIGHT, alone / max(uses[Use.NESTED], 1))]
        if hits[other] >= max(_LEAST_HITS, _LEAST_COVERAGE * uses[other]):
            pos = ""
        elif pos:
            weights[other] = 0.0
        return cls(tuple(weights), sumprod(weights, uses) + _IMAGINED_USES, pos)

    def share_of_best(self, hits: list[int], is_name: bool) -> float:
        """The part of them that will have the best translation."""
        prior = _OF_A_NAME if is_name else _OF_A_VERB if self.pos == "VERB" else _OF_OTHERS
        return (sumprod(self.weights, hits) + prior * _IMAGINED_USES) / self.total

    def share_of_rival(self, hits: list[int], pos: str) -> float:
        """The same for another."""
        return sumprod(self.weights, hits) / self.total if self.admits(pos) else 0.0

    def admits(self, pos: str) -> bool:
        """Whether a translation is for them. A verb's is not for a noun, nor the reverse."""
        return not (self.pos and pos) or (pos == "VERB") == (self.pos == "VERB")


def chance_of_right_links(pairs: Columns) -> np.ndarray:
    """For each pair, its votes against the doubts about it.

    A translation with fewer words than its term may be cut short, and one of another part of
    speech is a paraphrase.
    """
    is_paraphrase = pairs["noun"] * (1 - pairs["target noun"])
    doubt = _DOUBT * (1 + pairs["missing words"] + _PARAPHRASE * is_paraphrase)
    return pairs["weight"] / (pairs["weight"] + doubt)
