"""The glossary tables that we know without a header: DeepL's, OmegaT's, and two plain columns."""

import re
from dataclasses import replace

from ...errors import InputError
from ...languages.language import Language
from ..languages import Declared, Wanted
from ..table import Row, cell_at
from ..tags import heading_language, same
from .headings import Holds, read_heading
from .layout import (
    NAME_THE_COLUMNS,
    Layout,
    by_row_languages,
    guess_columns,
    has_words,
    two_columns,
)
from .statuses import known_status

_IDENTIFIER = re.compile(r"[!-~]*[0-9]")


def deepl_layout(rows: list[Row], wanted: Wanted) -> Layout | None:
    """DeepL's export has `source, target, SOURCE LANGUAGE, TARGET LANGUAGE` on every row."""

    def pair_of(cells: list[str]) -> Declared:
        src, tgt = (heading_language(cell_at(cells, k)) for k in (2, 3))
        return (src, tgt) if src and tgt and not same(src, tgt) else (None, None)

    top = rows[0][1]
    has_header = not any(pair_of(top))
    if has_header and sum(read_heading(str(cell)).is_over_terms for cell in top) > 1:
        return None
    body = rows[1:] if has_header else rows
    if not body or not all(any(pair_of(cells)) for _, cells in body):
        return None
    return by_row_languages(body, (0, 1), [pair_of(cells) for _, cells in body], wanted)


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
        raise InputError(f"{cause}; add a first row such as ja and en, or {NAME_THE_COLUMNS}")
    _refuse_one_language(body, columns)
    layout = two_columns(body, (columns[0], columns[1]), (None, None), wanted)
    return replace(layout, remarks=columns[2:])


def are_statuses(body: list[Row], column: int) -> bool:
    """Whether each of a column's cells is a status, or empty."""
    return all(known_status(cell_at(cells, column)) is not None for _, cells in body)


def _are_identifiers(body: list[Row], column: int) -> bool:
    """Such as `T001`. The first row may be a header."""
    return all(_IDENTIFIER.fullmatch(cell_at(cells, column)) for _, cells in body[1:] or body)


def _is_last_a_remark(body: list[Row], columns: list[int], may_have_comments: bool) -> bool:
    """Whether a third column, if any, is surely no term. After a term and its reading, it is."""
    if len(columns) == 2 or are_statuses(body, columns[2]):
        return True
    first, second = guess_columns(body, columns)
    has_readings = first == second and not Language.of(first or "").has_spaces
    return may_have_comments and not has_readings


def _refuse_one_language(body: list[Row], columns: list[int]) -> None:
    """`ja, status` is the header of a list that has no translations."""
    line, cells = body[0]
    first, second = (read_heading(cell_at(cells, k)) for k in columns[:2])
    is_header = first.names_language or first.holds is Holds.SOURCE
    is_no_term = second.is_about_a_term or second.holds is Holds.REMARK or second.own
    has_repeats = len({cell_at(cells, columns[1]) for _, cells in body}) < len(body)
    if (is_header and is_no_term) or (has_repeats and are_statuses(body, columns[1])):
        cause = f"the column '{second.text}' holds no translations"
        raise InputError(f"{cause}; add a column for them, under its language's code", line=line)
