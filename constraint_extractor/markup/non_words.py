"""Protecting whatever is not a word of the language, whether or not its syntax is known.

The text is cut into *chunks* at spaces and tags, and a chunk is judged by its characters. This is
broader than `recognising`, so only translation uses it: to keep a chunk as it is does little harm,
but to demand that of a translator would be wrong.
"""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import regex

from ..records import Span
from .recognising import Kind, Protected
from .segments import Segment

SIGN = r"(?![～˜´])[\p{S}\p{No}§¶†‡‰%#@*_\\{}]"  # all but letters, digits and punctuation
_PART = "\ue000"  # stands for each character of a part that is known to stand for a word
_TAG = "\ue001"  # and of any other part

# Pairs of marks around words, which are treated as tags are.
_PAIR = regex.compile(
    r"""(?<![\w*~](?<![\p{Han}\p{Hiragana}\p{Katakana}]))
        (?<open>(?<mark>\*{1,3}|_{1,3}|~~))(?![\s*_~])[^\n]{1,500}?(?<![\s*_~])
        (?<close>(?P=mark))(?![\p{Latin}\d*_~])                             # Markdown's emphasis
    | (?<open>\[(?<name>\w{1,20})(?:[= ][^\[\]]{0,300})?\]).{1,2000}?(?<close>\[/(?P=name)\])
    | (?<open>\\\p{L}{1,30}\{|(?<![\w{$%\#])\{)\p{L}+(?:[,']?\ \p{L}+){2,99}[.!?]?(?<close>\})""",
    regex.VERBOSE,
)
# What stands between brackets of code is code, spaces and all.
_BRACKETED = regex.compile(
    r"\{(?:[^{}]{1,200}+|\{[^{}]{0,200}+\}){0,20}+\}"
    r"|<(?<sign>[%?#@$]).{1,300}?(?P=sign)>|\[\[[^\[\]]{1,200}\]\]"
)
_OPENING_MARKS, _CLOSING_MARKS = "([“„‘«¿¡\"'", ")]”“’»\"'.,;:!?…"
_CODE = regex.compile(
    rf"""(?=.*[\p{{L}}{_PART}]).*?
         (?: [\\{{}}<>|_=^~@\#`] | \*(?!\**$) | (?<!\d)% | \$(?![\d.]|$)   # a sign of syntax
           | \w\[\p{{L}} | \w\(\) | \w::\w                                 # an index, a call
           | [\p{{Ll}}\d]{{2}}\.\p{{Ll}}{{2}} )                            # a file or a host
       | --?\p{{L}}                                                        # a flag
       | (?!\#+$)[-\\<>|=^~@\#*+/]{{2,}}$""",
    regex.VERBOSE,
)
_MAY_BE_CODE = regex.compile(
    r"[\\{}<>|_=^~@#`*%$\[+]|--?\p{L}|[-/]{2}|\(\)|::|\.\p{Ll}"
)  # a quick test
_SIGN = regex.compile(SIGN)
_ORNAMENTS = regex.compile(r"(?:(?![°℃℉])[\p{So}\p{Sk}†‡][\p{M}\p{Cf}]*)+")
_FOOTNOTE = regex.compile(r"(?<=\p{L}{4}[.,]?)[\p{No}*]+$")
_ACCENTED_WORD = regex.compile(r"[a-z][a-zà-ž]{2,}")  # a word of the language, and no name
_NUMBER = regex.compile(r"[-+−]?\d[\d.,]*")
_LONG_WORD = regex.compile(r"\p{L}{5}|\p{Lu}\p{Ll}{2}")  # longer than the symbol of a unit
_FRACTION = regex.compile(r"(?<!\d ?)[¼-¾⅐-⅞]")
_SMALL_NUMBER = regex.compile(r"(?<![\d.,])\d{1,3}(?![.,]?\d)")


def non_words_protected(
    segment: Segment, is_lost: Callable[[str], bool], script: str, terms: Sequence[Span] = ()
) -> Segment:
    """The segment with more protected parts, though with none inside one of the `terms`.

    `is_lost` says whether the model would lose a character. `script` is the inside of a regular
    class, with the letters that may touch a foreign word; empty if there are none.
    """
    lost = set(filter(is_lost, set(segment.text)))
    if not lost and not _MAY_BE_CODE.search(segment.text):
        return segment
    segment = segment.with_parts(_pairs(segment.masked(_PART, _TAG)))
    text = segment.masked(_PART, _TAG)
    code = (match.span() for match in _BRACKETED.finditer(text) if _TAG not in match[0])
    segment = segment.with_parts(Protected(start, end, Kind.CODE) for start, end in code)

    text = segment.masked(_PART, _TAG)
    chunks = list(_chunks(text, script))
    parts = [part for chunk in chunks for part in _protected_in(text, chunk, lost)]
    parts += _unknown_words(text, script, lost)
    in_terms = {position for span in terms for position in range(*span)}
    parts = [part for part in parts if not in_terms.issuperset(range(part.start, part.end))]
    parts = _with_their_numbers(text, chunks, parts)
    quantities = [segment.text_of(part) for part in parts if part.kind is Kind.NUMBER]
    examples = [(each, number) for each in quantities if (number := _example(each)) is not None]
    return replace(segment.with_parts(parts), examples=(*segment.examples, *examples))


