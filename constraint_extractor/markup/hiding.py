"""Hiding the markup of a sentence, so that the model sees plain text.

A part that stands for a word, such as `%s` or a URL, gets a *placeholder* that the model can copy.
A tag is taken out, and its place is noted as an `Element`.
"""

import html
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, count, takewhile

from . import printf
from .hidden import Element, Hidden, Placeholder
from .recognising import STANDS_FOR_A_WORD, Kind, Protected
from .segments import Segment

_MOST_PLACEHOLDERS = 50  # of a sentence; further parts are put back as tags are
_DEEPEST = 50  # pairs inside each other; further ones are put back as single marks
_FIRST_NUMBER = 37  # past the days of a month and the numbers that are written as words
# An inline code of XLIFF or TMX that does not say that it is a line break.
_UNKNOWN_CODE = re.compile(r"""<(?:x|ph)\s(?!.*(?:type=["']lb|&lt;br|\\n))""")
_UNIT = re.compile(r"[A-Za-z]{1,2}(?![^\W_])")
_BEFORE_A_WORD = " ([„“«\"'、。「（"
_DOUBLED_SIGNS = {"%%": "%", "&&": "&"}


def hide(
    segment: Segment,
    terms: Sequence[str],
    bans: Sequence[str],
    copied_names: Callable[[], Sequence[str]],
) -> Hidden:
    """The sentence as the model should see it.

    A placeholder is one of the names that the model copies, or else a number. None is like one of
    the `terms` or `bans` of the translation.
    """
    hider = _Hider(segment, terms, bans, copied_names)
    hider.run()
    text = "".join(hider.characters).rstrip()
    variables = (part for part in segment.protected if part.kind is Kind.PLACEHOLDER)
    return Hidden(
        text,
        hider.positions,
        list(map(segment.text_of, segment.protected)),
        hider.placeholders,
        _attached(hider.open[0], text),
        hider.access_keys,
        list(filter(printf.is_filled_in_order, map(segment.text_of, variables))),
        {tag for tag, is_tight in hider.breaks.items() if is_tight},
    )


def is_unknown_code(tag: str) -> bool:
    """Whether it is a code of XLIFF or TMX that may stand for a word as well as for a break."""
    return _UNKNOWN_CODE.match(tag) is not None


