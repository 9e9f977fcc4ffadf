"""The place of a term in a text, and the edits that put it there."""

from collections.abc import Iterable
from typing import NamedTuple

MASCULINE, FEMININE, NEUTER = "m", "f", "n"


class Edit(NamedTuple):
    """New text for the characters `start:end`."""

    start: int
    end: int
    text: str


Rewrite = tuple[Edit, ...]  # one way to fill a slot; its edits do not overlap


class Slot(NamedTuple):
    """The words `start:end` of a text, which are to give way to a term."""

    text: str
    start: int
    end: int
    term: str  # in its dictionary form
    is_plural: bool | None = None  # in the source, if that is known
    genders: str = ""  # those that the term may have

    @property
    def old(self) -> str:
        """The words that go."""
        return self.text[self.start : self.end]

    def filled(self, form: str) -> Edit:
        """The edit that writes a form of the term, with the capitals of the old words."""
        return Edit(self.start, self.end, with_capitals_of(self.old, form, self.text.isupper()))


def with_capitals_of(old: str, new: str, all_are_capitals: bool = False) -> str:
    """A capital at the start is kept, unless it is an abbreviation's."""
    if all_are_capitals and old.isupper():
        return new.upper()
    first = old.partition(" ")[0]
    is_capitalised = first[:1].isupper() and (len(first) == 1 or not first.isupper())
    return new[:1].upper() + new[1:] if is_capitalised else new


def applied(text: str, edits: Iterable[Edit]) -> str:
    """The text after the edits."""
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text
