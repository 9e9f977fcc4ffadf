"""The search's view of an ensemble of fairseq models.

Only the few scores it asks for leave the device.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from fairseq.data.data_utils import collate_tokens
from fairseq.modules import BeamableMM
from fairseq.sequence_generator import EnsembleModel
from torch import Tensor

from constraint_extractor.decoding.beam import Query

from . import transformer

_BLOCK = 32


class _General:
    """Any architecture on any device, through fairseq's own forward."""

    def __init__(self, model: Any, pad: int, temperature: float) -> None:
        self._ensemble, self._pad, self._temperature = EnsembleModel([model]), pad, temperature
        for module in model.modules():
            if isinstance(module, BeamableMM):  # it assumes a full beam for every sentence
                module.set_beam_size(None)
        self._device = next(model.parameters()).device

    def start(self, sources: Sequence[Tensor]) -> None:
        tokens = collate_tokens(list(sources), self._pad, left_pad=True).to(self._device)
        sizes = torch.tensor([len(source) for source in sources], device=self._device)
        self._encoded = self._ensemble.forward_encoder({"src_tokens": tokens, "src_lengths": sizes})
        self._rows = len(sources)
        self._state: list[dict[str, Any]] = [{}]

    def log_probabilities(self, query: Query) -> Tensor:
        parents, prefixes = (
            torch.from_numpy(a).to(self._device) for a in (query.parents, query.prefixes)
        )
        if prefixes.shape[1] > 1:
            self._reorder(parents)
        self._rows = len(parents)
        return self._ensemble.forward_decoder(
            prefixes, self._encoded, self._state, self._temperature
        )[0].float()

    def _reorder(self, parents: Tensor) -> None:
        # fairseq's attention keeps its source keys unmoved when the number of rows stays the
        # same, as it then assumes the same rows for each sentence. Ours vary, so the rows go by
        # way of another number.
        longer = torch.cat((parents, parents[:1])), torch.arange(len(parents), device=self._device)
        for order in longer if len(parents) == self._rows else (parents,):
            self._ensemble.reorder_incremental_state(self._state, order)
        self._encoded = self._ensemble.reorder_encoder_out(self._encoded, parents)


class _Fast(transformer.FastTransformer):
    def __init__(self, model: Any, temperature: float) -> None:
        super().__init__(model)
        self._temperature = temperature

    def log_probabilities(self, query: Query) -> Tensor:
        logits = self.logits(query)
        return torch.log_softmax(
            logits if self._temperature == 1 else logits / self._temperature, 1, out=logits
        )


class Scorer:
    def __init__(
        self,
        models: Sequence[Any],
        dictionary: Any,
        temperature: float,
        unk_penalty: float,
        fast: bool,
    ) -> None:
        self._pad, self._unk, self._unk_penalty = dictionary.pad(), dictionary.unk(), unk_penalty
        self.members = [
            _Fast(model, temperature)
            if fast and transformer.supports(model)
            else _General(model, self._pad, temperature)
            for model in models
        ]

    @property
    def is_fast(self) -> bool:
        return all(isinstance(member, _Fast) for member in self.members)

    def start(self, sources: Sequence[Tensor]) -> None:
        for member in self.members:
            member.start(sources)

    def __call__(self, query: Query) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        each = [member.log_probabilities(query) for member in self.members]
        scores = each[0] if len(each) == 1 else torch.stack(each).logsumexp(0) - math.log(len(each))
        scores[:, self._pad] = -math.inf
        if self._unk_penalty:
            scores[:, self._unk] -= self._unk_penalty
        wanted = scores.gather(1, torch.from_numpy(query.wanted).to(scores.device))
        if query.blocked:
            scores[query.blocked] = -math.inf
        best, tokens = _top(scores, query.top)
        best, wanted = (torch.nan_to_num(s, -math.inf, None, -math.inf) for s in (best, wanted))
        return tokens.cpu().numpy(), best.cpu().numpy(), wanted.cpu().numpy()


def _top(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk` of each row, looking only into the blocks with the highest maxima."""
    rows, size = scores.shape
    blocks = size // _BLOCK
    if blocks < 4 * count:
        return scores.topk(count)
    maxima = scores[:, : blocks * _BLOCK].unflatten(1, (blocks, _BLOCK)).amax(2)
    offsets = torch.arange(_BLOCK, device=scores.device)
    places = (maxima.topk(count, sorted=False).indices[:, :, None] * _BLOCK + offsets).flatten(1)
    if size % _BLOCK:
        places = torch.cat(
            (places, (offsets[: size % _BLOCK] + blocks * _BLOCK).expand(rows, -1)), 1
        )
    best, chosen = scores.gather(1, places).topk(count)
    return best, places.gather(1, chosen)
