"""Opening the user's files: compressed or not, read by line, written whole or not at all."""

import codecs
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import zip_longest
from pathlib import Path
from typing import IO, Any

from ..errors import InputError

File = str | os.PathLike[str]
STANDARD_STREAM = "-"
MAX_LINE = 100_000  # characters
COMPRESSED: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
_ENCODING_REMEDY = "name its encoding with --encoding, such as cp932 or utf-16"


def suffix(file: File) -> str:
    """The extension that tells the format: `.tsv` for `terms.TSV.gz`."""
    path = Path(os.fspath(file).lower())
    return Path(path.stem).suffix if path.suffix in COMPRESSED else path.suffix


@contextmanager
def open_bytes(file: File) -> Iterator[IO[bytes]]:
    opener = COMPRESSED.get(Path(file).suffix.lower(), open)
    try:
        with nullcontext(sys.stdin.buffer) if file == STANDARD_STREAM else opener(file, "rb") as f:
            yield f
    except (gzip.BadGzipFile, lzma.LZMAError, zlib.error, EOFError) as error:
        raise InputError(f"the compressed file is damaged ({error})", file) from None


def read_lines(
    file: File, encoding: str = "utf-8", *, any_end: bool = False, limit: int = MAX_LINE
) -> Iterator[str]:
    """The file's lines. Only LF or CRLF ends one; with `any_end`, so does a lone CR."""
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise InputError(f"--encoding {encoding} is not a known encoding") from None
    with open_bytes(file) as raw:
        text = io.TextIOWrapper(raw, encoding, newline=None if any_end else "\n")
        try:
            for number, whole in enumerate(iter(lambda: text.readline(limit + 3), ""), 1):
                whole = whole.removeprefix("\ufeff")  # on any line: files get concatenated
                line = whole.removesuffix("\n").removesuffix("\r")
                if "\0" in line:
                    raise InputError(f"holds a NUL character; {_ENCODING_REMEDY}", file, number)
                if len(line) > limit:
                    message = f"over {limit:,} characters long; split it into sentences"
                    raise InputError(message, file, number)
                if whole:
                    yield line
        except UnicodeError:
            raise InputError(f"not {encoding} text; {_ENCODING_REMEDY}", file) from None
        finally:
            text.detach()


def in_step(*streams: tuple[File, Iterable[Any]]) -> Iterator[tuple[Any, ...]]:
    """Zip named streams, refusing with every count if their lengths differ."""
    if [name for name, _ in streams].count(STANDARD_STREAM) > 1:
        raise InputError("only one of the inputs can be standard input")
    ended = object()
    rows = zip_longest(*(items for _, items in streams), fillvalue=ended)
    for done, row in enumerate(rows):
        if ended in row:
            counts = [done + (item is not ended) for item in row]
            for rest in rows:
                counts = [count + (item is not ended) for count, item in zip(counts, rest)]
            sizes = ", ".join(f"{name} has {n:,}" for (name, _), n in zip(streams, counts))
            raise InputError(f"the inputs must have the same number of lines: {sizes}")
        yield row
