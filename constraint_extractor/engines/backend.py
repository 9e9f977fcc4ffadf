"""What the Backends for fairseq and Hugging Face have in common."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import override

import numpy as np
import torch

from ..errors import InputError
from ..records import Sentence
from ..search.backend import Backend, Scorer, Tokens
from ..search.vocabulary import Vocabulary
from ..workers import available_cores
from .network import Network
from .scorer import NetworkScorer, Scores, SpecialTokens

_LEAST_BATCHES_TO_SHARE = 4  # with fewer, one helper would wait too long for the other
_MOST_LOGITS = 1 << 23  # at once, when given targets are scored


class TorchBackend(Backend):
    """A Backend over a `Network`. A subclass turns text into tokens."""

    revision = ""  # tells a model on the hub from an earlier one of its name
    scores_opening = False  # a hypothesis's score includes that of its language token

    def __init__(self, network: Network, vocabulary: Vocabulary, special: SpecialTokens) -> None:
        self.network, self.vocabulary = network, vocabulary
        self.threads = min(torch.get_num_threads(), available_cores())
        self._scores = Scores(special)
        self._helpers = ThreadPoolExecutor(2)

    @abstractmethod
    def split(self, source: Tokens) -> tuple[Tokens, Tokens]:
        """The Network's context, and the tokens that open the decoder's input: at least one."""

    @property
    def input_is_cut(self) -> bool:
        """Whether the user's lines come in subwords."""
        return False

    def in_whole_words(self, sentence: Sentence) -> Sentence:
        """Such a line as ordinary text."""
        return sentence

    @override
    def scorer(self, sources: Sequence[Tokens]) -> Scorer:
        contexts, openings = zip(*map(self.split, sources))
        step = self.network.start(contexts)
        return NetworkScorer(step, self._scores, np.array(openings), self.scores_opening)

    @override
    def score(self, sources: Sequence[Tokens], targets: Sequence[Tokens]) -> list[np.ndarray]:
        lengths = [len(target) for target in targets]
        lines = max(_MOST_LOGITS // (max(lengths, default=1) * self.vocabulary.size), 1)
        scores = []
        for first in range(0, len(targets), lines):
            scores += self._score(sources[first : first + lines], targets[first : first + lines])
        return scores

    def _score(self, sources: Sequence[Tokens], targets: Sequence[Tokens]) -> list[np.ndarray]:
        contexts, openings = zip(*map(self.split, sources))
        whole = [[*opening, *target] for opening, target in zip(openings, targets)]
        logits = self.network.forced(contexts, [tokens[:-1] for tokens in whole])
        scores = self._scores.of(logits, np.concatenate([tokens[1:] for tokens in whole]))
        ends = np.cumsum([len(tokens) - 1 for tokens in whole])
        found = []
        for line, target in zip(np.split(scores, ends[:-1]), targets):
            of_opening, of_target = line[: -len(target)], line[-len(target) :]
            if self.scores_opening:
                of_target[0] += of_opening.sum()
            found.append(of_target)
        return found

    @override
    def run[Job, Result](
        self, work: Callable[[Sequence[Job]], list[Result]], batches: Sequence[Sequence[Job]]
    ) -> list[list[Result]]:
        """On the fast path two batches go side by side, on half of the threads each.

        Much of a fast step uses one core. With two steps under way, no core waits for that part.
        """

        def run_batch(batch: Sequence[Job], threads: int) -> list[Result]:
            with torch.inference_mode(), within_memory(), _torch_threads(threads):
                return work(batch)

        if not self.network.is_fast or self.threads < 2 or len(batches) < _LEAST_BATCHES_TO_SHARE:
            return [run_batch(batch, self.threads) for batch in batches]
        # This block restores the number that new threads start with, which the helpers change.
        with _torch_threads(self.threads):
            return list(self._helpers.map(partial(run_batch, threads=self.threads // 2), batches))


def check_length(source: Tokens, positions: int) -> None:
    """Raise if the source is too long for a model with this many positions."""
    if len(source) > positions:
        raise InputError(
            f"the source has {len(source)} tokens, and the model takes {positions}; split it"
        )


@contextmanager
def within_memory() -> Iterator[None]:
    """Say in one line that the GPU is full."""
    try:
        yield
    except torch.OutOfMemoryError:
        raise InputError("the GPU is out of memory; try --fp16, --batch-size or --cpu") from None


@contextmanager
def _torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
