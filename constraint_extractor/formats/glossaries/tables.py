"""A glossary as a table: the entries that its rows make."""

import logging
from collections.abc import Iterator
from typing import Any

from ...errors import InputError
from ...languages.scripts import guess
from ...records import Annotation, Entry
from ..files import File
from ..languages import ASK_FOR_LANGUAGES, Wanted
from ..table import Row, cell_at, column_letters, tidy, unguard
from ..tags import fit
from .columns import Columns, other_columns
from .concepts import Listed, Listing, pairs_of
from .fields import Designation, Field, designation_of
from .headerless import bare_layout, deepl_layout
from .layout import ColumnsError, Layout, find_header, named_layout
from .sheet import FINGERPRINT, NEW, one_line, read_mined
from .statuses import FORBIDDEN, read_flag, with_status

_SHOWN_CELLS = 12  # of a table's first row, in a message
_log = logging.getLogger(__name__)


def read_tables(
    sheets: list[list[Row]],
    wanted: Wanted,
    file: File,
    may_have_comments: bool = False,
    may_be_wider: bool = True,
) -> Listing:
    """The entries of a file's tables. A row that is wider than its header may be refused."""
    sheets = [rows for rows in map(tidy, sheets) if rows]
    if not sheets:
        raise InputError("the glossary is empty")
    layouts = _layouts(sheets, wanted, may_have_comments)
    first = layouts[0]
    if any(layout.languages != first.languages for layout in layouts):
        raise InputError(f"its sheets differ in their languages; {ASK_FOR_LANGUAGES}")
    if len(layouts) < len(sheets):
        _log.warning("%s: skipped %d sheets with no header", file, len(sheets) - len(layouts))
    if first.headings and not may_be_wider:
        _check_width(first)
    rows: list[Listed] = []
    headings: dict[str, None] = {}
    for layout in layouts:
        columns = other_columns(layout)
        rows += _read_rows(layout, columns)
        headings |= dict.fromkeys(columns.notes.values())
    places = _described(first, first.sources), _described(first, first.targets)
    return Listing(first.languages, rows, tuple(headings), not first.headings, places)


def _layouts(sheets: list[list[Row]], wanted: Wanted, may_have_comments: bool) -> list[Layout]:
    """Of the sheets that have a header; or of them all, if none has."""
    if wanted.columns:
        named = (named_layout(rows, wanted.columns, wanted) for rows in sheets)
        if layouts := [layout for layout in named if layout]:
            return layouts
        top = ", ".join(str(cell)[:40] for cell in sheets[0][0][1][:_SHOWN_CELLS])
        raise ColumnsError(f"it has no columns {' and '.join(wanted.columns)}; it begins: {top}")
    found = (deepl_layout(rows, wanted) or find_header(rows, wanted) for rows in sheets)
    layouts = [layout for layout in found if layout]
    return layouts or [bare_layout(rows, wanted, may_have_comments) for rows in sheets]


def _described(layout: Layout, columns: list[int]) -> str:
    """Such as `column A 'ja'`."""
    letters = " and ".join(map(column_letters, columns))
    heading = f" '{one_line(layout.headings[columns[0]].text)}'" if layout.headings else ""
    return f"column {letters}{heading}"


def _check_width(layout: Layout) -> None:
    for line, cells in layout.rows:
        if any(cells[len(layout.headings) :]):
            message = "it has more cells than the header; quote a cell that has a comma"
            raise InputError(message, line=line)


def _read_rows(layout: Layout, columns: Columns) -> Iterator[Listed]:
    for line, _ in layout.left_out:
        yield Listed(line, Entry("", ""))
    for row in layout.rows:
        line, cells = row
        common = _read_term(None, columns, row)
        sources = [_read_term(column, columns, row) for column in layout.sources]
        targets = [_read_term(column, columns, row) for column in layout.targets]
        banned = [text for text in common.forbidden_terms if _is_a_target(text, layout)]
        targets += [Designation(text, FORBIDDEN) for text in banned]
        own = {name: unguard(cell_at(cells, k)) for name, k in columns.own.items()}
        annotation = _read_annotation(layout, columns, cells, own)
        for source, target in pairs_of(sources, targets, common):
            if own and not target.status:
                entry = read_mined(source.text, target.text, own, line, layout.turned)
            else:
                entry = Entry(source.text, target.text)
            if status := target.status or common.status:
                entry = with_status(entry, status)
            if pos := source.pos or ("" if layout.turned else common.pos):
                entry = entry._replace(pos=pos)
            yield Listed(line, entry, annotation, layout.turned and not target.status)


def _is_a_target(term: str, layout: Layout) -> bool:
    """A forbidden term of no stated language is the table's own target, if its script allows."""
    as_source, as_target = (bool(fit(tag, guess([term]))) for tag in layout.languages)
    return not layout.turned if as_source == as_target else as_target


def _read_term(column: int | None, columns: Columns, row: Row) -> Designation:
    """The term in a column, with what the others say of it; for None, of the whole row."""
    line, cells = row
    cell = cells[column] if column is not None and column < len(cells) else ""
    if not isinstance(cell, str):
        message = "a spreadsheet has turned this term into a date; retype it as text"
        raise InputError(message, line=line)
    fields = [
        Field(holds, unguard(text), f"in cell {column_letters(k)}{line}", line)
        for k, holds in columns.about.get(column, ())
        if (text := cell_at(cells, k))
    ]
    text = one_line(unguard(cell))
    return designation_of(text, fields) if fields else Designation(text)


def _read_annotation(
    layout: Layout, columns: Columns, cells: list[Any], own: dict[str, str]
) -> Annotation | None:
    if not columns.notes and not own:
        return None
    texts = ((heading, unguard(cell_at(cells, k))) for k, heading in columns.notes.items())
    return Annotation(
        tuple((heading, text) for heading, text in texts if text),
        "" if layout.turned else own.get(FINGERPRINT, ""),
        bool(read_flag(own.get(NEW, ""))),
    )
