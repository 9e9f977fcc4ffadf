"""What the reader of each glossary format gives: entries, made from each concept's terms."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..records import Annotation, Entry
from .statuses import APPROVED, FORBIDDEN, REJECTED


class Listed(NamedTuple):
    """An entry as a file lists it. It may lack a side."""

    line: int
    entry: Entry
    annotation: Annotation | None = None
    turned: bool = False  # its status was written for the other direction


class Listing(NamedTuple):
    """A glossary file's content in two of its languages."""

    languages: tuple[str, str]
    rows: list[Listed]
    note_headings: tuple[str, ...] = ()
    is_bare: bool = False  # a table with no header


class Designation(NamedTuple):
    """One of the terms that a concept has in a language."""

    text: str
    status: str = ""
    pos: str = ""
    cells: dict[str, str] | None = None  # under our own headings, in a file that we wrote


def pairs_of(
    sources: Sequence[Designation], targets: Sequence[Designation]
) -> Iterator[tuple[Designation, Designation]]:
    """Every source term with every target term, the preferred first. A missing side is empty.

    A text may use a forbidden source term all the same, and it then has the same translation.
    """
    sources = [term for term in sources if term.text] or [Designation("")]
    targets = [term for term in targets if term.text] or [Designation("")]
    if len(targets) > 1:
        targets.sort(key=lambda term: term.status != APPROVED)
    for source in sources:
        for target in targets:
            is_rejected = source.status == REJECTED and target.status != FORBIDDEN
            yield source, target._replace(status=REJECTED) if is_rejected else target


def with_bans_turned(rows: list[Listed]) -> list[Listed]:
    """Make sense of forbidden rows that are read from their target to their source.

    `安全弁, relief tap, forbidden` forbids "relief tap", not 安全弁. So, read from English, it bans
    安全弁 only if another row gives "relief tap" a better translation. Failing that, it is one more
    name for 安全弁 if another row knows 安全弁, and is otherwise left without a translation.
    """
    if not any(row.turned and row.entry.banned for row in rows):
        return rows
    good = [row.entry for row in rows if not row.entry.banned and not row.entry.rejected]
    sources, targets = {entry.src for entry in good}, {entry.tgt for entry in good}
    turned = []
    for row in rows:
        entry = row.entry
        if row.turned and entry.banned and entry.src and entry.src not in sources:
            entry = Entry(entry.src, entry.tgt if entry.tgt in targets else "")
        turned.append(row._replace(entry=entry))
    return turned
