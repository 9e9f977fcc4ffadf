"""The parts of a transformer. Each takes and gives (rows, width) in float32, a row a token."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from ...simd import inner_kernel
from .attention import NO_BIAS, Heads
from .linear import Linear

_ROW_BLOCK = 8  # oneDNN compiles a kernel for each number of rows; rounding up keeps them few
_FIRST_POSITIONS = 256


@dataclass(frozen=True)
class Norm:
    """Layer normalisation; or, if it is not `centred`, RMS normalisation."""

    weight: np.ndarray
    bias: np.ndarray
    epsilon: float
    centred: bool

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """Each row normalised."""
        out = np.empty_like(x)
        _normalise(x, self.weight, self.bias, self.epsilon, self.centred, out)
        return out


@inner_kernel
def _normalise(
    x: np.ndarray,
    weight: np.ndarray,
    bias: np.ndarray,
    epsilon: float,
    centred: bool,
    out: np.ndarray,
) -> None:
    width = np.float32(x.shape[1])
    for r in range(len(x)):
        row, result = x[r], out[r]
        mean = squares = np.float32(0)
        if centred:
            for k in range(len(row)):
                mean += row[k]
            mean /= width
        for k in range(len(row)):
            squares += (row[k] - mean) * (row[k] - mean)
        scale = np.float32(1 / np.sqrt(squares / width + epsilon))
        for k in range(len(row)):
            result[k] = (row[k] - mean) * scale * weight[k] + bias[k]


@dataclass(frozen=True)
class Block:
    """A residual block. `enter` gives the input of its work, and `leave` adds the result."""

    first: Linear
    last: Linear
    norm: Norm
    norm_first: bool

    def enter(self, x: np.ndarray) -> np.ndarray:
        """The block's first projection."""
        return self.first(self.norm(x) if self.norm_first else x)

    def leave(self, x: np.ndarray, work: np.ndarray) -> np.ndarray:
        """The block's output, from its input `x` and what was made of `enter(x)`."""
        out = self.last(work)
        out += x
        return out if self.norm_first else self.norm(out)


@dataclass(frozen=True)
class Layer:
    """Self-attention, attention to the source if there is an encoder, and a feed-forward block."""

    heads: Heads
    self_attention: Block  # `enter` gives the queries, keys and values
    feed: Block
    activation: Callable[[Tensor], Tensor] | None  # None if `feed.first` ends with its ReLU
    cross_attention: Block | None = None  # `enter` gives the queries
    cross_store: Linear | None = None  # the keys and values, from the encoder's output

    def feed_forward(self, x: np.ndarray) -> np.ndarray:
        """The last block."""
        hidden = self.feed.enter(x)
        if self.activation:
            hidden = self.activation(torch.from_numpy(hidden)).numpy()
        return self.feed.leave(x, hidden)


class PositionTable:
    """A vector for each position. `make(n)` gives those of the first n or, if fewer, of all."""

    def __init__(self, make: Callable[[int], Tensor]) -> None:
        self._make, self._table = make, make(_FIRST_POSITIONS).numpy()

    def __getitem__(self, positions: np.ndarray) -> np.ndarray:
        table, last = self._table, int(positions.max())
        if last >= len(table):
            self._table = table = self._make(2 * last).numpy()
        return table[positions]


@dataclass(frozen=True)
class Stack:
    """An encoder or a decoder."""

    embedding: Callable[[np.ndarray], np.ndarray]
    layers: list[Layer]
    first_norm: Norm | None = None
    last_norm: Norm | None = None
    # Positions are told in one of three ways.
    added_positions: PositionTable | None = None
    rotary_positions: PositionTable | None = None  # see `attention.rotate`
    position_bias: np.ndarray = field(default_factory=lambda: NO_BIAS)  # see `attention.attend`

    def embed(self, tokens: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """The first layer's input. It may have a few more rows than there are tokens."""
        count = len(tokens)
        if count > _ROW_BLOCK:
            tokens = np.concatenate((tokens, tokens[: -count % _ROW_BLOCK]))
        x = self.embedding(tokens)
        if self.added_positions:
            x[:count] += self.added_positions[positions]
        return self.first_norm(x) if self.first_norm else x

    def finish(self, x: np.ndarray) -> np.ndarray:
        """The stack's output, from that of its last layer."""
        return self.last_norm(x) if self.last_norm else x
