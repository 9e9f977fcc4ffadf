"""Reading a checkpoint as data. None can run code, and a damaged one is refused in one line.

torch's `weights_only` reader opens the file, or ours if it has the old format. Checkpoints also
hold objects of fairseq and OmegaConf; both readers are given inert stand-ins under their names.
"""

import os
import pickle
import pickletools
import re
import threading
import zipfile
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Any
from unittest.mock import patch

import torch
from fairseq import checkpoint_utils
from fairseq.dataclass.utils import overwrite_args_by_name
from omegaconf import OmegaConf

from constraint_extractor.errors import InputError

from .old_checkpoints import read_old_format

State = dict[str, Any]

SAFE_TORCH = "2.6"  # before it, `weights_only` could be got around
LOADING = threading.RLock()  # fairseq's and torch's loaders keep their state in globals
_HARMLESS_PACKAGES = ("fairseq", "omegaconf", "numpy", "typing", "pathlib")
# OmegaConf records the types of its values.
_BUILTINS = [
    f"builtins.{name}"
    for name in "bool dict float getattr int list long object set str tuple unicode".split()
]
_KEPT = ("args", "cfg")  # besides the weights
_BRACKET = re.compile(r"[(\[{\\]")
_HARMLESS_IN_BRACKETS = re.compile(r"(?:True|False|None|[\d\s\[\](){},.*+-])*|\$\{[\w.]+\}")
_EMBEDDINGS = {"source": "encoder.embed_tokens.weight", "target": "decoder.embed_tokens.weight"}


class _StandIn:
    """Takes whatever a pickle gives it, and does nothing."""

    def __init__(self, *arguments: object) -> None:
        self.arguments = arguments

    def __setstate__(self, state: object) -> None:
        self.state = state


def require_safe_torch() -> None:
    """Refuse a torch under which a checkpoint could run code."""
    if torch.torch_version.TorchVersion(torch.__version__) < SAFE_TORCH:
        raise InputError(
            f"under torch {torch.__version__} a checkpoint can run code; "
            f"install torch {SAFE_TORCH} or later"
        )


def read_checkpoint(path: str | os.PathLike[str]) -> State:
    """The weights, and the settings as plain values."""
    require_safe_torch()
    with open(path, "rb") as stream, LOADING, _refusing_damage(path):
        zipped = stream.read(2) == b"PK"
        stream.seek(0)
        stored = _read_zipped(stream) if zipped else read_old_format(stream, _stand_in)
        if not (stored.get("args") or stored.get("cfg")):
            raise ValueError("no settings")
        kept = {key: _plain(stored[key]) for key in _KEPT if key in stored}
        return {**kept, "model": stored["model"]}


def trained_settings(state: State) -> dict[str, Any]:
    """What a checkpoint was trained with, by the names of fairseq's flags."""
    if state.get("args"):
        return dict(vars(state["args"]))
    model, task, tokenizer = (
        vars(part) if isinstance(part, Namespace) else part or {}
        for part in map(state["cfg"].get, ("model", "task", "tokenizer"))
    )
    names = {"task": task.get("task") or task.get("_name"), "tokenizer": tokenizer.get("_name")}
    return {**model, **task, **{key: name for key, name in names.items() if name}}


def load_models(
    paths: Sequence[str],
    task: Any,
    overrides: Mapping[str, Any] | None = None,
    read: Callable[[str], State] = read_checkpoint,
) -> tuple[list[Any], Any]:
    """What fairseq's `load_model_ensemble` gives: the models, and the last one's configuration."""

    def load_checkpoint_to_cpu(path: str, arg_overrides: Any = None, **_: Any) -> State:
        state = read(path)
        _check_dictionaries(state, task, path)
        return _upgraded(state, arg_overrides or {})

    models, cfg = [], None
    with LOADING, patch.object(checkpoint_utils, "load_checkpoint_to_cpu", load_checkpoint_to_cpu):
        for path in paths:
            try:
                built, cfg, _ = checkpoint_utils.load_model_ensemble_and_task(
                    [path], overrides, task
                )
            except InputError, MemoryError:
                raise
            except Exception as error:  # an architecture raises what it likes
                reason = " ".join(str(error).split())[:200] or type(error).__name__
                raise InputError(f"fairseq cannot build its model: {reason}", path) from error
            models += built
    return models, cfg


def _upgraded(state: State, overrides: Mapping[str, Any]) -> State:
    """In the form of today's fairseq, with the user's `--model-overrides`."""
    state["optimizer_history"] = [{"lr_scheduler_state": {}}]
    state["extra_state"] = {"train_iterator": None}
    if state.get("args"):
        state["args"] = Namespace(**{**vars(state["args"]), **overrides})
        state.pop("cfg", None)
    else:
        state["cfg"] = OmegaConf.create(state["cfg"], flags={"allow_objects": True})
        overwrite_args_by_name(state["cfg"], overrides)
    # With `args` still there, fairseq would convert them once more, which takes a second.
    return {**checkpoint_utils._upgrade_state_dict(state), "args": None}


def _check_dictionaries(state: State, task: Any, path: str) -> None:
    for side, key in _EMBEDDINGS.items():
        dictionary = getattr(task, f"{side}_dictionary")
        if key in state["model"] and (rows := len(state["model"][key])) != len(dictionary):
            raise InputError(
                f"it has {len(dictionary):,} symbols, and {os.path.basename(path)} needs {rows:,}; "
                "it is cut short, or belongs to another model",
                getattr(dictionary, "file", path),
            )


def _read_zipped(stream: IO[bytes]) -> State:
    with zipfile.ZipFile(stream) as archive:
        (member,) = (name for name in archive.namelist() if name.endswith("/data.pkl"))
        operations = pickletools.genops(archive.read(member))
    names = {str(name).replace(" ", ".") for code, name, _ in operations if code.name == "GLOBAL"}
    stand_ins = [(_StandIn, name) for name in names if name.startswith(_HARMLESS_PACKAGES)]
    stand_ins += [(_StandIn, name) for name in _BUILTINS]
    stream.seek(0)
    with _allowing([*stand_ins, (_as_dict, "collections.defaultdict"), Namespace]):
        return torch.load(stream, map_location="cpu", weights_only=True)


def _stand_in(name: str) -> Any:
    """A new object each time, since Python's unpickler lets a pickle set its attributes."""
    if name == "argparse.Namespace":
        return type("Namespace", (Namespace,), {})
    if name == "collections.defaultdict":
        return lambda *_: {}
    if name in _BUILTINS or name.startswith(_HARMLESS_PACKAGES):
        return type("StandIn", (_StandIn,), {})
    raise pickle.UnpicklingError(f"GLOBAL {name}")


def _as_dict(*_: object) -> dict[Any, Any]:
    return {}


@contextmanager
def _allowing(types: list[Any]) -> Iterator[None]:
    """For the reader, these types in place of those that the process allows."""
    before = torch.serialization.get_safe_globals()
    torch.serialization.clear_safe_globals()
    torch.serialization.add_safe_globals(types)
    try:
        yield
    finally:
        torch.serialization.clear_safe_globals()
        torch.serialization.add_safe_globals(before)


def _plain(value: Any) -> Any:
    """Settings without stand-ins, and without any text that could be a program.

    fairseq gives some settings to `eval`, such as a convolutional model's `[(512, 3)] * 20`. A
    text with a bracket is therefore kept only if it names nothing.
    """
    if isinstance(value, _StandIn):
        state = getattr(value, "state", None)
        held = [
            state[key] for key in ("_content", "_val") if isinstance(state, dict) and key in state
        ]
        return _plain(held[0]) if held else None  # OmegaConf's containers and values
    if isinstance(value, Namespace):
        return Namespace(**_plain(vars(value)))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_plain, value))
    if isinstance(value, str):
        return value if not _BRACKET.search(value) or _HARMLESS_IN_BRACKETS.fullmatch(value) else ""
    return value if isinstance(value, int | float) else None


@contextmanager
def _refusing_damage(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # a damaged pickle can raise anything
        if found := re.search(r"GLOBAL ([\w.]+)", str(error)):
            raise InputError(f"it would run {found[1]}, so it is not loaded", path) from None
        raise InputError("it is damaged, or is not a fairseq checkpoint", path) from error
