"""Translating single sentences: protect, draft, mend, restore."""

from collections.abc import Sequence
from dataclasses import replace

from ..checking.numbers import localised
from ..engines.engine import Engine, Output
from ..engines.searching import SearchingEngine
from ..errors import InputError
from ..languages.language import Language
from .advice import advice_for
from .drafting import Drafter, Work
from .line import Line
from .protecting import Protector
from .ranking import Candidate
from .requests import Request, allowed_texts
from .restoring import restored
from .results import Outcome, Translation
from .settings import PipelineSettings
from .verdicts import verdicts

_JOINTS = (" ", ", ", " / ", " ; ", " · ")  # of terms that stand alone


class SentenceTranslator:
    """Takes each request as one sentence."""

    def __init__(
        self, engine: Engine, settings: PipelineSettings, languages: tuple[Language, Language]
    ) -> None:
        self._engine, self._settings, self._languages = engine, settings, languages
        self.protector = Protector(engine, settings, languages)
        self.drafter = Drafter(engine, settings, languages)

    def translate(self, requests: Sequence[Request], may_give_up: bool) -> list[Translation]:
        """A Translation for each. If it `may_give_up`, one that has lost a clause fails at once."""
        found: dict[int, Translation] = {}
        lines: dict[int, Line] = {}
        for k, request in enumerate(requests):
            try:
                lines[k] = self.protector.line(request)
            except InputError as error:
                found[k] = Translation.failed(error)
        worded = {k: line for k, line in lines.items() if line.source.text or line.source.tokens}
        works = dict(zip(worded, self.drafter.translate(list(worded.values()), may_give_up)))
        chosen: dict[int, list[Candidate]] = {}
        for k, line in lines.items():
            try:
                chosen[k], found[k] = self._decide(line, works.get(k))
            except InputError as error:
                found[k] = Translation.failed(error)

        jobs = [(lines[k], candidate) for k in chosen for candidate in chosen[k]]
        texts = iter(restored(self._engine, jobs, self._languages))
        for k, candidates in chosen.items():
            outputs = [self._finished(requests[k], each.output, next(texts)) for each in candidates]
            found[k] = replace(found[k], outputs=outputs)
        return [found[k] for k in range(len(requests))]

    def _decide(self, line: Line, work: Work | None) -> tuple[list[Candidate], Translation]:
        """The candidates to write, and their outcome. Raises `InputError` if the line fails."""
        if work is None:  # there is no source
            return [self._terms_alone(line)], Translation(())
        verdict, text = work.best[0].verdict, work.best[0].output.text
        if not text and self._engine.takes_advice:
            raise InputError("each reply was cut off, empty, refused or more than a translation")
        # An engine that cannot search may not find the terms, and its best is still of use.
        has_placeholders = all(verdict.use.spans[line.first_placeholder :])
        may_lack_terms = not isinstance(self._engine, SearchingEngine) and has_placeholders
        if verdict.severity.terms and not work.is_given_up and not may_lack_terms:
            if not line.sentence.terms:
                raise InputError("no translation was found that avoids its bans")
            cause = "no translation was found that meets its terms and bans"
            return [self._terms_alone(line)], Translation((), Outcome.FELL_BACK, cause)
        if verdict.numbers:
            raise InputError(
                f"no translation was found with its numbers: {verdict.numbers[0].message}"
            )
        for start, end in verdict.added_markup:
            raise InputError(
                f"no translation was found with its markup: '{text[start:end]}' is added"
            )
        if verdict.severity.terms and may_lack_terms:
            return work.best, Translation((), Outcome.DOUBTFUL, advice_for(line, text, verdict))
        if verdict.doubt:
            return work.best, Translation((), Outcome.DOUBTFUL, verdict.doubt)
        return work.best, Translation(())

    def _terms_alone(self, line: Line) -> Candidate:
        """Joined so that no banned phrase arises."""
        names = [term.tgt or "" for term in line.sentence.terms]
        joined = [joint.join(names) for joint in _JOINTS]
        texts = allowed_texts(line.sentence, joined, self._languages[1])
        for text, verdict in zip(
            texts, verdicts([(line, t) for t in texts], self._languages, False)
        ):
            if all(verdict.use.spans[line.first_placeholder :]):
                self._engine.check_output_length(line.source, text)
                return Candidate(Output(text), verdict)
        raise InputError("every way to join the terms holds a banned phrase")

    def _finished(self, request: Request, output: Output, text: str) -> Output:
        """The output with its final text. Its tokens are dropped if they no longer write that."""
        if self._settings.check:
            terms = [term.tgt or "" for term in request.terms]
            text = localised(request.segment.text, text, self._languages, terms)
        if text == output.text:
            return output
        return Output(text, token_scores=output.token_scores, score=output.score)
