"""What has to change in a draft: which of its words give way to which terms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..checking.terms import Wording, spellings, wording
from ..engines.engine import Engine
from ..languages.language import Language
from ..languages.numerals import number_words
from ..matching.forms import plural_forms
from ..matching.letters import capitalised
from ..matching.overlap import overlaps
from ..records import Span, Term
from .draft import Draft, occlude
from .line import Line, replaced
from .own_words import locate
from .verdicts import Verdict

_MOST_OCCLUSIONS = 16  # of a line, so that its time does not grow with its terms times its length


class Replacement(NamedTuple):
    """An occurrence of a term or of a quantity that the draft lacks."""

    term: Term
    words: range  # the model's own in the draft; empty if they were not found
    is_inflected: bool = False  # those words are not in their dictionary form
    plurals: Sequence[str] = ()  # of the term, if it has to be in the plural


@dataclass(frozen=True)
class Repair:
    """A draft, and the plan for mending it."""

    line: Line
    draft: Draft
    verdict: Verdict
    replacements: list[Replacement]
    quantities: list[Term]  # those that are required besides the line's terms
    unwanted: list[Span]  # of the draft: banned phrases, and numbers or tags that it made up

    @property
    def is_placed(self) -> bool:
        """Whether it is known for each missing term which words of the draft it replaces."""
        return all(each.words for each in self.replacements) and not self.verdict.is_out_of_order

    @property
    def knows_forms(self) -> bool:
        """Whether `names` has each term in the form that its own word suggests."""
        return all(each.plurals or not each.is_inflected for each in self.replacements)

    @property
    def lacks_a_clause(self) -> bool:
        """Whether a quantity is lost with nothing in its place, as it is if its clause is."""
        return any(not each.words and each.term in self.quantities for each in self.replacements)

    @cached_property
    def replaced_words(self) -> list[range]:
        """All the runs of the draft's words that have to go."""
        runs = [each.words for each in self.replacements]
        return list(filter(None, [*runs, *map(self.draft.words_in, self.unwanted)]))

    @cached_property
    def names(self) -> list[str]:
        """The likeliest spelling of each replacement."""
        return [(*each.plurals, each.term.tgt or "")[0] for each in self.replacements]

    def hints(self) -> dict[Span, str]:
        """The missing terms, by the spans of the source that they translate, if that changes it."""
        text = self.line.source.text
        return {
            span: name
            for each, name in zip(self.replacements, self.names)
            if (span := each.term.src_span) and text[span[0] : span[1]] != name
        }

    def edited(self, names: Sequence[str]) -> str:
        """The draft with these spellings in place of the own words. Any others go at the end."""
        draft, changes, unplaced = self.draft, {}, []
        for replacement, name in zip(self.replacements, names):
            if replacement.words:
                span = draft.span_of(replacement.words)
                changes[span] = (
                    capitalised(name) if not span[0] and draft.text[0].isupper() else name
                )
            else:
                unplaced.append(name)
        return " ".join(filter(None, [replaced(draft.text, changes), *unplaced]))


def plan_repairs(
    engine: Engine,
    jobs: Sequence[tuple[Line, Draft, Verdict]],
    languages: tuple[Language, Language],
) -> list[Repair]:
    """Find each draft's own words for the terms and the quantities that it lacks."""
    planners = [_Planner(*job, languages) for job in jobs]
    asked = [(each.line, each.draft, each.doubtful_spans()[:_MOST_OCCLUSIONS]) for each in planners]
    return [planner.repair(drops) for planner, drops in zip(planners, occlude(engine, asked))]


