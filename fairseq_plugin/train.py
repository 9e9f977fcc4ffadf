"""`fairseq-train`, in bfloat16 on a processor that has instructions for it.

fairseq's own `--bf16` flag also switches on its TPU code, so the setting is made here.
"""

import torch
from fairseq import options
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from fairseq.distributed.utils import call_main
from fairseq_cli import train


def main() -> None:
    arguments = options.parse_args_and_arch(options.get_training_parser())
    on_cpu = arguments.cpu or not torch.cuda.is_available()
    if on_cpu and not arguments.fp16 and torch.cpu._is_avx512_bf16_supported():
        arguments.bf16 = arguments.arch.startswith("transformer")
        torch.set_float32_matmul_precision("medium")  # other models: only inside products
    if on_cpu and arguments.decoder_embed_dim <= 64:
        torch.set_num_threads(1)  # for a model this small, threads only wait for each other
    call_main(convert_namespace_to_omegaconf(arguments), train.main)


if __name__ == "__main__":
    main()
