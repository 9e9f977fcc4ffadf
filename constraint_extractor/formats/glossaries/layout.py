"""Where a table has its terms: what its header says, or what the user does."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...errors import InputError
from ..languages import UNNAMED, Declared, LanguageError, Wanted, fits
from ..sides import Guesses, guess_sides, orient
from ..table import Row, cell_at, column_letters
from ..tags import best_match, distinct, heading_language, other_regions, short_tag
from .headings import Heading, Holds, precedence, read_heading
from .sheet import FINGERPRINT, Fingerprint, checksum

NAME_THE_COLUMNS = "name the two with --glossary-columns"
_HEADER_ROWS = 30  # a header may stand below a title
_SAMPLED_ROWS = 500


class ColumnsError(InputError):
    """A table does not have the columns that the user named."""


@dataclass(frozen=True)
class Layout:
    """A table's rows of entries, and its columns of terms."""

    languages: tuple[str, str]
    rows: list[Row]
    sources: list[int]
    targets: list[int]
    turned: bool  # the table's own direction is the other one
    headings: list[Heading] = field(default_factory=list)  # none if there is no header
    left_out: list[Row] = field(default_factory=list)  # rows that are not in the two languages
    remarks: list[int] = field(default_factory=list)  # without a header: statuses or comments


def find_header(rows: list[Row], wanted: Wanted) -> Layout | None:
    """The layout of a table whose header names its two columns of terms."""
    for k, (_, cells) in enumerate(rows[:_HEADER_ROWS]):
        headings = [read_heading(str(cell)) for cell in cells]
        if sum(h.is_over_terms for h in headings) < 2:
            continue
        body = _below(rows, k)
        follows_entries = any(sum(map(bool, above)) > 1 for _, above in rows[:k])
        layout = _by_languages(headings, body, wanted, follows_entries)
        if layout := layout or _by_words(headings, body, wanted, follows_entries):
            above = [row for row in rows[:k] if sum(map(bool, row[1])) > 2]
            return replace(layout, headings=headings, left_out=above + layout.left_out)
    return None


def named_layout(rows: list[Row], names: Sequence[str], wanted: Wanted) -> Layout | None:
    """The layout with the columns that the user named: by heading, or else by letter or number."""
    names = [name.strip().casefold() for name in names]
    for k, (_, cells) in enumerate(rows[:_HEADER_ROWS]):
        texts = [str(cell).casefold() for cell in cells]
        if all(name in texts for name in names):
            headings = [read_heading(str(cell)) for cell in cells]
            columns = texts.index(names[0]), texts.index(names[1])
            return _under_headings(headings, _below(rows, k), columns, wanted)
    width = max(len(cells) for _, cells in rows)
    places = {name: k for k in range(width) for name in (column_letters(k).lower(), str(k + 1))}
    if not all(name in places for name in names):
        return None
    columns = places[names[0]], places[names[1]]
    full = (k for k, (_, cells) in enumerate(rows) if all(cell_at(cells, c) for c in columns))
    top = next(full, 0)
    headings = [read_heading(str(cell)) for cell in rows[top][1]]
    if any(headings[k].is_over_terms for k in columns if k < len(headings)):
        return _under_headings(headings, _below(rows, top), columns, wanted)
    return two_columns(rows[top:], columns, (None, None), wanted)


def _below(rows: list[Row], header: int) -> list[Row]:
    """Files get concatenated, so the header may occur again."""
    return [row for row in rows[header + 1 :] if row[1] != rows[header][1]]


def _by_languages(
    headings: list[Heading], body: list[Row], wanted: Wanted, follows_entries: bool
) -> Layout | None:
    """Under headings that name two or more languages."""
    tags = {k: h.language or "" for k, h in enumerate(headings) if h.names_language}
    term_columns = sum(h.is_over_terms for h in headings)
    for column, tag in list(tags.items()):
        if wanted.may_be_numbering(tag) and (term_columns > 2 or not has_words(body, column)):
            del tags[column]
    available = list(dict.fromkeys(tags.values()))
    if not wanted.are_languages(available):
        return None
    if follows_entries and len(tags) == 2 and not all(map(wanted.is_surely_language, available)):
        return None  # an entry such as `it, es`
    source = next((tags[k] for k in tags if headings[k].holds is Holds.SOURCE), None)
    if any(heading.own == FINGERPRINT for heading in headings):
        own = [tags[k] for k in _mined_columns(headings, body, list(tags))]
        source = own[0]
        if all(best_match(tag, own) for tag in wanted.named):
            available = own  # any other language was added as a note
    elif base := _base_column(headings, available, wanted):
        tags[base[0]] = source = base[1]
        available.insert(0, source)
    languages = wanted.choose(available, source)
    sources, targets = (
        [k for k, tag in tags.items() if tag == best_match(language, available)]
        for language in languages
    )
    turned = tags[targets[0]] == source if source else targets[0] < sources[0]
    return Layout(languages, body, sources, targets, turned)


def _base_column(
    headings: list[Heading], available: list[str], wanted: Wanted
) -> tuple[int, str] | None:
    """The column and the language of `term` in `term, de, fr`, which is how Tolgee writes."""
    unnamed = [k for k, h in enumerate(headings) if h.holds is Holds.SOURCE and not h.language]
    if not unnamed:
        return None
    column = _likeliest(headings, unnamed)
    if lacking := [tag for tag in wanted.named if not best_match(tag, available)]:
        return column, lacking[0]
    may_be_citation = headings[column].text.lower() == "source"
    return None if may_be_citation or wanted.src else (column, UNNAMED[0])


