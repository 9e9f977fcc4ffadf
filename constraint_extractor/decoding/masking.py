"""Taking the markup out of a source, so that the model sees a plain sentence.

A part that stands for a word, such as `%s` or a URL, gets a *stand-in* that the model can copy.
A tag is taken out, and its place is noted as an `Element`.
"""

import html
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count, takewhile

from ..markup import STANDS_FOR_A_WORD, Kind, Protected
from ..records import Sentence, Term
from ..segments import Segment
from .copying import Copying
from .masked import UNNUMBERED, Element, Masked, StandIn

_MOST_STAND_INS = 50  # of a line; further parts are put back as tags are
_DEEPEST = 50  # pairs inside each other; further ones are put back as single marks
_FIRST_NUMBER = 37  # past the days of a month and the numbers that are written as words
# An inline code of XLIFF or TMX that does not say that it is a line break.
_VARIABLE = re.compile(r"""<(?:x|ph)\s(?!.*(?:type=["']lb|&lt;br|\\n))""")
_UNIT = re.compile(r"[A-Za-z]{1,2}(?![^\W_])")
_BEFORE_A_WORD = " ([„“«\"'、。「（"
_COUNTS = tuple("diuf")  # the ends of printf's placeholders for numbers


def mask(sentence: Sentence, copying: Copying) -> Masked | None:
    """The sentence as the model should see it; None if it has no markup.

    A stand-in is a name that the model copies, or else a number.
    """
    segment = Segment.of(sentence.src or "")
    if not segment.protected:
        return None
    names = [name for term in sentence.terms for name in (term.tgt or "", *term.alternatives)]
    masker = _Masker(segment, names, sentence.banned, copying)
    masker.run()
    text = "".join(masker.characters).rstrip()
    kept = {segment.text[part.start : part.end] for part in segment.protected}
    terms = [masker.moved(term, len(text)) for term in sentence.terms if term.tgt not in kept]
    has_words = bool(terms) or any(map(str.isalpha, segment.plain)) or bool(masker.left_in)
    placeholders = (
        segment.text[p.start : p.end] for p in segment.protected if p.kind is Kind.PLACEHOLDER
    )
    in_order = list(filter(UNNUMBERED.fullmatch, placeholders))
    masked = replace(sentence, src=text, terms=tuple(terms))
    elements = _attached(masker.open[0], text)
    return Masked(
        masked,
        masker.stand_ins,
        elements,
        masker.access_keys,
        has_words,
        in_order,
        masker.block_edges,
        masker.line_breaks,
        {tag for tag, is_tight in masker.breaks.items() if is_tight},
    )


