"""The inline codes of TMX and XLIFF, and how they are spelt in a segment's text.

Whatever a format calls them, a pair of codes is `<g id="1">…</g>`, a line break `<br id="2"/>` and
a placeholder `<x id="3"/>`. A code whose partner is elsewhere is `<bx id="4"/>` or `<ex id="4"/>`.
"""

import re
import zlib
from dataclasses import dataclass
from enum import Enum

from lxml import etree

from ..xml import Element, attribute, name
from .units import RawUnit

_WRAPPERS = {"g", "pc", "hi"}  # these hold text
_OPENERS = {"bpt", "bx", "sc"}
_CLOSERS = {"ept", "ex", "ec"}
_LONE = {"ph", "x", "it", "ut", "cp"}
_DELETIONS = {"x-sdl-deleted", "x-sdl-feedback-deleted"}
_CHANGES = {*_DELETIONS, "x-sdl-added", "x-sdl-feedback-added"}
_BREAK_TYPES = {"lb", "pb", "cb", "xlf:lb", "xlf:pb", "x-br", "x-html-br", "x-tab", "x-lb"}
_BREAK_CODE = re.compile(
    r"""(?:<|&lt;)/?(?:br|p|li|td|th|tr|div|hr|h[1-6]|tab|w:br|w:tab)\b|^(?:\s+|\\[nrt])$
    |<mq:ch\ val="\s""",
    re.IGNORECASE | re.VERBOSE,
)
_FORMATTING_CODE = re.compile(r"(?:<|&lt;)(/?)(?:b|i|u|em|strong|span|font|sub|sup|a)\b|^[&_~]$")
_TAG = re.compile(r'(<(?:g|bx|ex|x|br) id="[^"<>]*"/?>|</g>)')
_SPACED_WORD_CHARACTER = re.compile(r"[^\W\u2e80-\U0003ffff]")


class Role(Enum):
    """What a code does, with its spelling."""

    OPEN = '<g id="{}">'
    CLOSE = "</g>"
    LONE_OPEN = '<bx id="{}"/>'
    LONE_CLOSE = '<ex id="{}"/>'
    PLACEHOLDER = '<x id="{}"/>'
    BREAK = '<br id="{}"/>'


@dataclass
class Code:
    """An inline code."""

    role: Role
    label: str  # the same in source and target
    element: Element = None
    closer: Code | None = None  # of one that opens a pair
    separates: bool = False  # the words on its two sides
    content: list[Piece] | None = None  # of one that stands for a stretch of the source

    @property
    def tag(self) -> str:
        """The code as a segment's text has it."""
        return self.role.value.format(self.label)

    @property
    def wraps(self) -> bool:
        """Whether its element holds the text of the pair, rather than standing before it."""
        return self.closer is not None and self.closer.element is self.element


Piece = str | Code
_MARKERS = {"sm": Role.LONE_OPEN, "em": Role.LONE_CLOSE}


def read_pieces(element: Element | None, to_translate: bool = False) -> list[Piece]:
    """A segment's text and codes in order, with tracked changes accepted.

    In a source `to_translate`, text that is to stay as it is becomes one placeholder, and the marks
    of terms and comments are codes, so that the translation gets them too.
    """
    if element is None:
        return []
    pieces: list[Piece] = [element.text or ""]
    if not len(element):
        return pieces
    wrappers: list[Code] = []
    walk = etree.iterwalk(element, events=("start", "end", "comment", "pi"))
    for event, child in walk:
        if child is element:
            continue
        kind = name(child)
        if event != "start":
            if wrappers and wrappers[-1].element is child:
                opener = wrappers.pop()
                opener.closer = Code(Role.CLOSE, opener.label, child)
                pieces.append(opener.closer)
            pieces.append(child.tail or "")
        elif kind in _WRAPPERS or (to_translate and _is_annotation(child)):
            wrappers.append(Code(Role.OPEN, _label(child), child))
            pieces += [wrappers[-1], child.text or ""]
        elif kind in _OPENERS or kind in _CLOSERS or kind in _LONE:
            pieces.append(_code(child, kind))
            walk.skip_subtree()
        elif to_translate and kind in _MARKERS:
            pieces.append(Code(_MARKERS[kind], _label(child), child))
        elif to_translate and _is_protected(child):
            pieces.append(Code(Role.PLACEHOLDER, f"m{len(pieces)}", child))
            walk.skip_subtree()
        elif child.get("mtype") in _DELETIONS or attribute(child, "tctype") == "del":
            walk.skip_subtree()
        else:
            pieces.append(child.text or "")
    _pair_up([piece for piece in pieces if isinstance(piece, Code)])
    return _with_untranslated_hidden([piece for piece in pieces if piece])


def _with_untranslated_hidden(pieces: list[Piece]) -> list[Piece]:
    """With one placeholder for each `<sm translate="no"/>`, its `<em/>`, and all between them."""
    shown: list[Piece] = []
    hidden: list[Piece] = []
    label = ""
    for piece in pieces:
        kind = name(piece.element) if isinstance(piece, Code) else ""
        is_kept = isinstance(piece, Code) and piece.element.get("translate") == "no"
        if isinstance(piece, Code) and kind == "sm" and is_kept and not hidden:
            label = piece.label
            shown.append(Code(Role.PLACEHOLDER, label, content=hidden))
        elif not hidden:
            shown.append(piece)
            continue
        hidden.append(piece)
        if isinstance(piece, Code) and kind == "em" and piece.label == label:
            hidden = []
    return shown


