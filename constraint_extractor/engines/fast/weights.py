"""Copying a loaded model's weights into the fast transformer.

There are three layouts. Marian, BART, mBART, M2M-100 and NLLB in transformers keep the names of
fairseq's modules. T5 has its own, and so do Llama and the models made like it.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ...simd import WIDTH
from .attention import Heads
from .layers import Block, Layer, Norm, PositionTable, Stack
from .linear import EvenedLinear, Int8Linear, Linear, best_linear
from .transformer import FastTransformer

Activation = Callable[[Tensor], Tensor]
Function = Callable[[np.ndarray], np.ndarray]


def can_hold(model: torch.nn.Module, head_sizes: Sequence[int]) -> bool:
    """Whether the fast transformer can take a model's numbers, whatever its layout."""
    plain = all(p.dtype == torch.float32 and p.is_cpu for p in model.parameters())
    return plain and all(size % WIDTH == 0 for size in head_sizes)


class Loader:
    """Makes fast transformers, in float32 or, to give up a little quality for speed, in int8.

    With `take`, each layer of the model loses its weights once they are copied, to save memory.
    """

    def __init__(self, int8: bool, take: bool = False) -> None:
        self._kind, self._take = best_linear(int8), take

    @torch.no_grad()
    def fairseq_layout(
        self, encoder: Any, decoder: Any, output: Any, norm_first: bool | None = None
    ) -> FastTransformer:
        """`output` has a `weight` and a `bias`. fairseq's own layers know their `norm_first`."""
        stacks = [self._fairseq_stack(stack, norm_first) for stack in (encoder, decoder)]
        logits: Function = self._output(output)
        if narrowing := getattr(decoder, "project_out_dim", None):
            logits = _chained(self._linear(narrowing), logits)
        return FastTransformer(stacks[0], stacks[1], logits)

    @torch.no_grad()
    def t5_layout(self, model: Any) -> FastTransformer:
        """T5, T5 1.1, Flan-T5, mT5 and MADLAD-400."""
        config = model.config
        scaled = config.model_type == "t5" and getattr(
            config, "scale_decoder_outputs", config.tie_word_embeddings
        )
        output = self._output(model.lm_head, scale=config.d_model**-0.5 if scaled else 1.0)
        return FastTransformer(self._t5_stack(model.encoder), self._t5_stack(model.decoder), output)

    @torch.no_grad()
    def llama_layout(self, model: Any) -> FastTransformer:
        """A decoder with rotary positions."""
        body, rotary = model.model, model.model.rotary_emb

        def angles(count: int) -> Tensor:
            cosines, sines = rotary(torch.zeros(1), torch.arange(count)[None])
            half = cosines.shape[2] // 2
            return torch.cat((cosines[0, :, :half], sines[0, :, :half]), 1)

        decoder = Stack(
            _embedding(body.embed_tokens),
            [self._llama_layer(layer, model.config) for layer in body.layers],
            last_norm=_rms_norm(body.norm),
            rotary_positions=PositionTable(angles),
        )
        return FastTransformer(None, decoder, self._output(model.lm_head))

    def _fairseq_stack(self, stack: Any, norm_first: bool | None) -> Stack:
        embedding = _embedding(stack.embed_tokens, getattr(stack, "embed_scale", 1.0))
        if widening := getattr(stack, "project_in_dim", None):
            embedding = _chained(embedding, self._linear(widening))
        first, last = (getattr(stack, name, None) for name in ("layernorm_embedding", "layer_norm"))
        return Stack(
            embedding,
            [self._fairseq_layer(layer, norm_first) for layer in stack.layers],
            first_norm=first and _layer_norm(first),
            last_norm=last and _layer_norm(last),
            added_positions=stack.embed_positions and _position_table(stack.embed_positions),
        )

    def _fairseq_layer(self, layer: Any, norm_first: bool | None) -> Layer:
        before = getattr(layer, "normalize_before", norm_first)
        own, cross = layer.self_attn, getattr(layer, "encoder_attn", None)
        projections = self._linear(own.q_proj, own.k_proj, own.v_proj, scale=own.scaling)
        norm = _layer_norm(layer.self_attn_layer_norm)
        self_attention = Block(projections, self._linear(own.out_proj), norm, bool(before))
        hidden, activation = self._hidden([layer.fc1], layer.activation_fn)
        norm = _layer_norm(layer.final_layer_norm)
        feed = Block(hidden, self._linear(layer.fc2), norm, bool(before))
        heads = Heads(own.num_heads, own.head_dim, own.num_heads)
        if not cross:
            return Layer(heads, self_attention, feed, activation)
        queries = self._linear(cross.q_proj, scale=cross.scaling)
        norm = _layer_norm(layer.encoder_attn_layer_norm)
        cross_attention = Block(queries, self._linear(cross.out_proj), norm, bool(before))
        store = self._linear(cross.k_proj, cross.v_proj)
        return Layer(heads, self_attention, feed, activation, cross_attention, store)

    def _t5_stack(self, stack: Any) -> Stack:
        first = stack.block[0].layer[0].SelfAttention
        reach = first.relative_attention_max_distance
        # The query in the middle has `reach` keys on either side.
        bias = first.compute_bias(reach + 1, 2 * reach + 1)[0, :, reach].T
        return Stack(
            _embedding(stack.embed_tokens),
            [self._t5_layer(*block.layer) for block in stack.block],
            last_norm=_rms_norm(stack.final_layer_norm),
            position_bias=bias.contiguous().numpy(),
        )

    def _t5_layer(self, *parts: Any) -> Layer:
        def block(first: Linear, last: Any, part: Any) -> Block:
            return Block(first, self._linear(last), _rms_norm(part.layer_norm), norm_first=True)

        own, dense = parts[0].SelfAttention, parts[-1].DenseReluDense
        self_attention = block(self._linear(own.q, own.k, own.v), own.o, parts[0])
        inputs = [dense.wi] if hasattr(dense, "wi") else [dense.wi_0, dense.wi_1]
        hidden, activation = self._hidden(inputs, dense.act)
        feed = block(hidden, dense.wo, parts[-1])
        heads = Heads(own.n_heads, own.key_value_proj_dim, own.n_heads)
        if not (cross := getattr(parts[1], "EncDecAttention", None)):
            return Layer(heads, self_attention, feed, activation)
        cross_attention = block(self._linear(cross.q), cross.o, parts[1])
        store = self._linear(cross.k, cross.v)
        return Layer(heads, self_attention, feed, activation, cross_attention, store)

    def _llama_layer(self, layer: Any, config: Any) -> Layer:
        own, dense = layer.self_attn, layer.mlp
        projections = self._linear(own.q_proj, own.k_proj, own.v_proj, scale=own.scaling)
        norm = _rms_norm(layer.input_layernorm)
        self_attention = Block(projections, self._linear(own.o_proj), norm, norm_first=True)
        hidden, activation = self._hidden([dense.gate_proj, dense.up_proj], dense.act_fn)
        norm = _rms_norm(layer.post_attention_layernorm)
        feed = Block(hidden, self._linear(dense.down_proj), norm, norm_first=True)
        heads = Heads(config.num_attention_heads, own.head_dim, config.num_key_value_heads)
        return Layer(heads, self_attention, feed, activation)

    def _hidden(
        self, inputs: list[Any], activation: Activation
    ) -> tuple[Linear, Activation | None]:
        """A feed-forward block's first projection and what follows it. Two inputs are gated."""

        def gated(both: Tensor) -> Tensor:
            gate, value = both.chunk(2, 1)
            return activation(gate).mul_(value).contiguous()

        if len(inputs) == 2:
            return self._linear(*inputs), gated
        if activation is torch.nn.functional.relu or isinstance(activation, torch.nn.ReLU):
            return self._linear(*inputs, relu=True), None
        return self._linear(*inputs), activation

    def _output(self, layer: Any, scale: float = 1.0) -> Linear:
        """The layer that gives the logits. In int8 it would cause most of the error."""
        if not issubclass(self._kind, Int8Linear):
            return self._linear(layer, scale=scale)
        return EvenedLinear(*self._joined([layer], scale), self._kind)

    def _linear(self, *layers: Any, scale: float = 1.0, relu: bool = False) -> Linear:
        return self._kind(*self._joined(layers, scale), relu)

    def _joined(self, layers: Sequence[Any], scale: float) -> tuple[Tensor, Tensor | None]:
        """The weight and bias of layers side by side. The first is multiplied by `scale`."""
        weight = torch.cat([layer.weight for layer in layers])
        first_outputs, bias = len(layers[0].weight), None
        weight[:first_outputs] *= scale
        if layers[0].bias is not None:
            bias = torch.cat([layer.bias for layer in layers])
            bias[:first_outputs] *= scale
        if self._take:
            for layer in layers:
                layer.weight = None
        return weight, bias


def _chained(first: Function, second: Function) -> Function:
    return lambda x: second(first(x))


def _embedding(module: Any, scale: float = 1.0) -> Function:
    """From tokens to their vectors. BART's and M2M-100's modules have a scale of their own."""
    table = module.weight.detach().numpy()
    factor = np.float32(scale * getattr(module, "embed_scale", 1.0))
    return lambda tokens: table.take(tokens, axis=0) * factor


def _layer_norm(norm: Any) -> Norm:
    return Norm(norm.weight.detach().numpy(), norm.bias.detach().numpy(), norm.eps, centred=True)


def _rms_norm(norm: Any) -> Norm:
    weight = norm.weight.detach().numpy()
    return Norm(weight, np.zeros_like(weight), norm.variance_epsilon, centred=False)


def _position_table(positions: Any) -> PositionTable:
    """fairseq's positions start after the padding's index; transformers' have an `offset`."""
    padding = positions.padding_idx
    first = getattr(positions, "offset", 0 if padding is None else padding + 1)
    if not hasattr(positions, "get_embedding"):
        return PositionTable(lambda _: positions.weight.detach()[first:])
    width = positions.embedding_dim
    return PositionTable(lambda n: positions.get_embedding(first + n, width, padding)[first:])
