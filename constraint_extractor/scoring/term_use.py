"""Where translations have their sentences' terms and forbidden phrases, by the Matcher."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..languages.language import Language
from ..matching.matcher import Matcher, Rule, occurrences
from ..matching.matches import AS_WRITTEN, Matches, longest_first
from ..records import Sentence, Span, Term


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
    repeats: list[Span]  # further places of those terms
    forbidden: list[Span]
    counts: Counter[Wording]  # how often each term is written, in all


def spellings(term: Term) -> tuple[str, ...]:
    """The translations that meet a term."""
    return tuple(filter(None, (term.tgt, *term.alternatives))) if term.tgt else ()


def wording(term: Term) -> Wording:
    """The same, with the rule to find them by."""
    return tuple(Phrase(text, term.dictionary_form) for text in spellings(term))


def term_uses(
    sentences: Sequence[Sentence], lines: Sequence[str], language: Language, analyser: str = ""
) -> list[TermUse]:
    """For each sentence and its translation."""
    wordings = [list(map(wording, sentence.terms)) for sentence in sentences]
    wanted = []
    for sentence, terms in zip(sentences, wordings):
        with_forms = set(sentence.banned_forms)
        bans = (Phrase(text, text in with_forms) for text in sentence.banned)
        wanted.append({phrase for term in terms for phrase in term}.union(bans))
    return list(map(_share_out, wordings, find_places(wanted, lines, language, analyser)))


def find_places(
    wanted: Sequence[Collection[Phrase]], lines: Sequence[str], language: Language, analyser: str
) -> list[list[Place]]:
    """For each line, where it has its own phrases: the longest, without overlap, in order."""
    phrases = sorted({phrase for own in wanted for phrase in own})
    numbers = {phrase: number for number, phrase in enumerate(phrases)}
    rows = []  # (line, start, end, phrase, distance)
    if inflected := [phrase for phrase in phrases if phrase.dictionary_form]:
        matcher = Matcher((phrase.text for phrase in inflected), language, analyser=analyser)
        found = matcher.find_all(lines)
        for (line, start, end, term), distance in zip(found.rows(), found.distance.tolist()):
            if inflected[term] in wanted[line]:
                rows.append((line, start, end, numbers[inflected[term]], distance))
    for line, own in enumerate(wanted):
        for phrase in own:
            if not phrase.dictionary_form:
                spans = occurrences(lines[line], phrase.text, language, Rule.LETTER_FOR_LETTER)
                rows += [(line, *span, numbers[phrase], AS_WRITTEN) for span in spans]
    rows.sort()

    at_span: defaultdict[tuple[int, int, int], dict[Phrase, int]] = defaultdict(dict)
    for line, start, end, number, distance in rows:
        at_span[line, start, end][phrases[number]] = distance
    matches = Matches.of(rows)
    places: list[list[Place]] = [[] for _ in lines]
    for line, start, end, _ in matches.take(longest_first((lines, matches))).rows():
        places[line].append(Place((start, end), at_span[line, start, end]))
    return places


def _share_out(terms: list[Wording], places: list[Place]) -> TermUse:
    """Give each place to one term that still needs it. A place of no term is of a banned phrase."""
    meanings: defaultdict[Phrase, list[Wording]] = defaultdict(list)
    for term in dict.fromkeys(terms):
        for phrase in term:
            meanings[phrase].append(term)
    claims = []
    for place in places:
        is_banned = not any(meanings[phrase] for phrase in place.nearest)
        rivals = [] if is_banned else [t for phrase in place.distances for t in meanings[phrase]]
        claims.append((place.span, list(dict.fromkeys(rivals))))
    needed = Counter(terms)
    chances = Counter(term for _, rivals in claims for term in rivals)
    given: defaultdict[Wording, list[Span]] = defaultdict(list)
    # What only one term can use goes first; then the term with the fewest chances left chooses.
    for span, rivals in sorted(claims, key=lambda claim: len(claim[1])):
        if rivals:
            term = min(rivals, key=lambda term: (len(given[term]) >= needed[term], chances[term]))
            given[term].append(span)
            chances.subtract(rivals)
    unused = {term: iter(sorted(given[term])) for term in needed}
    return TermUse(
        spans=[next(unused[term], None) for term in terms],
        repeats=sorted(span for rest in unused.values() for span in rest),
        forbidden=[span for span, rivals in claims if not rivals],
        counts=Counter({term: len(spans) for term, spans in given.items()}),
    )
