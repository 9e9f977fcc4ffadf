"""A sentence as a model reads it, and what is needed to put its markup back."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ..records import Span

_MOST_RUNS = 40  # with more, tags are placed by their position alone, so that time stays linear


@dataclass
class Element:
    """A pair of tags around `start:end` of the hidden text; or a single mark, at `start`."""

    opening: str
    start: int
    end: int
    closing: str | None = None
    children: list[Element] = field(default_factory=list)
    space_before: bool = False  # of a single mark, in the source
    space_after: bool = False
    shown: str = ""  # the character that the model sees for an entity
    follows_its_word: bool = False  # a single mark that moves with the word that it is written onto


class Placeholder(NamedTuple):
    """What the model sees in place of a protected part, and where in the hidden text."""

    name: str
    original: str
    span: Span


@dataclass(frozen=True)
class Hidden:
    """A sentence whose markup is hidden. All spans are those of its `text`."""

    text: str
    positions: list[int]  # for each character of the source, its place in `text`
    originals: list[str]  # the text of each protected part
    placeholders: list[Placeholder]
    elements: list[Element]
    access_keys: list[tuple[str, str]]  # each mark, and the letter after it
    in_order: list[str]  # the parts that a program fills by their order, such as `%s`
    tight_breaks: set[str]  # the tags that part words though no space stands beside them

    def span_of(self, source_span: Span) -> Span | None:
        """Where a span of the source is in the text, if any of it is left."""
        start = self.positions[source_span[0]]
        end = min(self.positions[source_span[1] - 1] + 1, len(self.text))
        return (start, end) if start < end else None

    @cached_property
    def runs(self) -> list[Span]:
        """The stretches of the text between its marks; none if no mark needs to be placed."""
        cuts, waiting = {0, len(self.text)}, list(self.elements)
        while waiting:
            element = waiting.pop()
            cuts |= {element.start, element.end}
            waiting += element.children
        spans = (trimmed(self.text, span) for span in pairwise(sorted(cuts)))
        runs = [(start, end) for start, end in spans if start < end]
        return runs if 1 < len(runs) <= _MOST_RUNS else []


def trimmed(text: str, span: Span) -> Span:
    """A span without the spaces at its ends."""
    inside = text[span[0] : span[1]]
    start = span[0] + len(inside) - len(inside.lstrip())
    return start, start + len(inside.strip())