class _Hider:
    """Goes through a segment once, writing the hidden text."""

    def __init__(
        self,
        segment: Segment,
        terms: Sequence[str],
        bans: Sequence[str],
        copied_names: Callable[[], Sequence[str]],
    ) -> None:
        self.text, self.parts, self._text = segment.text, segment.protected, segment.text_of
        self.characters: list[str] = []
        self.positions: list[int] = []  # for each character of the segment, its place in the new
        self.open = [Element("", 0, 0, "")]  # the whole line, and the pairs that are not closed
        self.placeholders: list[Placeholder] = []
        self.access_keys: list[tuple[str, str]] = []
        self.breaks: dict[str, bool] = {}  # whether each is always written without spaces
        self._terms, self._in_use = terms, "\n".join((segment.plain, *terms, *bans))
        self._characters_by_entities = Counter(_unescaped(self._text(part)) for part in self.parts)
        self._examples = dict(segment.examples)
        self._copied_names = copied_names
        self._numbers = map(str, count(_FIRST_NUMBER, 2))

    def run(self) -> None:
        """Write the text, and note its parts."""
        nested = _well_nested(self.parts)
        k = 0
        while k < len(self.parts):
            part = self.parts[k]
            self._copy(part.start)
            if k in nested:
                self._pair(part, opens=k < (part.partner or 0))
            elif part.kind in (*STANDS_FOR_A_WORD, Kind.NUMBER):
                while k + 1 < len(self.parts) and self._join(part, self.parts[k + 1]):
                    k += 1
                    part = part._replace(end=self.parts[k].end)
                part = self._with_unit(part, self.parts[k + 1 : k + 2])
                self._word(part)
            elif self._is_variable(part):
                self._word(part)
            elif part.kind is Kind.ACCESS_KEY and part.end - part.start == 1:
                self.access_keys.append((self._text(part), self.text[part.end : part.end + 1]))
            elif part.kind is not Kind.RUBY:  # a reading means nothing in another language
                self._single(part)
            self.positions += [len(self.characters)] * (part.end - len(self.positions))
            k += 1
        self._copy(len(self.text))

    def _copy(self, end: int) -> None:
        for character in self.text[len(self.positions) : end]:
            self.positions.append(len(self.characters))
            self._write(character)

    def _write(self, text: str) -> None:
        """Where a mark was, two spaces do not meet."""
        if not text.isspace() or (self.characters and not self.characters[-1].isspace()):
            self.characters += text

    def _join(self, part: Protected, following: Protected) -> bool:
        """Whether two parts are one word, as in `%d/%d`."""
        between = self.text[part.end : following.start]
        is_word = following.kind in (*STANDS_FOR_A_WORD, Kind.NUMBER)
        is_entity = any(_unescaped(self._text(p)) != self._text(p) for p in (part, following))
        return is_word and between in ("", *"/:.-_x=") and not is_entity

    def _with_unit(self, part: Protected, following: Sequence[Protected]) -> Protected:
        """A placeholder with the unit that is written straight after it, as in `{n}px`."""
        unit = _UNIT.match(self.text, part.end, following[0].start if following else len(self.text))
        is_entity = self.text[part.start] == "&"
        return part._replace(end=unit.end()) if unit and not is_entity else part

    def _pair(self, part: Protected, opens: bool) -> None:
        if part.kind is Kind.BREAK:
            self._break(part)
        if opens:
            element = Element(self._text(part), len(self.characters), 0)
            self._note_spaces(element, part.start, self.parts[part.partner or 0].end)
            self.open[-1].children.append(element)
            self.open.append(element)
        else:
            element = self.open.pop()
            element.end, element.closing = len(self.characters), self._text(part)

    def _single(self, part: Protected, shown: str = "") -> None:
        if part.kind is Kind.BREAK:
            self._break(part)
        place = len(self.characters)
        element = Element(self._text(part), place, place, shown=shown.strip())
        # The half of a pair must keep its order among the other halves, to stay well nested.
        element.follows_its_word = part.kind not in (Kind.BREAK, Kind.TAG) and not shown
        self._note_spaces(element, part.start, part.end)
        self.open[-1].children.append(element)
        self._write(shown)

    def _break(self, part: Protected) -> None:
        self._write(" ")
        is_tight = not any(map(str.isspace, self._neighbours(part)))
        self.breaks[self._text(part)] = is_tight and self.breaks.get(self._text(part), True)

    def _neighbours(self, part: Protected) -> tuple[str, str]:
        """The characters on either side of a part; nothing at an end of the line."""
        return self.text[max(part.start - 1, 0) : part.start], self.text[part.end : part.end + 1]

    def _is_variable(self, part: Protected) -> bool:
        """Whether it is an XLIFF code that stands in a sentence as a word would."""
        if part.kind is not Kind.BREAK or not is_unknown_code(self._text(part)):
            return False
        before, after = self._neighbours(part)
        # A letter that is not glued is one of a script without spaces.
        starts_word = (
            not self.characters or self.characters[-1] in _BEFORE_A_WORD or before.isalpha()
        )
        return starts_word and not _is_glued(before) and not _is_glued(after)

    def _note_spaces(self, element: Element, start: int, end: int) -> None:
        element.space_before = self.text[max(start - 1, 0) : start].isspace()
        element.space_after = self.text[end : end + 1].isspace()

    def _word(self, part: Protected) -> None:
        """A part that stands for a word, or for a character."""
        text = self._text(part)
        before, after = self._neighbours(part)
        character = _unescaped(text)
        is_entity = len(character) == 1 and character != text
        if any(text in term and text != term for term in self._terms):  # that term will write it
            self.characters += text
        elif is_entity and (before + after).isspace() and self._is_only_source(character):
            self._add_placeholder(character, text)
        elif is_entity:
            self._single(part, " " if character.isspace() else character)
        elif _is_glued(before) or _is_glued(after) or len(self.placeholders) == _MOST_PLACEHOLDERS:
            self._single(part, " " if _is_glued(before) and _is_glued(after) else "")
        else:
            self._add_placeholder(self._name_for(part), text)

    def _name_for(self, part: Protected) -> str:
        """The number that the part is known to stand for, or else the first name that is free."""
        text = self._text(part)
        example = self._examples.get(text)
        if example is not None and not re.search(rf"(?<!\d){example}(?!\d)", self._in_use):
            return str(example)
        is_number = part.kind is Kind.NUMBER or example is not None or printf.writes_a_number(text)
        names = chain([] if is_number else self._copied_names(), self._numbers)
        return next(filter(self._is_free, names))

    def _add_placeholder(self, name: str, text: str) -> None:
        if self.characters and _is_glued(self.characters[-1]):  # a tag was between them
            self._write(" ")
        start = len(self.characters)
        self.placeholders.append(Placeholder(name, text, (start, start + len(name))))
        self.characters += name

    def _is_only_source(self, character: str) -> bool:
        """Whether the translation can have the character from one entity alone."""
        is_visible = not character.isspace() and self._is_free(character)
        return is_visible and self._characters_by_entities[character] == 1

    def _is_free(self, name: str) -> bool:
        return name not in self._in_use and all(name != each.name for each in self.placeholders)