def _mined_columns(headings: list[Heading], body: list[Row], columns: list[int]) -> list[int]:
    """Where a sheet of ours has its sources and targets, even if its columns were moved."""
    place = [heading.own for heading in headings].index(FINGERPRINT)
    for _, cells in body[:_SAMPLED_ROWS]:
        if fingerprint := Fingerprint.parse(cell_at(cells, place)):
            found = {checksum(cell_at(cells, k)): k for k in reversed(columns)}
            if fingerprint.src != fingerprint.tgt and {*fingerprint[:2]} <= found.keys():
                return [found[fingerprint.src], found[fingerprint.tgt]]
    return columns[:2]


def _by_words(
    headings: list[Heading], body: list[Row], wanted: Wanted, follows_entries: bool
) -> Layout | None:
    """Under headings such as `source` and `target`, one of which may be a language."""
    sources, targets = (_columns_holding(headings, side) for side in (Holds.SOURCE, Holds.TARGET))
    named = [
        k
        for k, heading in enumerate(headings)
        if heading.names_language and not wanted.may_be_numbering(heading.text)
    ]
    sources = sources or [k for k in named if k not in targets]
    targets = targets or [k for k in named if k not in sources]
    if not sources or not targets:
        return None
    columns = _likeliest(headings, sources), _likeliest(headings, targets)
    first, second = (headings[k] for k in columns)
    if follows_entries and first.text.isascii() != second.text.isascii():
        return None  # an entry such as `原文, translation`
    # `Source` may hold the terms, or say where they are from. Beside `Term` and `Translation` it
    # is a citation, but beside `Target`, or a language, there is no telling.
    words = [heading.text.lower() for heading in headings]
    rivals = [k for k in sources + named if k not in columns]
    if "source" in words and rivals and (first.text.lower() == "source" or "target" in words):
        doubt = "the column 'Source' could hold the terms or their citations"
        raise InputError(f"{doubt}; of the columns of terms, {NAME_THE_COLUMNS}")
    return _under_headings(headings, body, columns, wanted)


def _columns_holding(headings: list[Heading], holds: Holds) -> list[int]:
    return [k for k, heading in enumerate(headings) if heading.holds is holds]


def _likeliest(headings: list[Heading], columns: list[int]) -> int:
    return min(columns, key=lambda k: precedence(headings[k]))


def _under_headings(
    headings: list[Heading], body: list[Row], columns: tuple[int, int], wanted: Wanted
) -> Layout:
    """Two columns whose languages may be named by their headings, or on each row."""
    kinds = Holds.SOURCE_LANGUAGE, Holds.TARGET_LANGUAGE
    naming = [next(iter(_columns_holding(headings, kind)), None) for kind in kinds]
    above = [headings[k].language for k in columns]

    def language(cells: list[str], side: int) -> str | None:
        column = naming[side]
        return above[side] or (None if column is None else heading_language(cell_at(cells, column)))

    if naming == [None, None] or all(above):
        layout = two_columns(body, columns, (above[0], above[1]), wanted)
    else:
        pairs = [(language(cells, 0), language(cells, 1)) for _, cells in body]
        layout = by_row_languages(body, columns, pairs, wanted)
    return replace(layout, headings=headings)


def by_row_languages(
    body: list[Row], columns: tuple[int, int], pairs: list[Declared], wanted: Wanted
) -> Layout:
    """For a table in which each row has its pair of languages. An unnamed side fits any."""
    different = list(dict.fromkeys(pairs))
    languages = distinct(tag for pair in different for tag in pair if tag)
    asked = wanted.src, wanted.tgt
    if not wanted.named and len(languages) == 2 and all(pairs[0]):
        asked = pairs[0]
    # The table is turned only if no row is in the wanted direction.
    for direction in (asked, asked[::-1]):
        if fitting := [pair for pair in different if any(pair) and fits(pair, direction)]:
            break
    for side, tag in enumerate(direction):
        others = other_regions({pair: pair[side] or "" for pair in fitting}, tag) if tag else ()
        fitting = [pair for pair in fitting if pair not in others]
    sides = [[tag for pair in fitting if (tag := pair[side])] for side in (0, 1)]
    has_no_rows = not fitting and (None, None) not in different
    is_ambiguous = any(len(set(map(short_tag, tags))) > 1 for tags in sides)
    if languages and (has_no_rows or is_ambiguous):
        raise LanguageError.among(tag for pair in different for tag in pair if tag)
    kept = {*fitting, (None, None)}
    rows = [row for row, pair in zip(body, pairs) if pair in kept]
    left_out = [row for row, pair in zip(body, pairs) if pair not in kept]
    declared = next(iter(sides[0]), None), next(iter(sides[1]), None)
    return replace(two_columns(rows, columns, declared, wanted), left_out=left_out)


def two_columns(
    body: list[Row], columns: tuple[int, int], declared: Declared, wanted: Wanted
) -> Layout:
    """Two columns whose languages, where nothing names them, come from the flags or the text."""
    first, second = columns
    languages, turned = orient(wanted, declared, guess_columns(body, columns))
    src, tgt = (second, first) if turned else columns
    return Layout(languages, body, [src], [tgt], turned)


def has_words(rows: list[Row], column: int) -> bool:
    """False for a column that is empty or holds numbers."""
    cells = (cell_at(cells, column) for _, cells in rows)
    return not rows or any(character.isalpha() for cell in cells for character in cell)


def guess_columns(body: list[Row], columns: Sequence[int]) -> Guesses:
    """What the text of the first two of these columns says of their languages."""
    first, second, *_ = columns
    return guess_sides(
        (cell_at(row, first), cell_at(row, second)) for _, row in body[:_SAMPLED_ROWS]
    )
