"""The fast path: a transformer on the CPU, with nothing done twice.

Sentences are packed without padding. A source's keys and values are made once, however often it is
searched. A hypothesis keeps the numbers of its ancestors' rows in the cache, which is never
reordered, so that hypotheses share a prompt or a prefix without copying it.
"""

import os
import threading
from collections.abc import Callable, Sequence
from itertools import chain
from typing import override

import numpy as np
import torch
from torch import Tensor

from ...search.backend import Tokens
from ..network import Network, Step
from .attention import NO_BIAS, Visible, attend, new_stores, rotate
from .layers import Stack

_REMEMBERED_BYTES = 1 << 27  # of the latest sources' keys and values
_SPARE_STEPS = 8  # room is made for this many at once


class FastTransformer(Network):
    """An encoder and a decoder, or a decoder alone. `output` gives logits from the decoder's."""

    is_fast = True

    def __init__(
        self, encoder: Stack | None, decoder: Stack, output: Callable[[np.ndarray], np.ndarray]
    ) -> None:
        self._encoder, self._decoder, self._output = encoder, decoder, output
        self._remembered: dict[tuple[int, ...], np.ndarray] = {}
        self._remembered_bytes = 0
        self._lock = threading.Lock()

    @override
    def start(self, contexts: Sequence[Tokens]) -> Step:
        state = self._read(contexts)

        def step(parents: np.ndarray, prefixes: np.ndarray) -> Tensor:
            state.select(parents)
            hidden = state.extend(prefixes[:, -1].copy(), np.ones(len(parents), np.int64))
            return torch.from_numpy(self._output(hidden)[: len(parents)])

        return step

    @override
    def forced(self, contexts: Sequence[Tokens], inputs: Sequence[Tokens]) -> Tensor:
        tokens, counts = _packed(inputs)
        hidden = self._read(contexts).extend(tokens, counts)
        return torch.from_numpy(self._output(hidden)[: len(tokens)])

    def _read(self, contexts: Sequence[Tokens]) -> _DecoderState:
        """A decoder with a row for each context. Those that are the same are read once."""
        numbers: dict[tuple[int, ...], int] = {}
        rows = [numbers.setdefault(tuple(context), len(numbers)) for context in contexts]
        distinct = list(numbers)
        if self._encoder:
            state = _DecoderState(self._decoder, self._encoded(self._encoder, distinct))
        else:
            state = _DecoderState(self._decoder, [])
            shared = os.path.commonprefix(distinct)
            state.extend(*_packed([shared]))
            state.select(np.zeros(len(distinct), np.int64))
            state.extend(*_packed([prompt[len(shared) :] for prompt in distinct]))
        state.select(np.array(rows))
        return state

    def _encoded(self, encoder: Stack, sources: list[tuple[int, ...]]) -> list[np.ndarray]:
        """Each source's keys and values, (decoder layers, tokens, stored)."""
        with self._lock:
            found = {s: self._remembered[s] for s in sources if s in self._remembered}
        if new := [source for source in sources if source not in found]:
            x = _encode(encoder, new)
            stores = [layer.cross_store(x) for layer in self._decoder.layers if layer.cross_store]
            start = 0
            for source in new:
                found[source] = np.stack([store[start : start + len(source)] for store in stores])
                self._remember(source, found[source])
                start += len(source)
        return [found[source] for source in sources]

    def _remember(self, source: tuple[int, ...], stores: np.ndarray) -> None:
        with self._lock:
            if self._remembered.setdefault(source, stores) is stores:
                self._remembered_bytes += stores.nbytes
            while self._remembered_bytes > _REMEMBERED_BYTES:
                oldest = next(iter(self._remembered))
                self._remembered_bytes -= self._remembered.pop(oldest).nbytes


def _encode(encoder: Stack, sources: Sequence[Sequence[int]]) -> np.ndarray:
    """The encoder's output for the sources, one after another."""
    tokens, counts = _packed(sources)
    owners, positions = _places(counts)
    visible = Visible(_consecutive_slots(counts), owners, counts[owners], positions)
    x = encoder.embed(tokens, positions)
    for layer in encoder.layers:
        projected = layer.self_attention.enter(x)
        seen = attend(projected, projected, visible, layer.heads, encoder.position_bias)
        x = layer.feed_forward(layer.self_attention.leave(x, seen))
    return encoder.finish(x)


