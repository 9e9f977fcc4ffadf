"""Writing a file whole or not at all, and holding a folder while it is written."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from ..errors import InputError
from ..scratch import is_scratch, reserved, scratch_path
from .files import COMPRESSED, STANDARD_STREAM, File

_DESCRIPTOR_NAMES = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


def is_stream(file: File) -> bool:
    """Whether this is a pipe, a device or an open descriptor, none of which can be replaced."""
    if os.path.abspath(file).startswith(_DESCRIPTOR_NAMES):
        return True
    return os.path.exists(file) and not (os.path.isfile(file) or os.path.isdir(file))


def check_writable(output: File) -> None:
    """Refuse a file or folder that is read-only, or that has no folder to be made in."""
    path = Path(os.path.realpath(output))
    if not path.parent.is_dir():
        raise InputError("its folder does not exist", output)
    if path.is_symlink():
        raise InputError("it is a link that leads back to itself", output)
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError("it is read-only; name another output", output)
    if not path.is_dir() and not os.access(path.parent, os.W_OK):
        raise InputError("its folder is read-only; name another output", output)


def check_not_input(output: File, inputs: Iterable[File | int]) -> None:
    """Refuse an output that is one of these paths or descriptors, under any name or link."""
    if not os.path.exists(output):
        return
    written = os.stat(output)
    if not (stat.S_ISREG(written.st_mode) or stat.S_ISDIR(written.st_mode)):
        return  # a terminal, or /dev/null, can be both
    for given in inputs:
        with suppress(OSError, ValueError):  # an input that is not there is its reader's concern
            if os.path.samestat(written, os.stat(given)):
                raise InputError("the output would replace an input; give it another name", output)


@contextmanager
def blaming(output: File) -> Iterator[None]:
    """Name `output` in a system error that names nothing, or only our scratch: a full disk's."""
    try:
        yield
    except OSError as error:
        culprit = Path(os.fsdecode(error.filename)) if error.filename else None
        if error.errno and (culprit is None or any(map(is_scratch, (culprit, *culprit.parents)))):
            raise OSError(error.errno, error.strerror, os.fspath(output)) from None
        raise


@contextmanager
def write_bytes(file: File | None, private: bool = False) -> Iterator[IO[bytes]]:
    """A stream that replaces `file` only once all is written. None is standard output.

    A `private` file can be read by its owner alone.
    """
    if file is None or file == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    opener = COMPRESSED.get(Path(file).suffix.lower(), open)
    if is_stream(file):
        with blaming(file), opener(file, "ab") as stream:
            yield stream
        return
    check_writable(file)
    if os.path.isdir(file):
        raise InputError("it is a folder; name a file", file)
    path = Path(file).resolve()
    with blaming(file), scratch_path(path.parent) as partial:
        partial.touch(0o600 if private or path.exists() else 0o666)
        with opener(partial, "wb") as stream:
            yield stream
        if path.exists() and not private:
            shutil.copymode(path, partial)
        partial.replace(path)


def write_lines(file: File | None, lines: Iterable[str], flush: bool = False) -> None:
    """Write the lines as UTF-8; with `flush`, each one as soon as it is made."""
    with write_bytes(file) as stream:
        for line in lines:
            stream.write(f"{line}\n".encode())
            if flush:
                stream.flush()


@contextmanager
def write_folder(folder: File) -> Iterator[Path]:
    """The folder, which no other run may write meanwhile. A new one that stays empty is removed."""
    check_writable(folder)
    path = Path(folder)
    if path.exists() and not path.is_dir():
        raise InputError("it is a file; name a folder", folder)
    with blaming(folder), ExitStack() as stack:
        if not path.exists():
            path.resolve().mkdir(exist_ok=True)
            stack.callback(_remove_if_empty, path.resolve())
        stack.enter_context(reserved(path, lock_folder=path))
        yield path


def contents(folder: Path) -> list[Path]:
    """What a folder holds, apart from our locks and scratch."""
    return sorted(path for path in folder.glob("*") if not is_scratch(path))


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
