"""A glossary as a table: the entries that its rows make."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from ..errors import InputError
from ..languages.scripts import guess
from ..records import Annotation, Entry
from .concepts import Designation, Listed, Listing, pairs_of
from .files import File
from .glossary_layout import Layout, Marks, find_header
from .headerless import bare_layout, deepl_layout
from .headings import Holds
from .languages import ASK_FOR_LANGUAGES, Wanted
from .sheet import FINGERPRINT, NEW, one_line, read_mined
from .statuses import FORBIDDEN, known_status, read_flag, read_pos, read_status, with_status
from .table import Row, cell_at, column_letters, tidy, unguard
from .tags import fit

_BETWEEN_TERMS = re.compile(r"[;；|、\n]")  # in a cell that lists forbidden terms
_log = logging.getLogger(__name__)


def read_tables(sheets: list[list[Row]], wanted: Wanted, kind: str, file: File) -> Listing:
    """The entries of a file's tables. `kind` is its extension."""
    sheets = [rows for rows in map(tidy, sheets) if rows]
    if not sheets:
        raise InputError("the glossary is empty")
    found = (deepl_layout(rows, wanted) or find_header(rows, wanted) for rows in sheets)
    layouts = [layout for layout in found if layout]
    may_have_comments = kind not in (".csv", ".xlsx")
    layouts = layouts or [bare_layout(rows, wanted, may_have_comments) for rows in sheets]
    first = layouts[0]
    if any(layout.languages != first.languages for layout in layouts):
        raise InputError(f"its sheets differ in their languages; {ASK_FOR_LANGUAGES}")
    if len(layouts) < len(sheets):
        _log.warning("%s: skipped %d sheets with no header", file, len(sheets) - len(layouts))
    if kind == ".csv":
        _check_width(first)
    rows = [row for layout in layouts for row in _read_rows(layout)]
    headings = dict.fromkeys(heading for layout in layouts for heading in layout.notes.values())
    return Listing(first.languages, rows, tuple(headings), is_bare=first.width is None)


def _check_width(layout: Layout) -> None:
    """In CSV, a row that is wider than the header has a term cut at a comma."""
    for line, cells in layout.rows if layout.width else ():
        if any(cells[layout.width :]):
            message = "it has more cells than the header; quote a cell that has a comma"
            raise InputError(message, line=line)


def _read_rows(layout: Layout) -> Iterator[Listed]:
    for line, _ in layout.left_out:
        yield Listed(line, Entry("", ""))
    for line, cells in layout.rows:
        whole_row, banned = _read_marks("", layout.marks, cells, line)
        sources, _ = _read_terms(layout.sources, cells, line)
        targets, also_banned = _read_terms(layout.targets, cells, line)
        targets += also_banned + [term for term in banned if _is_a_target(term.text, layout)]
        own = {name: unguard(cell_at(cells, k)) for name, k in layout.own.items()}
        annotation = _read_annotation(layout, cells, own)
        for source, target in pairs_of(sources, targets):
            if own and not target.status:
                entry = read_mined(source.text, target.text, own, line, layout.turned)
            else:
                entry = Entry(source.text, target.text)
            if status := target.status or whole_row.status:
                entry = with_status(entry, status)
            if pos := source.pos or ("" if layout.turned else whole_row.pos):
                entry = entry._replace(pos=pos)
            yield Listed(line, entry, annotation, layout.turned and not target.status)


def _is_a_target(term: str, layout: Layout) -> bool:
    """A forbidden term of no stated language is the table's own target, if its script allows."""
    as_source, as_target = (bool(fit(tag, guess([term]))) for tag in layout.languages)
    return not layout.turned if as_source == as_target else as_target


def _read_terms(
    columns: dict[int, Marks], cells: list[Any], line: int
) -> tuple[list[Designation], list[Designation]]:
    """A row's terms in one language, and those that are listed beside them as forbidden."""
    terms, banned = [], []
    for column, marks in columns.items():
        cell = cells[column] if column < len(cells) else ""
        if not isinstance(cell, str):
            message = "a spreadsheet has turned this term into a date; retype it as text"
            raise InputError(message, line=line)
        term, others = _read_marks(one_line(unguard(cell)), marks, cells, line)
        terms.append(term)
        banned += others
    return terms, banned


def _read_marks(
    text: str, marks: Marks, cells: list[Any], line: int
) -> tuple[Designation, list[Designation]]:
    """A term with what these columns say of it, and the forbidden terms that they list."""
    status = remarked = pos = ""
    is_flagged, banned = False, []
    for column, holds in marks:
        if not (cell := unguard(cell_at(cells, column))):
            continue
        if holds is Holds.POS:
            pos = read_pos(cell)
        elif holds is Holds.STATUS:
            status = read_status(cell, f"in cell {column_letters(column)}{line}", line) or status
        elif holds is Holds.USAGE:
            is_flagged |= "NonTerm" in cell.split(";")  # memoQ's word, among its other flags
            remarked = known_status(cell) or remarked
        elif read_flag(cell) or known_status(cell) == FORBIDDEN:
            is_flagged = True
        elif read_flag(cell) is None:
            terms = map(one_line, _BETWEEN_TERMS.split(cell))
            banned += [Designation(term, FORBIDDEN) for term in terms]
    return Designation(text, FORBIDDEN if is_flagged else status or remarked, pos), banned


def _read_annotation(layout: Layout, cells: list[Any], own: dict[str, str]) -> Annotation | None:
    if not layout.notes and not own:
        return None
    texts = ((heading, unguard(cell_at(cells, k))) for k, heading in layout.notes.items())
    return Annotation(
        tuple((heading, text) for heading, text in texts if text),
        "" if layout.turned else own.get(FINGERPRINT, ""),
        bool(read_flag(own.get(NEW, ""))),
    )
