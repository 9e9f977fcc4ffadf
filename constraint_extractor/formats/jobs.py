"""A job: a file with blanks for translations, which is written again once they are filled."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from .inline import Piece
from .units import Declared


class Form(NamedTuple):
    """A text to translate: a unit's source, or that of one of its plural forms."""

    pieces: list[Piece]
    examples: tuple[tuple[str, int], ...] = ()  # see `Segment`


class Blank(NamedTuple):
    """A segment or a message that has no translation yet."""

    name: str
    languages: Declared
    forms: list[Form]
    # Takes a translation for each form, the languages, and a note for the reviewer or "".
    # False if the file's format forbids one of the translations.
    fill: Callable[[list[list[Piece]], tuple[str, str], str], bool]
    max_length: int | None = None  # of a translation, in characters


class Job(Protocol):
    """An XLIFF or PO file, read whole."""

    languages: list[Declared]  # of each of its segments or messages, blank or not

    def blanks(self, tgt_lang: str) -> list[Blank]:
        """What there is to translate into this language."""

    def to_bytes(self) -> bytes:
        """The file with the blanks that were filled, and all else as it was."""
