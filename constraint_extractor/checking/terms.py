"""The one judge of terms: where translations have their sentences' terms and forbidden phrases.

Each occurrence of a term needs words of its own. `translate`, `check`, `score` and `report` all
ask here.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ..corpus.analysed import Analysed
from ..languages.language import Language
from ..markup.segments import Segment
from ..matching.coordination import coordinated
from ..matching.folding import fold, spelling_key
from ..matching.letters import capitalised
from ..matching.matcher import Matcher, Rule, occurrences
from ..matching.matches import AS_WRITTEN, INFLECTED
from ..records import Sentence, Span, Term

_BEFORE_A_SENTENCE = re.compile(r"(?:[.!?…]\S*\s|[\n\t|>{]|^\W*\w?\W)\W*$")
_LONGEST_GAP = 20  # characters between two sentences


class Phrase(NamedTuple):
    """Something to look for."""

    text: str
    dictionary_form: bool  # otherwise letter for letter


class Place(NamedTuple):
    """A span, with the phrases that match just that span, and how far it is from each."""

    span: Span
    distances: dict[Phrase, int]

    @property
    def nearest(self) -> list[Phrase]:
        """The phrases that the text most plainly is: サーバ is itself before it is サーバー."""
        least = min(self.distances.values())
        return [phrase for phrase, distance in self.distances.items() if distance == least]


Wording = tuple[Phrase, ...]  # a term's spellings; its occurrences in one source share them


@dataclass(frozen=True)
class TermUse:
    """How one translation treats its sentence's terms. No two of the spans overlap."""

    spans: list[Span | None]  # one for each term of the sentence; None if it is missing
    places: dict[Wording, list[Place]]  # all those of each term, in order
    banned: list[Place]  # where it has a forbidden phrase

    @property
    def is_right(self) -> bool:
        """Whether it has every term and no forbidden phrase."""
        return all(self.spans) and not self.banned

    @property
    def forbidden(self) -> list[Span]:
        """The spans of the forbidden phrases."""
        return [place.span for place in self.banned]

    @property
    def repeats(self) -> list[Span]:
        """The places of the terms beyond those that they need."""
        spans = {place.span for places in self.places.values() for place in places}
        return sorted(spans.difference(self.spans))

    @property
    def counts(self) -> Counter[Wording]:
        """How often each term is written, in all."""
        return +Counter({term: len(places) for term, places in self.places.items()})

    def doubled(self, terms: Sequence[Term], other: TermUse) -> int:
        """How many more times it has the terms than both the source and another translation."""
        allowed = Counter(map(wording, terms)) | other.counts
        return (self.counts - allowed).total()


def spellings(term: Term) -> tuple[str, ...]:
    """The translations that meet a term."""
    return tuple(filter(None, (term.tgt, *term.alternatives))) if term.tgt else ()


def wording(term: Term) -> Wording:
    """The same, with the rule to find them by."""
    return tuple(Phrase(text, term.dictionary_form) for text in spellings(term))


def term_uses(
    sentences: Sequence[Sentence],
    translations: Sequence[str] | Analysed,
    language: Language,
    analyser: str = "",
    banned_everywhere: Collection[str] = (),
) -> list[TermUse]:
    """For each sentence and its translation. `banned_everywhere` are dictionary forms."""
    lines = translations.lines if isinstance(translations, Analysed) else translations
    wordings = [list(map(wording, sentence.terms)) for sentence in sentences]
    bans = [_bans(sentence.banned, sentence.banned_forms) for sentence in sentences]
    wanted = [own.union(*terms) for own, terms in zip(bans, wordings)]
    common = frozenset(Phrase(text, dictionary_form=True) for text in banned_everywhere)
    matches = _all_places(wanted, common, translations, language, analyser)
    uses = []
    for terms, banned, line, places in zip(wordings, bans, lines, matches):
        use = _judge(terms, banned, common, line, places)
        if not all(use.spans) and (more := _coordinated_places(terms, use, line, language)):
            use = _judge(terms, banned, common, line, places + more)
        uses.append(use)
    return uses


def find_places(
    wanted: Sequence[Collection[Phrase]], lines: Sequence[str], language: Language, analyser: str
) -> list[list[Place]]:
    """For each line, where it has its own phrases: the longest, without overlap, in order."""
    return list(map(_longest, _all_places(wanted, frozenset(), lines, language, analyser)))


