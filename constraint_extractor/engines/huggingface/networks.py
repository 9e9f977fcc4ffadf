"""A Hugging Face model as a Network: the fast transformer where it can be, or its own forward."""

import inspect
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutput

from ...errors import InputError
from ...search.backend import Tokens
from ..fast.weights import Loader, can_hold
from ..network import Network, Step, padded

# The families with fairseq's layout, and whether they normalise before each block.
_NORM_FIRST = {"marian": False, "bart": False, "mbart": True, "m2m_100": True}
_T5_LAYOUT = ("t5", "mt5")
_LLAMA_LAYOUT = ("llama", "mistral", "qwen2")
_FIXED_ROTATIONS = ("default", "linear", "llama3", "yarn")  # others change with a text's length
_CACHE_NAMES = ("cache", "past_key_values")  # in newer and older releases of transformers


def fast_network(model: Any, int8: bool) -> Network | None:
    """The fast transformer, if it computes what the model does. It takes the model's weights."""
    config = model.config
    kind = config.model_type if type(model).__module__.startswith("transformers.") else None
    if kind in _NORM_FIRST:
        heads = config.encoder_attention_heads, config.decoder_attention_heads
        if can_hold(model, [config.d_model // count for count in heads]):
            output = SimpleNamespace(weight=model.lm_head.weight, bias=None)
            if hasattr(model, "final_logits_bias"):
                output.bias = model.final_logits_bias[0]
            stacks = model.get_encoder(), model.get_decoder()
            return Loader(int8, take=True).fairseq_layout(*stacks, output, _NORM_FIRST[kind])
    elif kind in _T5_LAYOUT and can_hold(model, [config.d_kv]):
        return Loader(int8, take=True).t5_layout(model)
    elif kind in _LLAMA_LAYOUT and not getattr(config, "sliding_window", None):
        head_size = model.model.layers[0].self_attn.head_dim
        if model.model.rotary_emb.rope_type in _FIXED_ROTATIONS and can_hold(model, [head_size]):
            return Loader(int8, take=True).llama_layout(model)
    return None


def general_network(model: Any) -> Network:
    """Any architecture on any device."""
    return _EncoderDecoder(model) if model.config.is_encoder_decoder else _DecoderOnly(model)


class _OwnForward(Network):
    def __init__(self, model: Any) -> None:
        self._model = model
        plain = model.get_base_model() if hasattr(model, "get_base_model") else model  # PEFT
        self._accepted = inspect.signature(plain.forward).parameters
        if not (names := [name for name in _CACHE_NAMES if name in self._accepted]):
            raise InputError(
                f"{type(model).__name__} keeps no keys and values; it is not supported"
            )
        self._cache_name = names[0]

    def _call(self, cache: Any, **inputs: Any) -> tuple[Tensor, Any]:
        """The logits, (rows, positions, tokens), and the cache. Unknown inputs are left out."""
        inputs = {name: value for name, value in inputs.items() if name in self._accepted}
        output = self._model(**inputs, **{self._cache_name: cache}, use_cache=True)
        return output.logits, next(output[name] for name in _CACHE_NAMES if name in output)


class _EncoderDecoder(_OwnForward):
    def start(self, contexts: Sequence[Tokens]) -> Step:
        device = self._model.device
        encoded, mask = self._encode(contexts)
        lines, cache = np.arange(len(contexts)), None

        def step(parents: np.ndarray, prefixes: np.ndarray) -> Tensor:
            nonlocal encoded, mask, lines, cache
            order = torch.from_numpy(parents).to(device)
            if cache is not None and not _keeps_order(parents, len(lines)):
                cache.self_attention_cache.reorder_cache(order)
            if not np.array_equal(lines[parents], lines):  # a line's rows share all of these
                encoded, mask, lines = encoded[order], mask[order], lines[parents]
                if cache is not None:
                    cache.cross_attention_cache.reorder_cache(order)
            tokens = torch.tensor(prefixes[:, -1:], device=device)
            logits, cache = self._decode(tokens, encoded, mask, cache)
            return logits[:, -1].float()

        return step

    def forced(self, contexts: Sequence[Tokens], inputs: Sequence[Tokens]) -> Tensor:
        tokens, is_input = padded(inputs, 0, self._model.device)
        logits, _ = self._decode(tokens, *self._encode(contexts), cache=None)
        return logits[is_input].float()

    def _encode(self, sources: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
        tokens, mask = padded(sources, 0, self._model.device)
        encoder = self._model.get_encoder()
        return encoder(input_ids=tokens, attention_mask=mask.long())[0], mask.long()

    def _decode(
        self, tokens: Tensor, encoded: Tensor, mask: Tensor, cache: Any
    ) -> tuple[Tensor, Any]:
        source = BaseModelOutput(encoded)
        return self._call(
            cache, decoder_input_ids=tokens, encoder_outputs=source, attention_mask=mask
        )


class _DecoderOnly(_OwnForward):
    def start(self, contexts: Sequence[Tokens]) -> Step:
        device = self._model.device
        prompts, mask = padded(contexts, 0, device, left=True)
        cache = self._decode(prompts, mask, None)[1] if mask.numel() else None

        def step(parents: np.ndarray, prefixes: np.ndarray) -> Tensor:
            nonlocal mask, cache
            if not _keeps_order(parents, len(mask)):
                order = torch.from_numpy(parents).to(device)
                mask = mask[order]
                if cache is not None:
                    cache.reorder_cache(order)
            mask = torch.cat((mask, mask.new_ones(len(mask), 1)), 1)
            logits, cache = self._decode(torch.tensor(prefixes[:, -1:], device=device), mask, cache)
            return logits[:, -1].float()

        return step

    def forced(self, contexts: Sequence[Tokens], inputs: Sequence[Tokens]) -> Tensor:
        device = self._model.device
        whole = [[*context, *tokens] for context, tokens in zip(contexts, inputs)]
        _, is_input = padded(inputs, 0, device, left=True)
        longest = is_input.shape[1]
        logits, _ = self._decode(*padded(whole, 0, device, left=True), cache=None, last=longest)
        return logits[:, -longest:][is_input].float()

    def _decode(
        self, tokens: Tensor, mask: Tensor, cache: Any, last: int = 1
    ) -> tuple[Tensor, Any]:
        """`mask` covers the cache and `tokens`. Only the `last` positions need logits."""
        positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
        return self._call(
            cache,
            input_ids=tokens,
            attention_mask=mask.long(),
            position_ids=positions,
            logits_to_keep=last,
        )


def _keeps_order(parents: np.ndarray, rows: int) -> bool:
    return np.array_equal(parents, np.arange(rows))
