"""The meaning of a table's columns that hold no terms."""

from dataclasses import dataclass, field

from ..table import cell_at, column_letters
from ..tags import best_match
from .headerless import are_statuses
from .headings import Heading, Holds
from .layout import Layout
from .sheet import DETAILS, FINGERPRINT, OWN_HEADINGS, POS, STATISTICS, STATUS, one_line


@dataclass(frozen=True)
class Columns:
    """Which columns are about what."""

    # By the column of the term that they are about, or None for the whole row.
    about: dict[int | None, list[tuple[int, Holds]]] = field(default_factory=dict)
    own: dict[str, int] = field(default_factory=dict)  # those of a sheet that we wrote
    notes: dict[int, str] = field(default_factory=dict)  # the others, with their headings


def other_columns(layout: Layout) -> Columns:
    """Give each its meaning."""
    headings, terms = layout.headings, {*layout.sources, *layout.targets}
    if not headings:
        about = [(k, Holds.USAGE) for k in layout.remarks]
        comments = [k for k in layout.remarks if not are_statuses(layout.rows, k)]
        return Columns({None: about}, notes=dict.fromkeys(comments, "comment"))
    columns = Columns(own=_own_columns(headings))
    width = max((len(cells) for _, cells in layout.rows), default=0)
    for k, heading in enumerate(headings + [Heading("")] * (width - len(headings))):
        if k in terms or k in columns.own.values():
            continue
        owners = _owners(k, layout) if heading.is_about_a_term else []
        for owner in owners:
            columns.about.setdefault(owner, []).append((k, heading.holds))
        is_remark = heading.holds is Holds.USAGE and owners == [None]
        is_used = heading.text or any(cell_at(cells, k) for _, cells in layout.rows)
        if is_used and (is_remark or not heading.is_about_a_term):
            columns.notes[k] = _note_heading(heading, k, columns.notes)
    return columns


def _owners(column: int, layout: Layout) -> list[int | None]:
    """The columns of terms that a status or a part of speech is about; None for the whole row."""
    headings, sides = layout.headings, (layout.sources, layout.targets)
    heading = headings[column]
    if heading.language:
        found = best_match(heading.language, layout.languages)
        return list(sides[layout.languages.index(found)]) if found else []
    if heading.side:
        return list(sides[(heading.side is Holds.TARGET) != layout.turned])
    terms = [k for k, h in enumerate(headings) if h.names_language or k in sides[0] + sides[1]]

    def term_before(k: int) -> int:
        return max((term for term in terms if term < k), default=-1)

    alike = [k for k, other in enumerate(headings) if other.holds is heading.holds]
    follows_each_term = len(set(map(term_before, alike)) - {-1}) > 1
    return [term_before(column)] if follows_each_term else [None]


def _own_columns(headings: list[Heading]) -> dict[str, int]:
    """The columns of a sheet that we wrote. In any other, a `frequency` is just a note."""
    own = {h.own: k for k, h in reversed(list(enumerate(headings))) if h.own}
    statistics, details = own.keys() & STATISTICS, own.keys() & DETAILS
    has_shares = "coverage" in statistics or "share" in statistics
    if FINGERPRINT not in own and not (has_shares and len(details) > 1):
        return {}
    return {name: k for name, k in own.items() if name not in (STATUS, POS)}


def _note_heading(heading: Heading, column: int, taken: dict[int, str]) -> str:
    """A heading that no other column of our sheets has."""
    text = one_line(heading.text)
    is_taken = text in taken.values() or text.lower() in OWN_HEADINGS
    return f"{text or 'column'} {column_letters(column)}" if is_taken or not text else text
