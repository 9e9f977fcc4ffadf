"""The fast path: fairseq's standard transformer, run on the CPU with nothing done twice.

Sentences are packed without padding. The encoder's keys and values are made once a sentence. A
hypothesis keeps the numbers of its ancestors' rows in the cache, which is never reordered.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from fairseq.models.transformer import (
    TransformerDecoder,
    TransformerDecoderBase,
    TransformerEncoder,
    TransformerEncoderBase,
    TransformerModelBase,
)
from fairseq.modules import SinusoidalPositionalEmbedding
from torch import Tensor
from torch.nn import functional

from constraint_extractor.decoding.beam import Query
from constraint_extractor.simd import WIDTH

from .attend import attend

_ROW_BLOCK = 8  # oneDNN compiles a kernel for each number of rows; rounding up keeps them few


def supports(model: Any) -> bool:
    """Whether the model computes nothing but what this module does."""
    if not (
        type(model).get_normalized_probs is TransformerModelBase.get_normalized_probs
        and type(model.encoder) in (TransformerEncoder, TransformerEncoderBase)
        and type(model.decoder) in (TransformerDecoder, TransformerDecoderBase)
        and all(p.dtype == torch.float32 and p.is_cpu for p in model.parameters())
    ):
        return False
    extras = (
        "quant_noise",
        "adaptive_softmax",
        "c_attn",
        "attn_ln",
        "ffn_layernorm",
        "w_resid",
        "bias_k",
    )
    switches = ("cross_self_attention", "apply_during_inference", "add_zero_attn", "use_xformers")
    return all(layer.encoder_attn for layer in model.decoder.layers) and not any(
        any(isinstance(getattr(module, name, None), Tensor | torch.nn.Module) for name in extras)
        or any(getattr(module, name, False) for name in switches)
        or getattr(module, "head_dim", WIDTH) % WIDTH
        for module in model.modules()
    )


class _Linear:
    """Several linear layers as one, for oneDNN, which uses any processor's widest vectors."""

    def __init__(self, *layers: Any, first_scale: float = 1.0) -> None:
        scales = [first_scale] + [1.0] * (len(layers) - 1)
        self.weight = torch.cat([layer.weight * scale for layer, scale in zip(layers, scales)])
        self.bias = None
        if layers[0].bias is not None:
            self.bias = torch.cat([layer.bias * scale for layer, scale in zip(layers, scales)])
        if torch.backends.mkldnn.is_available():
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, 64)

    def __call__(self, x: Tensor) -> Tensor:
        if self.weight.is_mkldnn:
            return torch.ops.mkldnn._linear_pointwise.default(
                x, self.weight, self.bias, "none", [], ""
            )
        return functional.linear(x, self.weight, self.bias)


class _Block:
    """A residual block: `enter` gives the input of its work, `leave` adds the result."""

    def __init__(self, norm: Any, before: bool, output: Any) -> None:
        self._norm = norm.normalized_shape, norm.weight.data, norm.bias.data, norm.eps
        self._before, self._output = before, _Linear(output)

    def enter(self, x: Tensor) -> Tensor:
        return torch.layer_norm(x, *self._norm) if self._before else x

    def leave(self, x: Tensor, work: Tensor | np.ndarray) -> Tensor:
        x = self._output(torch.as_tensor(work)).add_(x)
        return x if self._before else torch.layer_norm(x, *self._norm)


class _Layer:
    def __init__(self, layer: Any) -> None:
        own = layer.self_attn
        other = getattr(layer, "encoder_attn", None)
        before = layer.normalize_before
        self.own = _Block(layer.self_attn_layer_norm, before, own.out_proj)
        self.heads = own.num_heads
        self.own_input = _Linear(own.q_proj, own.k_proj, own.v_proj, first_scale=own.scaling)
        if other:
            self.other = _Block(layer.encoder_attn_layer_norm, before, other.out_proj)
            self.other_query = _Linear(other.q_proj, first_scale=other.scaling)
            self.other_store = _Linear(other.k_proj, other.v_proj)
        self._feed = _Block(layer.final_layer_norm, before, layer.fc2)
        self._hidden, self._activation = _Linear(layer.fc1), layer.activation_fn

    def feed_forward(self, x: Tensor) -> Tensor:
        return self._feed.leave(x, self._activation(self._hidden(self._feed.enter(x))))


