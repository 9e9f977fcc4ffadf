"""Glossary files, by their extension."""

import logging
import re
from collections.abc import Iterable
from itertools import chain

from ..errors import InputError, naming
from ..records import Entry, Glossary
from .constraints import MAX_TERM
from .files import File, suffix
from .glossary_table import check_width, find_header, guess_layout, read_entries, table_of, tidy
from .languages import Wanted
from .table import Row, delimited_lines, read_csv, read_tsv, read_xlsx, write_xlsx
from .utx import read_utx, utx_lines
from .writing import write_bytes, write_lines

SUFFIXES = (".tsv", ".csv", ".xlsx", ".tbx", ".utx")
_log = logging.getLogger(__name__)


def read_glossary(file: File, wanted: Wanted | None = None, encoding: str = "utf-8") -> Glossary:
    """A file with an extension that we do not know is read as TSV."""
    kind, wanted = suffix(file), wanted or Wanted()
    with naming(file):
        if kind in (".tbx", ".xml"):
            from .tbx import read_tbx

            languages, numbered = read_tbx(file, wanted)
            return Glossary(*languages, _usable(numbered, file))
        if kind in (".xls", ".ods"):
            raise InputError(f"{kind} files cannot be read; save it as .xlsx or .csv")
        reader = {".csv": read_csv, ".utx": read_utx}.get(kind, read_tsv)
        sheets: list[list[Row]] = read_xlsx(file) if kind == ".xlsx" else [reader(file, encoding)]
        sheets = [rows for rows in map(tidy, sheets) if rows]
        if not sheets:
            raise InputError("the glossary is empty")
        layouts = [(rows, layout) for rows in sheets if (layout := find_header(rows, wanted))]
        layouts = layouts or [(rows, guess_layout(rows, wanted)) for rows in sheets]
        if kind == ".csv":
            check_width(*layouts[0])
        languages = layouts[0][1].languages
        if any(layout.languages != languages for _, layout in layouts):
            raise InputError("its sheets differ in their languages; give --src-lang and --tgt-lang")
        if len(layouts) < len(sheets):
            _log.warning("%s: skipped %d sheets with no header", file, len(sheets) - len(layouts))
        return Glossary(
            *languages, _usable(chain(*(read_entries(*each) for each in layouts)), file)
        )


def _usable(numbered: Iterable[tuple[int, Entry]], file: File) -> list[Entry]:
    entries, skipped = [], []
    for line, entry in numbered:
        both = f" {entry.src} {entry.tgt} "
        if "  " in both or not both.isprintable():
            entry = entry._replace(src=_one_line(entry.src), tgt=_one_line(entry.tgt))
        if max(len(entry.src), len(entry.tgt)) > MAX_TERM:
            raise InputError(f"a term may have at most {MAX_TERM} characters", line=line)
        if entry.tgt and (entry.src or entry.banned):
            entries.append(entry)
        else:
            skipped.append(line)
    if skipped and not entries:
        raise InputError("no entry has a term in both languages")
    if skipped:
        _log.warning(
            "%s: skipped %d entries that lack one of the two languages, the first on line %d",
            file,
            len(skipped),
            skipped[0],
        )
    return entries


def _one_line(text: str) -> str:
    return re.sub(r"[ \t\r\n\xa0]+", " ", text).strip().strip("\u200b")


def check_suffix(file: File | None) -> None:
    if file not in (None, "-") and suffix(file or "") not in (*SUFFIXES, ".txt", ""):
        raise InputError(f"a glossary's name must end in one of {', '.join(SUFFIXES)}", file)


def write_glossary(file: File | None, glossary: Glossary, tbx_version: int = 2) -> None:
    """With no file, TSV on standard output."""
    check_suffix(file)
    kind = suffix(file or "")
    if kind == ".tbx":
        from .tbx import write_tbx

        with write_bytes(file) as stream:
            write_tbx(stream, glossary, tbx_version)
    elif kind == ".xlsx":
        with write_bytes(file) as stream:
            write_xlsx(stream, table_of(glossary))
    else:
        lines = (
            utx_lines(glossary)
            if kind == ".utx"
            else delimited_lines(table_of(glossary), "," if kind == ".csv" else "\t")
        )
        mark = "\ufeff" * bool(kind)  # without it Excel garbles Japanese
        end = "\r" * (kind in (".csv", ".utx"))
        write_lines(file, (line + end for line in chain([mark + next(lines)], lines)))
