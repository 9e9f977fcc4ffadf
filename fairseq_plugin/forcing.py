"""Forced decoding: where the models look while they write a given target."""

import numpy as np
import torch
from torch import Tensor

from constraint_extractor.errors import InputError
from constraint_extractor.search.backend import Tokens

from .backend import FairseqBackend


@torch.inference_mode()
def attention(backend: FairseqBackend, source: Tokens, target: Tokens) -> Tensor:
    """(target tokens, source tokens), averaged over the models. Both end with EOS."""
    device = next(backend.models[0].parameters()).device
    shown = backend.vocabulary.shown(np.array(target)).tolist()
    read = [*backend.frame.opening, *shown[:-1]]
    inputs = [torch.tensor(rows, device=device) for rows in ([source], [len(source)], [read])]
    maps = []
    for model in backend.models:
        extra = model(*inputs)[1]
        weights = extra.get("attn") if isinstance(extra, dict) else extra
        weights = weights[0] if isinstance(weights, list) else weights
        if weights is None:
            raise InputError("the model has no attention to show")
        maps.append(weights[0, -len(target) :].float().cpu())
    return torch.stack(maps).mean(0)
