"""What the reader of each memory format gives: parts, each a run of units in one language pair."""

from collections.abc import Iterator
from typing import NamedTuple

from ..languages import Declared

# A unit's state, whatever its format calls it.
TRANSLATED = "translated"
MACHINE = "machine"  # translated by a machine, and not yet reviewed
FINAL = "final"  # signed off, or locked
UNTRANSLATED = "untranslated"  # the target is empty, or only a copy of the source
FUZZY = "fuzzy"  # the target is a guess, or was rejected
EXCLUDED = "not to be translated"


class Conditions(NamedTuple):
    """What a file says of a unit's translation. These become fields of its source's `Segment`."""

    examples: tuple[tuple[str, int], ...] = ()  # only for a form that may leave its count out
    max_length: int | None = None
    context: str = ""
    is_printf: bool | None = None


class RawUnit(NamedTuple):
    """A unit as its file has it. The texts are plain, and on one line."""

    src: str
    tgt: str
    name: str | int  # its id, or its line number
    state: str = TRANSLATED
    tagged: tuple[str, str] | None = None  # the two texts with their inline codes, if they differ
    unused: str = ""  # the plain target of a unit whose state leaves `tgt` empty
    conditions: Conditions | None = None


class Part(NamedTuple):
    """A file's units, or those of them that share a language pair."""

    languages: Declared
    units: Iterator[RawUnit]
    by_role: bool = False  # the sides are the file's own source and target, not just two columns
