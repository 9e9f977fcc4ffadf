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
_QUOTED = r'"((?:[^"\t]|"")*)"(?=\t|\r?$)'
_OPEN_QUOTE = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*$')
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


def split_tabs(line: str) -> list[str]:
    cells = line.split("\t")
    if '"' in line:
        quoted = (re.fullmatch(_QUOTED, cell) for cell in cells)
        cells = [q[1].replace('""', '"') if q else cell for q, cell in zip(quoted, cells)]
    return cells


def read_tsv(file: File, encoding: str) -> list[Row]:
    lines = list(read_lines(file, encoding))
    rows, number = [], 0
    while number < len(lines):
        first, line = number, lines[number]
        while '"' in line and (opened := _OPEN_QUOTE.search(line)):
            # A quoted cell may run over lines, but only if it closes before any tab.
            rest = "\n".join([opened[0].lstrip("\t"), *lines[number + 1 : number + 50]])
            if not (cell := re.match(_QUOTED, rest, re.MULTILINE)):
                break
            more = cell[0].count("\n") - opened[0].count("\n")
            line = "\n".join([line, *lines[number + 1 : number + 1 + more]])
            number += more
        number += 1
        rows.append((first + 1, split_tabs(line)))
    return rows


def read_csv(file: File, encoding: str) -> list[Row]:
    lines = list(read_lines(file, encoding, ends=True))

    def full_rows(delimiter: str) -> tuple[int, int]:
        rows = csv.reader((line.replace("\r", "") for line in lines[:200]), delimiter=delimiter)
        sizes = [len(row) for row in rows if len(row) > 1]
        return max(map(sizes.count, set(sizes)), default=0), ",;\t".index(delimiter)

    reader = csv.reader([])
    try:
        reader = csv.reader(
            lines, delimiter=max(",;\t", key=full_rows), skipinitialspace=True, strict=True
        )
        return [(reader.line_num, row) for row in reader]
    except csv.Error as error:
        raise InputError(
            f"not valid CSV ({error}); check its quotation marks", file, reader.line_num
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
