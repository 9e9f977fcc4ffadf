"""Planning the second search of a line whose draft does not meet its terms."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..languages.language import Language
from ..matching.forms import accepted_forms
from ..matching.letters import capitalised, is_word_character
from ..matching.matcher import Rule
from ..records import Span
from .constraints import Constraints, Requirement
from .draft import Draft
from .guide import NONE, Guide, OwnWord
from .line import Line
from .line_terms import LineTerms, RequiredTerm
from .own_words import Located, locate
from .strategy import Strategy

_SHORTEST_COMPOUND_PART = 4  # letters
_MOST_LISTED_BANS = 100


class Replacement(NamedTuple):
    """An occurrence of a term that the draft lacks."""

    term: int  # its index in `LineTerms.required`
    src_span: Span | None
    words: range  # the model's own in the draft; empty if they were not found


@dataclass(frozen=True)
class Revision:
    """A draft, and what is wrong with it."""

    line: Line
    draft: Draft
    places: list[list[Span]]  # for each term, where the draft holds it
    banned: list[Span]  # where it holds a banned phrase
    offending: list[str]  # the words with which it, or a later result, broke a ban
    replacements: tuple[Replacement, ...] = ()

    @classmethod
    def of(cls, line: Line, draft: Draft) -> "Revision":
        """Check a draft. Its own words are still to be found."""
        places = line.terms.places(draft.text)
        (banned,) = line.terms.banned_places([draft.text])
        offending = [_whole_words(draft.text, span, line.terms.language) for span in banned]
        return cls(line, draft, places, banned, offending)

    @property
    def terms(self) -> LineTerms:
        """The line's terms and bans."""
        return self.line.terms

    def doubtful_spans(self) -> list[Span]:
        """The source's terms that the draft may have translated in another way."""
        return [
            span
            for term, places in zip(self.terms.required, self.places)
            if self.line.text and len(places) < _wanted(term)
            for span in term.src_spans
        ]

    @property
    def is_doubtful(self) -> bool:
        """Whether the draft may lack an occurrence of a term."""
        counts = map(len, self.places)
        return any(count < _wanted(term) for term, count in zip(self.terms.required, counts))

    @property
    def is_needed(self) -> bool:
        """Whether the draft has to change."""
        out_of_order = self.terms.is_ordered and not self.terms.are_met(self.draft.text)
        return bool(self.replacements or self.banned or out_of_order)

    @property
    def is_placed(self) -> bool:
        """Whether it is known for each missing term which words of the draft it replaces."""
        return all(each.words for each in self.replacements) and not self.terms.is_ordered

    def located(self, drops: dict[Span, np.ndarray], strategy: Strategy) -> "Revision":
        """With its replacements, given the drops from occluding some of the `doubtful_spans`."""
        if not self.is_doubtful:
            return self
        taken = {k for places in self.places for span in places for k in self.draft.words_in(span)}
        replacements: list[Replacement] = []
        for number, term in enumerate(self.terms.required):
            if len(self.places[number]) < _wanted(term):
                replacements += self._replacements(number, drops, taken, strategy)
        return replace(self, replacements=tuple(replacements))

    def _replacements(
        self, number: int, drops: dict[Span, np.ndarray], taken: set[int], strategy: Strategy
    ) -> list[Replacement]:
        """Those of one term. The words that they replace are added to `taken`."""
        term, places = self.terms.required[number], self.places[number]
        spellings = (*term.names, term.src or "")
        written = [k for span in places for k in self.draft.words_in(span)]

        def find(span: Span | None) -> Located:
            own_drops = drops.get(span) if span else None
            return locate(self.draft, own_drops, spellings, taken, self.terms.language)

        def doubt(span: Span | None) -> float:
            """How much better other words account for the occurrence than the draft's terms do."""
            accounted = drops[span][written].max() if written and span in drops else 0.0
            return find(span).evidence - max(accounted, 0.0)

        spans: list[Span | None] = list(term.src_spans)
        if len(spans) > 1:
            spans.sort(key=doubt, reverse=True)
        spans += [None] * (term.times - len(spans))
        replacements = []
        for count, span in zip(range(len(places), _wanted(term)), spans):
            words, evidence = find(span)
            is_repeat = count >= term.times
            if is_repeat and (
                span not in drops or evidence < strategy.repeat_evidence or not words
            ):
                break
            replacements.append(Replacement(number, span, words if evidence >= 0 else range(0)))
            taken.update(replacements[-1].words)
        return replacements

    def times(self, number: int) -> int:
        """How often the revision must hold a term."""
        term = self.terms.required[number]
        added = sum(replacement.term == number for replacement in self.replacements)
        return max(term.times, min(len(self.places[number]) + added, _wanted(term)))

    def hints(self) -> dict[Span, str]:
        """The missing terms, by the spans of the source that they translate, if that changes it."""
        text, required = self.line.text or "", self.terms.required
        names = {each.src_span: required[each.term].names[0] for each in self.replacements}
        return {
            span: name
            for span, name in names.items()
            if text and span and text[span[0] : span[1]] != name
        }

    def edited(self) -> str:
        """The draft with each missing term in place of its own words.

        A term without own words goes at the end.
        """
        draft, words = self.draft.text, self.draft.words
        text, position = "", 0
        for each in sorted(self.replacements, key=lambda r: r.words[0] if r.words else len(words)):
            name = self.terms.required[each.term].names[0]
            if each.words:
                text += draft[position : words[each.words[0]].start]
                position = words[each.words[-1]].end
            else:
                text += draft[position:] + " " * bool(text or draft)
                position = len(draft)
            text += capitalised(name) if not text and draft[:1].isupper() else name
        return text + draft[position:]

    def guide(self, lead: int) -> Guide:
        """What the draft tells the search.

        If every fault has a place, the draft is kept until `lead` tokens before the first.
        """
        words = self.draft.words
        faults = [(replacement.term, replacement.words) for replacement in self.replacements]
        faults += [(NONE, self.draft.words_in(span)) for span in self.banned]
        own_words = [
            OwnWord(term, words[run[0]].first_token, words[run[-1]].end_token)
            for term, run in faults
            if run
        ]
        kept = 0
        if own_words and self.is_placed:
            kept = max(min(word.start for word in own_words) - lead, 0)
        return Guide(self.draft.hypothesis.tokens, own_words, kept)

    def constraints(self, strict: bool = False, all_bans: bool = False) -> Constraints:
        """What the search must write, and must not.

        Unless it is `strict`, it may take more for a term than the Matcher does, such as any word
        that begins with the term. Of a long list of bans it is told only those that the model has
        used, unless `all_bans` are asked for.
        """
        terms = self.terms
        required = [self._requirement(number, strict) for number in range(len(terms.required))]
        banned = list(self.offending)
        forms: list[str] = []
        if all_bans or len(terms.banned) + len(terms.banned_forms) <= _MOST_LISTED_BANS:
            banned += terms.banned
            for name in terms.banned_forms:
                forms += accepted_forms(name, terms.language)
        return Constraints(tuple(required), tuple(dict.fromkeys(banned)), tuple(forms))

    def note_bans(self, text: str) -> None:
        """Remember the words with which a translation breaks a ban, for the next search."""
        for span in self.terms.banned_places([text])[0]:
            self.offending.append(_whole_words(text, span, self.terms.language))

    def _requirement(self, number: int, strict: bool) -> Requirement:
        term, language = self.terms.required[number], self.terms.language
        times, most = self.times(number), max(term.most, len(self.places[number]))
        if term.rule is not Rule.DICTIONARY_FORM or strict:
            open_end = language.has_particles and not strict
            return Requirement(term.names, times, most, open_end=open_end, ordered=term.ordered)
        forms = [form for name in term.names for form in accepted_forms(name, language)]
        forms += [_whole_words(self.draft.text, span, language) for span in self.places[number]]
        compounds = language.has_compounds and all(
            len(name) >= _SHORTEST_COMPOUND_PART for name in term.names
        )
        return Requirement(
            self.terms.allowed(list(dict.fromkeys((*term.names, *forms)))),
            times,
            most,
            any_case=True,
            open_start=compounds,
            open_end=compounds or language.has_particles,
            ordered=term.ordered,
        )

    def accepts(self, text: str) -> bool:
        """Whether a result holds every term as often as was planned, and no ban."""
        terms = self.terms
        required = (replace(term, times=self.times(k)) for k, term in enumerate(terms.required))
        return replace(terms, required=tuple(required)).are_met(text)


def _whole_words(text: str, span: Span, language: Language) -> str:
    """The text of a span, with the rest of the words that it cuts."""
    start, end = span
    while language.has_spaces and start > 0 and is_word_character(text[start - 1]):
        start -= 1
    while language.has_spaces and end < len(text) and is_word_character(text[end]):
        end += 1
    return text[start:end]


def _wanted(term: RequiredTerm) -> int:
    """The occurrences with which a draft is beyond doubt."""
    return term.most if term.rule is Rule.DICTIONARY_FORM else term.times
