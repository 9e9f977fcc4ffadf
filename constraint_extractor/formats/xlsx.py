"""Excel's workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..errors import InputError
from .files import File, open_bytes
from .table import Row, guard

MAX_UNPACKED = 250 << 20  # bytes
_MAX_CELL = 32_767  # characters
_NARROWEST, _WIDEST = 12, 48  # characters in a column
_MEASURED_ROWS = 200


def read_xlsx(file: File) -> list[list[Row]]:
    """The rows of each visible sheet."""
    import openpyxl

    with open_bytes(file) as stream:
        data = io.BytesIO(stream.read())
    try:
        if sum(item.file_size for item in zipfile.ZipFile(data).infolist()) > MAX_UNPACKED:
            raise InputError(f"it unpacks to more than {MAX_UNPACKED >> 20} MB; split it", file)
        book = openpyxl.load_workbook(data, read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs record a wrong size
        return [
            [(k, list(map(_cell, row))) for k, row in enumerate(sheet.values, 1)]
            for sheet in sheets
        ]
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"not an XLSX workbook ({error})", file) from None


def _cell(value: Any) -> Any:
    """Text, or a date."""
    if isinstance(value, str):
        return _unescape(value) if "_x" in value else value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return str(value)
    return "" if value is None else value


def _unescape(text: str) -> str:
    """Excel writes a control character as `_x000D_`."""
    return re.sub("_x00([01][0-9A-Fa-f])_", lambda found: chr(int(found[1], 16)), text)


def xlsx_bytes(
    rows: Iterable[Sequence[Any]],
    title: str,
    choices: Mapping[str, Sequence[str]] | None = None,
    comment: str = "",
    more_sheets: Mapping[str, Iterable[Sequence[Any]]] | None = None,
) -> bytes:
    """A workbook. The first row of each sheet is a frozen header with filters.

    Under a heading in `choices`, each cell offers that list. `comment` goes on the archive, from
    which any program that saves the workbook again drops it.
    """
    import xlsxwriter

    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        for name, own_rows in {title: rows, **(more_sheets or {})}.items():
            _add_sheet(book, name, own_rows, choices or {})
    with zipfile.ZipFile(stream, "a") as archive:
        archive.comment = comment.encode()
    return stream.getvalue()


def _add_sheet(
    book: Any, title: str, rows: Iterable[Sequence[Any]], choices: Mapping[str, Sequence[str]]
) -> None:
    header, *body = rows
    sheet = book.add_worksheet(title)
    if len(body) >= sheet.xls_rowmax:
        raise InputError("too many rows for a worksheet; write TSV instead")
    as_text, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(body), len(header) - 1)
    for column, heading in enumerate(header):
        cells = [row[column] for row in body[:_MEASURED_ROWS]]
        is_text = not any(isinstance(cell, int | float) for cell in cells)
        sheet.set_column(column, column, _width([heading, *cells]), as_text if is_text else None)
        sheet.write_string(0, column, heading, bold)
        if heading in choices:
            offer = {"validate": "list", "source": list(choices[heading])}
            sheet.data_validation(1, column, sheet.xls_rowmax - 1, column, offer)
    for number, row in enumerate(body, 1):
        for column, value in enumerate(row):
            if isinstance(value, int | float):
                sheet.write_number(number, column, value)
            elif value:
                text = guard(value) if value.startswith("'") else value
                sheet.write_string(number, column, text[:_MAX_CELL], as_text)


def _width(cells: list[Any]) -> int:
    """Room for the longest cell and the filter's button. A CJK character takes two places."""
    longest = max(len(str(cell).encode("gb18030", "replace")) for cell in cells)
    return min(max(longest + 3, _NARROWEST), _WIDEST)
