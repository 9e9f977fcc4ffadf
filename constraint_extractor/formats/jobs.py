"""A job: a file with blanks for translations, which is written again once they are filled."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from .inline import Piece
from .units import Declared


class Blank(NamedTuple):
    """A segment or a message that has no translation yet."""

    name: str
    languages: Declared
    sources: list[list[Piece]]  # one, or one for each plural form
    # Takes a translation for each source. False if the file's format forbids one of them.
    fill: Callable[[list[list[Piece]], tuple[str, str]], bool]


class Job(Protocol):
    """An XLIFF or PO file, read whole."""

    languages: list[Declared]  # of each of its segments or messages, blank or not

    def blanks(self, tgt_lang: str) -> list[Blank]:
        """What there is to translate into this language."""

    def to_bytes(self) -> bytes:
        """The file with the blanks that were filled, and all else as it was."""