class _Planner:
    """Shares out the words of one draft."""

    def __init__(
        self, line: Line, draft: Draft, verdict: Verdict, languages: tuple[Language, Language]
    ) -> None:
        self.line, self.draft, self._verdict, self._languages = line, draft, verdict, languages
        use = verdict.use
        self._occurrences: dict[Wording, list[Term]] = {}
        for term in line.sentence.terms:
            self._occurrences.setdefault(wording(term), []).append(term)
        self._short = [w for w, own in self._occurrences.items() if len(use.places[w]) < len(own)]
        # The `wort` of `Passwort` meets the term `Wort` only until `Passwort` is itself replaced.
        self._in_compounds = [
            key
            for key, places in use.places.items()
            if self._short and key not in self._short
            if not all(self._is_whole(place.span) for place in places)
        ]
        # A placeholder that is a number is missing both as a term and as a number.
        covered = {term.src_span for key in self._short for term in self._occurrences[key]}
        self._numbers = [
            fault
            for fault in verdict.numbers
            if fault.src_span and not overlaps(fault.src_span, filter(None, covered))
        ]
        places = (place.span for own in use.places.values() for place in own)
        self._taken = {
            word for span in filter(self._is_whole, places) for word in draft.words_in(span)
        }
        self._banned = {word for span in use.forbidden for word in draft.words_in(span)}

    def doubtful_spans(self) -> list[Span]:
        """The parts of the source whose words in the draft are to be found."""
        keys = (*self._short, *self._in_compounds)
        spans = [term.src_span for key in keys for term in self._occurrences[key]]
        return list(filter(None, spans))

    def repair(self, drops: dict[Span, np.ndarray]) -> Repair:
        """The plan, given the drops from occluding some of the `doubtful_spans`."""
        replacements, verdict = [], self._verdict
        for fault in self._numbers:
            first, *others = fault.spellings
            term = Term(fault.expected, first, fault.src_span, alternatives=tuple(others))
            words = self.draft.words_in(fault.tgt_span) if fault.tgt_span else range(0)
            self._taken.update(words)
            replacements.append(Replacement(term, words))
        quantities = [each.term for each in replacements]
        for key in (*self._short, *self._in_compounds):
            going = {word for each in replacements for word in each.words}
            replacements += self._replacements(key, going, drops)
        added = [
            fault.tgt_span for fault in verdict.numbers if fault.tgt_span and not fault.src_span
        ]
        unwanted = [*verdict.use.forbidden, *added, *verdict.added_markup]
        return Repair(self.line, self.draft, verdict, replacements, quantities, unwanted)

    def _is_whole(self, span: Span) -> bool:
        words = self.draft.words_in(span)
        return not self.draft.has_spaces or not words or self.draft.span_of(words) == span

    def _replacements(
        self, key: Wording, going: set[int], drops: dict[Span, np.ndarray]
    ) -> Iterator[Replacement]:
        """For the occurrences of a term that the draft most likely translates in another way."""
        occurrences = self._occurrences[key]
        runs = (self.draft.words_in(place.span) for place in self._verdict.use.places[key])
        places = [run for run in runs if going.isdisjoint(run)]
        written = [word for run in places for word in run]
        self._taken.update(written)

        def find(term: Term) -> tuple[range, float]:
            own_drops = drops.get(term.src_span) if term.src_span else None
            likely = (*spellings(term), term.src or "")
            return locate(
                self.draft, own_drops, likely, self._taken, self._banned, self._languages[1]
            )

        def doubt(term: Term) -> float:
            """How much better other words account for the occurrence than the draft's terms do."""
            accounted = (
                drops[term.src_span][written].max() if written and term.src_span in drops else 0
            )
            return find(term)[1] - max(accounted, 0.0)

        if len(occurrences) > 1:
            occurrences = sorted(occurrences, key=doubt, reverse=True)
        for term in occurrences[: max(len(occurrences) - len(places), 0)]:
            words, evidence = find(term)
            words = self._in_words(term) or (words if evidence >= 0 else range(0))
            self._taken.update(words)
            own_words = (self.draft.spellings[k] for k in words)
            is_inflected = any(self._languages[1].lemma(word) != word for word in own_words)
            plurals = self._plurals(term) if is_inflected else []
            yield Replacement(term, words, is_inflected, plurals)

    def _in_words(self, term: Term) -> range:
        """Where the draft has a term's number as a word, as `einer Minute` has the 1."""
        if (term.tgt or "").isdecimal():
            for quantity in number_words(self.draft.text, self._languages[1]):
                start = quantity.span[0]
                words = self.draft.words_in((start, start + len(quantity.numeral)))
                if quantity.values[0] == int(term.tgt or 0) and self._taken.isdisjoint(words):
                    return words
        return range(0)

    def _plurals(self, term: Term) -> list[str]:
        """The term's plurals, if its source is in the plural."""
        if not (term.dictionary_form and term.src_span and term.tgt):
            return []
        source, target = self._languages
        head = self.line.source.text[term.src_span[0] : term.src_span[1]].rpartition(" ")[2]
        if not source.is_plural(head) or target.morphology.may_be_verb(term.tgt):
            return []
        return plural_forms(term.tgt, target)
