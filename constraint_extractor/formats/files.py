"""Opening the user's files: compressed or not, decoded, and read by line."""

import codecs
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

import webencodings

from ..errors import InputError
from .documents import refusal_of_binary

File = str | os.PathLike[str]
STANDARD_STREAM = "-"
DEFAULT_ENCODING = "utf-8"
MAX_LINE = 100_000  # characters
COMPRESSED: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
_ENCODING_REMEDY = "name its encoding with --encoding, such as cp932 or utf-16-le"
_CHUNK = 1 << 16  # bytes


class EncodingError(InputError):
    """Bytes that are not text in the encoding that was named."""


def suffix(file: File) -> str:
    """The extension that tells the format: `.tsv` for `terms.TSV.gz`."""
    path = Path(os.fspath(file).lower())
    return Path(path.stem).suffix if path.suffix in COMPRESSED else path.suffix


@contextmanager
def open_bytes(file: File) -> Iterator[Any]:
    """A binary stream of the file, unpacked; `-` is standard input."""
    opener = COMPRESSED.get(Path(file).suffix.lower(), open)
    try:
        with nullcontext(sys.stdin.buffer) if file == STANDARD_STREAM else opener(file, "rb") as f:
            yield f
    except (gzip.BadGzipFile, lzma.LZMAError, zlib.error, EOFError) as error:
        raise InputError(f"the compressed file is damaged ({error})", file) from None


def read_bytes(file: File, limit: int, what: str) -> bytes:
    """A whole file, unpacked. One that is over the limit for `what` it is, is refused."""
    check_size(file, limit, what)
    with open_bytes(file) as stream:
        data = b"".join(islice(iter(partial(stream.read, _CHUNK), b""), limit // _CHUNK + 1))
    if len(data) > limit:
        raise _too_large(file, limit, what)
    return data


def check_size(file: File, limit: int, what: str) -> None:
    """Refuse at once a file that is over the limit as it lies on the disk."""
    if os.path.isfile(file) and os.path.getsize(file) > limit:
        raise _too_large(file, limit, what)


def _too_large(file: File, limit: int, what: str) -> InputError:
    size = f"{limit >> 30} GB" if limit >> 30 else f"{limit >> 20} MB"
    return InputError(f"{what} may have at most {size}; split it", file)


def decode(
    chunks: Iterable[bytes], encoding: str, file: File
) -> tuple[Iterator[str], codecs.CodecInfo]:
    """The bytes as text, and the codec: that of their byte-order mark, or else `encoding`."""
    try:
        "".encode(encoding)
    except LookupError, ValueError:
        raise EncodingError(f"{encoding} is not a known encoding") from None
    assumed = webencodings.Encoding(encoding, codecs.lookup(encoding))

    def texts() -> Iterator[str]:
        with _naming_encoding(encoding, file):
            yield from decoded

    with _naming_encoding(encoding, file):
        decoded, used = webencodings.iter_decode(chunks, assumed, "strict")
    return texts(), used.codec_info


def byte_order_mark(data: bytes) -> bytes:
    """The mark that `decode` drops from the start of these bytes, for writing them again."""
    marks = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return next(filter(data.startswith, marks), b"")


@contextmanager
def _naming_encoding(encoding: str, file: File) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise EncodingError(f"not {encoding} text; {_ENCODING_REMEDY}", file) from None


def read_lines(
    file: File, encoding: str = DEFAULT_ENCODING, *, any_end: bool = False, limit: int = MAX_LINE
) -> Iterator[str]:
    """The file's lines. Only LF or CRLF ends one; with `any_end`, so does a lone CR."""
    with open_bytes(file) as stream:
        # read1 does not wait for a full chunk, so a line that is typed is read at once.
        start, chunks = peek(iter(partial(stream.read1, _CHUNK), b""), 1)
        if refusal := refusal_of_binary(file, b"".join(start)):
            raise InputError(refusal, file)
        texts, _ = decode(chunks, encoding, file)
        number = 1
        for lines in _split_lines(_with_lf(texts) if any_end else texts, limit):
            if max(map(len, lines)) > limit or "\0" in "".join(lines):
                for offset, line in enumerate(lines):
                    _check_line(line, limit, file, number + offset)
                    yield line
            yield from lines
            number += len(lines)


def _with_lf(texts: Iterable[str]) -> Iterator[str]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    yield from map(newlines.decode, texts)
    yield newlines.decode("", final=True)


def _split_lines(texts: Iterable[str], limit: int) -> Iterator[list[str]]:
    """The lines that each piece of text completes. One past `limit` is given up unfinished."""
    pending: list[str] = []
    size = 0
    for text in texts:
        pending.append(text)
        size += len(text)
        if "\n" in text:
            whole, _, rest = "".join(pending).rpartition("\n")
            pending, size = [rest], len(rest)
            yield _clean_lines(whole)
        elif size - len("\ufeff\r") > limit:
            break
    if last := "".join(pending).removeprefix("\ufeff"):
        yield _clean_lines(last)


def _clean_lines(text: str) -> list[str]:
    lines = text.split("\n")
    if "\r" in text or "\ufeff" in text:  # the mark may start any line: files get concatenated
        return [line.removeprefix("\ufeff").removesuffix("\r") for line in lines]
    return lines


def _check_line(line: str, limit: int, file: File, number: int) -> None:
    if "\0" in line:
        raise EncodingError(f"holds a NUL character; {_ENCODING_REMEDY}", file, number)
    if len(line) > limit:
        raise InputError(f"over {limit:,} characters long; split it into sentences", file, number)


def peek[T](items: Iterable[T], count: int = 200) -> tuple[list[T], Iterator[T]]:
    """The first items, and all of them."""
    iterator = iter(items)
    head = list(islice(iterator, count))
    return head, chain(head, iterator)


def as_list(files: File | Sequence[File]) -> list[File]:
    """One file or several, as a list."""
    return [files] if isinstance(files, str | os.PathLike) else list(files)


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
