"""Rows of cells in TSV and CSV, as spreadsheets write and read them."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from string import ascii_uppercase
from typing import Any

from ..errors import InputError
from .files import File, read_lines

Row = tuple[int, list[Any]]  # its line, and its cells: text, or a date that a spreadsheet made

# Spreadsheets quote some cells of a TSV file; other programs leave a quotation mark as it is.
# So a cell counts as quoted only if it closes properly: on its line, or before any tab.
_TSV_CELL = re.compile(r'(?:"((?:[^"\n]|"")*|(?:[^"\t]|"")*)"|([^\t\n]*))([\t\n])')
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,5}(?:r|y|ch|il|e|t))?"
_NOT_TEXT = re.compile(
    rf"'*(?:[=+\-@#].*|true|false|(?=.*\d)(?:[\d\s.,:/()%$¥€£e+\-年月日時分秒]|[ap]m|明治|大正|昭和|平成|令和|{_MONTH})+)",
    re.IGNORECASE | re.DOTALL,
)


def cell_at(cells: list[Any], column: int) -> str:
    """A row's cell as text; empty if the row is shorter."""
    return str(cells[column]) if column < len(cells) else ""


def column_letters(column: int) -> str:
    """A spreadsheet's name for a column: A for 0, AA for 26."""
    rest, letter = divmod(column, len(ascii_uppercase))
    return (column_letters(rest - 1) if rest else "") + ascii_uppercase[letter]


def tidy(rows: list[Row]) -> list[Row]:
    """Without empty rows and stray spaces."""
    stripped = ((k, [c.strip() if isinstance(c, str) else c for c in row]) for k, row in rows)
    return [(k, row) for k, row in stripped if any(row)]


def _is_risky(text: str) -> bool:
    return bool(_NOT_TEXT.fullmatch(unicodedata.normalize("NFKC", text[:200])))


def guard(text: str) -> str:
    """An apostrophe before what a spreadsheet would take for a formula, a number or a date."""
    return "'" + text if _is_risky(text) else text


def unguard(text: str) -> str:
    """The text without the apostrophe that `guard` gave it."""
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
    """The delimiter is whichever of comma, semicolon and tab gives the most rows of one width."""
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


def delimited_lines(rows: Iterable[Sequence[Any]], delimiter: str) -> Iterator[str]:
    """The rows as TSV or CSV, with every text guarded."""
    needs_quotes = re.compile(r'^"|[\r\n]' if delimiter == "\t" else r'[",;\r\n]').search

    def cell(value: Any) -> str:
        if not isinstance(value, str):
            return "" if value is None else str(value)
        text = guard(value)
        if delimiter == "\t":  # a tab inside quotation marks would end the cell for most programs
            text = text.replace("\t", " ")
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    return (delimiter.join(map(cell, row)) for row in rows)
