"""The glossary tables that we know without a header: DeepL's, OmegaT's, and two plain columns."""

import re
from dataclasses import replace

from ..errors import InputError
from ..languages.language import Language
from ..languages.scripts import guess
from .glossary_layout import Layout, guess_columns, has_words, two_columns
from .headings import Heading, Holds, read_heading
from .languages import Wanted
from .statuses import known_status
from .table import Row, cell_at
from .tags import heading_language, same
from .units import Declared

_NEEDS_HEADER = "add a first row of language codes, such as ja and en"
_IDENTIFIER = re.compile(r"[!-~]*[0-9]")


def deepl_layout(rows: list[Row], wanted: Wanted) -> Layout | None:
    """DeepL's export has `source, target, SOURCE LANGUAGE, TARGET LANGUAGE` on every row."""

    def pair_of(cells: list[str]) -> tuple[str, str] | None:
        src, tgt = (heading_language(cell_at(cells, k)) for k in (2, 3))
        return (src, tgt) if src and tgt and not same(src, tgt) else None

    body = rows if pair_of(rows[0][1]) else rows[1:]
    if not body or not all(pair_of(cells) for _, cells in body):
        return None
    pairs = [(cells[2], cells[3]) for _, cells in body]
    languages = wanted.choose(list(dict.fromkeys(tag for pair in pairs for tag in pair)))
    for src, tgt in ((0, 1), (1, 0)):  # turned only if no row is in the wanted direction
        fitting = {p for p in set(pairs) if all(map(same, (p[src], p[tgt]), languages))}
        if fitting:
            break
    kept = [row for row, pair in zip(body, pairs) if pair in fitting]
    left_out = [row for row, pair in zip(body, pairs) if pair not in fitting]
    return Layout(languages, kept, {src: []}, {tgt: []}, bool(src), left_out=left_out)


def bare_layout(rows: list[Row], wanted: Wanted, may_have_comments: bool) -> Layout:
    """Without a header: two columns of terms, and perhaps statuses or OmegaT's comments."""
    first = next((k for k, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), len(rows))
    body = rows[first:]
    if may_have_comments:
        body = [row for row in body if not cell_at(row[1], 0).startswith("# ")]
    width = max((len(cells) for _, cells in body), default=0)
    columns = [k for k in range(width) if has_words(body, k)]
    if len(columns) > 2 and _are_identifiers(body, columns[0]):
        del columns[0]
    if len(columns) not in (2, 3) or not _is_last_a_remark(body, columns, may_have_comments):
        cause = f"it has {len(columns)} columns of words and no header that names two languages"
        raise InputError(f"{cause}; {_NEEDS_HEADER}")
    top = [read_heading(cell_at(body[0][1], k)) for k in columns[:2]]
    _refuse_one_language(top, [cell_at(cells, columns[1]) for _, cells in body], body[0][0])
    declared: Declared = (None, None)
    if _is_half_a_header(top, body, columns):
        body, declared = body[1:], (top[0].language, top[1].language)
    layout = two_columns(body, (columns[0], columns[1]), declared, wanted)
    remarks = columns[2:]
    marks = [(k, Holds.USAGE) for k in remarks]
    notes = {k: "comment" for k in remarks if not _are_statuses(body, k)}
    return replace(layout, marks=marks, notes=notes)


def _are_identifiers(body: list[Row], column: int) -> bool:
    """Such as `T001`. The first row may be a header."""
    return all(_IDENTIFIER.fullmatch(cell_at(cells, column)) for _, cells in body[1:] or body)


def _are_statuses(body: list[Row], column: int) -> bool:
    return all(known_status(cell_at(cells, column)) is not None for _, cells in body)


def _is_last_a_remark(body: list[Row], columns: list[int], may_have_comments: bool) -> bool:
    """Whether a third column, if any, is surely no term. After a term and its reading, it is."""
    if len(columns) == 2 or _are_statuses(body, columns[2]):
        return True
    first, second = guess_columns(body, columns)
    has_readings = first == second and not Language.of(first or "").has_spaces
    return may_have_comments and not has_readings


def _refuse_one_language(top: list[Heading], second_cells: list[str], line: int) -> None:
    """`ja, status` is the header of a list that has no translations."""
    is_header = top[0].names_language or top[0].holds is Holds.SOURCE
    is_no_term = top[1].is_about_a_term or top[1].holds is Holds.REMARK or top[1].own
    has_repeats = len(set(second_cells)) < len(second_cells)
    are_statuses = has_repeats and None not in map(known_status, second_cells)
    if (is_header and is_no_term) or are_statuses:
        cause = f"the column '{top[1].text}' holds no translations"
        raise InputError(f"{cause}; add a column for them, under its language's code", line=line)


def _is_half_a_header(top: list[Heading], body: list[Row], columns: list[int]) -> bool:
    """`見出し, 英語`: one heading that we know, in one script, above columns in two."""
    if not any(h.is_over_terms for h in top):
        return False
    above = {guess([heading.text]) for heading in top}
    below = {Language.of(text or "").has_spaces for text in guess_columns(body[1:], columns)}
    return len(above) == 1 and len(below) == 2
