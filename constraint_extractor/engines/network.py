"""A model's arithmetic, apart from its vocabulary: tokens in, logits out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from ..search.backend import Tokens

# (parents, prefixes) -> logits. Row `r` continues row `parents[r]` of the call before, or at first
# that context. `prefixes` is (rows, steps so far) and ends with the one token that is new. The
# logits are (rows, tokens) in float32, and the caller may change them.
Step = Callable[[np.ndarray, np.ndarray], Tensor]


class Network(ABC):
    """A *context* is what is read before the first step: a source, or the start of a prompt."""

    is_fast: bool = False  # it is the fast transformer

    @abstractmethod
    def start(self, contexts: Sequence[Tokens]) -> Step:
        """Read the contexts. The result keeps its own cache."""

    def forced(self, contexts: Sequence[Tokens], inputs: Sequence[Tokens]) -> Tensor:
        """The logits after each token of each of the decoder's inputs, (all their tokens, tokens).

        This goes a step at a time; a Network that can take a whole input at once does.
        """
        lengths = np.array([len(tokens) for tokens in inputs])
        step = self.start(contexts)
        lines: np.ndarray = np.arange(len(inputs))
        logits: list[list[Tensor]] = [[] for _ in inputs]
        for length in range(1, lengths.max() + 1):
            parents = np.flatnonzero(lengths[lines] >= length)
            lines = lines[parents]
            prefixes = np.array([inputs[line][:length] for line in lines])
            for line, row in zip(lines, step(parents, prefixes)):
                logits[line].append(row)
        return torch.stack([row for rows in logits for row in rows])


def padded(
    sequences: Sequence[Tokens], pad: int, device: torch.device, left: bool = False
) -> tuple[Tensor, Tensor]:
    """The sequences as (sequences, longest), and a mask that is true for their own tokens."""
    lengths = np.array([len(sequence) for sequence in sequences])
    mask = np.arange(lengths.max()) < lengths[:, None]
    if left:
        mask = mask[:, ::-1].copy()
    tokens = np.full(mask.shape, pad)
    tokens[mask] = np.concatenate(sequences)
    return torch.from_numpy(tokens).to(device), torch.from_numpy(mask).to(device)