class _Stack:
    """An encoder or a decoder."""

    def __init__(self, module: Any) -> None:
        self.module, self.layers = module, [_Layer(layer) for layer in module.layers]
        self._positions = torch.zeros(0)

    def embed(self, tokens: np.ndarray, positions: np.ndarray | int) -> Tensor:
        module = self.module
        rows = (
            len(tokens) if len(tokens) < _ROW_BLOCK else -(-len(tokens) // _ROW_BLOCK) * _ROW_BLOCK
        )
        x = module.embed_tokens(torch.from_numpy(np.resize(tokens, rows))).mul_(module.embed_scale)
        if project := getattr(module, "project_in_dim", None):
            x = project(x)
        if module.embed_positions is not None:
            x[: len(tokens)] += self._position_table(int(np.max(positions)))[positions]
        return module.layernorm_embedding(x) if module.layernorm_embedding else x

    def finish(self, x: Tensor) -> Tensor:
        x = self.module.layer_norm(x) if self.module.layer_norm else x
        project = getattr(self.module, "project_out_dim", None)
        return project(x) if project else x

    def _position_table(self, last: int) -> Tensor:
        if last >= len(known := self._positions):
            source = self.module.embed_positions
            first = source.padding_idx + 1
            if isinstance(source, SinusoidalPositionalEmbedding):
                table = source.get_embedding(
                    first + 2 * last + 256, source.embedding_dim, source.padding_idx
                )
            else:
                table = source.weight.data
            self._positions = known = table[first:]
        return known


class FastTransformer:
    def __init__(self, model: Any) -> None:
        with torch.no_grad():
            self._encoder, self._decoder = _Stack(model.encoder), _Stack(model.decoder)
            self._output = _Linear(model.decoder.output_projection)

    def start(self, sources: Sequence[Tensor]) -> None:
        sizes = np.array([len(source) for source in sources])
        firsts, lines = sizes.cumsum() - sizes, np.repeat(np.arange(len(sizes)), sizes)
        self._source_sizes, self._source_slots = sizes, firsts[:, None] + np.arange(sizes.max())
        x = self._encoder.embed(
            torch.cat(list(sources)).numpy(), np.arange(len(lines)) - firsts[lines]
        )
        for layer in self._encoder.layers:
            store = layer.own_input(layer.own.enter(x)).numpy()
            x = layer.own.leave(
                x, attend(store, store, self._source_slots, lines, sizes, layer.heads)
            )
            x = layer.feed_forward(x)
        x = self._encoder.finish(x)
        self._source_stores = [layer.other_store(x).numpy() for layer in self._decoder.layers]
        self._cache = np.empty(
            (len(self._source_stores), 0, self._source_stores[0].shape[1]), np.float32
        )
        self._slots, self._used = np.zeros((len(sizes), 0), np.int64), 0

    def logits(self, query: Query) -> Tensor:
        rows, length = query.prefixes.shape
        owners, new = np.arange(rows), slice(self._used, self._used + rows)
        if new.stop > self._cache.shape[1]:
            grown = np.empty(
                (len(self._cache), 2 * new.stop + 64 * rows, self._cache.shape[2]), np.float32
            )
            grown[:, : self._used] = self._cache[:, : self._used]
            self._cache = grown
        self._slots = np.concatenate((self._slots[query.parents], owners[:, None] + self._used), 1)
        self._used, sizes = new.stop, np.full(rows, length)
        x = self._decoder.embed(query.prefixes[:, -1], length - 1)
        for layer, cache, source in zip(self._decoder.layers, self._cache, self._source_stores):
            own = layer.own_input(layer.own.enter(x)).numpy()
            cache[new] = own[:rows, -cache.shape[1] :]
            x = layer.own.leave(x, attend(own, cache, self._slots, owners, sizes, layer.heads))
            asked = layer.other_query(layer.other.enter(x)).numpy()
            seen = attend(
                asked, source, self._source_slots, query.lines, self._source_sizes, layer.heads
            )
            x = layer.feed_forward(layer.other.leave(x, seen))
        return self._output(self._decoder.finish(x))[:rows]