def _is_annotation(element: Element) -> bool:
    """Whether it is a <mrk> that says something of its words, as that they are a term."""
    is_change = element.get("mtype") in _CHANGES or bool(attribute(element, "tctype"))
    is_structure = element.get("mtype") == "seg" or is_change or _is_protected(element)
    return name(element) == "mrk" and not is_structure


def _is_protected(element: Element) -> bool:
    is_marked = element.get("mtype") == "protected" or element.get("translate") == "no"
    return is_marked and name(element) == "mrk"


def _label(element: Element) -> str:
    """XLIFF matches the codes of source and target by `id`, and TMX by `x` or their content."""
    label = element.get("id") or element.get("x") or element.get("startRef") or element.get("hex")
    if name(element) == "mrk":  # its id may be that of a code too
        label = f"m{label or element.get('mid') or len(element.xpath('preceding-sibling::*'))}"
    if label:
        return re.sub(r"[^\w.:-]", "_", label)
    return f"{zlib.crc32((element.text or '').encode()) % 10_000}"


def _code(element: Element, kind: str) -> Code:
    native = element.text or element.get("equiv-text") or element.get("equiv") or ""
    types = {element.get(key) for key in ("type", "ctype", "subType")}
    separates = bool(types & _BREAK_TYPES or _BREAK_CODE.search(native))
    formatting = _FORMATTING_CODE.match(native)
    if kind in _OPENERS or element.get("pos") in ("begin", "open"):
        role = Role.LONE_OPEN
    elif kind in _CLOSERS or element.get("pos") in ("end", "close"):
        role = Role.LONE_CLOSE
    elif separates:
        role = Role.BREAK
    elif formatting:
        role = Role.LONE_CLOSE if formatting[1] else Role.LONE_OPEN
    else:
        role = Role.PLACEHOLDER
    return Code(role, _label(element), element, separates=separates)


def _pair_up(codes: list[Code]) -> None:
    """Make a pair of each opener and closer that belong together and cross no other pair."""
    openers: dict[str | None, Code] = {}
    stack: list[Code] = []
    for code in codes:
        kind = name(code.element)
        if kind in _OPENERS:
            openers[_pair_key(code.element)] = code
            stack.append(code)
        elif code.role is Role.OPEN:
            stack.append(code)
        elif code.role is Role.CLOSE:
            while stack.pop().closer is not code:
                pass
        elif kind in _CLOSERS and (opener := openers.pop(_pair_key(code.element), None)):
            code.label = opener.label
            if stack and stack[-1] is opener:
                stack.pop()
                opener.role, opener.closer, code.role = Role.OPEN, code, Role.CLOSE


def _pair_key(element: Element) -> str | None:
    return element.get("rid") or element.get("i") or element.get("startRef") or element.get("id")


def tagged_text(pieces: list[Piece]) -> str:
    """The text with a tag for each code."""
    return "".join(piece if isinstance(piece, str) else piece.tag for piece in pieces)


def with_codes(text: str, source: list[Piece]) -> list[Piece] | None:
    """A translation's pieces: the inverse of `tagged_text`, with the codes of its source.

    None unless it has each of them once, and its pairs are well nested.
    """
    unused: dict[str, list[Code]] = {}
    for code in source:
        if isinstance(code, Code) and code.role is not Role.CLOSE:
            unused.setdefault(code.tag, []).append(code)
    if not unused:
        return [text]
    pieces: list[Piece] = []
    closers: list[Code] = []
    for part in _TAG.split(text):
        if part == Role.CLOSE.value and closers:
            pieces.append(closers.pop())
        elif unused.get(part):
            pieces.append(code := unused[part].pop(0))
            closers += [code.closer] if code.closer else []
        elif _TAG.fullmatch(part) and not any(part in p for p in source if isinstance(p, str)):
            return None
        elif part:
            pieces.append(part)
    return None if closers or any(unused.values()) else pieces


def plain_text(pieces: list[Piece]) -> str:
    """The text without its codes. A space keeps apart the words that a code kept apart."""
    texts: list[str] = []
    is_broken = has_placeholder = False
    for piece in pieces:
        if isinstance(piece, Code):
            is_broken |= piece.separates
            has_placeholder |= piece.role is Role.PLACEHOLDER
        elif piece:
            if texts and (is_broken or has_placeholder):
                joint = texts[-1][-1] + piece[0]
                joins_words = all(map(_SPACED_WORD_CHARACTER.match, joint))
                if joins_words or (is_broken and not any(map(str.isspace, joint))):
                    texts.append(" ")
            texts.append(piece)
            is_broken = has_placeholder = False
    return "".join(texts)


def text_of(element: Element | None) -> str:
    """The words of an element, without its inline codes."""
    return plain_text(read_pieces(element))


def raw_unit(source: list[Piece], target: list[Piece], unit: str | int, state: str) -> RawUnit:
    """The unit with these two sides."""
    src, tgt = plain_text(source).replace("\n", " "), plain_text(target).replace("\n", " ")
    if len(source) < 2 and len(target) < 2 and src and tgt:
        return RawUnit(src, tgt, unit, state)
    tagged = tagged_text(source).replace("\n", " "), tagged_text(target).replace("\n", " ")
    return RawUnit(src, tgt, unit, state, tagged)
