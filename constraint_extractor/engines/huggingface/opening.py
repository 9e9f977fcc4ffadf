"""Loading a Hugging Face model from a folder or by its name on the hub."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import torch
import transformers
from huggingface_hub import constants, try_to_load_from_cache
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    GenerationConfig,
)

from ...errors import InputError, naming
from ..backend import TorchBackend, within_memory
from ..options import Options
from .backend import HuggingFaceBackend
from .families import Direction, direction
from .networks import fast_network, general_network
from .tokens import Tokenizer

_LENGTH_RATIO, _LENGTH_MARGIN = 2.0, 64  # unless --max-len-a or --max-len-b is given
_PIECES_OF_AN_EMPTY_TOKENISER = 4  # at most, besides special tokens
_LONGEST_WAIT = 24 * 60 * 60  # seconds


class DamagedError(InputError):
    """A model's file is missing, or cannot be read."""


def open_model(name: str, options: Options) -> tuple[TorchBackend, Options]:
    """The Backend; and the options, with what was left to the model filled in."""
    if options.fairseq_flags:
        flags = " ".join(options.fairseq_flags)
        raise InputError(f"unrecognized arguments for a Hugging Face model: {flags}")
    with naming(name), _quietly():
        backend, pair, generation = _open_without_waiting(name, options)
    backend.revision = os.path.basename(_downloaded(name))
    if options.max_len_a is None and options.max_len_b is None:
        options = replace(options, max_len_a=_LENGTH_RATIO, max_len_b=_LENGTH_MARGIN)
    if options.no_repeat_ngram_size is None:
        options = replace(options, no_repeat_ngram_size=generation.no_repeat_ngram_size)
    return backend, replace(options, src_lang=pair.src_lang, tgt_lang=pair.tgt_lang)


def _open_without_waiting(name: str, options: Options) -> tuple[TorchBackend, Direction, Any]:
    """A model that has been downloaded is opened from its folder, so that no network is needed."""
    if folder := _downloaded(name):
        with suppress(DamagedError):  # its download may have been stopped
            return _open(folder, options)
    # A huge timeout, set to mean none, overflows in the hub's HTTP client.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    return _open(name, options)


def _downloaded(name: str) -> str:
    """The folder, named for its revision, in which a model of the hub lies; or nothing."""
    config = None
    if not os.path.isdir(name):
        with suppress(ValueError):  # it is no name on the hub
            config = try_to_load_from_cache(name, "config.json")
    return os.path.dirname(config) if isinstance(config, str) else ""


def _open(name: str, options: Options) -> tuple[TorchBackend, Direction, Any]:
    """The weights come last, so that a mistake is told before they are downloaded."""
    trust = options.trust_remote_code
    with _in_one_line("config.json" if os.path.isdir(name) else None):
        config = AutoConfig.from_pretrained(name, trust_remote_code=trust)
    with _in_one_line("tokeniser"):
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=trust)
    if len(tokenizer) <= len(tokenizer.added_tokens_decoder) + _PIECES_OF_AN_EMPTY_TOKENISER:
        raise DamagedError(
            "its tokeniser's files are missing; save the tokeniser in the same folder"
        )
    pair = direction(name, config, _generation_config(name, config), tokenizer, options)
    model = _load_weights(name, config, options)
    size, generation = len(model.get_output_embeddings().weight), model.generation_config
    network = None if options.no_fast_path else fast_network(model, int8=options.fast)
    chat = bool(tokenizer.chat_template) and not config.is_encoder_decoder
    chat = chat and pair.prompt.style.in_chat
    backend = HuggingFaceBackend(
        network or general_network(model),
        config,
        generation,
        size,
        Tokenizer(tokenizer),
        pair,
        chat,
    )
    return backend, pair, generation


def _generation_config(name: str, config: Any) -> Any:
    """Older models have their settings for generation in config.json."""
    with _in_one_line("generation_config.json"):
        try:
            return GenerationConfig.from_pretrained(name)
        except OSError:
            return GenerationConfig.from_model_config(config)


def _load_weights(name: str, config: Any, options: Options) -> Any:
    device = "cpu" if options.cpu else _best_device()
    dtype = "auto" if device != "cpu" or _keeps_bfloat16(config, options) else torch.float32
    if getattr(config, "quantization_config", None) and device != "cuda":
        raise InputError("a quantised checkpoint needs a CUDA GPU; use the plain one with --fast")
    kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
    with _in_one_line("weights"):
        model, report = kind.from_pretrained(
            name,
            config=config,
            dtype=torch.float16 if options.fp16 else dtype,
            output_loading_info=True,
            trust_remote_code=options.trust_remote_code,
        )
    # transformers makes up what is missing, and the model would then write nonsense.
    if missing := sorted(report["missing_keys"]):
        raise InputError(f"it is not a whole model that writes text: it lacks {missing[0]}")
    if not getattr(model, "is_quantized", False):  # such a model has been put in its place
        with within_memory():
            model = model.to(device)
    return model.requires_grad_(False)


def _best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"


def _keeps_bfloat16(config: Any, options: Options) -> bool:
    """That halves its memory, and is slow unless the processor multiplies in it."""
    is_stored_so = getattr(config, "dtype", None) == torch.bfloat16
    return is_stored_so and not options.fast and torch.cpu._is_avx512_bf16_supported()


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
            raise DamagedError(f"cannot load its {part}: {reason}") from error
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
