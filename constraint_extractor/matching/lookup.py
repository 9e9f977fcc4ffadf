"""What a glossary says about each source line: the terms to use, and the phrases to avoid."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..corpus.analysed import Analysed
from ..languages.language import Language
from ..languages.tokens import UNIVERSAL
from ..records import Entry, Glossary
from ..trust import Trust
from .folding import fold_width
from .matcher import Matcher
from .matches import Matches
from .usage import Usage
from .verbs import are_verbs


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
        self._language = language = Language.of(glossary.src_lang)
        self._tgt_language = Language.of(glossary.tgt_lang)
        self._required_matcher = _matcher(self.required, language)
        self._banned_matcher = _matcher(self.banned, language)
        self.usage = Usage(len({term.entries[0].src for term in self.required + self.banned}))

    def hits(self, text: Analysed) -> Iterator[tuple[list[Hit], list[Hit]]]:
        """For each line, the terms that have a translation to use, and those with one to avoid."""
        required, banned = self._without_verbs_for_nouns(text), self._banned_matcher.find(text)
        for matches, terms in ((required, self.required), (banned, self.banned)):
            self.usage.found.update(terms[k].entries[0].src for k in set(matches.term.tolist()))
        size = len(text.lines)
        for to_use, to_avoid in zip(required.by_line(size), banned.by_line(size)):
            yield (
                [Hit(start, end, self.required[number]) for start, end, number in to_use],
                [Hit(start, end, self.banned[number]) for start, end, number in to_avoid],
            )

    def _without_verbs_for_nouns(self, text: Analysed) -> Matches:
        """The required terms. A row with no part of speech is not met by a verb if it is a noun's.

        That shows in its translation: *call* = option d'achat is not the verb in "call a meeting".
        """
        matches = self._required_matcher.find(text)
        is_kept = np.ones(len(matches.term), bool)
        morphology = self._tgt_language.morphology
        for row in np.flatnonzero(are_verbs(text, matches, self._language)):
            term = self.required[matches.term[row]]
            has_class = term.entries[0].pos in UNIVERSAL
            is_kept[row] = has_class or any(map(morphology.may_be_verb, term.translations))
        return matches.take(is_kept)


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


def _matcher(terms: list[SourceTerm], language: Language) -> Matcher:
    best = [term.entries[0] for term in terms]
    tags = [entry.pos for entry in best]
    return Matcher((entry.src for entry in best), language, parts_of_speech=tags)
