"""`fairseq-train`, with what makes a small transformer learn fast on a processor.

The checkpoint is a plain fairseq one, which needs none of this to translate.
"""

import os
from argparse import Namespace
from typing import Any

import torch
from fairseq import options
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from fairseq.distributed.utils import call_main
from fairseq.tasks.translation import TranslationTask
from fairseq_cli import train

from . import loss, muon  # noqa: F401  (importing them registers them)


@torch.no_grad()
def lean_to_copying(model: Any) -> Any:
    """Start with layers that add little, and a last attention that passes on what it looks at.

    With shared embeddings the model then copies an appended term as soon as it attends to it.
    """
    for name, weight in model.named_parameters():
        if name.endswith(("self_attn.out_proj.weight", "fc2.weight")):
            weight *= 0.3
    attention = model.decoder.layers[-1].encoder_attn
    attention.out_proj.weight.copy_(torch.nn.init.orthogonal_(attention.v_proj.weight, 1.4).T)
    return model


def _train(cfg: Any) -> None:
    if cfg.model.arch.startswith("transformer") and cfg.model.share_all_embeddings:
        build = TranslationTask.build_model
        TranslationTask.build_model = lambda *arguments: lean_to_copying(build(*arguments))
    train.main(cfg)


def _suit_the_processor(arguments: Namespace) -> None:
    transformer = arguments.arch.startswith("transformer")
    if not arguments.fp16 and muon.has_bfloat16():
        arguments.bf16 = transformer  # the flag --bf16 would also switch on fairseq's TPU code
        torch.set_float32_matmul_precision("medium")  # other models: only inside products
    if transformer and arguments.criterion == "cross_entropy":
        arguments.criterion = "sampled_cross_entropy"
    # Despite the name this holds for the processor too, where it is slow on short sentences.
    torch.backends.cuda.enable_flash_sdp(False)
    # Each batch has new shapes, and oneDNN's kernels for old ones would pin gigabytes.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "64")
    if arguments.decoder_embed_dim <= 64:
        torch.set_num_threads(1)  # for a model this small, threads only wait for each other


def main() -> None:
    """Train, with the flags of `fairseq-train`."""
    arguments = options.parse_args_and_arch(options.get_training_parser())
    if arguments.cpu or not torch.cuda.is_available():
        _suit_the_processor(arguments)
    call_main(convert_namespace_to_omegaconf(arguments), _train)


if __name__ == "__main__":
    main()
