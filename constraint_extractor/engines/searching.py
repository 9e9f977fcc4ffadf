"""The engine for a model that our own beam search runs: any `Backend`, in batches."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from itertools import chain
from typing import override

import numpy as np

from ..errors import InputError
from ..search.backend import Backend, Tokens
from ..search.beam import Hypothesis, constrained_search, plain_search
from ..search.constraints import Constraints
from ..search.guide import NONE, Guide
from ..search.settings import SearchSettings
from .engine import Output, ScoringEngine, Source

_SPARE_TOKENS = 4  # for a result, beyond those of its draft and of its terms


class Effort(Enum):
    """How hard a search tries."""

    PLACED = "placed"  # the place of each term is known, so that `fast` may narrow the beam
    USUAL = "usual"
    MORE_TOKENS = "more tokens"
    WIDER = "wider"
    WIDEST = "widest"


# How many more hypotheses are kept, and how many more of the model's best tokens are tried.
_WIDENINGS = {Effort.MORE_TOKENS: (0, 16), Effort.WIDER: (4, 64), Effort.WIDEST: (16, 512)}


@dataclass(frozen=True)
class SearchJob:
    """One constrained search."""

    source: Source
    constraints: Constraints
    effort: Effort = Effort.USUAL
    draft: Output | None = None  # for the search to stay near
    replaced: Sequence[range] = ()  # the tokens of the draft that have to go
    keeps_start: bool = False  # the draft's tokens well before those stay as they are


class SearchingEngine(ScoringEngine):
    """An engine that can be made to write terms."""

    def __init__(self, backend: Backend, settings: SearchSettings) -> None:
        self.backend, self.vocabulary = backend, backend.vocabulary
        self.revision = getattr(backend, "revision", "")
        self.reads_terms, self.has_spaces = backend.reads_terms, self.vocabulary.spaced
        self.loses_whole_words = not self.vocabulary.space_first
        beam = min(settings.beam, self.vocabulary.size - 1)
        self.settings = replace(settings, beam=beam, hidden_tokens=backend.hidden_tokens)
        self.encode = lru_cache(1 << 12)(self._encode)  # a source is searched and scored many times
        self._readable: dict[str, bool] = {}

    @override
    def translate(self, sources: Sequence[Source]) -> list[Iterable[Output]]:
        def work(batch: Sequence[Tokens]) -> list[list[Hypothesis]]:
            lengths = [self._max_length(tokens) for tokens in batch]
            return plain_search(self.backend.scorer(batch), lengths, self.vocabulary, self.settings)

        encoded = list(map(self.encode, sources))
        found = self._map(work, encoded, list(map(len, encoded)))
        return [map(self._output, hypotheses) for hypotheses in found]

    @override
    def check_length(self, source: Source) -> None:
        self.backend.max_output_length(self.encode(source))

    @override
    def check_output_length(self, source: Source, text: str) -> None:
        positions = self.backend.max_output_length(self.encode(source))
        if len(self.output_of(text).tokens) - 1 > positions:
            raise InputError(f"the terms need more than the model's {positions} positions")

    @override
    def can_read(self, character: str) -> bool:
        if character not in self._readable:
            self._readable[character] = self.backend.can_read(character)
        return self._readable[character]

    @override
    def can_write(self, character: str) -> bool:
        return self.vocabulary.can_write(character)

    @override
    def output_of(self, text: str) -> Output:
        tokens = [*self.vocabulary.tokens_of(self.backend.searched(text)), self.vocabulary.eos]
        return Output(text, tokens, list(map(self.vocabulary.written, tokens)))

    @override
    def score(self, pairs: Sequence[tuple[Source, Output]]) -> list[np.ndarray]:
        def work(batch: Sequence[tuple[Tokens, Output]]) -> list[np.ndarray]:
            targets = [self.vocabulary.shown(np.array(each.tokens)).tolist() for _, each in batch]
            return self.backend.score([tokens for tokens, _ in batch], targets)

        encoded = [(self.encode(source), output) for source, output in pairs]
        return self._map(work, encoded, [len(tokens) for tokens, _ in encoded])

    def search(self, jobs: Sequence[SearchJob]) -> list[Iterable[Output]]:
        """The translations that meet each job's constraints, the best first."""
        by_settings: dict[SearchSettings, list[int]] = {}
        for k, job in enumerate(jobs):
            by_settings.setdefault(self._settings_for(job.effort), []).append(k)
        found: dict[int, list[Hypothesis]] = {}
        for settings, group in by_settings.items():
            found.update(zip(group, self._search([jobs[k] for k in group], settings)))
        return [map(self._output, found[k]) for k in range(len(jobs))]

    def with_tokens(self, output: Output) -> Output:
        """For a text that was put together, tokens that share its parts' scores evenly."""
        if output.tokens:
            return output
        spelt = self.output_of(output.text)
        share = sum(output.token_scores) / len(spelt.tokens)
        return replace(spelt, token_scores=[share] * len(spelt.tokens), score=output.score)

    def could_write(self, source: Source, output: Output) -> bool:
        """Whether a text that no search wrote keeps to the user's settings."""
        length = len(output.tokens) - 1
        fits = self.settings.min_length <= length <= self._max_length(self.encode(source))
        return fits and not self.settings.no_repeat

    def _encode(self, source: Source) -> Tokens:
        if source.tokens is not None:
            return list(source.tokens)
        return self.backend.encode(source.text, source.terms)

    def _output(self, hypothesis: Hypothesis) -> Output:
        written = hypothesis.tokens
        if self.settings.marks_unknown:
            written = self.vocabulary.with_unknown_marked(written)
        pieces = list(map(self.vocabulary.written, written))
        text = self.backend.text(written)
        return Output(text, hypothesis.tokens, pieces, hypothesis.token_scores, hypothesis.score)

    def _max_length(self, source: Tokens) -> int:
        return min(self.settings.max_length(len(source)), self.backend.max_output_length(source))

    def _settings_for(self, effort: Effort) -> SearchSettings:
        settings, (more_beam, more_offers) = self.settings, _WIDENINGS.get(effort, (0, 0))
        beam = settings.beam + more_beam
        if effort is Effort.PLACED and settings.fast:
            beam = max(math.ceil(beam * settings.weights.fast_beam_share), settings.nbest)
        return replace(settings, beam=beam, extra_offers=more_offers)

    def _search(
        self, jobs: Sequence[SearchJob], settings: SearchSettings
    ) -> list[list[Hypothesis]]:
        def work(batch: Sequence[SearchJob]) -> list[list[Hypothesis]]:
            constraints = [job.constraints.respelled(self.backend.searched) for job in batch]
            lengths = list(map(self._length_limit, batch, constraints))
            scorer = self.backend.scorer([self.encode(job.source) for job in batch])
            guides = list(map(self._guide, batch))
            return constrained_search(
                scorer, constraints, lengths, self.vocabulary, settings, guides
            )

        lengths = [len(self.encode(job.source)) for job in jobs]
        # A batch takes as many steps as its longest line, and a draft says how long a line will be.
        steps = [len(job.draft.tokens) if job.draft else size for job, size in zip(jobs, lengths)]
        return self._map(work, jobs, lengths, steps)

    def _length_limit(self, job: SearchJob, constraints: Constraints) -> int:
        """The one rule for length: a little more than the draft has, and room for the terms."""
        source, settings = self.encode(job.source), self.settings
        length = settings.max_length(len(source))
        if job.draft:
            near_draft = len(job.draft.tokens) + _SPARE_TOKENS
            length = max(min(length, near_draft), settings.min_length)
        length += constraints.tokens_needed(self.vocabulary)
        return min(length, self.backend.max_output_length(source))

    def _guide(self, job: SearchJob) -> Guide:
        tokens = list(job.draft.tokens) if job.draft else []
        for replaced in job.replaced:
            tokens[replaced.start : replaced.stop] = [NONE] * len(replaced)
        first_change = min((replaced.start for replaced in job.replaced), default=0)
        kept = int(first_change - self.settings.weights.lead) if job.keeps_start else 0
        return Guide(tokens, max(kept, 0))

    def _batches(self, lengths: Sequence[int], steps: Sequence[int]) -> list[list[int]]:
        """The indices of sources with these lengths. Those that take the most steps come first."""
        most_lines = self.settings.batch_size or math.inf
        most_tokens = self.settings.batch_tokens or math.inf
        batches: list[list[int]] = []
        longest = 0
        for k in sorted(range(len(lengths)), key=lambda k: -steps[k]):
            longest = max(longest, lengths[k])
            lines = len(batches[-1]) + 1 if batches else 1
            if not batches or lines > most_lines or lines * longest > most_tokens:
                batches.append([])
                longest = lengths[k]
            batches[-1].append(k)
        return batches

    def _map[Job, Result](
        self,
        work: Callable[[Sequence[Job]], list[Result]],
        jobs: Sequence[Job],
        lengths: Sequence[int],
        steps: Sequence[int] = (),
    ) -> list[Result]:
        batches = self._batches(lengths, steps or lengths)
        found = self.backend.run(work, [[jobs[k] for k in batch] for batch in batches])
        results = dict(zip(chain.from_iterable(batches), chain.from_iterable(found)))
        return [results[k] for k in range(len(jobs))]
