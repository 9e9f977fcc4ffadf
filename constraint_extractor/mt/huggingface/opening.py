"""Loading a Hugging Face model from a folder or by its name on the hub."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from ...errors import InputError, naming
from ..backend import TorchBackend
from ..options import Options
from .backend import HuggingFaceBackend
from .families import direction
from .networks import fast_network, general_network
from .tokens import Tokenizer

_LENGTH_RATIO, _LENGTH_MARGIN = 2.0, 64  # unless --max-len-a or --max-len-b is given


def open_model(name: str, options: Options) -> tuple[TorchBackend, Options]:
    """The Backend; and the options, with what was left to the model filled in."""
    if options.fairseq_flags:
        flags = " ".join(options.fairseq_flags)
        raise InputError(f"unrecognized arguments for a Hugging Face model: {flags}")
    with naming(name):
        model, tokenizer = _load(name, options)
        pair = direction(model, tokenizer, options.src_lang, options.tgt_lang, options.prompt)
        size = len(model.get_output_embeddings().weight)
        fast = None if options.no_fast_path else fast_network(model, int8=options.fast)
        backend = HuggingFaceBackend(
            fast or general_network(model),
            model.config,
            model.generation_config,
            size,
            Tokenizer(tokenizer),
            pair,
            chat=bool(tokenizer.chat_template) and not model.config.is_encoder_decoder,
        )
    if options.max_len_a is None and options.max_len_b is None:
        options = replace(options, max_len_a=_LENGTH_RATIO, max_len_b=_LENGTH_MARGIN)
    if options.no_repeat_ngram_size is None:
        options = replace(
            options, no_repeat_ngram_size=model.generation_config.no_repeat_ngram_size
        )
    return backend, replace(options, src_lang=pair.src_lang, tgt_lang=pair.tgt_lang)


def _load(name: str, options: Options) -> tuple[Any, Any]:
    trust = {"trust_remote_code": options.trust_remote_code}
    on_gpu = torch.cuda.is_available() and not options.cpu
    dtype = "auto" if on_gpu else torch.float32
    with _quietly():
        with _in_one_line("config.json" if os.path.isdir(name) else None):
            config = AutoConfig.from_pretrained(name, **trust)
        with _in_one_line("tokeniser"):
            tokenizer = AutoTokenizer.from_pretrained(name, **trust)
        kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
        with _in_one_line("weights"):
            model, report = kind.from_pretrained(
                name,
                config=config,
                dtype=torch.float16 if options.fp16 else dtype,
                output_loading_info=True,
                **trust,
            )
    # transformers makes up what is missing, and the model would then write nonsense.
    if missing := sorted(report["missing_keys"]):
        raise InputError(f"it is not a whole model that writes text: it lacks {missing[0]}")
    if len(tokenizer) <= len(tokenizer.added_tokens_decoder) + 1:
        raise InputError("its tokeniser's files are missing; save the tokeniser in the same folder")
    return (model.cuda() if on_gpu else model).requires_grad_(False), tokenizer


@contextmanager
def _in_one_line(part: str | None) -> Iterator[None]:
    """A damaged file raises whatever its own reader does. `part` is None for a name on the hub."""
    try:
        yield
    except Exception as error:
        if "trust_remote_code" in str(error):
            raise InputError(
                "it comes with code of its own; if you trust that, give --trust-remote-code"
            ) from None
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        if part:
            raise InputError(f"cannot load its {part}: {reason}") from error
        raise InputError(f"no such folder, and the hub did not give it: {reason}") from error


@contextmanager
def _quietly() -> Iterator[None]:
    """Without transformers' advice. Its progress bars show on a terminal only."""
    logging = transformers.logging
    level, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if not os.isatty(2):
        logging.disable_progress_bar()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Recommended: pip install sacremoses")
            yield
    finally:
        logging.set_verbosity(level)
        if had_bars:
            logging.enable_progress_bar()
