"""Cutting a segment into the sentences that a model is given, and joining their translations.

Most models were trained on single sentences, and leave some out when they are given several. What
lies between the sentences is the *frame*: spaces, line breaks, list marks, the bars of a table and
the tags around whole sentences. It is copied.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

import regex
import sentencex

from ..markup.hidden import trimmed
from ..markup.hiding import is_unknown_code
from ..markup.recognising import Kind, Protected
from ..markup.segments import Segment
from ..records import Span
from .function_words import conjunctions
from .language import Language

LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*(?:(?:\r\n|[\n\r\u2028\u2029])[ \t]*)+")
_TAB = re.compile(r"\t+")
_CELL_EDGE = re.compile(r"\t+| {3,}|(?<!\S)\|(?!\|)|(?<!\|)\|(?!\S)|(?<=[.!?。])\|")
LIST_MARK = regex.compile(
    r"(?:[-*+>–—]|#{1,6}|\[[ xX]\]|\d{1,3}(?:\.\d{1,3}){0,5}\.|\(?(?:\d{1,3}(?:\.\d{1,2})?|[a-z]"
    r"|[ivx]{2,4})\))\s+(?=\D)|[•◦‣▪■□●○◆◇・※]\s*"
)
_INNER_END = regex.compile(r"\p{Sentence_Terminal}.*\w|…")  # a quick test
_SURE_END = regex.compile(r"[。！？][」』）]*\s*(?=\w)|[.!?]\) +(?=\p{Lu})")
_FULL_WIDTH_ENDS = "。！？．"
_CLOSERS = "\"'”’»)]」』）"
_GOES_ON_AFTER_A_QUOTATION = re.compile(r"(?<=[」』）])[\u3041-\u309f、]")
# Two sentences with no space between them, as in `It was closed.The school`.
_RUN_TOGETHER = regex.compile(r"""(?<=\s[^\s.]+[\p{Ll}\d)%][.!?]["”]?)(\p{Lu}\p{Ll}*)(?=,? \w)""")
_WRAPPED_LINE = 40  # characters; a shorter line was broken on purpose
# Where a sentence may be cut in two, with how good a place each is.
_CLAUSE_ENDS = (
    (
        3.0,
        regex.compile(r"(?<=\p{L}{4}[.!?][\"”’»)]?) +(?=\W?\p{L})|(?<=[。！？][」』）]?)(?=\p{L})"),
    ),
    (2.0, regex.compile(r"[;:] +| [—–] |(?<=[；：])")),
    (1.0, regex.compile(r", +|(?<=[、，])")),
)
_BALANCE_WEIGHT = 4.0  # against a cut's distance from the middle, as a share of the length
_BRACKET_PENALTY = 2.5
_ALWAYS_CAPITALISED = {"i", "sie", "ihr", "ihre", "ihnen"}
_SHORTEST_CLAUSE = 25  # letters


def with_line_breaks(segment: Segment) -> Segment:
    """The segment with its line breaks as protected parts, as `<br>` is one."""
    if segment.text.isprintable():
        return segment
    breaks = LINE_BREAK.finditer(segment.masked(other="X"))
    return segment.with_parts(Protected(*match.span(), Kind.BREAK) for match in breaks)


def goes_on(before: str, line_break: str, after: str, language: Language) -> bool:
    """Whether a sentence continues after a line break. `before` is the line that it ends."""
    before, after = before.rstrip(), after.lstrip()
    is_unfinished = before[-1:].isalnum() or before.endswith((",", "、", "，"))
    if not is_unfinished or not after or line_break.count("\n") > 1 or LIST_MARK.match(after):
        return False
    last_word = before.split()[-1]
    is_wrapped = len(before) >= _WRAPPED_LINE and last_word.islower()
    needs_more = last_word in language.function_words or before.endswith("、")
    return after[0].islower() or needs_more or is_wrapped


def sentences_of(
    segment: Segment, language: Language, by_sentence: bool, whole: Sequence[Span]
) -> list[Span]:
    """The spans that have words to translate. None of the `whole` spans is cut.

    Unless it is cut `by_sentence`, a segment is cut only where its markup demands it.
    """
    text = segment.masked()
    edges = list(_edges(segment, text, language, by_sentence))
    spans: list[Span] = []
    for cell in _between(_not_in(edges, whole), (0, len(text))):
        start, end = _without_frame(segment, cell)
        while by_sentence and (mark := LIST_MARK.match(text, start, end)):
            start, end = _without_frame(segment, (mark.end(), end))
        ends = _sentence_ends(segment, text, (start, end), language) if by_sentence else []
        spans += _between(_not_in(ends, whole), (start, end))
    letters = segment.masked(word=" ")
    spans = [_without_frame(segment, span) for span in spans]
    return [(start, end) for start, end in spans if any(map(str.isalpha, letters[start:end]))]


