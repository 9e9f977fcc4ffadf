"""Searching the two halves of a batch side by side.

Half of a fast step is work that uses one core. With two halves under way, each on half of torch's
threads, no core waits for it.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from typing import TypeVar

import torch

from .scorer import Scorer

Job = TypeVar("Job")
Result = TypeVar("Result")
_LEAST_LINES = 8


class Lanes:
    def __init__(self, scorer: Scorer) -> None:
        self._scorers, self._threads = [scorer], torch.get_num_threads()
        if scorer.is_fast and self._threads % 2 == 0:
            twin = copy(scorer)
            twin.members = list(map(copy, scorer.members))  # the same weights, another cache
            self._scorers.append(twin)
            self._pool = ThreadPoolExecutor(
                2, initializer=_limit_threads, initargs=(self._threads // 2,)
            )

    def run(
        self, work: Callable[[Scorer, Sequence[Job]], list[Result]], jobs: Sequence[Job]
    ) -> list[Result]:
        """A result for each job. `work` gets a scorer of its own, and some of the jobs."""
        if len(self._scorers) == 1 or len(jobs) < _LEAST_LINES:
            return work(self._scorers[0], jobs)
        halves = list(self._pool.map(work, self._scorers, (jobs[0::2], jobs[1::2])))
        torch.set_num_threads(self._threads)  # the lanes also changed the default for new threads
        return [halves[k % 2][k // 2] for k in range(len(jobs))]


def _limit_threads(count: int) -> None:
    torch.get_num_threads()  # so that torch's lazy set-up of this thread comes first
    torch.set_num_threads(count)
