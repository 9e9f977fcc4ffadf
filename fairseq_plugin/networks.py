"""fairseq models as a Network: the fast transformer where it can be, or their own forward."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from fairseq.models import transformer
from fairseq.modules import BeamableMM
from fairseq.sequence_generator import EnsembleModel
from torch import Tensor

from constraint_extractor.engines.fast.weights import Loader, can_hold
from constraint_extractor.engines.network import Network, Step, padded
from constraint_extractor.search.backend import Tokens

_ENCODERS = (transformer.TransformerEncoder, transformer.TransformerEncoderBase)
_DECODERS = (transformer.TransformerDecoder, transformer.TransformerDecoderBase)
# What the fast transformer lacks: parts that a module may have, and its switches.
_EXTRA_PARTS = "quant_noise adaptive_softmax c_attn attn_ln ffn_layernorm w_resid bias_k".split()
_SWITCHES = "cross_self_attention apply_during_inference add_zero_attn use_xformers".split()


def network_of(
    models: Sequence[Any], pad: int, temperature: float, fast_path: bool, int8: bool
) -> Network:
    """One model or an ensemble."""
    members = [
        Loader(int8).fairseq_layout(model.encoder, model.decoder, model.decoder.output_projection)
        if fast_path and _is_standard_transformer(model)
        else _General(model, pad)
        for model in models
    ]
    return members[0] if len(members) == 1 and temperature == 1 else _Ensemble(members, temperature)


def _is_standard_transformer(model: Any) -> bool:
    usual_softmax = transformer.TransformerModelBase.get_normalized_probs
    if type(model).get_normalized_probs is not usual_softmax:
        return False
    if type(model.encoder) not in _ENCODERS or type(model.decoder) not in _DECODERS:
        return False
    modules = list(model.modules())
    for module in modules:
        parts = (getattr(module, name, None) for name in _EXTRA_PARTS)
        if any(isinstance(part, Tensor | torch.nn.Module) for part in parts):
            return False
        if any(getattr(module, name, False) for name in _SWITCHES):
            return False
    head_sizes = [module.head_dim for module in modules if hasattr(module, "head_dim")]
    return all(layer.encoder_attn for layer in model.decoder.layers) and can_hold(model, head_sizes)


class _General(Network):
    """Any architecture on any device."""

    def __init__(self, model: Any, pad: int) -> None:
        self._model, self._pad = EnsembleModel([model]), pad
        self._device = next(model.parameters()).device
        for module in model.modules():
            if isinstance(module, BeamableMM):  # it assumes a full beam for every sentence
                module.set_beam_size(None)

    def start(self, contexts: Sequence[Tokens]) -> Step:
        model, device = self._model, self._device
        # An LSTM needs the longest source first.
        lines = np.argsort([-len(source) for source in contexts], kind="stable")
        tokens, mask = padded([contexts[line] for line in lines], self._pad, device, left=True)
        encoded = model.forward_encoder({"src_tokens": tokens, "src_lengths": mask.sum(1)})
        state: list[dict[str, Any]] = [{}]

        def step(parents: np.ndarray, prefixes: np.ndarray) -> Tensor:
            nonlocal encoded, lines
            is_first = prefixes.shape[1] == 1
            if is_first:
                parents = np.argsort(lines)[parents]
            order = torch.from_numpy(parents).to(device)
            lines_change = not np.array_equal(lines[parents], lines)
            if not is_first:
                self._reorder(state, order, detour=lines_change and len(parents) == len(lines))
            if lines_change:
                encoded, lines = model.reorder_encoder_out(encoded, order), lines[parents]
            written = torch.from_numpy(prefixes).to(device)
            return model.forward_decoder(written, encoded, state)[0].float()

        return step

    def _reorder(self, state: list[dict[str, Any]], order: Tensor, detour: bool) -> None:
        """fairseq's attention leaves the source's keys in place if the number of rows stays the
        same. Where their lines have changed, the rows must go by way of another number.
        """
        if detour:
            self._model.reorder_incremental_state(state, torch.cat((order, order[:1])))
            order = torch.arange(len(order), device=self._device)
        self._model.reorder_incremental_state(state, order)


class _Ensemble(Network):
    """The mean of the members' probabilities, each taken at the temperature."""

    def __init__(self, members: Sequence[Network], temperature: float) -> None:
        self._members, self._temperature = members, temperature
        self.is_fast = all(member.is_fast for member in members)

    def start(self, contexts: Sequence[Tokens]) -> Step:
        steps = [member.start(contexts) for member in self._members]
        return lambda parents, prefixes: self._mean([step(parents, prefixes) for step in steps])

    def forced(self, contexts: Sequence[Tokens], inputs: Sequence[Tokens]) -> Tensor:
        return self._mean([member.forced(contexts, inputs) for member in self._members])

    def _mean(self, logits: list[Tensor]) -> Tensor:
        each = (torch.stack(logits) / self._temperature).log_softmax(2)
        return each.logsumexp(0) - math.log(len(logits))
