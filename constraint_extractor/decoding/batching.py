"""Every use of the model, for any number of lines: in batches of like length."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import numpy as np

from .backend import Backend, Tokens
from .beam import Hypothesis, SearchSettings, constrained_search, plain_search
from .constraints import Constraints
from .guide import Guide
from .settings import DecodingSettings

Job = TypeVar("Job")
Result = TypeVar("Result")


@dataclass(frozen=True)
class SearchJob:
    """One constrained search."""

    source: Tokens
    constraints: Constraints  # as the tokens must write them
    max_length: int  # without the tokens that the terms need
    guide: Guide = Guide()


class BatchedModel:
    """A Backend that takes whole lists of lines."""

    def __init__(self, backend: Backend, settings: DecodingSettings) -> None:
        self.backend, self.settings = backend, settings

    def max_length(self, source: Tokens) -> int:
        """The most tokens that the settings allow a translation without terms."""
        settings = self.settings
        length = int(settings.max_length_ratio * len(source)) + settings.max_length_margin
        return max(length, settings.min_length)

    def draft(self, sources: Sequence[Tokens], settings: SearchSettings) -> list[list[Hypothesis]]:
        """The model's own translations of each source, best first."""
        backend = self.backend

        def work(batch: Sequence[Tokens]) -> list[list[Hypothesis]]:
            lengths = [min(self.max_length(source), backend.room(source)) for source in batch]
            return plain_search(backend.scorer(batch), lengths, backend.vocabulary, settings)

        return self._map(work, sources, list(map(len, sources)))

    def search(self, jobs: Sequence[SearchJob], settings: SearchSettings) -> list[list[Hypothesis]]:
        """The translations that meet each job's constraints, best first."""
        backend, vocabulary = self.backend, self.backend.vocabulary

        def work(batch: Sequence[SearchJob]) -> list[list[Hypothesis]]:
            lengths = []
            for job in batch:
                length = job.max_length + job.constraints.tokens_needed(vocabulary)
                lengths.append(min(length, backend.room(job.source)))
            scorer = backend.scorer([job.source for job in batch])
            constraints, guides = [job.constraints for job in batch], [job.guide for job in batch]
            return constrained_search(scorer, constraints, lengths, vocabulary, settings, guides)

        # A batch takes as many steps as its longest line, and a draft says how long a line will be.
        steps = [len(job.guide.draft) or len(job.source) for job in jobs]
        return self._map(work, jobs, [len(job.source) for job in jobs], steps)

    def score(self, pairs: Sequence[tuple[Tokens, Tokens]]) -> list[np.ndarray]:
        """For each source and target, the log-probability of each token of the target."""
        backend = self.backend

        def work(batch: Sequence[tuple[Tokens, Tokens]]) -> list[np.ndarray]:
            targets = [backend.vocabulary.shown(np.array(target)).tolist() for _, target in batch]
            return backend.score([source for source, _ in batch], targets)

        return self._map(work, pairs, [len(source) for source, _ in pairs])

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

    def _map(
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