class _DecoderState:
    """The sequences that a decoder has read: at first an empty one for each source, or just one."""

    def __init__(self, decoder: Stack, sources: list[np.ndarray]) -> None:
        self._decoder = decoder
        layers, heads = len(decoder.layers), decoder.layers[0].heads
        if sources:
            self._source_lengths = np.array([source.shape[1] for source in sources])
            self._source_stores = new_stores(layers, self._source_lengths.sum(), heads)
            np.concatenate(sources, 1, out=self._source_stores[:, :, -heads.stored :])
            self._source_slots = _consecutive_slots(self._source_lengths)
        rows = max(len(sources), 1)
        self._sources = np.arange(rows)
        self._lengths = np.zeros(rows, np.int64)
        self._slots: np.ndarray = np.zeros((rows, 0), np.int64)  # each sequence's rows in the cache
        self._cache = new_stores(layers, 0, heads)
        self._free: np.ndarray = np.zeros(0, np.int64)  # its rows that are known to be unused

    def select(self, parents: np.ndarray) -> None:
        """Go on with these sequences. One may be taken several times."""
        self._sources = self._sources[parents]
        self._lengths = self._lengths[parents]
        self._slots = self._slots[parents]

    def extend(self, tokens: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Add `counts[k]` of the tokens to sequence `k`, and give the decoder's output for each."""
        if not len(tokens):
            return np.zeros((0, 0), np.float32)
        decoder = self._decoder
        owners, offsets = _places(counts)
        positions = self._lengths[owners] + offsets
        self._lengths = self._lengths + counts
        new = self._allot(owners, positions)
        earlier = Visible(self._slots, owners, positions + 1, positions)
        if decoder.layers[0].cross_attention:
            sources = self._sources[owners]
            source = Visible(self._source_slots, sources, self._source_lengths[sources], positions)
        angles = decoder.rotary_positions[positions] if decoder.rotary_positions else None
        x = decoder.embed(tokens, positions)
        for depth, layer in enumerate(decoder.layers):
            heads, cache = layer.heads, self._cache[depth]
            projected = layer.self_attention.enter(x)
            if angles is not None:
                rotate(projected, heads.query_count + heads.key_count, angles)
            cache[new, -heads.stored :] = projected[: len(tokens), -heads.stored :]
            seen = attend(projected, cache, earlier, heads, decoder.position_bias)
            x = layer.self_attention.leave(x, seen)
            if block := layer.cross_attention:
                seen = attend(block.enter(x), self._source_stores[depth], source, heads, NO_BIAS)
                x = block.leave(x, seen)
            x = layer.feed_forward(x)
        return decoder.finish(x)

    def _allot(self, owners: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """Rows of the cache for new tokens, which are entered in their sequences' slots."""
        if len(self._free) < len(owners):
            self._make_room(len(owners) + _SPARE_STEPS * len(self._lengths))
        new, self._free = self._free[: len(owners)], self._free[len(owners) :]
        if (missing := self._lengths.max() - self._slots.shape[1]) > 0:
            more = np.zeros((len(self._slots), missing + _SPARE_STEPS), np.int64)
            self._slots = np.concatenate((self._slots, more), 1)
        self._slots[owners, positions] = new
        return new

    def _make_room(self, rows: int) -> None:
        """Free the rows of hypotheses that have died out, and grow if those are too few."""
        layers, capacity, _ = self._cache.shape
        is_free = np.ones(capacity, bool)
        is_free[self._slots] = False
        self._free = np.flatnonzero(is_free)
        if len(self._free) < rows:
            grown = new_stores(layers, 2 * capacity + rows, self._decoder.layers[0].heads)
            grown[:, :capacity] = self._cache
            self._cache = grown
            self._free = np.concatenate((self._free, np.arange(capacity, grown.shape[1])))


def _packed(sequences: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray]:
    """All tokens, one sequence after another; and each sequence's length."""
    tokens = np.fromiter(chain.from_iterable(sequences), np.int64)
    return tokens, np.array([len(sequence) for sequence in sequences])


def _places(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each token of packed sequences: its sequence, and its place in that."""
    owners = np.arange(len(counts)).repeat(counts)
    starts = counts.cumsum() - counts
    return owners, np.arange(len(owners)) - starts[owners]


def _consecutive_slots(counts: np.ndarray) -> np.ndarray:
    starts = counts.cumsum() - counts
    return starts[:, None] + np.arange(counts.max())
