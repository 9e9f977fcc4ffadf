"""A checksum of a file, kept inside it, which shows whether anyone has edited it since.

It may also say which files this one was made from, so that it can be made from them again.
"""

import re
import zlib

_SEAL = re.compile(rb"(?<=\(sheet )[0-9a-f]{8}(?=(?: from ([0-9a-f]{8}))?\))")
_BLANK = b"0" * 8


def blank_seal(origin: str = "") -> str:
    """What a writer puts in a file, for `sealed` to fill in."""
    made_from = f" from {_checksum(origin.encode(errors='replace')).decode()}" if origin else ""
    return f"(sheet {_BLANK.decode()}{made_from})"


def sealed(data: bytes) -> bytes:
    """The file's bytes, with their checksum in its first seal."""
    blank = _SEAL.sub(_BLANK, data, count=1)
    return _SEAL.sub(_checksum(blank), blank, count=1)


def is_intact(data: bytes) -> bool:
    """Whether these are the very bytes that `sealed` gave."""
    return bool(_SEAL.search(data)) and sealed(data) == data


def is_made_from(data: bytes, origin: str) -> bool:
    """Whether the file's seal names this origin; or none, if that is empty."""
    found = _SEAL.search(data)
    expected = _checksum(origin.encode(errors="replace")) if origin else None
    return found is not None and found[1] == expected


def _checksum(data: bytes) -> bytes:
    return b"%08x" % zlib.crc32(data)
