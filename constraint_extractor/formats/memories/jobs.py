"""A job: a file with blanks for translations, which is written again once they are filled."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple, Protocol

from ..languages import Declared
from .inline import Piece

MAX_JOB_BYTES = 500 << 20


class Form(NamedTuple):
    """A text to translate: a unit's source, or that of one of its plural forms."""

    pieces: list[Piece]
    examples: tuple[tuple[str, int], ...] = ()  # see `Segment`


class Blank(NamedTuple):
    """A segment or a message that has no translation yet. It is good until the next is read."""

    name: str
    languages: Declared
    forms: list[Form]
    # Takes a translation for each form, the languages, and a note for the reviewer or "".
    # False if the file's format forbids one of the translations.
    fill: Callable[[list[list[Piece]], tuple[str, str], str], bool]
    max_length: int | None = None  # of a translation, in characters


class Translated(NamedTuple):
    """A segment or a message that has a translation. It is good until the next is read."""

    name: str
    languages: Declared
    forms: list[tuple[str, str]]  # each source and translation, with tags for their codes
    # Takes a new text for each form, and a note for the reviewer; and marks the unit for review.
    # False if the file's format forbids one of the texts.
    revise: Callable[[list[str], str], bool]
    is_locked: bool = False
    max_length: int | None = None


class Delivery(Protocol):
    """A file whose translations are to be revised."""

    languages: Counter[Declared]

    def translated(self, languages: tuple[str, str]) -> Iterator[Translated]:
        """What it has from the first language into the second."""

    def write(self, stream: IO[bytes]) -> None:
        """The file with the units that were revised, and all else as it was."""


class Job(Protocol):
    """A file to be filled. It keeps its bytes, and reads one unit of them at a time."""

    languages: Counter[Declared]  # how many segments or messages, blank or not, are in each pair

    def blanks(self, tgt_lang: str) -> Iterator[Blank]:
        """What there is to translate into this language."""

    def write(self, stream: IO[bytes]) -> None:
        """The file with the blanks that were filled, and all else as it was."""
