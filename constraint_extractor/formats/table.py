"""Rows of cells in TSV, CSV and XLSX, as spreadsheets write and read them."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from ..errors import InputError
from .files import File, open_bytes, read_lines

Row = tuple[int, list[Any]]  # its line, and its cells: text, or a date that a spreadsheet made
MAX_UNPACKED = 1 << 30  # bytes of an XLSX file

# Spreadsheets quote some cells of a TSV file; other programs leave a quotation mark as it is.
# So a cell counts as quoted only if it closes properly: on its line, or before any tab.
_TSV_CELL = re.compile(r'(?:"((?:[^"\n]|"")*|(?:[^"\t]|"")*)"|([^\t\n]*))([\t\n])')
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,5}(?:r|y|ch|il|e|t))?"
_NOT_TEXT = re.compile(
    rf"'*(?:[=+\-@#].*|true|false|(?=.*\d)(?:[\d\s.,:/()%$¥€£e+\-年月日時分秒]|[ap]m|明治|大正|昭和|平成|令和|{_MONTH})+)",
    re.IGNORECASE | re.DOTALL,
)


def _is_risky(text: str) -> bool:
    return bool(_NOT_TEXT.fullmatch(unicodedata.normalize("NFKC", text[:200])))


def guard(text: str) -> str:
    """An apostrophe before what a spreadsheet would take for a formula, a number or a date."""
    return "'" + text if _is_risky(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _is_risky(text) else text


def read_tsv(file: File, encoding: str) -> list[Row]:
    """A file with no tab at all is read as CSV."""
    lines = list(read_lines(file, encoding, any_end=True))
    if not any("\t" in line for line in lines):
        return _parse_csv(lines)
    text, rows, position, next_row = "\n".join([*lines, ""]), [], 0, 1
    for number, line in enumerate(lines, 1):
        if number == next_row:
            cells, end = line.split("\t"), position + len(line) + 1
            if line.startswith('"') or '\t"' in line:
                cells, end = _quoted_row(text, position)
            rows.append((number, cells))
            next_row, position = number + text.count("\n", position, end), end
    return rows


def _quoted_row(text: str, position: int) -> tuple[list[str], int]:
    cells = []
    for cell in _TSV_CELL.finditer(text, position):
        cells.append(cell[2] if cell[1] is None else cell[1].replace('""', '"'))
        if cell[3] == "\n":
            break
    return cells, cell.end()


def read_csv(file: File, encoding: str) -> list[Row]:
    return _parse_csv(list(read_lines(file, encoding, any_end=True)))


def _parse_csv(lines: list[str]) -> list[Row]:
    def full_rows(delimiter: str) -> tuple[int, int]:
        sizes = [len(row) for row in csv.reader(lines[:200], delimiter=delimiter) if len(row) > 1]
        return max(map(sizes.count, set(sizes)), default=0), ",;\t".index(delimiter)

    reader = csv.reader([])
    try:
        ended = (line.rstrip(" ") + "\n" for line in lines)
        reader = csv.reader(
            ended, delimiter=max(",;\t", key=full_rows), skipinitialspace=True, strict=True
        )
        return [(reader.line_num, row) for row in reader]
    except csv.Error as error:
        raise InputError(
            f"not valid CSV ({error}); check its quotation marks", line=reader.line_num
        ) from None


def read_xlsx(file: File) -> list[list[Row]]:
    """The rows of each visible sheet."""
    import openpyxl

    with open_bytes(file) as stream:
        data = io.BytesIO(stream.read())
    try:
        if sum(item.file_size for item in zipfile.ZipFile(data).infolist()) > MAX_UNPACKED:
            raise InputError(f"it unpacks to more than {MAX_UNPACKED >> 30} GB; split it", file)
        book = openpyxl.load_workbook(data, read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs record a wrong size
        return [
            [(k, list(map(_cell, row))) for k, row in enumerate(sheet.values, 1)]
            for sheet in sheets
        ]
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"not an XLSX workbook ({error})", file) from None


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else str(value) if isinstance(value, int | float) else value


def delimited_lines(rows: Iterable[Sequence[Any]], delimiter: str) -> Iterator[str]:
    needs_quotes = re.compile('^"' if delimiter == "\t" else '[",;]').search

    def cell(value: Any) -> str:
        if not isinstance(value, str):
            return "" if value is None else str(value)
        text = guard(value)
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    return (delimiter.join(map(cell, row)) for row in rows)


def write_xlsx(stream: IO[bytes], rows: Iterable[Sequence[Any]]) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(stream, options) as book:
        sheet, text = book.add_worksheet("Glossary"), book.add_format({"num_format": "@"})
        sheet.set_column(0, 1, 32, text)
        sheet.freeze_panes(1, 0)
        for k, row in enumerate(rows):
            if k == sheet.xls_rowmax:
                raise InputError("too many rows for a worksheet; write TSV instead")
            for column, value in enumerate(row):
                if isinstance(value, str) and value:
                    sheet.write_string(k, column, guard(value) if value[0] == "'" else value, text)
                elif value or value == 0:
                    sheet.write_number(k, column, value)