def halves_of(
    segment: Segment, language: Language, whole: Sequence[Span], is_urgent: bool = False
) -> list[Span]:
    """A sentence cut at the best end of a clause near its middle; nothing if it has none.

    Only if it `is_urgent` may it be cut where no punctuation stands, at a break or a conjunction.
    """
    text = segment.masked()
    depths = _depths(text)
    cuts: dict[Span, float] = {}
    clause_ends = list(_CLAUSE_ENDS)
    if is_urgent and (words := conjunctions(language.code)):
        clause_ends.append((0.0, regex.compile(rf" (?=(?:{'|'.join(sorted(words))}) )")))
    for worth, pattern in clause_ends:
        for match in pattern.finditer(text):
            imbalance = abs(match.start() / len(text) - 0.5)
            penalty = _BALANCE_WEIGHT * imbalance + _BRACKET_PENALTY * (depths[match.start()] > 0)
            end = match.start() + len(match[0].rstrip())  # the mark stays with its clause
            cuts[end, end] = worth - penalty
    breaks = (part for part in segment.protected if part.kind is Kind.BREAK and is_urgent)
    for start, end, *_ in breaks:
        cuts[start, end] = -_BALANCE_WEIGHT * abs(start / len(text) - 0.5)
    for cut in sorted(_not_in(list(cuts), whole), key=lambda cut: -cuts[cut]):
        sides = text[: cut[0]], text[cut[1] :]
        if min(map(language.length, sides)) >= _SHORTEST_CLAUSE:
            return [_without_frame(segment, span) for span in _between([cut], (0, len(text)))]
    return []


def in_frame(
    segment: Segment,
    spans: Sequence[Span],
    translations: Sequence[str],
    language: Language,
    are_clauses: bool = False,
) -> str:
    """The segment's text, with a translation into the language in place of each span."""
    pieces: list[str] = []
    position = 0
    for (start, end), translation in zip(spans, translations):
        gap = segment.text[position:start]
        if pieces:
            mark = segment.text[position - 1]
            if are_clauses and language.has_spaces and (mark in ",;:" or mark.isalnum()) and gap:
                pieces[-1] = _as_clause(pieces[-1], "" if mark.isalnum() else mark)
                translation = _as_continuation(translation, segment.text[start:end], language)
            elif (
                are_clauses and language.has_spaces and mark in "、，" and pieces[-1][-1:].isalnum()
            ):
                pieces[-1] += ","
            gap = _joint(pieces[-1], gap, language)
        pieces += [gap, translation]
        position = end
    return "".join(pieces) + segment.text[position:]


def _joint(before: str, gap: str, language: Language) -> str:
    """The frame between two translations, with a space only if the language needs one."""
    visible = Segment.of(gap).visible if "<" in gap else gap
    if language.has_spaces and not visible:
        closing_tags = re.match(r"(?:</[^<>]*>)*", gap)
        position = closing_tags.end() if closing_tags else 0
        return f"{gap[:position]} {gap[position:]}"
    return "" if gap == " " and not (language.has_spaces or before[-1:].isascii()) else gap


def _as_clause(translation: str, mark: str) -> str:
    """With its source's last mark, though the model ended it as a sentence."""
    is_ended = translation.endswith((",", ";", ":", ">"))
    return translation if is_ended else translation.removesuffix(".") + mark


def _as_continuation(clause: str, source: str, language: Language) -> str:
    """Without the capital that the model gave it, if its first word is surely no name."""
    match = re.match(r"\w+'?", clause.replace("’", "'"))
    if match is None or match[0] in source or match[0][1:] != match[0][1:].lower():
        return clause
    is_function_word = match[0].lower() in language.function_words - _ALWAYS_CAPITALISED
    is_common_word = source[0].islower() and not language.morphology.capitalises_nouns
    return clause[0].lower() + clause[1:] if is_function_word or is_common_word else clause


