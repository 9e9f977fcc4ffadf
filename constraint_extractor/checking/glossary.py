"""What the judge of terms says about pairs of lines, in the words of a glossary's rows."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..corpus.analysed import Analysed
from ..languages.language import Language
from ..markup.segments import Segment
from ..matching.folding import fold
from ..matching.lookup import GlossaryLookup, Hit, SourceTerm
from ..matching.matcher import holds
from ..records import Entry, Glossary, Sentence, Term
from ..trust import Trust
from .findings import BETWEEN_ALTERNATIVES, Fault
from .kinds import FORBIDDEN, MISSING
from .terms import Place, TermUse, is_other_spelling, term_uses


class Use(NamedTuple):
    """A source term whose translation a line has."""

    line: int
    term: str
    listed: str  # the translation, as the glossary has it
    written: str  # the same, or another spelling of it


class GlossaryChecker:
    """A glossary, ready to be held against pairs of lines.

    A line gets one fault for a term, or with `each_occurrence` one for each time that it is wrong.
    """

    def __init__(
        self, glossary: Glossary, trust: Trust | None, each_occurrence: bool = False
    ) -> None:
        self._language = Language.of(glossary.tgt_lang)
        self._lookup, self._each_occurrence = GlossaryLookup(glossary, trust), each_occurrence
        self.usage = self._lookup.usage
        # A translator may turn a noun into a verb, so a word's other parts of speech count too.
        self._translations: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for term in self._lookup.required:
            self._translations[term.entries[0].src] |= dict.fromkeys(term.translations)
        self._terms = {
            source: Term(None, best, alternatives=tuple(others), dictionary_form=True)
            for source, (best, *others) in self._translations.items()
        }
        self._banned_everywhere = {entry.tgt: entry for entry in self._lookup.banned_everywhere}

    def judge(
        self, sources: Analysed, translations: Analysed
    ) -> tuple[list[tuple[int, Fault]], list[Use]]:
        """The faults with their lines, and the terms that are translated rightly."""
        hits, targets = list(self._lookup.hits(sources)), translations.lines
        judged = term_uses(
            [self._sentence(*each) for each in hits],
            translations,
            self._language,
            banned_everywhere=self._banned_everywhere,
        )
        faults, uses = [], []
        for line, ((to_use, to_avoid), use) in enumerate(zip(hits, judged)):
            forbidden = list(self._forbidden(targets[line], to_use, to_avoid, use))
            for term, needed, places in _by_term(to_use, use):
                if len(places) == needed:
                    spellings = self._translation_used(term, targets[line], places)
                    uses.append(Use(line, term.entries[0].src, *spellings))
                elif self._each_occurrence:
                    faults += [(line, _missing(term, needed, places))] * (needed - len(places))
                elif not self._is_in_forbidden_word(term, forbidden):
                    faults.append((line, _missing(term, needed, places)))
            faults += [(line, fault) for fault in forbidden]
        return faults, uses

    def _sentence(self, to_use: list[Hit], to_avoid: list[Hit]) -> Sentence:
        terms = (self._terms[hit.term.entries[0].src] for hit in to_use)
        banned = tuple(text for hit in to_avoid for text in hit.term.translations)
        return Sentence(None, None, tuple(terms), banned, banned)

    def _is_in_forbidden_word(self, term: SourceTerm, forbidden: list[Fault]) -> bool:
        """`Ablassventil` for `Ventil` is one fault, and not two."""
        return any(
            len(fault.found) > len(text) and holds(fault.found, text, self._language)
            for fault in forbidden
            for text in term.translations
        )

    def _translation_used(
        self, term: SourceTerm, target: str, places: list[Place]
    ) -> tuple[str, str]:
        """The longest of the term's translations that the target has; and its spelling there."""
        place = max(places, key=lambda place: place.span[1] - place.span[0])
        distances = {phrase.text: distance for phrase, distance in place.distances.items()}
        listed = self._translations[term.entries[0].src]
        text = min(filter(distances.__contains__, listed), key=distances.__getitem__)
        found = target[place.span[0] : place.span[1]]
        is_respelt = not self._language.has_spaces and is_other_spelling(found, text)
        return text, found if is_respelt else text

    def _forbidden(
        self, target: str, to_use: list[Hit], to_avoid: list[Hit], use: TermUse
    ) -> Iterator[Fault]:
        bans = {
            text: entry
            for hit in to_avoid
            for entry in hit.term.entries
            for text in (entry.tgt, *entry.variants)
        }
        seen = set()
        for place in use.banned:
            text = place.nearest[0].text
            ban = self._banned_everywhere.get(text) or bans[text]
            if text not in seen or self._each_occurrence:
                found = Segment.of(target[place.span[0] : place.span[1]]).visible
                remedy = _remedy(ban, to_use)
                for_term = f" for '{ban.src}'" if ban.src else ""
                advice = f"; use '{remedy}'" if remedy else ""
                message = f"'{found}' must not be used{for_term}{advice}"
                yield Fault(FORBIDDEN, message, ban.src, remedy, found)
            seen.add(text)


def _by_term(hits: list[Hit], use: TermUse) -> Iterator[tuple[SourceTerm, int, list[Place]]]:
    """Each different source term, how often it occurs, and the places that meet it."""
    by_term: dict[int, list[int]] = {}
    for k, hit in enumerate(hits):
        by_term.setdefault(id(hit.term), []).append(k)
    places = {place.span: place for own in use.places.values() for place in own}
    for occurrences in by_term.values():
        found = [places[span] for k in occurrences if (span := use.spans[k])]
        yield hits[occurrences[0]].term, len(occurrences), found


def _missing(term: SourceTerm, needed: int, places: list[Place]) -> Fault:
    """A term that is there, but too seldom, may rightly have become a pronoun."""
    source, expected = term.entries[0].src, _alternatives(term)
    message = f"'{source}' should be '{expected}'"
    if not places:
        return Fault(MISSING, message, source, expected)
    message += f" each of the {needed} times"
    return Fault(MISSING, message, source, expected, is_certain=False, times=needed)


def _alternatives(term: SourceTerm) -> str:
    return BETWEEN_ALTERNATIVES.join(dict.fromkeys(entry.tgt for entry in term.entries))


def _remedy(ban: Entry, to_use: list[Hit]) -> str:
    """The approved translations of the ban's source term."""
    same = (hit.term for hit in to_use if fold(hit.term.entries[0].src) == fold(ban.src))
    return next(map(_alternatives, same), "")
