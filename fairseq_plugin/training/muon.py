"""Muon for the layers' matrices and AdamW for the rest, for fairseq-train.

torch's own Muon always multiplies in bfloat16, which is very slow on a processor without it.
"""

from ast import literal_eval
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from fairseq.optim import FairseqOptimizer, register_optimizer
from fairseq.optim.adam import FairseqAdamConfig
from torch import Tensor

_MOMENTUM = 0.95
_ADAM_RATE = 2.0  # times the matrices' learning rate
_POLYNOMIAL = 3.4445, -4.7750, 2.0315
_ITERATIONS = 5
_ADAM_STEP_SIZE = 0.2  # the root mean square of a step of Adam's
_MOST_OBLONG = 4  # a matrix with more rows than this for each column is a table of embeddings


def has_bfloat16() -> bool:
    """Whether the processor multiplies bfloat16 in hardware."""
    return torch.cpu._is_avx512_bf16_supported()


def orthogonalised(matrices: Tensor) -> Tensor:
    """Each of a batch with its singular values moved near 1, by Newton-Schulz iteration."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalised(matrices.mT).mT
    x = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    x = x.bfloat16().contiguous() if x.is_cpu and has_bfloat16() else x
    a, b, c = _POLYNOMIAL
    for _ in range(_ITERATIONS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


class _Muon(torch.optim.Optimizer):
    def __init__(self, parameters: list[Tensor], cfg: Any) -> None:
        super().__init__(parameters, {"lr": cfg.lr[0]})
        self._shapes: defaultdict[torch.Size, list[Tensor]] = defaultdict(list)
        tables, vectors = [], []
        for p in parameters:
            if p.ndim != 2:
                vectors.append(p)
            elif len(p) > _MOST_OBLONG * p.shape[1]:
                tables.append(p)
            else:
                self._shapes[p.shape].append(p)
        self._decay = cfg.weight_decay
        self._adam = torch.optim.AdamW(
            [
                {"params": tables, "weight_decay": self._decay},
                {"params": vectors, "weight_decay": 0.0},
            ],
            betas=literal_eval(str(cfg.adam_betas)),
            eps=cfg.adam_eps,
            fused=True,
        )

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:
        rate = self.param_groups[0]["lr"]
        for group in self._adam.param_groups:
            group["lr"] = rate * _ADAM_RATE
        self._adam.step()
        for shape, matrices in self._shapes.items():
            gradients = torch.stack(
                [torch.zeros_like(p) if p.grad is None else p.grad for p in matrices]
            )
            state = self.state[matrices[0]]
            state["momentum"] = gradients.lerp(state.get("momentum", 0 * gradients[0]), _MOMENTUM)
            steps = orthogonalised(gradients.lerp_(state["momentum"], _MOMENTUM))
            scale = _ADAM_STEP_SIZE * max(shape) ** 0.5  # torch's "match_rms_adamw"
            for p, step in zip(matrices, steps):
                p.mul_(1 - rate * self._decay).add_(step, alpha=-scale * rate)


@register_optimizer("muon", dataclass=FairseqAdamConfig)
class Muon(FairseqOptimizer):
    """`--optimizer muon`, which takes Adam's flags."""

    def __init__(self, cfg: Any, parameters: Iterable[Tensor]) -> None:
        super().__init__(cfg)
        self._optimizer = _Muon(list(parameters), cfg)

    @property
    def optimizer_config(self) -> dict[str, float]:
        """What overrides a checkpoint's settings when training resumes."""
        return {"lr": self.cfg.lr[0]}
