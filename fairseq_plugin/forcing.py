"""Forced decoding: where the models look while they write a given target."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from constraint_extractor.errors import InputError


@torch.inference_mode()
def attention(models: Sequence[Any], source: Tensor, target: Tensor) -> Tensor:
    """(target tokens, source tokens), averaged over the models. Both end with EOS."""
    device = next(models[0].parameters()).device
    inputs = (
        source[None].to(device),
        torch.tensor([len(source)], device=device),
        target.roll(1)[None].to(device),
    )
    maps = []
    for model in models:
        extra = model(*inputs)[1]
        weights = extra.get("attn") if isinstance(extra, dict) else extra
        weights = weights[0] if isinstance(weights, list) else weights
        if weights is None:
            raise InputError("the model has no attention to show")
        maps.append(weights[0].float().cpu())
    return torch.stack(maps).mean(0)
