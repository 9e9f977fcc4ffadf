"""From a line to its best candidates: draft it, check it, and mend it if it has faults."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

import numpy as np

from ..checking.completeness import doubt_about_repair
from ..checking.markup import markup_faults
from ..engines.engine import Engine, Output, ScoringEngine, Source
from ..engines.searching import Effort, SearchingEngine
from ..languages.language import Language
from ..languages.splitting import halves_of
from ..markup.segments import Segment
from .advice import advice_for
from .candidates import Proposals, Proposer, distinct
from .draft import Draft
from .fixing.fixer import Fixer
from .line import Line
from .ranking import Candidate, Ranker
from .repairs import Repair, plan_repairs
from .requirements import whole_words
from .settings import PipelineSettings
from .unknown_letters import UnknownLetters
from .verdicts import Severity, verdicts

_TIMES_ASKED = 3
_ROUNDS = 2  # to put in a term may lose a number, which a second round puts back


@dataclass
class Work:
    """Where the translation of one line stands."""

    line: Line
    other_drafts: Iterator[Output]
    best: list[Candidate] = field(default_factory=list)  # all with the same severity
    may_give_up: bool = True  # so that it is translated in two halves instead
    is_given_up: bool = False
    offending: list[str] = field(default_factory=list)  # words with which it has broken a ban

    @property
    def needs_repair(self) -> bool:
        """Whether the best so far lacks a term or a quantity, or has what it must not."""
        severity = self.best[0].verdict.severity
        return bool(severity.terms or severity.quantities)


class Drafter:
    """Translates each line freely, and makes other candidates only if that has faults."""

    def __init__(
        self, engine: Engine, settings: PipelineSettings, languages: tuple[Language, Language]
    ) -> None:
        self._engine, self._settings, self._languages = engine, settings, languages
        self._unknown_letters = UnknownLetters(engine, languages[1])
        self._proposer = Proposer(engine, languages, settings.nbest)
        self.ranker = Ranker(engine, languages[1])
        # For an engine that cannot search, terms are first put in as `fix` would put them.
        self.fixer: Fixer | None = None
        if isinstance(engine, ScoringEngine) and not isinstance(engine, SearchingEngine):
            self.fixer = Fixer(engine, (languages[0].tag, languages[1].tag))

    def translate(self, lines: Sequence[Line], may_give_up: bool) -> list[Work]:
        """Each line's best candidates, which may still have faults."""
        if self._engine.takes_advice:
            works = self._asked(lines)
            self._fix(works)
            return works
        found = self._engine.translate([line.source for line in lines])
        works = [
            Work(line, distinct(outputs), may_give_up=may_give_up)
            for line, outputs in zip(lines, found)
        ]
        drafts = [[(next(work.other_drafts, Output("")), work.line.source)] for work in works]
        for work, candidates in zip(works, self._judged(works, drafts)):
            work.best = candidates
        self._try_other_drafts(works)

        self._fix(works)
        self._repair([w for w in works if w.needs_repair or len(w.best) < self._settings.nbest])
        if not isinstance(self._engine, SearchingEngine):
            return works
        for effort in (Effort.MORE_TOKENS, Effort.WIDER, Effort.WIDEST):
            pending = [w for w in works if w.best[0].verdict.severity.terms and not w.is_given_up]
            if effort is not Effort.MORE_TOKENS:  # a wider beam helps only against bans
                pending = [work for work in pending if work.line.sentence.banned or work.offending]
            offending = [work.offending for work in pending]
            self._choose(pending, self._proposer.afresh(self._plan(pending), offending, effort))
        return works

    def _asked(self, lines: Sequence[Line]) -> list[Work]:
        """Ask with the terms, and again with the faults named. The best reply is kept."""
        works = [Work(line, iter(())) for line in lines]
        pending = [(work, work.line.with_terms_shown()) for work in works]
        for _ in range(_TIMES_ASKED):
            replies = self._engine.translate([source for _, source in pending])
            outputs = [[(next(iter(own)), None)] for own in replies]
            again = []
            for (work, source), (new,) in zip(
                pending, self._judged([w for w, _ in pending], outputs)
            ):
                work.best = [min([*work.best, new], key=partial(_badness, work.line))]
                if advice := advice_for(work.line, new.output.text, new.verdict):
                    earlier = (*source.advice, (new.output.text, advice))
                    again.append((work, replace(source, advice=earlier)))
            pending = again
        return works

    def _fix(self, works: list[Work]) -> None:
        asked = [w for w in works if w.best[0].verdict.severity.terms and not w.is_given_up]
        if self.fixer and asked:
            fixed = self.fixer.fix((work.line.sentence, work.best[0].output.text) for work in asked)
            spell = self._engine.output_of if isinstance(self._engine, ScoringEngine) else Output
            outputs = [[(spell(each.text), None)] for each in fixed]
            for work, (new,) in zip(asked, self._judged(asked, outputs)):
                if new.verdict.severity < work.best[0].verdict.severity:
                    work.best = [new]

    def _repair(self, works: list[Work]) -> None:
        """Make candidates near each line's best, and again if that brought it a step further."""
        for _ in range(_ROUNDS):
            jobs = []
            for work, repair in zip(works, self._plan(works)):
                # A search would put a lost number in somewhere, but not the clause that it is in.
                wants_halves = work.may_give_up and repair.lacks_a_clause
                work.is_given_up = wants_halves and self._can_be_halved(work.line)
                if not work.is_given_up:
                    jobs.append((work, repair, work.best[0]))
            proposed = self._proposer.near_draft([repair for _, repair, _ in jobs])
            self._choose([work for work, _, _ in jobs], proposed)
            works = [work for work, _, old in jobs if work.needs_repair and work.best[0] is not old]

    def _can_be_halved(self, line: Line) -> bool:
        terms = [term.src_span for term in line.sentence.terms if term.src_span]
        return bool(halves_of(Segment(line.source.text), self._languages[0], terms))

    def _try_other_drafts(self, works: list[Work]) -> None:
        """The rest of the beam costs nothing, and may be without a fault that is not a term's."""
        nbest = self._settings.nbest
        asking = [work for work in works if nbest > 1 or any(work.best[0].verdict.severity[1:])]
        others = [[(each, work.line.source) for each in work.other_drafts] for work in asking]
        for work, candidates in zip(asking, self._judged(asking, others)):
            candidates = [*work.best, *candidates]
            first = min(candidates, key=lambda candidate: candidate.verdict.severity[1:])
            equals = (
                each for each in candidates if each.verdict.severity == first.verdict.severity
            )
            work.best = list(islice(equals, nbest))

    def _plan(self, works: list[Work]) -> list[Repair]:
        jobs = [
            (work.line, Draft(work.best[0].output, self._engine.has_spaces), work.best[0].verdict)
            for work in works
        ]
        return plan_repairs(self._engine, jobs, self._languages)

    def _choose(self, works: list[Work], proposed: list[Proposals]) -> None:
        """Make the best of the new candidates each line's `best`, if they have fewer faults."""
        judged = self._judged(works, [proposals.outputs for proposals in proposed])
        lists = []
        for work, proposals, candidates in zip(works, proposed, judged):
            if self._settings.check and not proposals.repair.is_placed:
                _doubt_added_words(candidates, work.best[0].output.text)
            standing = work.best[0].verdict.severity
            least = min([standing, *(each.verdict.severity for each in candidates)])
            is_wanted = least < standing or not work.needs_repair
            equals = [each for each in candidates if is_wanted and each.verdict.severity == least]
            lists.append((proposals, equals))
        for work, ranked in zip(works, self.ranker.ranked(lists)):
            if ranked:
                kept = (
                    work.best if ranked[0].verdict.severity == work.best[0].verdict.severity else []
                )
                work.best = _filled(kept, ranked)[: self._settings.nbest]

    def _judged(
        self, works: list[Work], outputs: Sequence[Sequence[tuple[Output, Source | None]]]
    ) -> list[list[Candidate]]:
        """Each line's outputs as candidates, with no text twice."""
        rows: list[dict[str, tuple[Output, dict[Source, np.ndarray]]]] = []
        for work, own in zip(works, outputs):
            rows.append({})
            # Of two that have one text, that with the model's own tokens is kept.
            for output, source in sorted(own, key=lambda pair: pair[1] is None):
                output = self._unknown_letters.spelt_out(output, work.line.source.text)
                first, scores = rows[-1].setdefault(output.text, (output, {}))
                if source and output.token_scores and first.tokens == output.tokens:
                    scores[source] = np.array(output.token_scores)
        pairs = [(work.line, text) for work, row in zip(works, rows) for text in row]
        found = iter(verdicts(pairs, self._languages, self._settings.check))
        judged = [
            [Candidate(out, next(found), scores) for out, scores in row.values()] for row in rows
        ]
        for work, candidates in zip(works, judged):
            for each in candidates:
                spans, text = each.verdict.use.forbidden, each.output.text
                work.offending += [whole_words(text, span, self._languages[1]) for span in spans]
        return judged


def _badness(line: Line, reply: Candidate) -> tuple[bool, bool, Severity]:
    """What makes a line fail comes first."""
    text, severity = reply.output.text, reply.verdict.severity
    has_broken_markup = any(markup_faults(Segment.of(line.source.text), Segment.of(text)))
    return not text, has_broken_markup or bool(severity.quantities), severity


def _doubt_added_words(candidates: list[Candidate], draft: str) -> None:
    for each in candidates:
        doubt = each.verdict.doubt or doubt_about_repair(draft, each.output.text)
        each.verdict = replace(each.verdict, doubt=doubt)


def _filled(first: list[Candidate], more: list[Candidate]) -> list[Candidate]:
    """An n-best list filled up with candidates that may not rank above it."""
    texts = {candidate.output.text for candidate in first}
    ceiling = first[-1].output.score if first else np.inf
    added = [candidate for candidate in more if candidate.output.text not in texts]
    for candidate in added:
        candidate.output = replace(candidate.output, score=min(candidate.output.score, ceiling))
    return [*first, *added]
