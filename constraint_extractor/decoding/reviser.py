"""From sources to translations that meet their terms.

Each line is translated freely, which gives its *draft*. If that misses a term, the model's own
word for the term is found, and the line is searched again with the draft as a guide. A model that
copies foreign words is also given a *hinted* source, with the term in place of the source's word.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..records import Span
from .backend import Tokens
from .batching import BatchedModel, SearchJob
from .beam import Hypothesis, SearchSettings
from .choice import Contest, ranked
from .copying import Copying
from .draft import COVER, Draft
from .line import Line
from .revision import Revision
from .strategy import Strategy

_MOST_OCCLUSIONS = 16  # of a line, so that its time does not grow with its terms times its length


class _Widening(NamedTuple):
    """A search without a guide, for a line that has no result yet."""

    more_beam: int
    more_offers: int
    all_bans: bool = False


_WIDENINGS = (_Widening(0, 16), _Widening(4, 64, all_bans=True), _Widening(16, 512))


class Reviser:
    """Translates each line freely, and searches again only if that misses a term."""

    def __init__(self, model: BatchedModel, settings: SearchSettings, strategy: Strategy) -> None:
        self.model, self.backend = model, model.backend
        self.settings, self.strategy = settings, strategy
        self.copying = Copying(model)

    def translate(self, lines: Sequence[Line]) -> list[list[Draft]]:
        """Each line's translations that meet its terms, best first; none if none was found."""
        found = self.model.draft([line.source for line in lines], self.settings)
        results = [self._distinct(hypotheses) for hypotheses in found]
        checked = [k for k, line in enumerate(lines) if line.terms or not results[k]]
        drafts = [results[k][0] if results[k] else Draft.of("", self.backend) for k in checked]
        pending: dict[int, Revision] = {}
        for k, revision in zip(checked, self._plan([lines[k] for k in checked], drafts)):
            if revision.is_needed:
                results[k] = []
            else:
                results[k][1:] = [each for each in results[k][1:] if revision.accepts(each.text)]
            if len(results[k]) < self.settings.nbest:
                pending[k] = revision
        for k, more in zip(pending, self._revise(list(pending.values()))):
            results[k] = self._filled(results[k], more)
            draft = pending[k].draft
            if not results[k] and draft.text and lines[k].terms.are_met(draft.text):
                results[k] = [draft]  # it lacks only a repeat
        return results

    def _plan(self, lines: Sequence[Line], drafts: Sequence[Draft]) -> list[Revision]:
        """Check the drafts, and find their own words for the terms that they lack."""
        revisions = [Revision.of(line, draft) for line, draft in zip(lines, drafts)]
        asked: list[tuple[int, Span]] = []
        pairs = []
        for k, (line, revision) in enumerate(zip(lines, revisions)):
            for span in revision.doubtful_spans()[:_MOST_OCCLUSIONS]:
                if source := line.rewritten({span: COVER}, self.backend):
                    asked.append((k, span))
                    pairs.append((source, revision.draft.hypothesis.tokens))
        drops: list[dict[Span, np.ndarray]] = [{} for _ in lines]
        for (k, span), scores in zip(asked, self.model.score(pairs)):
            drops[k][span] = drafts[k].drops(scores)
        return [each.located(drops[k], self.strategy) for k, each in enumerate(revisions)]

    def _revise(self, revisions: Sequence[Revision]) -> list[list[Draft]]:
        """Search with each draft as the guide, once for each of the line's sources."""
        contests = list(map(self._contest, revisions))
        searches = [(k, n) for k, each in enumerate(contests) for n in range(len(each.sources))]
        is_easy = list(map(self._is_easy, revisions))
        for easy, settings in ((False, self.settings), (True, self._narrowed())):
            group = [(k, source) for k, source in searches if is_easy[k] == easy]
            jobs = [self._guided_job(contests[k], n, revisions[k]) for k, n in group]
            for (k, source), found in zip(group, self.model.search(jobs, settings)):
                for draft in self._accepted(revisions[k], found):
                    contests[k].enter(draft, source)
        results = ranked(self.model, contests, self.strategy)
        for widening in _WIDENINGS:
            failed = [k for k, drafts in enumerate(results) if not drafts]
            if widening.more_beam:  # that helps only against bans
                failed = [k for k in failed if revisions[k].terms.has_bans]
            beam = self.settings.beam + widening.more_beam
            settings = replace(self.settings, beam=beam, extra_offers=widening.more_offers)
            jobs = [self._free_job(contests[k].sources[0], revisions[k], widening) for k in failed]
            for k, found in zip(failed, self.model.search(jobs, settings)):
                results[k] = self._accepted(revisions[k], found)
        return results

    def _is_easy(self, revision: Revision) -> bool:
        """Whether `fast` may narrow a line's search.

        A model that is sure of its words finds a term so costly that a narrow search puts it off
        to the end, unless the term's place is known.
        """
        is_unsure = revision.draft.token_cost > self.strategy.unsure_cost
        return self.model.settings.fast and (revision.is_placed or is_unsure)

    def _narrowed(self) -> SearchSettings:
        settings, strategy = self.settings, self.strategy
        beam = max(math.ceil(settings.beam * strategy.easy_beam_share), settings.nbest)
        policy = settings.policy._replace(window=strategy.easy_window)
        return replace(settings, beam=beam, policy=policy)

    def _contest(self, revision: Revision) -> Contest:
        """A line's sources; and its edited draft, which may be a finalist."""
        backend, line, draft = self.backend, revision.line, revision.draft
        edited = revision.edited()
        length = len(edited)
        tokens = len(draft.hypothesis.tokens) * (length + 1) / (len(draft.text) + 1)
        shown = line.with_terms_shown(backend) if backend.reads_terms and line.text else None
        contest = Contest([shown or line.source], length, tokens, draft)
        hints = {} if backend.reads_terms else revision.hints()
        if hints and self.copying.unknown_words and (hinted := line.rewritten(hints, backend)):
            contest.sources.append(hinted)
            if self._may_stand(revision, candidate := Draft.of(edited, backend)):
                contest.enter(candidate)
        return contest

    def _may_stand(self, revision: Revision, edited: Draft) -> bool:
        """Whether the edited draft could be the output as it is."""
        settings, length = self.settings, len(edited.hypothesis.tokens) - 1
        source = revision.line.source
        longest = min(self.model.max_length(source), self.backend.room(source))
        fits = settings.min_length <= length <= longest and not settings.no_repeat
        in_place = all(replacement.words for replacement in revision.replacements)
        return fits and in_place and revision.accepts(edited.text)

    def _guided_job(self, contest: Contest, number: int, revision: Revision) -> SearchJob:
        """The search from one of a line's sources."""
        source = contest.sources[number]
        constraints = revision.constraints().respelled(self.backend.searched)
        length = int(self.strategy.stretch * len(revision.draft.hypothesis.tokens))
        length = min(length + self.strategy.slack, self.model.max_length(source))
        guide = revision.guide(self.strategy.lead)
        if self.backend.reads_terms:  # the terms may well change the whole sentence
            length = self.model.max_length(source)
        # A hint may improve the start of a line too, but `fast` does without that.
        uses_hint = len(contest.sources) > 1 and not self.model.settings.fast
        if self.backend.reads_terms or uses_hint or self.settings.nbest > 1:
            guide = replace(guide, kept=0)
        return SearchJob(source, constraints, max(length, self.settings.min_length), guide)

    def _free_job(self, source: Tokens, revision: Revision, widening: _Widening) -> SearchJob:
        constraints = revision.constraints(strict=True, all_bans=widening.all_bans)
        searched = constraints.respelled(self.backend.searched)
        return SearchJob(source, searched, self.model.max_length(source))

    def _accepted(self, revision: Revision, found: list[Hypothesis]) -> list[Draft]:
        """The best results that the Matcher accepts."""
        accepted: dict[str, Draft] = {}
        for draft in map(self._draft, found):
            if revision.accepts(draft.text):
                accepted.setdefault(draft.text, draft)
            else:
                revision.note_bans(draft.text)
            if len(accepted) == max(self.strategy.finalists, self.settings.nbest):
                break
        return list(accepted.values())

    def _draft(self, hypothesis: Hypothesis) -> Draft:
        return Draft(hypothesis, self.backend.text(hypothesis.tokens), self.backend.vocabulary)

    def _distinct(self, hypotheses: list[Hypothesis]) -> list[Draft]:
        """The best, with no text twice."""
        by_text: dict[str, Draft] = {}
        for draft in map(self._draft, hypotheses):
            by_text.setdefault(draft.text, draft)
            if len(by_text) == self.settings.nbest:
                break
        return list(by_text.values())

    def _filled(self, first: list[Draft], more: list[Draft]) -> list[Draft]:
        """An n-best list filled up with results that may not rank above it."""
        texts = {draft.text for draft in first}
        ceiling = first[-1].hypothesis.score if first else np.inf
        filled = list(first)
        for draft in more:
            if draft.text not in texts and len(filled) < self.settings.nbest:
                hypothesis = replace(draft.hypothesis, score=min(draft.hypothesis.score, ceiling))
                filled.append(replace(draft, hypothesis=hypothesis))
        return filled
