"""Writing a glossary, in the format that its name tells."""

from ...errors import InputError
from ...records import Glossary
from ..files import File, suffix
from ..registry import GLOSSARIES, Format, format_of
from ..seal import blank_seal, sealed
from ..writing import write_bytes
from .sheet import Settings

WRITTEN = tuple(each for each in GLOSSARIES if each.writer)


def written_format(file: File | None) -> Format:
    """Refuses a name that tells none of the formats that we write."""
    if found := format_of(file or "", WRITTEN):
        return found
    endings = ", ".join(each.suffixes[0] for each in WRITTEN)
    raise InputError(f"a glossary's name must end in one of {endings}", file)


def write_glossary(
    file: File | None, glossary: Glossary, tbx_version: int = 2, *, origin: str = ""
) -> None:
    """With no file, TSV on standard output. `origin` names the files that it was made from."""
    # Without a byte-order mark, Excel garbles Japanese.
    encoding = "utf-8-sig" if suffix(file or "") else "utf-8"
    data = written_format(file).write(glossary, Settings(blank_seal(origin), encoding, tbx_version))
    with write_bytes(file) as stream:
        stream.write(sealed(data))
