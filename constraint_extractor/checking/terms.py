"""How each translation of a batch treats the glossary's terms."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..corpus.analysed import Analysed
from ..formats.constraints import MAX_TERM
from ..languages.language import Language
from ..matching.folding import fold, spelling_key
from ..matching.lookup import GlossaryLookup, Hit, SourceTerm
from ..matching.matcher import Matcher, Rule, occurrences
from ..records import Entry, Glossary
from ..segments import Segment
from ..trust import Trust
from .findings import FORBIDDEN, MISSING

USED = "used"  # an approved translation is there
BETWEEN_ALTERNATIVES = " | "


class Use(NamedTuple):
    """What became of one source term in one line."""

    line: int
    verdict: str  # USED, MISSING or FORBIDDEN
    term: str
    expected: str
    found: str


class _Place(NamedTuple):
    """A match in a translation. Of two with one span, the one of lower rank is meant."""

    start: int
    end: int
    rank: int

    def covers(self, other: "_Place") -> bool:
        if (self.start, self.end) == (other.start, other.end):
            return self.rank <= other.rank
        return self.start <= other.start and other.end <= self.end


_Places = dict[str, list[_Place]]  # of one line, by the glossary's spelling


class TermChecker:
    """A glossary, ready to be held against pairs of lines."""

    def __init__(self, glossary: Glossary, trust: Trust | None, analysers: tuple[str, str]) -> None:
        self._analysers, self._language = analysers, Language.of(glossary.tgt_lang)
        self._lookup = lookup = GlossaryLookup(glossary, trust)
        phrases = [text for term in lookup.required + lookup.banned for text in term.translations]
        phrases += [entry.tgt for entry in lookup.banned_everywhere]
        self._numbers = {text: number for number, text in enumerate(dict.fromkeys(phrases))}
        self._matcher = Matcher(self._numbers, self._language)
        self._banned_everywhere = {entry.tgt: entry for entry in lookup.banned_everywhere}

    def uses(self, pairs: Sequence[tuple[str, ...]]) -> list[Use]:
        """A use for each different source term of each line, and for each forbidden phrase."""
        sources, targets = ([pair[k] for pair in pairs] for k in (0, 1))
        hits = list(self._lookup.hits(Analysed.of(self._analysers[0], sources)))
        lines = [n for n, each in enumerate(hits) if any(each) or self._banned_everywhere]
        places = self._places([targets[n] for n in lines], [hits[n] for n in lines])
        return [
            use
            for line, found in zip(lines, places)
            for use in self._judge(line, targets[line], *hits[line], found)
        ]

    def _places(self, targets: list[str], hits: list[tuple[list[Hit], list[Hit]]]) -> list[_Places]:
        """Where each translation has the phrases that its source's terms ask about."""
        matches = self._matcher.find_all(Analysed.of(self._analysers[1], targets))
        size = len(self._numbers)
        asked = [
            line * size + self._numbers[text]
            for line, (to_use, to_avoid) in enumerate(hits)
            for hit in to_use + to_avoid
            for text in hit.term.translations
        ]
        everywhere = [self._numbers[text] for text in self._banned_everywhere]
        is_asked = np.isin(matches.line * size + matches.term, asked)
        matches = matches.take(is_asked | np.isin(matches.term, everywhere))
        places: list[_Places] = [{} for _ in targets]
        for rank, (line, start, end, term) in enumerate(matches.rows()):
            places[line].setdefault(self._matcher.terms[term], []).append(_Place(start, end, rank))
        return places

    def _judge(
        self, line: int, target: str, to_use: list[Hit], to_avoid: list[Hit], places: _Places
    ) -> Iterator[Use]:
        required = {id(hit.term): hit.term for hit in to_use}.values()
        for term in required:
            source = term.entries[0].src
            if used := self._translation_used(term, target, places):
                yield Use(line, USED, source, "", used)
            else:
                yield Use(line, MISSING, source, _alternatives(term), "")

        bans = {entry.tgt: entry for hit in to_avoid for entry in hit.term.entries}
        bans |= {
            text: self._banned_everywhere[text] for text in places.keys() & self._banned_everywhere
        }
        if not bans:
            return
        allowed = {text for term in required for text in term.translations}
        approved = sorted(place for text in allowed for place in places.get(text, ()))
        for text in sorted(bans.keys() & places.keys(), key=lambda text: places[text][0]):
            if found := _forbidden_use(text, target, places[text], approved):
                yield Use(line, FORBIDDEN, bans[text].src, _remedy(bans[text], to_use), found)

    def _translation_used(self, term: SourceTerm, target: str, places: _Places) -> str | None:
        """The longest of the term's translations that the target has, as the glossary spells it.

        In a language without spaces, another spelling of it counts as a translation of its own.
        """
        present = [
            (places[text][0], text, entry)
            for entry in term.entries
            for text in (entry.tgt, *entry.variants)
            if text in places
        ]
        if not present:
            return next((e.tgt for e in term.entries if self._holds_as_typed(target, e.tgt)), None)
        place, text, entry = min(present, key=lambda row: (row[0].start - row[0].end, row[0].rank))
        found = target[place.start : place.end]
        if not self._language.has_spaces and _is_other_spelling(found, text):
            return found
        return entry.tgt

    def _holds_as_typed(self, target: str, text: str) -> bool:
        """An analyser can cut a sentence in the middle of a term, which is no fault of the text."""
        if text not in target:
            return False
        plain, runs_on = _plain(target), self._language.morphology.runs_on
        return any(
            not runs_on(plain[max(start - 1, 0) : start + 1])
            and not runs_on(plain[end - 1 : end + 1])
            for start, end in occurrences(plain, text, self._language, Rule.LETTER_FOR_LETTER)
        )


@lru_cache(1)
def _plain(text: str) -> str:
    return Segment.of(text).plain


def _forbidden_use(text: str, target: str, places: list[_Place], approved: list[_Place]) -> str:
    """The target's form of a forbidden phrase, unless it is only part of an approved one.

    `approved` is sorted.
    """
    for place in places:
        found = target[place.start : place.end]
        first, last = (bisect(approved, (place.start + shift,)) for shift in (-MAX_TERM, 1))
        is_covered = any(other.covers(place) for other in approved[first:last])
        if not is_covered and not _is_other_spelling(found, text):
            return Segment.of(found).visible
    return ""


def _is_other_spelling(found: str, text: str) -> bool:
    """As サーバー is of サーバ, and `log-in` of `log in`. A ban on one is no ban on the other."""
    return found != text and fold(found) != fold(text) and spelling_key(found) == spelling_key(text)


def _alternatives(term: SourceTerm) -> str:
    return BETWEEN_ALTERNATIVES.join(dict.fromkeys(entry.tgt for entry in term.entries))


def _remedy(ban: Entry, to_use: list[Hit]) -> str:
    """The approved translations of the ban's source term."""
    same = (hit.term for hit in to_use if fold(hit.term.entries[0].src) == fold(ban.src))
    return next(map(_alternatives, same), "")
