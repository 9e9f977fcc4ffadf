"""A segment: a unit of text, the parts of it that are not language, and where it came from."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..records import Span
from .recognising import STANDS_FOR_A_WORD, Kind, Protected, protected_parts

_VANISHES = (Kind.TAG, Kind.ACCESS_KEY, Kind.RUBY)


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


@dataclass(frozen=True, slots=True)
class Segment:
    """Text with its protected parts, which are in order and do not overlap."""

    text: str
    protected: tuple[Protected, ...] = ()
    origin: Origin | None = None
    # Numbers that its placeholders stand for, as ("%d", 1) does in the singular of a message.
    examples: tuple[tuple[str, int], ...] = ()
    max_length: int | None = None  # of its translation, in visible characters
    context: str = ""  # what tells it from another with its text: a `msgctxt`, or a plural form
    is_printf: bool | None = None  # whether it is a format string, if its file says

    @classmethod
    def of(cls, text: str, origin: Origin | None = None) -> Segment:
        """The text with the protected parts that can be recognised in it."""
        return cls(text, protected_parts(text), origin)

    def text_of(self, part: Protected) -> str:
        """The characters of one of its protected parts."""
        return self.text[part.start : part.end]

    def indices_in(self, span: Span) -> range:
        """The indices of the protected parts that start in a span."""
        first, last = (bisect_left(self.protected, at, key=lambda part: part.start) for at in span)
        return range(first, last)

    def slice(self, span: Span) -> Segment:
        """A span that cuts no protected part. A tag whose partner is outside it has none."""
        start, end = span
        inside = self.indices_in(span)
        parts = []
        for index in inside:
            part = self.protected[index]
            has_partner = part.partner is not None and part.partner in inside
            partner = (part.partner or 0) - inside.start if has_partner else None
            parts.append(Protected(part.start - start, part.end - start, part.kind, partner))
        return Segment(self.text[start:end], tuple(parts), examples=self.examples)

    def with_parts(self, new: Iterable[Protected]) -> Segment:
        """The segment with more protected parts, in place of those that start inside them.

        A new part's `partner` is an index among the new ones.
        """
        added = list(new)
        if not added:
            return self
        replaced = {index for part in added for index in self.indices_in((part.start, part.end))}
        linked = [
            (part, None if part.partner is None else parts[part.partner])
            for parts, skipped in ((self.protected, replaced), (added, set()))
            for index, part in enumerate(parts)
            if index not in skipped
        ]
        linked.sort(key=lambda link: link[0].start)
        indices = {part: index for index, (part, _) in enumerate(linked)}
        parts = (part._replace(partner=other and indices.get(other)) for part, other in linked)
        return replace(self, protected=tuple(parts))

    def masked(self, word: str = "X", other: str = " ") -> str:
        """The text with a character repeated over each part, so that all offsets stay.

        It is `word` for a part that stands for a word or a number, and `other` for the rest.
        """
        characters = list(self.text)
        for start, end, kind, _ in self.protected:
            is_word = kind in STANDS_FOR_A_WORD or kind is Kind.NUMBER
            characters[start:end] = (word if is_word else other) * (end - start)
        return "".join(characters)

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
