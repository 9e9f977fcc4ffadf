"""What stands beside a term, in a table's cells or in the elements of a term base."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from .headings import Holds, read_heading
from .sheet import one_line
from .statuses import FORBIDDEN, known_status, read_flag, read_pos, read_status

Notes = tuple[tuple[str, str], ...]  # (heading, text)
_BETWEEN_TERMS = re.compile(r"[;；|、\n]")  # in a cell that lists forbidden terms
_BETWEEN_FLAGS = re.compile(r"\s*[;,]\s*")
_FORBIDDING_FLAGS = {"NonTerm", "forbidden"}  # memoQ's and Weblate's
_READ_ONLY_FLAG = "read-only"  # Weblate's


class Field(NamedTuple):
    """A cell or an element that is about a term."""

    holds: Holds
    text: str
    place: str  # for a message, such as "in cell C2"
    line: int


class Designation(NamedTuple):
    """One of the terms that a concept has in a language. With no text, it is about all of them."""

    text: str
    status: str = ""
    pos: str = ""
    is_untranslatable: bool = False
    forbidden_terms: tuple[str, ...] = ()  # that are listed beside it
    notes: Notes = ()
    own_cells: dict[str, str] | None = None  # under our own headings, in a file that we wrote


def designation_of(text: str, fields: Iterable[Field]) -> Designation:
    """A term, with what these fields say of it."""
    status = remarked_status = pos = ""
    is_forbidden = is_untranslatable = False
    listed: list[str] = []
    for holds, cell, place, line in fields:
        if not cell:
            continue
        if holds is Holds.POS:
            pos = read_pos(cell)
        elif holds is Holds.STATUS:
            status = read_status(cell, place, line) or status
            is_forbidden |= status == FORBIDDEN
        elif holds is Holds.USAGE:
            flags = _BETWEEN_FLAGS.split(cell)
            is_forbidden |= not _FORBIDDING_FLAGS.isdisjoint(flags)
            is_untranslatable |= _READ_ONLY_FLAG in flags
            remarked_status = known_status(cell) or remarked_status
        elif holds is Holds.TRANSLATABLE:
            is_untranslatable |= read_flag(cell) is False
        elif holds is Holds.UNTRANSLATABLE:
            is_untranslatable |= read_flag(cell) is True
        elif read_flag(cell) or known_status(cell) == FORBIDDEN:
            is_forbidden = True
        elif read_flag(cell) is None:
            listed += map(one_line, _BETWEEN_TERMS.split(cell))
    status = FORBIDDEN if is_forbidden else status or remarked_status
    return Designation(text, status, pos, is_untranslatable, tuple(listed))


def from_named_fields(
    text: str, named: Iterable[tuple[str, str, int]], language: str = ""
) -> Designation:
    """The same for (name, text, line). All other fields become notes, under the term's language.

    A whole concept has no `language`. Its status is that of its editing, so it is only a note.
    """
    fields, notes = [], []
    for name, cell, line in named:
        heading = read_heading(name)
        is_read = heading.is_about_a_term and bool(language or heading.holds is not Holds.STATUS)
        if is_read:
            fields.append(Field(heading.holds, cell, f"in '{name}'", line))
        if cell and (not is_read or heading.holds is Holds.USAGE):
            notes.append((_note_heading(name, language), cell))
    return designation_of(text, fields)._replace(notes=tuple(notes))


def _note_heading(name: str, language: str) -> str:
    """A heading that, in a sheet, will not be taken for one that has a meaning."""
    heading = f"{name} ({language})" if language else name
    understood = read_heading(heading)
    has_meaning = understood.is_over_terms or understood.is_about_a_term or understood.own
    return f"{name} note" if has_meaning else heading


def joined_notes(*groups: Notes) -> Notes:
    """With each heading once, over all of its different texts."""
    texts: dict[str, dict[str, None]] = {}
    for notes in groups:
        for heading, text in notes:
            texts.setdefault(heading, {})[text] = None
    return tuple((heading, "; ".join(own)) for heading, own in texts.items())
