"""Opening a model by its folder or name. torch is imported only when the model is there."""

import logging
import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError
from .fairseq.folder import checkpoints
from .fairseq.launch import require_fairseq
from .options import Options

if TYPE_CHECKING:
    from .backend import TorchBackend
    from .engine import Engine

type Opened = tuple[TorchBackend | Engine, Options]  # with what was left to the model filled in
_GET_TRANSFORMERS = (
    "a Hugging Face model needs transformers and torch, which are not installed; "
    'in a checkout, run `pip install ".[transformers]"`'
)


class ModelKind(NamedTuple):
    """A kind of model: whether a name is one of its own, and how to open one."""

    claims: Callable[[str], bool]
    open: Callable[[str, Options], Opened]


def open_model(name: str, options: Options) -> Opened:
    """The model, by the first kind that claims it."""
    if not _is_url(name):
        if options.remote_model or options.api_key_env:
            raise InputError("--remote-model and the key are for a chat server; give its URL")
        _refuse_other_formats(name)
    for kind in _KINDS:
        if kind.claims(name):
            return kind.open(name, options)
    raise InputError("no such folder; give a model's folder, or its name on the hub", name)


def _is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def _open_server(name: str, options: Options) -> Opened:
    _require("a chat server", "chat", "openai", options)
    from .chat.engine import ChatEngine

    return ChatEngine(name, options), options


def _is_ctranslate(name: str) -> bool:
    return Path(name, "model.bin").is_file()


def _open_ctranslate(name: str, options: Options) -> Opened:
    _require("a CTranslate2 folder", "ctranslate2", "ctranslate2", options)
    from .ctranslate import CTranslateEngine

    return CTranslateEngine(Path(name), options), options


def _require(what: str, extra: str, module: str, options: Options) -> None:
    if options.fairseq_flags:
        raise InputError(f"unrecognized arguments for {what}: {' '.join(options.fairseq_flags)}")
    if not find_spec(module):
        raise InputError(f'{what} needs {module}; in a checkout, run `pip install ".[{extra}]"`')


def _refuse_other_formats(name: str) -> None:
    path = Path(name)
    has_model = (path / "config.json").is_file()
    if name.lower().endswith((".gguf", "-gguf")) or (not has_model and any(path.glob("*.gguf"))):
        remedy = "serve it with llama.cpp or Ollama, and give the server's URL"
        raise InputError(f"GGUF is llama.cpp's format; {remedy}", name)
    if (path / "adapter_config.json").is_file() and not has_model:
        remedy = "merge it into its base model with PEFT's `merge_and_unload`, and save that"
        raise InputError(f"it is a LoRA adapter, and no whole model; {remedy}", name)


def _is_hugging_face(name: str) -> bool:
    path = Path(name)
    if path.is_dir():
        return (path / "config.json").is_file() and not any(path.glob("dict*.txt"))
    owner, _, model = name.rpartition("/")  # a name on the hub is `model` or `owner/model`
    is_path = os.path.exists(name) or os.path.isdir(owner) or name.startswith(("/", ".", "~"))
    return bool(model) and "/" not in owner and not is_path


def _open_hugging_face(name: str, options: Options) -> Opened:
    if not (find_spec("transformers") and find_spec("torch")):
        raise InputError(_GET_TRANSFORMERS, name)
    from .huggingface import opening

    return opening.open_model(name, options)


def _open_fairseq(name: str, options: Options) -> Opened:
    require_fairseq()
    checkpoints(Path(name), options)
    # As it is imported, fairseq sets logging up for the whole program, unless that has been done.
    logging.root.addHandler(placeholder := logging.NullHandler())
    try:
        from fairseq_plugin.opening import open_folder
    finally:
        logging.root.removeHandler(placeholder)
    return open_folder(Path(name), options)


_KINDS = (
    ModelKind(_is_url, _open_server),
    ModelKind(_is_ctranslate, _open_ctranslate),
    ModelKind(_is_hugging_face, _open_hugging_face),
    ModelKind(os.path.isdir, _open_fairseq),
)
