"""Parallel text with a pair on each line: TSV, `source ||| target`, and ASPEC's files."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from ...errors import InputError
from ...languages.language import Language
from ..files import File, peek, read_lines
from ..languages import Declared, Wanted
from ..tags import best_match
from .units import Part, RawUnit

_PIPES = re.compile(r"(?:^| )\|\|\|(?= |$)")
_QUOTED = re.compile('"([^"]|"")*"')
_ASPEC_WIDTHS = (4, 5)  # [score |||] document ||| number ||| ja ||| en
_ASPEC_LANGUAGES = ("ja", "en")
_UNNAMED_HEADERS = (["source", "target"], ["src", "tgt"])


def read_tab_separated(file: File, wanted: Wanted, encoding: str) -> list[Part]:
    """Two fields; or any number, under a header that names languages."""
    return read_delimited(file, wanted, encoding, piped=False)


def read_piped(file: File, wanted: Wanted, encoding: str) -> list[Part]:
    """`source ||| target`, or ASPEC's fields."""
    return read_delimited(file, wanted, encoding, piped=True)


def read_delimited(
    file: File, wanted: Wanted, encoding: str, piped: bool | None = None
) -> list[Part]:
    """Either kind; by default, the one that the first line shows."""
    head, lines = peek(read_lines(file, encoding))
    start, first = next(((k, line) for k, line in enumerate(head) if line.strip()), (0, "\t"))
    piped = "\t" not in first if piped is None else piped
    split: Callable[[str], list[str]] = _split_pipes if piped else _split_tabs
    languages: Declared = (None, None)
    columns, width, skipped = (0, 1), 2, 0
    if piped and (count := len(split(first))) in _ASPEC_WIDTHS:
        languages, columns, width = _ASPEC_LANGUAGES, (count - 2, count - 1), count
    elif not piped:
        headings = [cell.strip('" ') for cell in first.rstrip().split("\t")]
        if header := _read_header(headings, wanted):
            languages, columns = header
            width, skipped = len(headings), start + 1
            if first.startswith('"'):  # a program that quotes its header quotes every cell
                split = _split_quoted

    def units() -> Iterator[RawUnit]:
        src, tgt = columns
        for number, line in islice(enumerate(lines, 1), skipped, None):
            row = split(line)
            if len(row) != width:
                if not line.strip(" "):
                    row = [""] * width
                elif len(row) < width or any(row[width:]):
                    between = "' ||| '" if piped else "a tab"
                    remedy = f"put {between} between source and target"
                    raise InputError(f"{len(row)} fields, not {width}; {remedy}", file, number)
            yield RawUnit(row[src], row[tgt], number)

    return [Part(languages, units())]


def _read_header(headings: list[str], wanted: Wanted) -> tuple[Declared, tuple[int, int]] | None:
    """The two languages and their columns; None if the line is text."""
    if [heading.lower() for heading in headings] in _UNNAMED_HEADERS:
        return (None, None), (0, 1)
    tags = [heading for heading in headings if Language.named(heading)]
    if len(tags) > 2:
        tags = [tag for tag in tags if not wanted.may_be_numbering(tag)]
    if not wanted.are_languages(tags):
        return None
    if len(tags) > 2:
        tags = [best_match(tag, tags) or tag for tag in wanted.choose(tags)]
    return (tags[0], tags[1]), (headings.index(tags[0]), headings.index(tags[1]))


def _split_pipes(line: str) -> list[str]:
    return [field.strip(" ") for field in _PIPES.split(line)]


def _split_tabs(line: str) -> list[str]:
    """Only doubled quotation marks show that a spreadsheet, and not the author, quoted a cell."""
    cells = line.split("\t")
    if '""' not in line:
        return cells
    return [_unquoted(cell) if '""' in cell and cell != '""' else cell for cell in cells]


def _split_quoted(line: str) -> list[str]:
    return [_unquoted(cell) for cell in line.split("\t")]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell
