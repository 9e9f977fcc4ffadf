"""What a glossary says about each source line: the terms to use, and the phrases to avoid."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..corpus.analysed import Analysed
from ..languages.eras import convertible_dates
from ..languages.language import Language
from ..languages.tokens import UNIVERSAL
from ..records import Entry, Glossary
from ..trust import Trust
from .folding import fold_width
from .matcher import Matcher
from .matches import Matches, longest_first
from .overlap import overlaps
from .senses import Senses
from .usage import Usage


class SourceTerm(NamedTuple):
    """A glossary's rows for one source term in one part of speech, the best first."""

    entries: list[Entry]
    translations: tuple[str, ...]  # theirs, with their variants


class Hit(NamedTuple):
    """A source term in a line."""

    start: int
    end: int
    term: SourceTerm


class GlossaryLookup:
    """Finds a glossary's source terms in their dictionary forms, the longest first."""

    def __init__(self, glossary: Glossary, trust: Trust | None = None) -> None:
        by_source: dict[str, list[Entry]] = {}
        for entry in glossary.entries:
            by_source.setdefault(fold_width(entry.src), []).append(entry)
        self.banned_everywhere = [entry for entry in by_source.pop("", ()) if entry.banned]
        self.required: list[SourceTerm] = []
        self.banned: list[SourceTerm] = []
        enforced = (trust or Trust()).enforced
        for entries in by_source.values():
            self.required += _by_part_of_speech(enforced(entries))
            self.banned += _by_part_of_speech([entry for entry in entries if entry.banned])
        language, tgt_language = Language.of(glossary.src_lang), Language.of(glossary.tgt_lang)
        tags = [_part_of_speech(term, language, tgt_language) for term in self.required]
        self.required_matcher = _matcher(self.required, language, tags)
        best_rows = [term.entries[0] for term in self.required]
        self._senses = Senses(best_rows, glossary)
        tags = [term.entries[0].pos for term in self.banned]
        self._banned_matcher = _matcher(self.banned, language, tags)
        self.usage = Usage(len({term.entries[0].src for term in self.required + self.banned}))

    def hits(self, text: Analysed) -> Iterator[tuple[list[Hit], list[Hit]]]:
        """For each line, the terms that have a translation to use, and those with one to avoid."""
        required, banned = self._required(text), self._banned_matcher.find(text)
        for matches, terms in ((required, self.required), (banned, self.banned)):
            self.usage.found.update(terms[k].entries[0].src for k in set(matches.term.tolist()))
        size = len(text.lines)
        for line, to_use, to_avoid in zip(text.lines, required.by_line(size), banned.by_line(size)):
            # 明治9年 is 1876, which has no place for `Meiji`.
            if to_use and (dates := convertible_dates(line)):
                to_use = [match for match in to_use if not overlaps(match[:2], dates)]
            yield (
                [Hit(start, end, self.required[number]) for start, end, number in to_use],
                [Hit(start, end, self.banned[number]) for start, end, number in to_avoid],
            )

    def _required(self, text: Analysed) -> Matches:
        """The longest matches, but for those that an unreviewed row does not fit.

        Where one is left out, a shorter term that a person wrote or approved may take its place.
        """
        matches = self.required_matcher.find_all(text)
        longest = longest_first((text.lines, matches))
        fits = self._senses.fit(text, matches.take(longest))
        if fits.all():
            return matches.take(longest)
        reviewed = np.flatnonzero(~self._senses.is_unreviewed[matches.term])
        matches = matches.take(np.union1d(longest[fits], reviewed))
        return matches.take(longest_first((text.lines, matches)))


def _by_part_of_speech(entries: list[Entry]) -> list[SourceTerm]:
    """A row that gives no part of speech holds for all of them."""
    tags = dict.fromkeys(entry.pos for entry in entries)
    if len(tags) < 2:
        return [_source_term(entries)] if entries else []
    terms = []
    for tag in sorted(tags, key=lambda tag: not tag):  # the more specific is found first
        own = [entry for entry in entries if entry.pos == tag]
        general = [entry for entry in entries if tag and not entry.pos]
        terms.append(_source_term(own + general))
    return terms


def _source_term(entries: list[Entry]) -> SourceTerm:
    spellings = [text for entry in entries for text in (entry.tgt, *entry.variants)]
    return SourceTerm(entries, tuple(dict.fromkeys(spellings)))


def _part_of_speech(term: SourceTerm, language: Language, tgt_language: Language) -> str:
    """A row that gives none is a noun's if its translation cannot be a verb.

    So *call* = option d'achat is not met by "call a meeting". A participle, such as *shielded*, is
    tagged as a verb wherever it stands. A row with an accuracy gives none only if its memory shows
    that the translation serves verbs too.
    """
    best = term.entries[0]
    is_settled = best.pos in UNIVERSAL or best.accuracy is not None
    if is_settled or not language.morphology.has_bare_imperatives:
        return best.pos
    if " " in best.src or any(map(tgt_language.morphology.may_be_verb, term.translations)):
        return best.pos
    is_participle = language.lemma(best.src, "VERB") != language.lemma(best.src, "NOUN")
    return best.pos if is_participle else "NOUN"


def _matcher(terms: list[SourceTerm], language: Language, tags: list[str]) -> Matcher:
    return Matcher((term.entries[0].src for term in terms), language, parts_of_speech=tags)
