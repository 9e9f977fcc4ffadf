"""A checksum of a glossary file, kept inside it, which shows whether anyone has edited it since."""

import re
import zlib

BLANK_SEAL = "(sheet 00000000)"
_SEAL = re.compile(rb"\(sheet [0-9a-f]{8}\)")


def sealed(data: bytes) -> bytes:
    """The file's bytes, with their checksum in place of the first `BLANK_SEAL`."""
    return data.replace(BLANK_SEAL.encode(), b"(sheet %08x)" % zlib.crc32(data), 1)


def is_intact(data: bytes) -> bool:
    """Whether these are the very bytes that `sealed` gave."""
    blank, count = _SEAL.subn(BLANK_SEAL.encode(), data, count=1)
    return bool(count) and sealed(blank) == data
