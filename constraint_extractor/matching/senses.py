"""Whether a mined row that nobody has approved fits an occurrence of its term."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..corpus.analysed import Analysed
from ..languages.language import Language
from ..records import Entry, Glossary
from .contexts import CONTENT, NOMINAL, Occurrence, occurrences_of, read_contexts
from .matches import Matches

_COMMON = 4.2  # on the Zipf scale; so common a word has many senses
_UNSEEN_USES = 0.3  # added to a word's uses, so that the lack of a rare word says little
_CONTENT_SHARE = 0.4  # of a text's words
# A text of the field is taken to draw this share of its words from a full glossary, and the rest
# from general language. The share is halved for a glossary of so many words.
_FIELD_SHARE, _HALVING_WORDS = 0.9, 300
_LEAST_LOG_ODDS = -1.0  # that a line is of the field
_WINDOW = 30  # tokens on each side of a term that are read for that
_IN_A_COMPOUND = NOMINAL | {"NUM"}


def is_common(term: str, language: Language) -> bool:
    """Whether a term is one common word."""
    return language.frequency(term) >= _COMMON


class Field:
    """The words of the text that a glossary was mined from, as far as its rows show them."""

    def __init__(self, entries: Sequence[Entry], language: Language) -> None:
        self._language = language
        self._uses: dict[str, int] = {}
        for entry in entries:
            if (entry.frequency or 0) > 1 and " " not in entry.src:
                word = entry.src.casefold()
                self._uses[word] = max(self._uses.get(word, 0), entry.frequency or 0)
        self._total = max(sum(self._uses.values()), 1) / _CONTENT_SHARE
        self._share = _FIELD_SHARE * len(self._uses) / (len(self._uses) + _HALVING_WORDS)
        self._log_odds: dict[str, float] = {}

    def log_odds(self, word: str) -> float:
        """How much likelier a word is in the field than in general language."""
        if word in self._language.function_words:  # which untagged text does not set apart
            return 0.0
        if word not in self._log_odds:
            expected = self._total * 10 ** (self._language.frequency(word) - 9)
            ratio = (self._uses.get(word, 0) + _UNSEEN_USES) / (expected + _UNSEEN_USES)
            self._log_odds[word] = math.log(1 - self._share + self._share * ratio)
        return self._log_odds[word]


class Senses:
    """Judges the matches of some terms. `rows` has each term's best row, from the `glossary`."""

    def __init__(self, rows: Sequence[Entry], glossary: Glossary) -> None:
        self._rows, self._glossary = rows, glossary
        self._language = Language.of(glossary.src_lang)
        self.is_unreviewed = np.array([row.is_mined and not row.approved for row in rows], bool)
        self._exceptions = [read_contexts(row.contexts) for row in rows]

    @cached_property
    def _field(self) -> Field:
        return Field(self._glossary.entries, self._language)

    def fit(self, text: Analysed, matches: Matches) -> np.ndarray:
        """(matches) false where an unreviewed row's term seems to be meant in another way."""
        fits = np.ones(len(matches.term), bool)
        rows = np.flatnonzero(self.is_unreviewed[matches.term])
        if len(rows):
            occurrences = occurrences_of(text, matches.take(rows))
            fits[rows] = list(map(self._fits, matches.term[rows].tolist(), occurrences))
        return fits

    def _fits(self, term: int, occurrence: Occurrence) -> bool:
        row = self._rows[term]
        if row.contexts and not self._exceptions[term].isdisjoint(occurrence.contexts()):
            return False
        if self._is_bound(occurrence):
            return False
        if not occurrence.is_one_word or not is_common(row.src, self._language):
            return True
        return self._is_in_the_field(occurrence)

    def _is_bound(self, occurrence: Occurrence) -> bool:
        """Whether it is one character of a name or a compound, as 寺 is in 金閣寺."""
        if self._language.has_spaces or len(occurrence.text) > 1:
            return False
        return any(word.pos in _IN_A_COMPOUND for word in occurrence.joined_neighbours)

    def _is_in_the_field(self, occurrence: Occurrence) -> bool:
        """By the line's other words."""
        words, first = occurrence.words, occurrence.first
        others = words[max(first - _WINDOW, 0) : first] + words[first + 1 : first + 1 + _WINDOW]
        log_odds = sum(self._field.log_odds(word.lemma) for word in others if word.pos in CONTENT)
        return log_odds >= _LEAST_LOG_ODDS
