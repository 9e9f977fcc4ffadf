"""What the judge of terms says about pairs of lines, in the words of a glossary's rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..corpus.analysed import Analysed
from ..languages.language import Language
from ..markup.segments import Segment
from ..matching.folding import fold
from ..matching.lookup import GlossaryLookup, Hit, SourceTerm
from ..matching.matcher import holds
from ..records import Entry, Glossary, Sentence, Term
from ..trust import Trust
from .findings import FORBIDDEN, MISSING
from .terms import Place, TermUse, is_other_spelling, term_uses

USED = "used"  # an approved translation is there
BETWEEN_ALTERNATIVES = " | "


class Use(NamedTuple):
    """What became of one source term in one line."""

    line: int
    verdict: str  # USED, MISSING or FORBIDDEN
    term: str
    expected: str
    found: str
    times: int = 1  # see `Finding`


class GlossaryChecker:
    """A glossary, ready to be held against pairs of lines."""

    def __init__(self, glossary: Glossary, trust: Trust | None, analysers: tuple[str, str]) -> None:
        self._analysers, self._language = analysers, Language.of(glossary.tgt_lang)
        self._lookup = GlossaryLookup(glossary, trust)
        self.usage = self._lookup.usage
        self._banned_everywhere = {entry.tgt: entry for entry in self._lookup.banned_everywhere}

    def uses(self, pairs: Sequence[tuple[str, ...]]) -> list[Use]:
        """A use for each different source term of each line, and for each forbidden phrase."""
        sources, targets = ([pair[k] for pair in pairs] for k in (0, 1))
        hits = list(self._lookup.hits(Analysed.of(self._analysers[0], sources)))
        lines = [n for n, each in enumerate(hits) if any(each) or self._banned_everywhere]
        judged = term_uses(
            [_sentence(*hits[line]) for line in lines],
            [targets[line] for line in lines],
            self._language,
            self._analysers[1],
            self._banned_everywhere,
        )
        uses: list[Use] = []
        for line, use in zip(lines, judged):
            to_use, to_avoid = hits[line]
            forbidden = list(self._forbidden(line, targets[line], to_use, to_avoid, use))
            uses += self._required(line, targets[line], to_use, use, forbidden)
            uses += forbidden
        return uses

    def _required(
        self, line: int, target: str, hits: list[Hit], use: TermUse, forbidden: list[Use]
    ) -> Iterator[Use]:
        by_term: dict[int, list[int]] = {}
        for k, hit in enumerate(hits):
            by_term.setdefault(id(hit.term), []).append(k)
        places = {place.span: place for own in use.places.values() for place in own}
        for occurrences in by_term.values():
            term = hits[occurrences[0]].term
            source = term.entries[0].src
            found = [places[span] for k in occurrences if (span := use.spans[k])]
            if len(found) == len(occurrences):
                yield Use(line, USED, source, "", self._translation_used(term, target, found))
            elif not self._is_in_forbidden_word(term, forbidden):
                times = len(occurrences) if found else 1
                yield Use(line, MISSING, source, _alternatives(term), "", times)

    def _is_in_forbidden_word(self, term: SourceTerm, forbidden: list[Use]) -> bool:
        """`Ablassventil` for `Ventil` is one fault, and not two."""
        return any(
            len(use.found) > len(text) and holds(use.found, text, self._language)
            for use in forbidden
            for text in term.translations
        )

    def _translation_used(self, term: SourceTerm, target: str, places: list[Place]) -> str:
        """The longest of the term's translations that the target has, as the glossary spells it.

        In a language without spaces, another spelling of it counts as a translation of its own.
        """
        place = max(places, key=lambda place: place.span[1] - place.span[0])
        distances = {phrase.text: distance for phrase, distance in place.distances.items()}
        text = min((text for text in term.translations if text in distances), key=distances.get)  # type: ignore[arg-type]
        found = target[place.span[0] : place.span[1]]
        if not self._language.has_spaces and is_other_spelling(found, text):
            return found
        return next(entry.tgt for entry in term.entries if text in (entry.tgt, *entry.variants))

    def _forbidden(
        self, line: int, target: str, to_use: list[Hit], to_avoid: list[Hit], use: TermUse
    ) -> Iterator[Use]:
        """The first place of each forbidden phrase."""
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
            if text not in seen:
                found = Segment.of(target[place.span[0] : place.span[1]]).visible
                yield Use(line, FORBIDDEN, ban.src, _remedy(ban, to_use), found)
            seen.add(text)


def _sentence(to_use: list[Hit], to_avoid: list[Hit]) -> Sentence:
    terms = (
        Term(None, best, alternatives=tuple(others), dictionary_form=True)
        for best, *others in (hit.term.translations for hit in to_use)
    )
    banned = tuple(text for hit in to_avoid for text in hit.term.translations)
    return Sentence(None, None, tuple(terms), banned, banned)


def _alternatives(term: SourceTerm) -> str:
    return BETWEEN_ALTERNATIVES.join(dict.fromkeys(entry.tgt for entry in term.entries))


def _remedy(ban: Entry, to_use: list[Hit]) -> str:
    """The approved translations of the ban's source term."""
    same = (hit.term for hit in to_use if fold(hit.term.entries[0].src) == fold(ban.src))
    return next(map(_alternatives, same), "")
