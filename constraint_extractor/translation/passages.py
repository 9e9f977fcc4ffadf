"""Cutting a job's unit at the line breaks that end a sentence, and joining the translations."""

from collections import Counter
from collections.abc import Iterator

from ..formats.memories.inline import Code, Piece, Role, tagged_text, with_codes
from ..languages.language import Language
from ..languages.splitting import LINE_BREAK, goes_on
from ..markup.selectors import selectors_in


def passages_of(pieces: list[Piece], language: Language) -> Iterator[list[Piece]]:
    """A source cut into what is translated apart, and the spaces and line breaks around that.

    A line break inside a sentence or inside a pair of codes goes through the model, as a code. A
    message with selectors stays whole.
    """
    if any(selectors_in(tagged_text(pieces))):
        yield from _trimmed(pieces)
        return
    parts = [part for piece in pieces for part in _lines_and_breaks(piece)]
    passage: list[Piece] = []
    for k, part in enumerate(parts):
        if not isinstance(part, str) or not LINE_BREAK.fullmatch(part):
            passage.append(part)
        elif _goes_on(passage, part, parts[k + 1 : k + 2], language):
            passage.append(Code(Role.BREAK, f"n{k}", content=[part]))
        else:
            yield from _trimmed(passage)
            yield [part]
            passage = []
    yield from _trimmed(passage)


def with_source_codes(translation: str, passage: list[Piece]) -> list[Piece] | None:
    """A passage's translation as pieces; None if it is empty, or has lost or broken a code."""
    if "\n" not in tagged_text(passage):
        translation = translation.replace("\n", " ")
    pieces = with_codes(translation.strip(), passage) if translation.strip() else None
    if pieces is None:
        return None
    contents = (piece.content if isinstance(piece, Code) else None for piece in pieces)
    return [each for piece, content in zip(pieces, contents) for each in content or [piece]]


def _lines_and_breaks(piece: Piece) -> list[Piece]:
    if not isinstance(piece, str):
        return [piece]
    parts: list[Piece] = []
    position = 0
    for match in LINE_BREAK.finditer(piece):
        parts += [piece[position : match.start()], match[0]]
        position = match.end()
    return [part for part in (*parts, piece[position:]) if part]


def _goes_on(
    passage: list[Piece], line_break: str, following: list[Piece], language: Language
) -> bool:
    """Whether a passage continues after a line break."""
    roles = Counter(piece.role for piece in passage if isinstance(piece, Code))
    if roles[Role.OPEN] > roles[Role.CLOSE]:
        return True
    return goes_on(tagged_text(passage[-1:]), line_break, tagged_text(following), language)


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
