"""From drafts to translations that meet their terms."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..records import Span
from .backend import Tokens
from .batching import BatchedModel, SearchJob
from .beam import Hypothesis, SearchSettings
from .draft import Draft
from .line import Line
from .revision import Revision, Strategy, whole_words

_MOST_OCCLUSIONS = 16  # of a line, so that its time does not grow with its terms times its length
# If a search gives nothing, the next has this much more: beam, and offers for each hypothesis.
_WIDENINGS = ((0, 0), (0, 16), (4, 64), (16, 512))


class Reviser:
    """Translates each line freely, and searches again only if that misses a term."""

    def __init__(self, model: BatchedModel, settings: SearchSettings, strategy: Strategy) -> None:
        self.model, self.backend = model, model.backend
        self.settings, self.strategy = settings, strategy

    def translate(self, lines: Sequence[Line]) -> list[list[Draft]]:
        """Each line's translations that meet its terms, best first; none if none was found."""
        found = self.model.draft([line.source for line in lines], self.settings)
        return self.revise(lines, found)

    def revise(self, lines: Sequence[Line], found: Sequence[list[Hypothesis]]) -> list[list[Draft]]:
        """The same, given the model's own translations."""
        results = [self._distinct(hypotheses) for hypotheses in found]
        numbers = [k for k, line in enumerate(lines) if line.terms or not results[k]]
        drafts = [results[k][0] if results[k] else self._no_draft() for k in numbers]
        revisions = self._plan([lines[k] for k in numbers], drafts)
        pending = {}
        for k, revision in zip(numbers, revisions):
            if revision.is_needed:
                results[k] = []
            else:
                results[k][1:] = [each for each in results[k][1:] if revision.accepts(each.text)]
            if len(results[k]) < self.settings.nbest:
                pending[k] = revision
        revised = self._search([lines[k] for k in pending], list(pending.values()))
        for k, more in zip(pending, revised):
            results[k] = self._joined(results[k], more)
        return results

    def _plan(self, lines: Sequence[Line], drafts: Sequence[Draft]) -> list[Revision]:
        """Check the drafts, and find their own words for the terms that they lack."""
        revisions = [Revision.of(line.terms, draft) for line, draft in zip(lines, drafts)]
        asked: list[tuple[int, Span]] = []
        pairs = []
        for k, (line, revision) in enumerate(zip(lines, revisions)):
            for span in revision.doubtful_spans[:_MOST_OCCLUSIONS] if line.text else ():
                filler = ""
                if self.strategy.occlude == "term":
                    filler = next(t.names[0] for t in line.terms.required if span in t.src_spans)
                elif self.strategy.occlude != "delete":
                    filler = self.strategy.occlude
                if source := line.rewritten({span: filler}, self.backend):
                    asked.append((k, span))
                    pairs.append((source, revision.draft.hypothesis.tokens))
        drops: list[dict[Span, np.ndarray]] = [{} for _ in lines]
        for (k, span), scores in zip(asked, self.model.score(pairs)):
            drops[k][span] = drafts[k].drops(scores)
        return [each.located(drops[k], self.strategy) for k, each in enumerate(revisions)]

    def _search(self, lines: Sequence[Line], revisions: Sequence[Revision]) -> list[list[Draft]]:
        """Search with the drafts as guides; where that gives nothing, ever more widely without."""
        sources = self._hinted_sources(lines, revisions)
        jobs = {k: self._guided_job(sources[k], each) for k, each in enumerate(revisions)}
        results: list[list[Draft]] = [[] for _ in lines]
        offending: list[list[str]] = [[] for _ in lines]
        for more_beam, more_offers in _WIDENINGS:
            beam = self.settings.beam + more_beam
            settings = replace(self.settings, beam=beam, extra_offers=more_offers)
            for k, found in zip(list(jobs), self.model.search(list(jobs.values()), settings)):
                results[k] = self._accepted(revisions[k], found, offending[k])
                if results[k]:
                    del jobs[k]
                    continue
                constraints = revisions[k].constraints(offending[k], strict=True)
                length = self.model.max_length(lines[k].source)
                jobs[k] = SearchJob(
                    sources[k], constraints.respelled(self.backend.searched), length
                )
        return results

    def _guided_job(self, source: Tokens, revision: Revision) -> SearchJob:
        constraints = revision.constraints().respelled(self.backend.searched)
        length = int(self.strategy.stretch * len(revision.draft.hypothesis.tokens))
        length = min(length + self.strategy.slack, self.model.max_length(source))
        length = max(length, self.settings.min_length)
        return SearchJob(source, constraints, length, revision.guide(self.strategy))

    def _hinted_sources(self, lines: Sequence[Line], revisions: Sequence[Revision]) -> list[Tokens]:
        sources = [line.source for line in lines]
        for k, (line, revision) in enumerate(zip(lines, revisions)):
            terms = line.terms.required
            if self.backend.reads_terms and line.text:
                sources[k] = line.with_terms_shown(self.backend) or line.source
            elif self.strategy.hint == "always" and line.text:
                changes = {
                    r.src_span: terms[r.term].names[0] for r in revision.replacements if r.src_span
                }
                sources[k] = line.rewritten(changes, self.backend) or line.source
        return sources

    def _accepted(
        self, revision: Revision, found: list[Hypothesis], offending: list[str]
    ) -> list[Draft]:
        """The best results that the Matcher accepts. Banned words go to `offending`."""
        accepted: dict[str, Draft] = {}
        for draft in map(self._draft, found):
            if revision.accepts(draft.text):
                accepted.setdefault(draft.text, draft)
            else:
                spans = revision.terms.banned_places([draft.text])[0]
                offending += [whole_words(draft.text, span, revision.terms) for span in spans]
            if len(accepted) == self.settings.nbest:
                break
        return list(accepted.values())

    def _draft(self, hypothesis: Hypothesis) -> Draft:
        return Draft(hypothesis, self.backend.text(hypothesis.tokens), self.backend.vocabulary)

    def _no_draft(self) -> Draft:
        return self._draft(Hypothesis([self.backend.vocabulary.eos], [0.0], 0.0))

    def _distinct(self, hypotheses: list[Hypothesis]) -> list[Draft]:
        """The best, with no text twice."""
        by_text: dict[str, Draft] = {}
        for draft in map(self._draft, hypotheses):
            by_text.setdefault(draft.text, draft)
            if len(by_text) == self.settings.nbest:
                break
        return list(by_text.values())

    def _joined(self, first: list[Draft], more: list[Draft]) -> list[Draft]:
        """An n-best list filled up with results that may not rank above it."""
        texts = {draft.text for draft in first}
        ceiling = first[-1].hypothesis.score if first else np.inf
        for draft in more:
            if draft.text not in texts and len(first) < self.settings.nbest:
                score = min(draft.hypothesis.score, ceiling)
                first = [*first, replace(draft, hypothesis=replace(draft.hypothesis, score=score))]
        return first