def _unescaped(part: str) -> str:
    """The character that an entity stands for; any other part as it is."""
    if part in _DOUBLED_SIGNS:
        return _DOUBLED_SIGNS[part]
    return html.unescape(part) if part.startswith("&") else part


def _is_glued(neighbour: str) -> bool:
    """Whether a placeholder beside this character would run into it."""
    return neighbour.isdigit() or neighbour.lower() != neighbour.upper()


def _attached(parent: Element, text: str) -> list[Element]:
    """The parent's children. A mark that is written onto a word gets that word as its content.

    So it stays with the word's translation. Two such marks, as in `%sreview%s`, become a pair.
    """
    elements: list[Element] = []
    for k, element in enumerate(parent.children):
        element = replace(element, children=_attached(element, text))
        place, last = element.start, elements[-1] if elements else None
        is_loose = element.follows_its_word
        word_before = _is_glued(text[place - 1 : place]) and not element.space_before
        word_after = _is_glued(text[place : place + 1]) and not element.space_after
        if is_loose and word_after and not word_before:
            later = parent.children[k + 1 : k + 2]
            limit = later[0].start if later else parent.end or len(text)
            size = len(list(takewhile(_is_glued, text[place:limit])))
            element = replace(element, end=place + size, closing="")
        elif is_loose and word_before and not word_after and last and last.closing == "":
            element = replace(elements.pop(), end=place, closing=element.opening)
        elif is_loose and word_before and not word_after:
            limit = last.end if last else parent.start
            size = len(list(takewhile(_is_glued, reversed(text[limit:place]))))
            element = replace(element, opening="", start=place - size, closing=element.opening)
        elements.append(element)
    return elements


def _well_nested(parts: Sequence[Protected]) -> set[int]:
    """The indices of the paired tags, without the pairs that cross another."""
    nested: set[int] = set()
    unclosed: list[int] = []
    for k, part in enumerate(parts):
        if part.partner is not None and part.partner > k and len(unclosed) < _DEEPEST:
            unclosed.append(k)
        elif part.partner in unclosed:
            del unclosed[unclosed.index(part.partner) :]
            nested.update((part.partner, k))
    return nested
