"""The list of what `fix` changed and what it left, for a reviewer."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import InputError
from ...formats.files import File
from ...formats.table import unguard
from ...formats.xlsx import read_xlsx, xlsx_bytes
from ...phrasing import counted
from .results import Fixed

FIXED, PARTLY_FIXED, LEFT, LOCKED = "fixed", "partly fixed", "left", "locked"


class Revision(NamedTuple):
    """A translation that had a fault of terms."""

    file: str
    unit: str
    outcome: str
    terms: str  # of the source
    changes: str
    problem: str
    src: str
    before: str
    after: str

    @classmethod
    def of(cls, file: str, unit: str, src: str, before: str, fixed: Fixed) -> Revision:
        """The row for one translation."""
        outcome = LEFT if not fixed.changes else PARTLY_FIXED if fixed.problem else FIXED
        terms = ", ".join(dict.fromkeys(change.term for change in fixed.changes if change.term))
        changes = "; ".join(map(str, fixed.changes))
        return cls(file, unit, outcome, terms, changes, fixed.problem, src, before, fixed.text)

    @property
    def needs_a_person(self) -> bool:
        """Whether a fault is left that we were free to fix."""
        return self.outcome in (LEFT, PARTLY_FIXED)


def summary(revisions: Sequence[Revision], total: int, noun: str) -> str:
    """The counts in one line."""
    counts = Counter(revision.outcome for revision in revisions)
    text = f"fixed {counts[FIXED] + counts[PARTLY_FIXED]:,} of {counted(total, noun)}"
    if faulty := counts[LEFT] + counts[PARTLY_FIXED]:
        text += f"; {faulty:,} still lack a term or have a forbidden one"
    if counts[LOCKED]:
        text += f"; {counts[LOCKED]:,} with such faults are locked"
    return text


def changes_workbook(revisions: Sequence[Revision]) -> bytes:
    """A sheet with a row for each."""
    return xlsx_bytes([Revision._fields, *revisions], "Changes")


def read_changes(file: File) -> list[Revision]:
    """The rows of that sheet."""
    rows = [list(map(str, cells)) for sheet in read_xlsx(file)[:1] for _, cells in sheet]
    if not rows or not set(Revision._fields) <= set(rows[0]):
        raise InputError("it is not a sheet from `fix --changes`", file)
    records = (dict(zip(rows[0], map(unguard, row))) for row in rows[1:] if any(row))
    return [Revision._make(each.get(name, "") for name in Revision._fields) for each in records]
