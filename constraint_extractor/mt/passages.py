"""Cutting a job's segment into what a model is given, and joining the translations again."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from ..formats.inline import Code, Piece, Role, tagged_text, with_codes

_LINE_BREAK = re.compile(r"((?<![ \t])[ \t]*(?:\r?\n[ \t]*)+)")


def passages_of(pieces: list[Piece]) -> Iterator[list[Piece]]:
    """A source cut into what is translated apart, and the spaces and line breaks around that.

    A line break inside a sentence or inside a pair of codes goes through the model, as a code.
    """
    parts = [
        part
        for piece in pieces
        for part in (_LINE_BREAK.split(piece) if isinstance(piece, str) else [piece])
        if part
    ]
    passage: list[Piece] = []
    for k, part in enumerate(parts):
        if not isinstance(part, str) or "\n" not in part:
            passage.append(part)
        elif _goes_on(passage, part, parts[k + 1 : k + 2]):
            passage.append(Code(Role.BREAK, f"n{k}", text=part))
        else:
            yield from _trimmed(passage)
            yield [part]
            passage = []
    yield from _trimmed(passage)


def _goes_on(passage: list[Piece], line_break: str, following: list[Piece]) -> bool:
    """Whether a passage continues after a line break."""
    roles = Counter(piece.role for piece in passage if isinstance(piece, Code))
    if roles[Role.OPEN] > roles[Role.CLOSE]:
        return True
    before, after = tagged_text(passage[-1:]), tagged_text(following)
    is_unfinished = before[-1:].isalnum() or before.endswith(",")
    return is_unfinished and line_break.count("\n") == 1 and after[:1].islower()


def _trimmed(passage: list[Piece]) -> Iterator[list[Piece]]:
    """The spaces at its start, the rest, and the spaces at its end."""
    inner, start, end = list(passage), "", ""
    if inner and isinstance(first := inner[0], str):
        inner[0] = first.lstrip()
        start = first.removesuffix(first.lstrip())
    if inner and isinstance(last := inner[-1], str):
        inner[-1] = last.rstrip()
        end = last.removeprefix(last.rstrip())
    parts: list[list[Piece]] = [[start], inner, [end]]
    yield from filter(any, parts)


def joined(passages: list[list[Piece]], translated: Mapping[str, str | None]) -> list[Piece] | None:
    """A source's translation; None if that of a passage failed, or lost or broke a code.

    A passage that is not in `translated` has no words, and stays as it is.
    """
    pieces: list[Piece] = []
    for passage in passages:
        source = tagged_text(passage)
        target: list[Piece] | None = passage
        if source in translated:
            text = (translated[source] or "").replace("\n", " ").strip()
            target = with_codes(text, passage) if text else None
        if target is None:
            return None
        pieces += [p.text if isinstance(p, Code) and p.text else p for p in target]
    return pieces