def _edges(segment: Segment, text: str, language: Language, by_sentence: bool) -> Iterator[Span]:
    """The paragraphs' and cells' edges, and the line breaks that end a sentence."""
    pattern = _CELL_EDGE if by_sentence else _TAB
    yield from (match.span() for match in pattern.finditer(segment.masked(other="X")))
    line_start = 0
    for part in segment.protected:
        tag = segment.text_of(part)
        if part.kind is not Kind.BREAK or is_unknown_code(tag):
            continue
        before, after = text[line_start : part.start], text[part.end : part.end + _WRAPPED_LINE]
        if part.partner is not None or tag == "\\t" or not goes_on(before, tag, after, language):
            yield part.start, part.end
        line_start = part.end


def _sentence_ends(segment: Segment, text: str, cell: Span, language: Language) -> list[Span]:
    """An empty span where each of a cell's sentences but the first begins."""
    ends, parts = [], segment.protected
    for start in _possible_starts(text, cell, language):
        is_decimal_point = text[start - 2 : start + 1 : 2].isdecimal()
        if (
            is_decimal_point
            or text[start].islower()
            or _GOES_ON_AFTER_A_QUOTATION.match(text, start)
        ):
            continue
        # The tags that open just before a sentence belong to it.
        for index in reversed(segment.indices_in((cell[0], start))):
            part = parts[index]
            opens = part.partner > index if part.partner is not None else part.kind is not Kind.TAG
            if part.end != start or not opens or not text[part.start].isspace():
                break
            start = part.start
        before = text[max(start - _WRAPPED_LINE, cell[0]) : start]
        finished = before.rstrip()
        gap = segment.text[start - len(before) + len(finished) : start]
        if any(map(str.isspace, gap)) or finished.rstrip(_CLOSERS)[-1:] in _FULL_WIDTH_ENDS:
            ends.append((start, start))
    for match in _RUN_TOGETHER.finditer(text, *cell):
        is_far_from_ends = min(match.start() - cell[0], cell[1] - match.start()) > _WRAPPED_LINE
        if is_far_from_ends or match[1].lower() in language.function_words:
            ends.append((match.start(), match.start()))
    return ends


def _possible_starts(text: str, cell: Span, language: Language) -> list[int]:
    """Those that sentencex finds, and those that it misses: before a digit, or after a bracket."""
    inside = text[cell[0] : cell[1]]
    if not _INNER_END.search(inside):
        return []
    starts = {
        each["start_index"] for each in sentencex.get_sentence_boundaries(language.code, inside)
    }
    depths = _depths(inside)
    starts.update(end for match in _SURE_END.finditer(inside) if depths[end := match.end()] <= 0)
    return [cell[0] + start for start in sorted(starts) if 0 < start < len(inside)]


def _depths(text: str) -> list[int]:
    """How many brackets and quotations are open before each character, and at the end."""
    return list(accumulate(((c in "(（「『“[") - (c in ")）」』”]") for c in text), initial=0))


def _not_in(cuts: list[Span], whole: Sequence[Span]) -> list[Span]:
    inside = {position for start, end in whole for position in range(start + 1, end)}
    return [cut for cut in cuts if inside.isdisjoint(cut)]


def _between(cuts: list[Span], span: Span) -> Iterator[Span]:
    position = span[0]
    for start, end in sorted(cuts):
        if position < start:
            yield position, start
        position = max(position, end)
    if position < span[1]:
        yield position, span[1]


def _without_frame(segment: Segment, span: Span) -> Span:
    """A span without the spaces, the signs and the tags at its ends that mark none of its words."""
    parts = segment.protected
    while True:
        start, end = span = trimmed(segment.text, span)
        inside = segment.indices_in(span)
        if not inside:
            return span
        first, last = parts[inside[0]], parts[inside[-1]]
        if first.start == start and last.end == end and first.partner == inside[-1]:
            span = first.end, last.start
        elif first.start == start and _is_frame(segment, first, inside):
            span = first.end, end
        elif last.end == end and _is_frame(segment, last, inside):
            span = start, last.start
        else:
            return span


def _is_frame(segment: Segment, part: Protected, inside: range) -> bool:
    if part.partner is not None:
        return part.partner not in inside
    is_break = part.kind is Kind.BREAK and not is_unknown_code(segment.text_of(part))
    return is_break or part.kind in (Kind.TAG, Kind.SIGN)
