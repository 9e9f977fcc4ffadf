"""The Matcher: where a text holds a term, under a named rule."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import lru_cache

import numpy as np

from ..corpus.analysed import Analysed
from ..languages.language import Language
from ..records import Span
from .dictionary_forms import DictionaryForms
from .letters import letter_for_letter, substrings
from .matches import AS_WRITTEN, Matches, longest_first


class Rule(Enum):
    """What counts as a term's being there."""

    LETTER_FOR_LETTER = "letter for letter"  # as typed and as a whole word: a bare constraint
    DICTIONARY_FORM = "dictionary form"  # in any of its forms, outside markup: a glossary's term
    SUBSTRING = "substring"  # anywhere, even inside a word: WAT's test


class Matcher:
    """Finds some terms of one language in many lines at once.

    `parts_of_speech` has a Universal tag, or "", for each term. `analyser` cuts the lines that are
    not analysed yet; the default is the language's own. Both are for DICTIONARY_FORM alone.
    """

    def __init__(
        self,
        terms: Iterable[str],
        language: Language,
        rule: Rule = Rule.DICTIONARY_FORM,
        parts_of_speech: Sequence[str] | None = None,
        analyser: str = "",
    ) -> None:
        self.terms, self.language, self.rule = list(terms), language, rule
        self._analyser = analyser
        self._lacks_capitals = np.array([term == term.lower() for term in self.terms], bool)
        if rule is Rule.DICTIONARY_FORM:
            tags = parts_of_speech or [""] * len(self.terms)
            self._forms = DictionaryForms(self.terms, language, tags)

    def find(self, text: Analysed | Sequence[str]) -> Matches:
        """The longest matches that do not overlap, in the order of the text."""
        matches = self.find_all(text)
        lines = text.lines if isinstance(text, Analysed) else text
        return matches.take(longest_first((lines, matches)))

    def find_all(self, text: Analysed | Sequence[str]) -> Matches:
        """Every match, in the order of the text.

        Of the terms that match one span, the nearest comes first, and then one with capitals.
        """
        if self.rule is not Rule.DICTIONARY_FORM:
            lines = text.lines if isinstance(text, Analysed) else text
            matches = Matches.of(list(self._find_as_typed(lines)))
        elif isinstance(text, Analysed):
            matches = self._forms.find_all(text)
        elif self._analyser or self.language.has_analyser:
            analyser = self._analyser or self.language.analyser
            matches = self._forms.find_all(Analysed.of(analyser, list(text)))
        else:  # Thai and the like, with no words to go by
            matches = Matches.of(list(self._find_as_typed(text)))
        return self._in_order(matches)

    def _find_as_typed(self, lines: Sequence[str]) -> Iterator[tuple[int, int, int, int, int]]:
        for number, term in enumerate(self.terms):
            for line, text in enumerate(lines):
                for start, end in _as_typed(text, term, self.language, self.rule):
                    yield line, start, end, number, AS_WRITTEN

    def _in_order(self, matches: Matches) -> Matches:
        """Sorted, and with a term only once for each span."""
        lacks_capitals = self._lacks_capitals[matches.term]
        preference = (2 * matches.distance + lacks_capitals) * len(self.terms) + matches.term
        limit = int(matches.end.max(initial=0)) + 1
        place = (matches.line * limit + matches.start) * limit + matches.end
        order = np.lexsort((preference, place))
        matches, place = matches.take(order), place[order]
        span_numbers = np.append(0, np.cumsum(place[1:] != place[:-1]))[: len(place)]
        _, firsts = np.unique(span_numbers * len(self.terms) + matches.term, return_index=True)
        return matches.take(np.sort(firsts))


def occurrences(
    text: str, term: str, language: Language, rule: Rule = Rule.DICTIONARY_FORM
) -> list[Span]:
    """The places of one term in one text, without overlap. For many texts a Matcher is faster."""
    if rule is not Rule.DICTIONARY_FORM:
        return list(_as_typed(text, term, language, rule))
    return [(start, end) for _, start, end, _ in _matcher_of(term, language).find([text]).rows()]


def holds(text: str, term: str, language: Language, rule: Rule = Rule.DICTIONARY_FORM) -> bool:
    """Whether the text has the term."""
    return bool(occurrences(text, term, language, rule))


def _as_typed(text: str, term: str, language: Language, rule: Rule) -> Iterator[Span]:
    if rule is Rule.SUBSTRING:
        return substrings(text, term, ignore_case=language.has_spaces)
    return letter_for_letter(text, term, language.has_spaces, language.has_particles)


@lru_cache(1 << 12)
def _matcher_of(term: str, language: Language) -> Matcher:
    return Matcher([term], language)
