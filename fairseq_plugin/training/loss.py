"""Cross-entropy at a processor's pace.

fairseq's own spends half of a small model's training step on the (tokens, vocabulary) matrix. This
one leaves out padding and most of the pieces that targets hardly use, such as a shared
vocabulary's source half, and takes the gradient while a block of that matrix is in the cache.
"""

import math
from typing import Any

import torch
from fairseq.criterions import register_criterion
from fairseq.criterions.cross_entropy import CrossEntropyCriterion, CrossEntropyCriterionConfig
from torch import Tensor

_BLOCK = 512  # tokens
_SAMPLED = 1024  # of the rare pieces, at least
_SIZE_STEP = 256  # pieces
_MEMORY, _COMMON = 0.999, 2.0  # a piece is common if this many of about 1,000 batches had it


class ProjectedLoss(torch.autograd.Function):
    """`cross_entropy(linear(x, weight, bias), target, reduction="sum")`, with a constant bias."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor, target: Tensor) -> Tensor:
        """From x (tokens, width), weight (pieces, width), bias (pieces) and target (tokens)."""
        x_gradient, weight_gradient = torch.empty_like(x), torch.zeros_like(weight)
        loss = x.new_zeros((), dtype=torch.float32)
        blocks = zip(x.split(_BLOCK), target.split(_BLOCK), x_gradient.split(_BLOCK))
        for rows, true, out in blocks:
            errors = torch.nn.functional.linear(rows, weight, bias)
            places = torch.arange(len(true)), true
            right = torch.softmax(errors, 1, out=errors)[places]
            loss -= right.float().clamp(min=1e-30).log().sum()
            errors[places] = right - 1  # scatter_ would convert the whole of a bfloat16 matrix
            torch.mm(errors, weight, out=out)
            weight_gradient.addmm_(errors.T, rows)
        ctx.save_for_backward(x_gradient, weight_gradient)
        return loss

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        """The gradients that `forward` has already taken."""
        return *(gradient * scale for gradient in ctx.saved_tensors), None, None


@register_criterion("sampled_cross_entropy", dataclass=CrossEntropyCriterionConfig)
class SampledCrossEntropy(CrossEntropyCriterion):
    """Scores the target's pieces, the common ones, and a sample that stands for the rest."""

    def __init__(self, task: Any, sentence_avg: bool) -> None:
        super().__init__(task, sentence_avg)
        self._recent = torch.zeros(len(task.target_dictionary))

    def forward(self, model: Any, sample: Any, reduce: bool = True) -> tuple[Tensor, int, Any]:
        """The loss, what to divide it by, and what fairseq logs."""
        real = sample["target"] != self.padding_idx
        x = model(**sample["net_input"], features_only=True)[0][real]
        target = sample["target"][real]
        pieces, bias, columns = self.candidates(target)
        weight = model.decoder.output_projection.weight.index_select(0, pieces)
        loss = ProjectedLoss.apply(x, weight, bias.to(x.dtype), columns)
        size = len(real) if self.sentence_avg else len(target)
        logged = {"loss": loss.data, "ntokens": len(target), "nsentences": len(real)}
        return loss, size, logged | {"sample_size": size}

    def candidates(self, target: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The pieces to score, the log of how many each stands for, and the target among them."""
        self._recent *= _MEMORY
        self._recent[target] += 1
        sure = (self._recent > _COMMON).index_fill_(0, target, True)
        common, rare = sure.nonzero()[:, 0], (~sure).nonzero()[:, 0]
        # Few distinct totals, as oneDNN compiles a kernel for each.
        padding = -len(common) % _SIZE_STEP
        drawn = rare[torch.randperm(len(rare))[: _SAMPLED + padding]]
        bias = torch.zeros(len(common) + len(drawn))
        bias[len(common) :] = math.log(len(rare) / len(drawn)) if len(drawn) else 0
        return torch.cat((common, drawn)), bias, sure.cumsum(0)[target] - 1