class _Masker:
    """Goes through a segment once, writing the masked text."""

    def __init__(
        self,
        segment: Segment,
        names: Sequence[str],
        banned: Sequence[str],
        copying: Copying,
    ) -> None:
        self.text, self.parts, self.names = segment.text, segment.protected, names
        self.characters: list[str] = []
        self.positions: list[int] = []  # for each character of the segment, its place in the new
        self.open = [Element("", 0, 0, "")]  # the whole line, and the pairs that are not closed
        self.stand_ins: list[StandIn] = []
        self.access_keys: list[tuple[str, str]] = []
        self.left_in: list[str] = []
        self.block_edges: set[int] = set()
        self.line_breaks: set[int] = set()
        self.breaks: dict[str, bool] = {}  # whether each is always written without spaces
        self._in_use = "\n".join((segment.plain, *names, *banned))
        self._characters_by_entities = Counter(_unescaped(self._text(part)) for part in self.parts)
        self._copying = copying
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
            else:
                self._single(part)
            self.positions += [len(self.characters)] * (part.end - len(self.positions))
            k += 1
        self._copy(len(self.text))

    def moved(self, term: Term, limit: int) -> Term:
        """The term with its span in the masked text."""
        if not term.src_span or term.src_span[1] > len(self.positions):
            return replace(term, src_span=None)
        start, end = self.positions[term.src_span[0]], self.positions[term.src_span[1] - 1] + 1
        return replace(term, src_span=(start, min(end, limit)) if start < limit else None)

    def _text(self, part: Protected) -> str:
        return self.text[part.start : part.end]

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
            self._break(part, self.block_edges)
        if opens:
            element = Element(self._text(part), len(self.characters), 0)
            self._note_spaces(element, part.start, self.parts[part.partner or 0].end)
            self.open[-1].children.append(element)
            self.open.append(element)
        else:
            element = self.open.pop()
            element.end, element.closing = len(self.characters), self._text(part)

    def _single(self, part: Protected, shown: str = "") -> None:
        if part.kind is Kind.BREAK and _VARIABLE.match(self._text(part)):
            self._break(part, set())
        elif part.kind is Kind.BREAK:
            self._break(part, self.line_breaks)
        place = len(self.characters)
        element = Element(self._text(part), place, place, shown=shown.strip())
        element.parts_words = part.kind is Kind.BREAK
        self._note_spaces(element, part.start, part.end)
        self.open[-1].children.append(element)
        self._write(shown)

    def _break(self, part: Protected, places: set[int]) -> None:
        self._write(" ")
        places.add(len(self.characters))
        is_tight = not any(map(str.isspace, self._neighbours(part)))
        self.breaks[self._text(part)] = is_tight and self.breaks.get(self._text(part), True)

    def _neighbours(self, part: Protected) -> tuple[str, str]:
        """The characters on either side of a part; nothing at an end of the line."""
        return self.text[max(part.start - 1, 0) : part.start], self.text[part.end : part.end + 1]

    def _is_variable(self, part: Protected) -> bool:
        """Whether it is an XLIFF code that stands in a sentence as a word would."""
        if part.kind is not Kind.BREAK or not _VARIABLE.match(self._text(part)):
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
        is_entity = len(character) == 1
        if any(text in name and text != name for name in self.names):  # that term will write it
            self.left_in.append(text)
            self.characters += text
        elif is_entity and (before + after).isspace() and self._is_only_source(character):
            self._stand_in(character, text)
        elif is_entity:
            self._single(part, " " if character.isspace() else character)
        elif _is_glued(before) or _is_glued(after) or len(self.stand_ins) == _MOST_STAND_INS:
            self._single(part, " " if _is_glued(before) and _is_glued(after) else "")
        else:
            is_number = part.kind is Kind.NUMBER or (text[0] == "%" and text.endswith(_COUNTS))
            names = chain([] if is_number else self._copying.names, self._numbers)
            self._stand_in(next(filter(self._is_free, names)), text)

    def _stand_in(self, name: str, text: str) -> None:
        if self.characters and _is_glued(self.characters[-1]):  # a tag was between them
            self._write(" ")
        start = len(self.characters)
        self.stand_ins.append(StandIn(name, text, (start, start + len(name))))
        self.characters += name

    def _is_only_source(self, character: str) -> bool:
        """Whether the translation can have the character from one entity alone."""
        is_visible = not character.isspace() and self._is_free(character)
        return is_visible and self._characters_by_entities[character] == 1

    def _is_free(self, name: str) -> bool:
        return name not in self._in_use and all(name != each.name for each in self.stand_ins)


def _unescaped(part: str) -> str:
    """The character that an entity stands for; any other part as it is."""
    if part == "%%":
        return "%"
    return html.unescape(part) if part.startswith("&") else part


def _is_glued(neighbour: str) -> bool:
    """Whether a stand-in beside this character would run into it."""
    return neighbour.isdigit() or neighbour.lower() != neighbour.upper()


def _attached(parent: Element, text: str) -> list[Element]:
    """The parent's children. A mark that is written onto a word gets that word as its content.

    So it stays with the word's translation. Two such marks, as in `%sreview%s`, become a pair.
    """
    elements: list[Element] = []
    for k, element in enumerate(parent.children):
        element = replace(element, children=_attached(element, text))
        place, last = element.start, elements[-1] if elements else None
        is_loose = element.closing is None and not element.shown and not element.parts_words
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
