"""A text as a model and a grammar read it, with the way back to its markup."""

import html
from dataclasses import dataclass

from ...languages.substitution.slot import Edit
from ...markup.recognising import STANDS_FOR_A_WORD, Kind
from ...markup.segments import Segment
from ...records import Span

_PLACEHOLDER = "X"
_VANISHES = (Kind.TAG, Kind.ACCESS_KEY, Kind.RUBY)


@dataclass(frozen=True)
class View:
    """Tags and access keys are gone, and a letter stands for each placeholder."""

    segment: Segment
    text: str
    spans: list[Span]  # of each character, in the segment
    fixed: frozenset[int]  # the characters that stand for protected parts

    @classmethod
    def of(cls, raw: str) -> View:
        """Of a text with its markup."""
        segment, position = Segment.of(raw), 0
        characters: list[str] = []
        spans: list[Span] = []
        fixed = set()
        for part in (*segment.protected, None):
            end = part.start if part else len(raw)
            characters += raw[position:end]
            spans += zip(range(position, end), range(position + 1, end + 1))
            if part is None or part.kind is Kind.NUMBER:
                position = end
                continue
            position, letter = part.end, html.unescape(segment.text_of(part))
            if part.kind in _VANISHES:
                continue
            if len(letter) > 1 or not letter.isalpha():
                fixed.add(len(characters))
                letter = _PLACEHOLDER if part.kind in STANDS_FOR_A_WORD else " "
            characters.append(letter)
            spans.append((part.start, part.end))
        return cls(segment, "".join(characters), spans, frozenset(fixed))

    def raw_span(self, span: Span) -> Span:
        """Where some of its characters are in the segment. An empty span follows its character."""
        start, end = span
        if start == end:
            return (self.spans[start - 1][1],) * 2 if start else (0, 0)
        return self.spans[start][0], self.spans[end - 1][1]

    def span_of(self, raw_span: Span) -> Span:
        """The inverse of `raw_span`."""
        inside = [
            k for k, (start, _) in enumerate(self.spans) if raw_span[0] <= start < raw_span[1]
        ]
        return (inside[0], inside[-1] + 1) if inside else (0, 0)

    def raw_edit(self, edit: Edit) -> Edit | None:
        """The same edit of the segment; None if it would take markup away.

        An access key moves to the same letter of the new words, or else to their first.
        """
        start, end = self.raw_span((edit.start, edit.end))
        text = edit.text
        parts = [self.segment.protected[k] for k in self.segment.indices_in((start, end))]
        if not self.fixed.isdisjoint(range(edit.start, edit.end)):
            return None
        for part in parts:
            if part.kind is Kind.ACCESS_KEY and part.end - part.start == 1:
                at = max(text.lower().find(self.segment.text[part.end].lower()), 0)
                text = text[:at] + self.segment.text_of(part) + text[at:]
            elif part.kind is not Kind.PLACEHOLDER:  # which here is a letter's entity
                return self._trimmed(edit)
        return Edit(start, end, text)

    def _trimmed(self, edit: Edit) -> Edit | None:
        """An edit with a tag inside may be possible without its last character, such as a space."""
        if edit.text and edit.text[-1] == self.text[edit.end - 1] and edit.end - edit.start > 1:
            return self.raw_edit(Edit(edit.start, edit.end - 1, edit.text[:-1]))
        return None
