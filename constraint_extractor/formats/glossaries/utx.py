"""UTX glossaries: tab-separated, with the languages and the column names in comment lines."""

import re
from collections.abc import Iterator

from ...errors import InputError
from ...records import Glossary
from ..files import File, read_lines
from ..languages import Wanted
from ..table import Row, guard
from .concepts import Listing
from .sheet import STATUS, Settings, one_line, table_of
from .tables import read_tables


def read_utx(file: File, wanted: Wanted, encoding: str) -> Listing:
    """Versions 0.9 to 1.20."""
    return read_tables([_rows(file, encoding)], wanted, file)


def _rows(file: File, encoding: str) -> list[Row]:
    """The rows, the first being a header with language codes over the terms."""
    rows = [
        (k, line.split("\t")) for k, line in enumerate(read_lines(file, encoding, any_end=True), 1)
    ]
    comments = [(k, cells) for k, cells in rows if cells[0].startswith("#")]
    fields = next(
        ((k, c) for k, c in comments if re.match(r"#\s*(src|tgt|term)\b", c[0]) and c[1:]), None
    )
    if not fields:
        raise InputError("no line names the columns, as in '#src:ja<TAB>tgt:en'", file)
    pair = re.search(r"; *(?:lang: *)?(?:src:)?([\w-]+)/(?:tgt:)?([\w-]+)", comments[0][1][0])
    defaults = dict(zip(("src", "tgt"), pair.groups())) if pair else {}
    header = []
    for name in (cell.strip("# ") for cell in fields[1]):
        kind, _, code = name.partition(":")
        header.append(
            code
            if kind in ("src", "tgt", "term")
            and re.fullmatch(r"[a-z]{2}(-\w+)*|target|src|tgt", code)
            else defaults.get(name, name)
        )
    return [(fields[0], header), *(row for row in rows if not row[1][0].startswith("#"))]


def utx_bytes(glossary: Glossary, settings: Settings) -> bytes:
    """The file, in version 1.20."""
    return "".join(f"{line}\r\n" for line in _lines(glossary, settings)).encode(settings.encoding)


def _lines(glossary: Glossary, settings: Settings) -> Iterator[str]:
    rows = table_of(glossary, settings)
    src, tgt, *others = next(rows)
    headings = ["term status" if heading == STATUS else heading for heading in others]
    yield f"#UTX 1.20; lang: {src}/{tgt}"
    yield "\t".join([f"#src:{src}", f"tgt:{tgt}", *headings])
    for row in rows:
        yield "\t".join(map(_field, row))


def _field(value: str | float | None) -> str:
    if isinstance(value, str):
        return guard(one_line(value))
    return "" if value is None else str(value)
