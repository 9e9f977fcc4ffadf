"""Writing a file whole or not at all."""

import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..errors import InputError
from .files import COMPRESSED, STANDARD_STREAM, File


@contextmanager
def write_bytes(file: File | None) -> Iterator[IO[bytes]]:
    """A stream that replaces `file` only once all is written. None is standard output."""
    if file is None or file == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    opener = COMPRESSED.get(Path(file).suffix.lower(), open)
    if Path(file).exists() and not Path(file).is_file():  # a pipe or a device has no "replace"
        with opener(file, "wb") as stream:
            yield stream
        return
    path = Path(file).resolve()
    if not path.parent.is_dir():
        raise InputError("its folder does not exist", file)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with opener(partial, "wb") as stream:
            yield stream
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_lines(file: File | None, lines: Iterable[str], flush: bool = False) -> None:
    with write_bytes(file) as stream:
        for line in lines:
            stream.write(f"{line}\n".encode())
            if flush:
                stream.flush()
