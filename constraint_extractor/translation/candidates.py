"""Other translations of a line whose draft has faults, as far as the engine can make them.

There are three kinds: the draft edited in place; a translation of the *hinted* source, which has
the terms put in; and a constrained search of the true source.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from ..checking.terms import spellings
from ..engines.engine import Engine, Output, ScoringEngine, Source
from ..engines.searching import Effort, SearchingEngine, SearchJob
from ..languages.agreement import with_elision
from ..languages.language import Language
from ..languages.substitution.choices import rewrites
from ..languages.substitution.slot import Slot, applied
from ..matching.forms import accepted_forms
from ..search.weights import MOST_EDITS, RESULTS_OF_A_SEARCH
from .draft import fits
from .genders import Genders
from .repairs import Repair
from .requirements import constraints_for, whole_words

_FORMS_IN_PLACE = 2  # of each term, the commonest so many are tried in place


@dataclass
class Proposals:
    """The candidates for one repair, before they are judged."""

    repair: Repair
    source: Source  # the true one, with the terms for an engine that reads them
    hinted: Source | None
    # Each output, with the source that its token scores are for, if it has any.
    outputs: list[tuple[Output, Source | None]] = field(default_factory=list)


class Proposer:
    """Makes candidates with one engine."""

    def __init__(self, engine: Engine, languages: tuple[Language, Language], nbest: int) -> None:
        self._engine, self._language, self._nbest = engine, languages[1], nbest
        self._genders = Genders(engine if isinstance(engine, ScoringEngine) else None, languages)
        self._results = max(RESULTS_OF_A_SEARCH, nbest)

    def near_draft(self, repairs: Sequence[Repair]) -> list[Proposals]:
        """Candidates of every kind."""
        self._genders.learn(each.term for repair in repairs for each in repair.replacements)
        found = list(map(self._without_outputs, repairs))
        self._add_translations([(each, each.hinted) for each in found if each.hinted])
        undecided = []
        for each in found:
            edits = list(self._edits(each))
            best_hinted = each.outputs[:1]
            agree = any(edit.text == output.text for edit in edits for output, _ in best_hinted)
            if agree and each.repair.knows_forms and self._nbest == 1:
                each.outputs = best_hinted  # two kinds agree, so a third would hardly be chosen
            else:
                each.outputs += [(edit, None) for edit in edits]
                undecided.append(each)
        self._add_translations([(each, each.source) for each in undecided])
        return found

    def afresh(
        self, repairs: Sequence[Repair], offending: Sequence[Sequence[str]], effort: Effort
    ) -> list[Proposals]:
        """The results of a search that ignores the draft, and spells each term as it is given."""
        found = list(map(self._without_outputs, repairs))
        if isinstance(self._engine, SearchingEngine):
            all_bans = effort is not Effort.MORE_TOKENS
            jobs = [
                SearchJob(
                    each.source,
                    constraints_for(each.repair, words, self._language, True, all_bans),
                    effort,
                )
                for each, words in zip(found, offending)
            ]
            self._add([(each, each.source) for each in found], self._engine.search(jobs))
        return found

    def _add_translations(self, asked: list[tuple[Proposals, Source]]) -> None:
        """Those of each source. An engine that cannot search is only given sources that are new."""
        if isinstance(self._engine, SearchingEngine):
            self._add(asked, self._engine.search([self._guided_job(*each) for each in asked]))
        else:
            asked = [(each, source) for each, source in asked if source != each.repair.line.source]
            self._add(asked, self._engine.translate([source for _, source in asked]))

    def _add(self, asked: list[tuple[Proposals, Source]], results: list[Iterable[Output]]) -> None:
        for (proposals, source), outputs in zip(asked, results):
            proposals.outputs += [
                (each, source) for each in islice(distinct(outputs), self._results)
            ]

    def _without_outputs(self, repair: Repair) -> Proposals:
        engine, line = self._engine, repair.line
        if engine.reads_terms:
            shown = line.with_terms_shown()
            return Proposals(repair, shown if fits(engine, shown) else line.source, None)
        hinted = line.rewritten(hints) if (hints := repair.hints()) else None
        is_usable = hinted and engine.copies_unknown_words and fits(engine, hinted)
        return Proposals(repair, line.source, hinted if is_usable else None)

    def _guided_job(self, proposals: Proposals, source: Source) -> SearchJob:
        repair, language = proposals.repair, self._language
        draft = repair.draft
        offending = [whole_words(draft.text, span, language) for span in repair.unwanted]
        constraints = constraints_for(repair, offending, language, strict=False, all_bans=False)
        if self._engine.reads_terms:  # the terms may well change the whole sentence
            return SearchJob(source, constraints)
        effort = Effort.PLACED if repair.is_placed else Effort.USUAL
        replaced = list(map(draft.tokens_of, repair.replaced_words))
        keeps_start = repair.is_placed and source == proposals.source and self._nbest == 1
        return SearchJob(source, constraints, effort, draft.output, replaced, keeps_start)

    def _edits(self, proposals: Proposals) -> Iterator[Output]:
        """The draft with the terms in place, and with one of them at a time in another way."""
        engine, repair = self._engine, proposals.repair
        if not repair.replacements or not repair.is_placed:
            return
        choices = [repair.names]
        for k, name in enumerate(repair.names):
            others = (text for text in self._in_place(repair, k) if text != name)
            choices += [[*repair.names[:k], text, *repair.names[k + 1 :]] for text in others]
        texts = (with_elision(repair.edited(names), names, self._language) for names in choices)
        edits = dict.fromkeys(chain(self._agreeing(repair), *texts))
        for text in islice(edits, MOST_EDITS):
            output = engine.output_of(text) if isinstance(engine, ScoringEngine) else Output(text)
            if not isinstance(engine, SearchingEngine) or engine.could_write(
                proposals.source, output
            ):
                yield output

    def _agreeing(self, repair: Repair) -> list[str]:
        """The draft as `fix` would write it, if the grammar knows a way for each term."""
        text, limit = repair.draft.text, len(repair.draft.text)
        for term, words, _, plurals in sorted(repair.replacements, key=lambda each: -each.words[0]):
            start, end = repair.draft.span_of(words)
            slot = Slot(text, start, end, term.tgt or "", bool(plurals), self._genders.of(term))
            is_free = slot.genders and term.dictionary_form and end <= limit
            if not (found := rewrites(slot, self._language, [slot.term]) if is_free else []):
                return []
            text, limit = applied(text, found[0]), min((e.start for e in found[0]), default=start)
        return [text]

    def _in_place(self, repair: Repair, index: int) -> list[str]:
        """What may stand for one term's own words: its forms, and it with a part of those words."""
        (term, words, _, plurals), name = repair.replacements[index], repair.names[index]
        forms = list(plurals or spellings(term))
        if not term.dictionary_form:
            return forms[:_FORMS_IN_PLACE]
        forms += [] if plurals else accepted_forms(name, self._language)
        texts = list(dict.fromkeys(forms))[:_FORMS_IN_PLACE]
        draft = repair.draft
        start, end = draft.span_of(words)
        if len(words) == 1:
            texts += self._language.morphology.recompounded(draft.text[start:end], name)
        else:  # a neighbour may have been taken for a part of the own word
            first, last = draft.words[words[0]], draft.words[words[-1]]
            texts += [draft.text[start : last.start] + name, name + draft.text[first.end : end]]
        return texts


def distinct(outputs: Iterable[Output]) -> Iterator[Output]:
    """The outputs, with no text twice."""
    seen = set()
    for output in outputs:
        if output.text not in seen:
            seen.add(output.text)
            yield output
