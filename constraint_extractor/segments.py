"""A segment: a unit of text, the parts of it that are not language, and where it came from."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple

from .markup import STANDS_FOR_A_WORD, Kind, Protected, protected_parts

_VANISHES = (Kind.TAG, Kind.ACCESS_KEY)


class Origin(NamedTuple):
    """Where a segment stands, and what its file says of it."""

    file: str = ""
    unit: str = ""  # the unit's id, or its line number
    state: str = ""


class Prose(NamedTuple):
    """A segment's words alone, with the way back to the segment's own offsets."""

    text: str
    offsets: list[int]  # for each character, where it stands in the segment's text

    def raw_span(self, start: int, end: int) -> tuple[int, int]:
        """The span of the segment's text that the characters `start:end` came from."""
        return self.offsets[start], self.offsets[end - 1] + 1

    def position(self, raw_offset: int) -> int:
        """The first character that comes from this offset of the segment's text, or after it."""
        return bisect_left(self.offsets, raw_offset)


@dataclass(frozen=True)
class Segment:
    """Text with its protected parts, which are in order and do not overlap."""

    text: str
    protected: tuple[Protected, ...] = ()
    origin: Origin | None = None

    @classmethod
    def of(cls, text: str, origin: Origin | None = None) -> "Segment":
        """The text with the protected parts that can be recognised in it."""
        return cls(text, protected_parts(text), origin)

    @property
    def visible(self) -> str:
        """What a reader sees: the text without its tags and access keys."""
        return self._without((Kind.BREAK,)).text

    @property
    def plain(self) -> str:
        """The text without any protected part. One that stands for a word leaves a space."""
        return self._without((Kind.BREAK, Kind.NUMBER, *STANDS_FOR_A_WORD)).text

    def prose(self) -> Prose:
        """What an analyser reads: `plain`, but with its numbers."""
        return self._without((Kind.BREAK, *STANDS_FOR_A_WORD))

    def _without(self, blanked: tuple[Kind, ...]) -> Prose:
        """Tags and access keys dropped, and a space for each part of the `blanked` kinds."""
        pieces: list[str] = []
        offsets: list[int] = []
        position = 0
        for part in self.protected:
            if part.kind not in blanked and part.kind not in _VANISHES:
                continue
            pieces.append(self.text[position : part.start])
            offsets += range(position, part.start)
            if part.kind in blanked:
                pieces.append(" ")
                offsets.append(part.start)
            position = part.end
        pieces.append(self.text[position:])
        offsets += range(position, len(self.text))
        return Prose("".join(pieces), offsets)