def is_sign(character: str) -> bool:
    """Whether it is neither a letter, a digit, nor the punctuation of a sentence."""
    return _SIGN.match(character) is not None


def at_usual_width(text: str) -> str:
    """The text with `%` for `％` and `km` for `㎞`. Unlike in NFKC, `²` and `½` stay."""
    if text.isascii():
        return text
    return "".join(map(_at_usual_width, text))


def narrowed(text: str) -> str:
    """With ordinary digits and signs, where that leaves each character in its place."""
    return text if text.isascii() else text.translate(_NARROW_FORMS)


class _NarrowForms(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        usual = _at_usual_width(chr(code))
        self[code] = usual if len(usual) == 1 else chr(code)
        return self[code]


_NARROW_FORMS = _NarrowForms({ord("\N{RATIO}"): ":"})


@cache
def _at_usual_width(character: str) -> str:
    is_wide = unicodedata.decomposition(character).startswith(("<wide>", "<square>"))
    return unicodedata.normalize("NFKC", character) if is_wide or character in "℃℉" else character


def _pairs(text: str) -> list[Protected]:
    """The marks of each pair. A pair may be inside another, but may not cross it."""
    parts: list[Protected] = []
    spans = [(0, len(text))]
    while spans:
        for match in _PAIR.finditer(text, *spans.pop()):
            opening = len(parts)
            parts.append(Protected(match.start("open"), match.end("open"), Kind.TAG, opening + 1))
            parts.append(Protected(match.start("close"), match.end("close"), Kind.TAG, opening))
            spans.append((match.end("open"), match.start("close")))
    return parts


def _chunks(text: str, script: str) -> Iterator[Span]:
    """The runs between spaces and tags, without the punctuation at their ends."""
    for match in regex.finditer(rf"[^\s{_TAG}{script}、-〿・ー（），：；！？]+", text):
        start = match.end() - len(match[0].lstrip(_OPENING_MARKS))
        end = match.start() + len(match[0].rstrip(_CLOSING_MARKS))
        # A bracket that was opened inside the chunk belongs to it.
        while end < match.end() and _is_open(text[start:end], text[end]):
            end += 1
        if start < end:
            yield start, end


def _is_open(chunk: str, closer: str) -> bool:
    opener = {")": "(", "]": "["}.get(closer)
    return opener is not None and chunk.count(opener) > chunk.count(closer)


def _protected_in(text: str, span: Span, lost: set[str]) -> Iterator[Protected]:
    """All of a chunk, some of its characters, or nothing."""
    chunk = text[span[0] : span[1]]
    if chunk.isalpha() and lost.isdisjoint(chunk):
        return
    if _CODE.match(chunk):
        yield Protected(*span, Kind.CODE)
        return
    ornaments = [*_ORNAMENTS.finditer(text, *span), *_FOOTNOTE.finditer(text, *span)]
    if ornaments and lost.isdisjoint(_FOOTNOTE.sub("", _ORNAMENTS.sub("", chunk))):
        for match in ornaments:
            if not lost.isdisjoint(match[0]):
                yield Protected(match.start(), match.end(), Kind.SIGN)
        return
    # Of `α-helix`, only the letter is kept from the model.
    for piece in regex.compile(r"(?:[^-]|-(?!\p{L}{3}))+").finditer(text, *span):
        if not lost.isdisjoint(piece[0]) and not _ACCENTED_WORD.fullmatch(piece[0]):
            yield Protected(piece.start(), piece.end(), Kind.CODE)


def _with_their_numbers(text: str, chunks: list[Span], parts: list[Protected]) -> list[Protected]:
    """The parts, with signs and units joined to the numbers beside them, as in `≥ 50 µg`."""
    short = {
        (start, end)
        for start, end, kind, _ in parts
        if kind is Kind.CODE and not _LONG_WORD.search(text, start, end)
        if _PART not in text[start:end]
    }
    runs: list[list[Span]] = []
    for chunk in chunks if short else ():
        if chunk in short or _NUMBER.fullmatch(text, *chunk):
            last = runs[-1][-1] if runs else None
            if last and text[last[1] : chunk[0]].isspace() and short & {last, chunk}:
                runs[-1].append(chunk)
            else:
                runs.append([chunk])
    quantities, joined = [], set()
    for run in runs:
        start, end = run[0][0], run[-1][1]
        if short.intersection(run) and regex.search(r"\p{N}", text[start:end]):
            quantities.append(Protected(start, end, Kind.NUMBER))
            joined.update(run)
    return quantities + [part for part in parts if (part.start, part.end) not in joined]


def _unknown_words(text: str, script: str, lost: set[str]) -> Iterator[Protected]:
    """In a script without spaces, the runs of letters that the model does not know."""
    letters = "".join(filter(regex.compile(f"[{script}]").match, lost)) if script else ""
    for match in regex.finditer(f"[{letters}]+", text) if letters else ():
        yield Protected(match.start(), match.end(), Kind.CODE)


def _example(quantity: str) -> int | None:
    """A number that the words around the quantity agree with."""
    if _FRACTION.search(quantity):
        return 1
    number = _SMALL_NUMBER.search(quantity)
    return int(number[0]) if number else None
