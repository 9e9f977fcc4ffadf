"""The rule DICTIONARY_FORM: finding terms as real text has them, inflected or in compounds."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from ..corpus.analysed import MARKUP_TAG, Analysed
from ..languages.language import Language
from ..languages.morphology import CompoundPart
from ..languages.tokens import UNIVERSAL
from .capitals import keeps_capitals, may_be_another_word
from .folding import fold
from .matches import AS_WRITTEN, INFLECTED, VARIANT, Matches, bounds_of, expand_ranges
from .phrases import Phrases
from .words import Words

# For a term's part of speech, the tags that show another use. Taggers err, so the rest are let by.
_OTHER_USES = {
    "NOUN": ("VERB", "AUX"),
    "PROPN": ("VERB", "AUX"),
    "VERB": ("NOUN", "PROPN"),
    "ADJ": ("VERB", "AUX"),
    "ADV": ("NOUN", "PROPN", "VERB"),
}
_CLAUSE_LENGTH = 40  # tokens between a verb and its separated prefix, at most
_ENDS_A_SENTENCE = frozenset(".!?;")
_AFTER_A_PREFIX = [UNIVERSAL.index(name) for name in ("PUNCT", "CCONJ", "SCONJ", "ADP")]
_SHORTEST_VERB = 4  # letters, without its prefix


class DictionaryForms:
    """Finds these terms of one language. `parts_of_speech` has a Universal tag or "" for each."""

    def __init__(
        self, terms: Sequence[str], language: Language, parts_of_speech: Sequence[str]
    ) -> None:
        self._terms, self._language, self._morphology = terms, language, language.morphology
        self._parts_of_speech = np.array(parts_of_speech)
        self._tags_asked_for = set(parts_of_speech) & _OTHER_USES.keys()
        self._has_capitals = np.array([term != term.lower() for term in terms], bool)
        self._is_abbreviation = np.array([term.isupper() for term in terms], bool)

        # Each spelling to look for, with the (term, distance) that it stands for.
        meanings: dict[str, list[tuple[int, int]]] = {}
        self._single_words: dict[str, list[int]] = {}  # in lower case, with their terms
        for number, term in enumerate(terms):
            self._add(meanings, term, number, AS_WRITTEN)
            for variant in self._variants(term):
                self._add(meanings, variant, number, VARIANT)
        meanings.pop("", None)
        self._phrases = Phrases(list(meanings))
        self._meaning_bounds = bounds_of(list(meanings.values()))
        self._meanings = np.array(list(chain(*meanings.values())), np.int64).reshape(-1, 2)
        self._compounds: dict[str, list[tuple[int, int, int]]] = {}
        self._separable = self._separable_verbs()

    def _add(
        self, meanings: dict[str, list[tuple[int, int]]], spelling: str, term: int, distance: int
    ) -> None:
        meanings.setdefault(fold(spelling), []).append((term, distance))
        if self._morphology.has_compounds:
            self._single_words.setdefault(spelling.lower(), []).append(term)

    def _variants(self, term: str) -> list[str]:
        variants = [text for text in self._morphology.variants(term) if text != term]
        if self._language.has_compounds and " " in term:
            variants.append(term.replace(" ", ""))
        return variants

    def _separable_verbs(self) -> dict[str, list[tuple[str, int]]]:
        """(prefix, term) by the verb that is left: ("an", the term `anlegen`) under `legen`."""
        verbs: dict[str, list[tuple[str, int]]] = {}
        for prefix in sorted(self._morphology.separable_prefixes):
            for number, term in enumerate(self._terms):
                if term.startswith(prefix) and len(term) - len(prefix) >= _SHORTEST_VERB:
                    verbs.setdefault(fold(term.removeprefix(prefix)), []).append((prefix, number))
        return verbs

    def find_all(self, text: Analysed) -> Matches:
        """Every match, in no order."""
        if not text.surfaces or not len(self._meanings):
            return Matches.of([])
        words = Words(text, self._morphology)
        parts = [self._whole_words(words)]
        if self._single_words:
            parts.append(self._in_compounds(words))
        if self._separable:
            parts.append(Matches.of(list(self._separated(words))))
        return Matches.joined(parts)

    def _whole_words(self, words: Words) -> Matches:
        found, text = self._phrases.find(words.tokens()), words.text
        bounds = self._meaning_bounds
        rows, meanings = expand_ranges(bounds[found.phrase], bounds[found.phrase + 1])
        first, last = found.first[rows], found.last[rows]
        terms, distances = self._meanings[meanings].T
        distances = np.maximum(distances, np.where(found.as_written[rows], AS_WRITTEN, INFLECTED))
        matches = Matches(words.line[first], text.starts[first], text.ends[last], terms, distances)
        matches = matches.take(self._fit_their_tags(words, first, last, terms))
        return matches.take(self._fit_their_capitals(text.lines, matches))

    def _fit_their_tags(
        self, words: Words, first: np.ndarray, last: np.ndarray, terms: np.ndarray
    ) -> np.ndarray:
        """False where every word of a match is tagged as another use than its term's."""
        fits = np.ones(len(terms), bool)
        classes = words.classes() if self._tags_asked_for else np.zeros(0)
        for tag in self._tags_asked_for:
            may_be = ~np.isin(classes, [UNIVERSAL.index(other) for other in _OTHER_USES[tag]])
            so_far = np.append(0, may_be.cumsum())
            rows = (self._parts_of_speech == tag)[terms]
            fits[rows] = so_far[last[rows] + 1] > so_far[first[rows]]
        return fits

    def _fit_their_capitals(self, lines: list[str], matches: Matches) -> np.ndarray:
        fits = np.ones(len(matches.term), bool)
        rows = np.flatnonzero(self._has_capitals[matches.term])
        fits[rows] = [
            (found := lines[line][start:end]) == self._terms[term]
            or keeps_capitals(self._terms[term], found)
            for line, start, end, term in matches.take(rows).rows()
        ]
        rows = np.flatnonzero(self._is_abbreviation[matches.term] & fits)
        fits[rows] = [
            not may_be_another_word(lines[line], start, end, self._language)
            for line, start, end, _ in matches.take(rows).rows()
        ]
        return fits

    def _in_compounds(self, words: Words) -> Matches:
        text = words.text
        parts = [
            self._parts_of(surface) if tag != MARKUP_TAG else []
            for surface, tag in zip(text.surfaces, text.tags)
        ]
        bounds = bounds_of(parts)
        table = np.array(list(chain.from_iterable(parts)), np.int64).reshape(-1, 3)
        compounds = np.flatnonzero((np.diff(bounds) > 0)[text.tokens])
        forms = text.tokens[compounds]
        owners, rows = expand_ranges(bounds[forms], bounds[forms + 1])
        tokens = compounds[owners]
        starts, ends = words.inner_spans(tokens, table[rows, :2]).T
        terms = table[rows, 2]
        return Matches(words.line[tokens], starts, ends, terms, np.full(len(rows), INFLECTED))

    def _parts_of(self, surface: str) -> list[tuple[int, int, int]]:
        """(start, end, term) of the terms inside a word."""
        if surface not in self._compounds:
            lower = surface.lower()
            same_offsets = len(lower) == len(surface)
            parts = self._morphology.compound_parts(lower, self._single_words)
            self._compounds[surface] = [
                (part.start, part.end, term)
                for part in (parts if same_offsets else ())
                for term in self._single_words[part.word]
                if self._may_be_part(self._terms[term], surface, part)
            ]
        return self._compounds[surface]

    @staticmethod
    def _may_be_part(term: str, surface: str, part: CompoundPart) -> bool:
        """A noun's capital moves to the front of a compound that ends with it. Others stay."""
        if part.end == len(surface) and not keeps_capitals(term[:1], surface[:1]):
            return False
        return keeps_capitals(term[1:], surface[part.start + 1 : part.end])

    def _separated(self, words: Words) -> Iterator[tuple[int, int, int, int, int]]:
        """The verb of "Legen Sie es an" is a match of `anlegen`."""
        text = words.text
        verbs = [
            [each for spelling in spellings for each in self._separable.get(spelling, ())]
            if tag != "NOUN"
            else []
            for spellings, tag in zip(words.spellings, text.tags)
        ]
        is_verb = np.array(list(map(bool, verbs)))
        for token in np.flatnonzero(is_verb[text.tokens]).tolist():
            prefixes = set(_closing_words(words, token))
            for prefix, term in verbs[text.tokens[token]]:
                if prefix in prefixes:
                    yield words.line[token], text.starts[token], text.ends[token], term, INFLECTED


def _closing_words(words: Words, verb: int) -> Iterator[str]:
    """The words after a verb, in its sentence, that could be the last of its clause."""
    text = words.text
    line_end = text.bounds[words.line[verb] + 1]
    forms = text.tokens[verb + 1 : min(verb + _CLAUSE_LENGTH, line_end)].tolist()
    for form, following in zip(forms, [*forms[1:], None]):
        if text.surfaces[form] in _ENDS_A_SENTENCE:
            return
        if following is None or words.form_classes[following] in _AFTER_A_PREFIX:
            yield text.surfaces[form]