def is_other_spelling(found: str, text: str) -> bool:
    """As サーバー is of サーバ, and `log-in` of `log in`. A ban on one is no ban on the other."""
    return found != text and fold(found) != fold(text) and spelling_key(found) == spelling_key(text)


@lru_cache(64)
def _bans(banned: tuple[str, ...], with_forms: tuple[str, ...]) -> frozenset[Phrase]:
    forms = set(with_forms)
    return frozenset(Phrase(text, text in forms) for text in (*banned, *forms) if text)


def _all_places(
    wanted: Sequence[Collection[Phrase]],
    common: frozenset[Phrase],
    texts: Sequence[str] | Analysed,
    language: Language,
    analyser: str,
) -> list[list[Place]]:
    """Every place of each line's own phrases and of the `common` ones, overlapping or not."""
    lines = texts.lines if isinstance(texts, Analysed) else texts
    inflected = sorted(phrase for phrase in common.union(*wanted) if phrase.dictionary_form)
    found: list[defaultdict[Span, dict[Phrase, int]]] = [defaultdict(dict) for _ in lines]
    asked = [k for k, own in enumerate(wanted) if common or any(p.dictionary_form for p in own)]
    if asked:
        matcher = _matcher(tuple(phrase.text for phrase in inflected), language, analyser)
        if isinstance(texts, Analysed):
            asked, matches = list(range(len(lines))), matcher.find_all(texts)
        else:
            matches = matcher.find_all([lines[k] for k in asked])
        for (row, start, end, term), distance in zip(matches.rows(), matches.distance.tolist()):
            line, phrase = asked[row], inflected[term]
            if phrase in wanted[line] or phrase in common:
                found[line][start, end][phrase] = distance
    for text, own, places in zip(lines, wanted, found):
        for phrase in own:
            # This is a quick test, as there may be thousands. The first letter may be a capital.
            if phrase.text[1:] in text:
                for span in _as_typed(text, phrase, language, places):
                    places[span][phrase] = AS_WRITTEN
    return [[Place(span, places[span]) for span in sorted(places)] for places in found]


def _coordinated_places(
    terms: list[Wording], use: TermUse, line: str, language: Language
) -> list[Place]:
    """Where the missing terms share their words with a neighbour."""
    missing = dict.fromkeys(p for term, span in zip(terms, use.spans) if not span for p in term)
    return [
        Place(span, {phrase: INFLECTED})
        for phrase in missing
        if phrase.dictionary_form
        for span in coordinated(line, phrase.text, language)
    ]


@lru_cache(16)
def _matcher(terms: tuple[str, ...], language: Language, analyser: str) -> Matcher:
    return Matcher(terms, language, analyser=analyser)


def _as_typed(
    line: str, phrase: Phrase, language: Language, known: dict[Span, dict[Phrase, int]]
) -> Iterator[Span]:
    """Where a phrase stands letter for letter, if that is not `known` already.

    This serves a dictionary form too: an analyser can cut a sentence in the middle of a term,
    which is no fault of the text.
    """
    spans = occurrences(line, phrase.text, language, Rule.LETTER_FOR_LETTER)
    if not phrase.dictionary_form:
        yield from spans
        yield from _opening_sentences(line, phrase.text, language)
        return
    runs_on = language.morphology.runs_on
    for start, end in spans:
        if phrase in known.get((start, end), ()):
            continue
        is_in_a_word = runs_on(line[max(start - 1, 0) : start + 1]) or runs_on(
            line[end - 1 : end + 1]
        )
        if not is_in_a_word and not _is_in_markup(line, start, end):
            yield start, end


def _opening_sentences(line: str, text: str, language: Language) -> Iterator[Span]:
    """Where a phrase has a capital only because it opens one of the line's sentences."""
    if capitalised(text) != text:
        for start, end in occurrences(line, capitalised(text), language, Rule.LETTER_FOR_LETTER):
            if _BEFORE_A_SENTENCE.search(line, max(start - _LONGEST_GAP, 0), start):
                yield start, end


