"""The first pass: which source phrases are worth a closer look."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...corpus.cache import Stored
from ...corpus.keys import KeySet, Tally, add_up, tally
from ...corpus.side import Side
from ...languages.language import Language
from ...workers import Workers
from .phrases import Phrases, term_phrases
from .text import Role, Text


@dataclass(frozen=True)
class Candidates:
    """The phrases that recur, or that were once a whole noun phrase, numbered by their keys."""

    keys: KeySet
    uses: np.ndarray  # (candidates + 1); the last row, for any other phrase, is zero
    tokens: int  # in the corpus

    def __len__(self) -> int:
        return len(self.keys)

    def numbers(self, phrases: Phrases) -> np.ndarray:
        """Each phrase's number; `len(self)` if it is no candidate."""
        return self.keys.find(phrases.key).astype(np.int64)

    def find(self, text: Text) -> tuple[Phrases, np.ndarray]:
        """Their uses in a text, and the number of each."""
        phrases = term_phrases(text, with_short_runs=True)
        numbers = self.numbers(phrases)
        known = numbers < len(self)
        return phrases[known], numbers[known]


def find_candidates(
    sides: Sequence[Stored[Side]], language: Language, workers: Workers
) -> Candidates:
    """Count every phrase of the source."""
    counted = workers.map(partial(_count, language), sides, "counting phrases")
    (keys, counts), (_, tokens) = add_up(counted)
    uses, whole = counts.T
    kept = (uses > 1) | (whole > 0)
    return Candidates(KeySet.of(keys[kept]), np.append(uses[kept], 0), int(tokens.sum()))


def _count(language: Language, side: Stored[Side]) -> tuple[Tally, Tally]:
    text = Text(side.load(), language)
    phrases = term_phrases(text)
    is_whole = phrases.is_free & (phrases.total(text.role == Role.LINK) == 0)
    is_whole = (is_whole & phrases.is_noun_phrase) | phrases.is_heading | phrases.is_long_name
    is_whole |= (phrases.end - phrases.start == 1) & (text.role[phrases.start] == Role.ADJECTIVE)
    counts = np.stack([np.ones(len(phrases), np.int64), is_whole], axis=1)
    return tally(phrases.key, counts), (np.zeros(1, np.int64), np.array([[len(text)]]))
