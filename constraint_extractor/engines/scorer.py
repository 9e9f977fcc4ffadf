"""From a Network's logits to the few scores that the search asks for.

Only those leave the device.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..search.backend import Query
from .fast.softmax import log_sum_exp, top_k
from .network import Step

_AFTER_THE_END = 30.0  # nats: the cost of going on after a token that ends the line


@dataclass(frozen=True)
class SpecialTokens:
    """The tokens that are not simply text."""

    eos: int
    unk: int
    never: Sequence[int] = ()  # are not among a row's best
    stops: Sequence[int] = ()  # end a line as `eos` does; the search sees the likeliest as `eos`
    closing: Sequence[int] = ()  # write some text and then end the line, such as ".\n"
    unk_penalty: float = 0.0


class Scores:
    """Log-probabilities for the search, by the rules of a model's special tokens."""

    def __init__(self, special: SpecialTokens) -> None:
        self._special = special
        self._stops = torch.tensor([special.eos, *special.stops])
        hidden = {*special.never, *special.stops} - {special.eos}
        self._hidden = torch.tensor(sorted(hidden), dtype=torch.long)
        self._closing = np.array(special.closing, np.int64)

    def of(self, logits: Tensor, tokens: np.ndarray) -> np.ndarray:
        """The log-probability of one token for each row."""
        totals = self._prepare(logits)
        return (_gather(logits, tokens[:, None]) - totals)[:, 0]

    def answer(self, logits: Tensor, query: Query) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """What a `Scorer` returns."""
        totals = self._prepare(logits)
        if len(self._closing):
            for row in np.flatnonzero(np.isin(query.prefixes[:, -1], self._closing)):
                logits[row] -= _AFTER_THE_END
                logits[row, self._special.eos] = float(totals[row, 0])
        wanted = _gather(logits, query.wanted) - totals
        logits.index_fill_(1, self._hidden.to(logits.device), -math.inf)
        if query.blocked:
            logits[query.blocked] = -math.inf
        best, tokens = _top(logits, query.top)
        # fmax turns the NaN of an overflow in half precision into -inf.
        return tokens, np.fmax(best - totals, -np.inf), np.fmax(wanted, -np.inf)

    def _prepare(self, logits: Tensor) -> np.ndarray:
        """Give `eos` and `unk` their logits. Returns the softmax's normalisers, (rows, 1)."""
        special, totals = self._special, _normalisers(logits)
        if special.stops:
            logits[:, special.eos] = logits[:, self._stops.to(logits.device)].amax(1)
        if special.unk_penalty:
            logits[:, special.unk] -= special.unk_penalty
        return totals[:, None]


class NetworkScorer:
    """A `Scorer`. The decoder reads each line's opening before the hypothesis's own tokens.

    `openings` is (lines, n): a start token, and perhaps a language token. With `scored`, the first
    step's scores include those of the opening, as they do in fairseq.
    """

    def __init__(self, step: Step, scores: Scores, openings: np.ndarray, scored: bool) -> None:
        self._step, self._scores, self._openings, self._scored = step, scores, openings, scored
        self._begun = False

    def __call__(self, query: Query) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """One step of the search."""
        prefixes = np.concatenate((self._openings[query.lines], query.prefixes[:, 1:]), 1)
        if self._begun:
            return self._scores.answer(self._step(query.parents, prefixes), query)
        self._begun = True
        parents, opening_scores = query.parents, np.zeros((len(prefixes), 1), np.float32)
        for length in range(1, prefixes.shape[1]):
            logits = self._step(parents, prefixes[:, :length])
            parents = np.arange(len(prefixes))
            if self._scored:
                opening_scores[:, 0] += self._scores.of(logits, prefixes[:, length])
        tokens, best, wanted = self._scores.answer(self._step(parents, prefixes), query)
        return tokens, best + opening_scores, wanted + opening_scores


def _gather(logits: Tensor, tokens: np.ndarray) -> np.ndarray:
    return logits.gather(1, torch.from_numpy(tokens).to(logits.device, torch.long)).cpu().numpy()


def _normalisers(logits: Tensor) -> np.ndarray:
    if not logits.is_cpu:
        return logits.logsumexp(1).cpu().numpy()
    totals = np.empty(len(logits), np.float32)
    log_sum_exp(logits.contiguous().numpy(), totals)
    return totals


def _top(logits: Tensor, count: int) -> tuple[np.ndarray, np.ndarray]:
    if not logits.is_cpu:
        best = logits.topk(count)
        return best.values.cpu().numpy(), best.indices.cpu().numpy()
    shape = len(logits), count
    values, tokens = np.empty(shape, np.float32), np.empty(shape, np.int64)
    top_k(logits.contiguous().numpy(), values, tokens)
    return values, tokens
