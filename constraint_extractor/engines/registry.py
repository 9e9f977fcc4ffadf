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

Opened = tuple["TorchBackend", Options]  # the options have what was left to the model filled in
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
    for kind in _KINDS:
        if kind.claims(name):
            return kind.open(name, options)
    raise InputError("no such folder; give a model's folder, or its name on the hub", name)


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


_KINDS = (ModelKind(_is_hugging_face, _open_hugging_face), ModelKind(os.path.isdir, _open_fairseq))
