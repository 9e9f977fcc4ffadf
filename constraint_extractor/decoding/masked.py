"""A sentence without its markup, and what is needed to put that back."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ..matching.matcher import Rule
from ..records import Sentence, Span
from .line_terms import RequiredTerm

# A placeholder that a program fills by its order, such as `%s` or `{}`.
UNNUMBERED = re.compile(r"%[-+#0-9.*]*(?:hh?|ll?|z)?[a-zX@]|\{(?:[!:][^{}]*)?\}")


@dataclass
class Element:
    """A pair of tags around `start:end` of the masked text; or a single mark, at `start`."""

    opening: str
    start: int
    end: int
    closing: str | None = None
    children: list["Element"] = field(default_factory=list)
    space_before: bool = False  # of a single mark, in the source
    space_after: bool = False
    shown: str = ""  # the character that the model sees for an entity
    parts_words: bool = False  # as `<br/>` does


class StandIn(NamedTuple):
    """What the model sees in place of a protected part, and where in the masked text."""

    name: str
    original: str
    span: Span


@dataclass(frozen=True)
class Masked:
    """Its positions are those of the masked text, `sentence.src`."""

    sentence: Sentence
    stand_ins: list[StandIn]
    elements: list[Element]
    access_keys: list[tuple[str, str]]  # each mark, and the letter after it
    has_words: bool  # there is something to translate
    in_order: list[str]  # the UNNUMBERED placeholders
    block_edges: set[int]  # where a paragraph, a cell or the like starts or ends
    line_breaks: set[int]
    tight_breaks: set[str]  # the tags that part words though no space stands beside them

    @cached_property
    def cuts(self) -> set[int]:
        """Where the masked text had a mark."""
        cuts, waiting = set(), list(self.elements)
        while waiting:
            element = waiting.pop()
            cuts |= {element.start, element.end}
            waiting += element.children
        return cuts

    def required(self) -> list[RequiredTerm]:
        """The stand-ins as terms. Those for `in_order` keep their order."""
        free: list[RequiredTerm] = []
        chained: list[RequiredTerm] = []
        for name, original, span in self.stand_ins:
            term = RequiredTerm((name,), Rule.LETTER_FOR_LETTER, 1, name, (span,))
            if UNNUMBERED.match(original):
                chained.append(replace(term, ordered=bool(chained)))
            else:
                free.append(term)
        return free + chained


def trimmed(text: str, span: Span) -> Span:
    """A span without the spaces at its ends."""
    inside = text[span[0] : span[1]]
    start = span[0] + len(inside) - len(inside.lstrip())
    return start, start + len(inside.strip())
