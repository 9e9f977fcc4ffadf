"""Findings in a spreadsheet, where a reviewer marks those that are no faults."""

from collections.abc import Iterable, Iterator, Sequence

from ..errors import InputError
from ..formats.files import File
from ..formats.table import unguard
from ..formats.xlsx import read_xlsx, xlsx_bytes
from .findings import Finding
from .kinds import FORBIDDEN, MARKUP, MISSING, NUMBER

ACCEPTED = "accepted"
COLUMNS = (
    *("kind", "file", "unit", "term", "expected", "found", "message"),
    *("severity", ACCEPTED, "src", "tgt"),
)
Key = tuple[str, ...]
_YES, _NO = "yes", ("", "no", "n", "false", "0", "-", "nein", "non", "いいえ", "×")
_COMPARED = 30_000  # characters of a text; a cell holds few more
# A unit has one finding of each other kind, whose words may differ from run to run.
_ABOUT_A_PART = (MISSING, FORBIDDEN, MARKUP, NUMBER)


def key_of(finding: Finding) -> Key:
    """What makes it the same finding, wherever its unit has moved."""
    return _key(vars(finding))


def accepted_in(file: File) -> set[Key]:
    """The findings that are marked in any sheet of a workbook."""
    sheets = list(_sheets_of_findings(file))
    if not sheets:
        raise InputError("it is not a sheet from `check`, or it has lost a column", file)
    return {_key(row) for rows in sheets for row in rows if _is_marked(row)}


def holds_marks(file: File) -> bool:
    """Whether a reviewer has marked its first sheet."""
    return any(map(_is_marked, next(_sheets_of_findings(file), ())))


def workbook(findings: Sequence[Finding], accepted: Sequence[Finding]) -> bytes:
    """Those that are accepted are on a second sheet, so that the next check has them too."""
    more = {"Accepted": _rows(accepted, _YES)} if accepted else {}
    return xlsx_bytes(_rows(findings, ""), "Findings", {ACCEPTED: [_YES, "no"]}, more_sheets=more)


def _rows(findings: Iterable[Finding], mark: str) -> list[Sequence[str]]:
    cells = (vars(finding) | {ACCEPTED: mark} for finding in findings)
    return [COLUMNS, *([row[column] for column in COLUMNS] for row in cells)]


def _sheets_of_findings(file: File) -> Iterator[list[dict[str, str]]]:
    for sheet in read_xlsx(file):
        rows = ([str(cell) for cell in cells] for _, cells in sheet)
        # A reviewer may have put a title above the headings.
        for cells in rows:
            header = [cell.strip().lower() for cell in cells]
            if {"kind", "term", "found", ACCEPTED, "src", "tgt"}.issubset(header):
                yield [dict(zip(header, map(unguard, row))) for row in rows]


def _is_marked(row: dict[str, str]) -> bool:
    return row.get(ACCEPTED, "").strip().lower() not in _NO


def _key(row: dict[str, str]) -> Key:
    names = ["kind", "src", "tgt"] + ["term", "found"] * (row.get("kind") in _ABOUT_A_PART)
    return tuple(" ".join(row.get(name, "")[:_COMPARED].split()).lstrip("'") for name in names)
