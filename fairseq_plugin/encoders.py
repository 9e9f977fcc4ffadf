"""The subword models and the tokeniser that fairseq's flags name."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any

from fairseq.data import encoders

from constraint_extractor.errors import InputError

from .text import Subwords, style_of

_FILE_FLAGS = {
    "sentencepiece": "sentencepiece_model",
    "subword_nmt": "bpe_codes",
    "fastbpe": "bpe_codes",
}
_FASTBPE_VERSION = "#version: 0.2"  # subword-nmt's name for the way that fastBPE marks a word's end


def build_tokenizer(options: Any) -> Any:
    """Moses's or another of fairseq's, or None."""
    with _in_one_line(None):
        return encoders.build_tokenizer(options)


def build_subwords(task: Any, bpe_options: Any, post_process: str | None) -> list[Subwords]:
    """The source's and the target's. The target has the source's model if they share symbols."""
    name = getattr(bpe_options, "_name", None) or getattr(bpe_options, "bpe", None)
    joint = getattr(bpe_options, "bpe_separator", "@@")
    dictionaries = task.source_dictionary, task.target_dictionary
    source, target = (
        Subwords(d, style_of(d, name, post_process, joint), joint) for d in dictionaries
    )
    if name:
        source.cut = _cutter(name, bpe_options)
    if source.dictionary == target.dictionary:
        target.cut = source.cut
    for key in dict.fromkeys(_FILE_FLAGS.values()):
        if path := getattr(task.flags, f"target_{key}"):
            if _FILE_FLAGS.get(name or "") != key:
                kind = next(kind for kind in _FILE_FLAGS if _FILE_FLAGS[kind] == key)
                raise InputError(f"--target-{key.replace('_', '-')} needs --bpe {kind}")
            own_options = copy(bpe_options)
            setattr(own_options, key, path)
            target.cut = _cutter(str(name), own_options)
    return [source, target]


def _cutter(name: str, options: Any) -> Callable[[str], str]:
    key = _FILE_FLAGS[name]
    if not (path := getattr(options, key, None)):
        raise InputError(f"--bpe {name} needs --{key.replace('_', '-')}")
    with _in_one_line(path):
        return _fastbpe(Path(path)) if name == "fastbpe" else encoders.build_bpe(options).encode


def _fastbpe(codes: Path) -> Callable[[str], str]:
    """subword-nmt cuts as fastBPE does, and needs no compiler. Its codes have no counts."""
    from subword_nmt.apply_bpe import BPE

    lines = codes.read_text(encoding="utf-8").strip("\n").split("\n")
    merges = [line.rpartition(" ")[0] for line in lines]
    return BPE(io.StringIO("\n".join([_FASTBPE_VERSION, *merges]))).process_line


@contextmanager
def _in_one_line(path: str | None) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        missing = error.name or getattr(error.__context__, "name", None) or str(error)
        package = missing.partition(".")[0].replace("_", "-")
        raise InputError(f"this model needs {package}; run `pip install {package}`") from None
    except (OSError, RuntimeError, ValueError, SystemExit) as error:
        raise InputError("it is missing or damaged, or is not a subword model", path) from error
