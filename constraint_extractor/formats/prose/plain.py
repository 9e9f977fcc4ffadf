"""Plain text, and telling the end of a paragraph from that of a wrapped line."""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise

import regex

from ...languages.splitting import LIST_MARK
from ..files import File, read_lines

_WIDE = regex.compile(r"[\p{East_Asian_Width=Wide}\p{East_Asian_Width=Fullwidth}]+")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}ー、-〗！-？]"
_NEEDS_NO_SPACE = regex.compile(rf"(?:{_UNSPACED}|\p{{L}}-)\n|\n{_UNSPACED}")
_ENDS_SENTENCE = regex.compile(r"(?r)[\p{Sentence_Terminal}:;][\p{Pe}\p{Pf}\"']*")
_RULE = regex.compile(r"[-=_*~+|\s]+")  # under a heading, or between a table's rows
_WIDTHS = range(30, 141)  # in columns, at which text is wrapped
_LONGEST_LINES = 0.05  # the share that may overrun the width, as addresses do
_FULL = 0.85  # of the width; a paragraph's line reaches this, together with the next word
_LEAST_FULL_LINES = 0.4  # of a wrapped text's lines that have another after them
_SHORTEST_BROKEN_LINE = 40  # characters; a shorter one was ended on purpose


def read_plain(file: File, encoding: str) -> list[list[str]]:
    """The runs of lines between the blank ones."""
    runs = groupby(read_lines(file, encoding, any_end=True), lambda line: bool(line.strip()))
    return [list(run) for has_text, run in runs if has_text]


def unwrap(blocks: list[list[str]], are_paragraphs: bool) -> Iterator[str]:
    """Each paragraph as one line. Unless the blocks `are_paragraphs`, a line may end one."""
    width = math.inf if are_paragraphs else _wrapping_width(blocks)
    for block in blocks:
        pieces = block[:1]
        for line, following in pairwise(block):
            if not (are_paragraphs or _goes_on(line, following, width)):
                yield "".join(pieces)
                pieces = []
            elif not _NEEDS_NO_SPACE.search(f"{line[-2:]}\n{following[0]}"):
                pieces.append(" ")
            pieces.append(following)
        yield "".join(pieces)


def _wrapping_width(blocks: list[list[str]]) -> float:
    """Infinite, unless many lines are about as long as the longest and end in mid-sentence."""
    breaks = [each for block in blocks for each in pairwise(block)]
    widths = sorted(_columns(line) for block in blocks for line in block)
    width = widths[-1 - int(_LONGEST_LINES * len(breaks))] if breaks else 0
    if width not in _WIDTHS:
        return math.inf
    full = [line for line, following in breaks if _is_full(line, following, width)]
    unfinished = sum(not _ENDS_SENTENCE.match(line) for line in full)
    return width if unfinished >= _LEAST_FULL_LINES * len(breaks) else math.inf


def _goes_on(line: str, following: str, width: float) -> bool:
    is_apart = any("\t" in each or _RULE.fullmatch(each) for each in (line, following))
    if is_apart or LIST_MARK.match(following):
        return False
    is_unfinished = not _ENDS_SENTENCE.match(line)
    is_broken = len(line) >= _SHORTEST_BROKEN_LINE and is_unfinished and following[0].islower()
    return is_broken or _is_full(line, following, width)


def _is_full(line: str, following: str, width: float) -> bool:
    """Whether the next word would hardly have fitted on the line."""
    next_word = following[0] if _WIDE.match(following) else following.split(maxsplit=1)[0]
    return _columns(line) + 1 + _columns(next_word) >= _FULL * width


def _columns(text: str) -> int:
    return len(text) if text.isascii() else len(text) + sum(map(len, _WIDE.findall(text)))
