"""What a command may write to: checked before it starts, and reserved until it ends."""

import os
import re
import tempfile
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from pathlib import Path

from ..errors import InputError
from ..formats.files import STANDARD_STREAM, File, suffix
from ..formats.registry import MEMORIES, format_of, structured_format
from ..formats.writing import blaming, check_not_input, check_writable, is_stream
from ..scratch import remove_leftovers, reserved
from .options import Input, Output

_STANDARD_INPUT = 0  # its descriptor
_LANGUAGE_FLAGS = ("-s", "-t", "--source-lang", "--target-lang")  # `-t en -o en` is no clash
_BETWEEN_PATHS = re.compile(rf"[=,'\"{os.pathsep}]")


class OutputFolder(Output):
    """A path that a command writes, and that may be a folder."""


@contextmanager
def guarding_outputs(arguments: Namespace) -> Iterator[None]:
    """Refuse an output that is an input, that cannot be written, or that another run is writing.

    This also removes what killed runs have left beside the outputs and among the temporary files.
    """
    paths = [path for path in _flattened(vars(arguments).values()) if path != STANDARD_STREAM]
    outputs = [path for path in paths if isinstance(path, Output)]
    inputs = [path for path in paths if isinstance(path, Input)]
    for output in outputs:
        check_not_input(output, _everything_read(inputs, arguments))
        _check_name(output)
    if getattr(arguments, "output", None) in (None, STANDARD_STREAM):
        _check_standard_output(inputs)
    outputs = [output for output in outputs if not is_stream(output)]
    if len({os.path.realpath(output) for output in outputs}) < len(outputs):
        raise InputError("two outputs have the same name")
    remove_leftovers(Path(tempfile.gettempdir()))
    with ExitStack() as stack:
        for output in outputs:
            _reserve(output, stack)
        yield


def _check_name(output: Output) -> None:
    """Other lines under such a name would mislead, and might replace someone's work."""
    promised = structured_format(output)
    if promised and promised.name not in output.formats and not os.path.isdir(output):
        raise InputError(f"this command does not write {suffix(output)} files", output)


def _reserve(output: Output, stack: ExitStack) -> None:
    check_writable(output)
    path = Path(output).resolve()
    if (path.is_dir() or output.endswith(os.sep)) and not isinstance(output, OutputFolder):
        raise InputError("it is a folder; name a file", output)
    # The lock is beside a folder where it can be, since the folder may not be there yet.
    beside = not path.is_dir() or os.access(path.parent, os.W_OK)
    with blaming(output):
        stack.enter_context(reserved(Path(output), lock_folder=path.parent if beside else path))


def _check_standard_output(inputs: list[Input]) -> None:
    """`COMMAND --src a >> a` would read what it writes, without end."""
    try:
        check_not_input("/dev/stdout", [*inputs, _STANDARD_INPUT])
    except InputError:
        raise InputError("standard output is one of the inputs; send it elsewhere") from None


def _flattened(values: Iterable[object]) -> Iterator[object]:
    for value in values:
        if isinstance(value, list | tuple):
            yield from _flattened(value)
        else:
            yield value


def _everything_read(inputs: list[Input], arguments: Namespace) -> Iterator[File | int]:
    yield _STANDARD_INPUT
    corpora = list(_flattened(getattr(arguments, name, None) for name in ("corpus", "memory")))
    for path in (*inputs, *_paths_in_flags(getattr(arguments, "fairseq_flags", ()))):
        yield path
        if not os.path.isdir(path):
            continue
        if path in corpora:
            yield from (file for file in Path(path).rglob("*") if format_of(file, MEMORIES))
        else:  # a model
            yield from filter(Path.is_file, Path(path).iterdir())
            yield from Path(path).glob("arrays-*/*")


def _paths_in_flags(flags: Sequence[str]) -> Iterator[str]:
    """All that might name a file in flags that are another program's to parse."""
    for previous, word in pairwise(["", *flags]):
        flag, _, value = word.partition("=") if word.startswith("-") else (previous, "", word)
        if flag not in _LANGUAGE_FLAGS and not value.isdecimal():
            yield from filter(None, [value, *_BETWEEN_PATHS.split(value)])