def _is_in_markup(line: str, start: int, end: int) -> bool:
    """Whether a span is only a part of an address, a tag or the like."""
    parts = _segment(line).protected
    index = bisect_right(parts, start, key=lambda part: part.start) - 1
    return index >= 0 and end <= parts[index].end and parts[index][:2] != (start, end)


_segment = lru_cache(1)(Segment.of)


def _longest(places: list[Place]) -> list[Place]:
    """Without overlap, in order. The longest are chosen first, and of equals the earlier."""
    if len(places) < 2:
        return places
    taken = bytearray(max(place.span[1] for place in places))
    kept = []
    for place in sorted(places, key=lambda place: place.span[0] - place.span[1]):
        start, end = place.span
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept.append(place)
    return sorted(kept, key=lambda place: place.span)


def _judge(
    terms: list[Wording],
    bans: frozenset[Phrase],
    common_bans: frozenset[Phrase],
    line: str,
    places: list[Place],
) -> TermUse:
    """A banned phrase is allowed inside a term. A term does not count inside a banned phrase."""
    needed = {phrase for term in terms for phrase in term}
    of_terms, banned = [], []
    for place in places:
        text = line[place.span[0] : place.span[1]]
        if not needed.isdisjoint(place.nearest):
            of_terms.append(place)
        elif forbidden := {
            phrase: distance
            for phrase, distance in place.distances.items()
            if phrase in bans or phrase in common_bans
            if not is_other_spelling(text, phrase.text)
        }:
            banned.append(Place(place.span, forbidden))
        elif not needed.isdisjoint(place.distances):
            of_terms.append(place)
    if banned:
        banned = _longest(_outside(banned, _longest(of_terms), wholly=False))
        of_terms = _outside(of_terms, banned, wholly=True)
    given = _share_out(terms, _longest(of_terms))
    if spare := _spare_around_missing(terms, given, of_terms):
        given = _share_out(terms, _longest([each for each in of_terms if each.span not in spare]))
    unused = {term: (place.span for place in places) for term, places in given.items()}
    return TermUse([next(unused[term], None) for term in terms], given, banned)


def _spare_around_missing(
    terms: list[Wording], given: dict[Wording, list[Place]], places: list[Place]
) -> set[Span]:
    """The places that a term has to spare, and that hide a term that is missing.

    One `lavage des mains` more than the source asks for may be the translation of its *hands*.
    """
    surplus = {term: len(given[term]) - count for term, count in Counter(terms).items()}
    missing = {phrase for term in surplus if surplus[term] < 0 for phrase in term}
    starts = {place.span[0] for place in places if not missing.isdisjoint(place.distances)}
    spare = set()
    for term in (term for term in surplus if surplus[term] > 0):
        hiding = [each.span for each in given[term] if not starts.isdisjoint(range(*each.span))]
        spare.update(hiding[: surplus[term]])
    return spare


def _outside(places: list[Place], others: list[Place], wholly: bool) -> list[Place]:
    """The places that lie outside the others, `wholly` or at least in part."""
    covered = {position for other in others for position in range(*other.span)}
    if wholly:
        return [place for place in places if covered.isdisjoint(range(*place.span))]
    return [place for place in places if not covered.issuperset(range(*place.span))]


def _share_out(terms: list[Wording], places: list[Place]) -> dict[Wording, list[Place]]:
    """Give each place to one term, and if possible to one that still needs it."""
    needed = Counter(terms)
    meanings: defaultdict[Phrase, list[Wording]] = defaultdict(list)
    for term in needed:
        for phrase in term:
            meanings[phrase].append(term)
    claims = [
        (
            place,
            list(dict.fromkeys(term for phrase in place.distances for term in meanings[phrase])),
        )
        for place in places
    ]
    chances = Counter(term for _, rivals in claims for term in rivals)
    given: dict[Wording, list[Place]] = {term: [] for term in needed}
    # What only one term can use goes first; then the term with the fewest chances left chooses.
    for place, rivals in sorted(claims, key=lambda claim: len(claim[1])):
        term = min(rivals, key=lambda term: (len(given[term]) >= needed[term], chances[term]))
        given[term].append(place)
        chances.subtract(rivals)
    return {term: sorted(own, key=lambda place: place.span) for term, own in given.items()}
