"""The selectors of ICU's and Java's messages, such as `{n, plural, one {…} other {…}}`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..records import Span

PLURAL, ORDINAL, SELECT, CHOICE = "plural", "selectordinal", "select", "choice"
_HEAD = re.compile(
    rf"\{{\s*(?P<argument>[\w.-]{{1,60}})\s*,\s*(?P<kind>{PLURAL}|{ORDINAL}|{SELECT}|{CHOICE})\s*,"
    r"(?:\s*offset:\s*(?P<offset>[0-9]{1,3}))?"
)
_KEY = re.compile(r"(\s*)([^\s{}]+)\s*\{")
_LIMIT = re.compile(r"\s*-?(?:[0-9.]+|∞)\s*[#<≤]")  # a branch of a choice begins with its limit
# A brace between apostrophes is text, as in `'{'`.
_BRACE = re.compile(r"'[{}]+'|[{}]")


@dataclass(frozen=True)
class Selector:
    """A part of a message whose text depends on an argument."""

    span: Span
    head: str  # as it is written: `{n, plural, offset:1`
    argument: str
    kind: str
    offset: int
    branches: dict[str, str]  # by their keys, such as `one` and `=0`; in a choice, `0#` and `1<`
    indent: str = " "  # what stands before each key
    tail: str = "}"

    def written(self, branches: dict[str, str]) -> str:
        """The selector with other branches."""
        if self.kind == CHOICE:
            return self.head + "|".join(key + text for key, text in branches.items()) + self.tail
        parts = (f"{self.indent}{key} {{{text}}}" for key, text in branches.items())
        return self.head + "".join(parts) + self.tail


def selectors_in(text: str) -> Iterator[Selector]:
    """The well-formed selectors that are not inside another, in order."""
    if not _HEAD.search(text):
        return
    closers, position = _closers(text), 0
    while head := _HEAD.search(text, position):
        selector = _parse(text, head, closers) if head.start() in closers else None
        position = selector.span[1] if selector else head.end()
        if selector:
            yield selector


def _closers(text: str) -> dict[int, int]:
    """For the place of each `{` that is closed, that of its `}`."""
    closers, unclosed = {}, []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            unclosed.append(brace.start())
        elif brace[0] == "}" and unclosed:
            closers[unclosed.pop()] = brace.start()
    return closers


def _parse(text: str, head: re.Match[str], closers: dict[int, int]) -> Selector | None:
    position, end = head.end(), closers[head.start()]
    branches, indent = {}, " "
    if head["kind"] == CHOICE:
        while limit := _LIMIT.match(text, position, end):
            position = _end_of_choice(text, limit.end(), end, closers)
            branches[limit[0]] = text[limit.end() : position]
            position = min(position + 1, end)
    else:
        while (key := _KEY.match(text, position, end)) and key.end() - 1 in closers:
            closer = closers[key.end() - 1]
            branches[key[2]] = text[key.end() : closer]
            position, indent = closer + 1, key[1]
    if not branches or text[position:end].strip():
        return None
    span, offset = (head.start(), end + 1), int(head["offset"] or 0)
    tail = text[position : end + 1]
    return Selector(span, head[0], head["argument"], head["kind"], offset, branches, indent, tail)


def _end_of_choice(text: str, position: int, end: int, closers: dict[int, int]) -> int:
    """The next `|` that is not inside braces, or else the `end`."""
    while position < end and text[position] != "|":
        position = closers.get(position, position) + 1
    return position
