"""Where a table has its terms: what its header says."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..errors import InputError
from .headings import Heading, Holds, precedence, read_heading
from .languages import Wanted
from .sheet import (
    DETAILS,
    FINGERPRINT,
    NEW,
    OWN_HEADINGS,
    STATISTICS,
    UNTRANSLATED,
    Fingerprint,
    checksum,
    one_line,
)
from .sides import Guesses, guess_sides, orient
from .table import Row, cell_at, column_letters
from .tags import best_match
from .units import Declared

_HEADER_ROWS = 30  # a header may stand below a title
_SAMPLED_ROWS = 500
Marks = list[tuple[int, Holds]]  # columns that give a status or a part of speech


@dataclass(frozen=True)
class Layout:
    """A table's rows of entries, and the meaning of its columns."""

    languages: tuple[str, str]
    rows: list[Row]
    sources: dict[int, Marks]  # the columns of source terms, each with those that are about it
    targets: dict[int, Marks]
    turned: bool  # the table's own direction is the other one
    marks: Marks = field(default_factory=list)  # about a whole row
    own: dict[str, int] = field(default_factory=dict)  # the columns of a sheet that we wrote
    notes: dict[int, str] = field(default_factory=dict)  # the other columns, with their headings
    width: int | None = None  # of the header, if there is one
    left_out: list[Row] = field(default_factory=list)  # rows that are not in the two languages


def find_header(rows: list[Row], wanted: Wanted) -> Layout | None:
    """The layout of a table whose header names its two columns of terms."""
    for k, (_, cells) in enumerate(rows[:_HEADER_ROWS]):
        headings = [read_heading(str(cell)) for cell in cells]
        if sum(h.is_over_terms for h in headings) < 2:
            continue
        body = [row for row in rows[k + 1 :] if row[1] != cells]  # files get concatenated
        follows_entries = any(sum(map(bool, above)) > 1 for _, above in rows[:k])
        layout = _by_languages(headings, body, wanted, follows_entries)
        if layout := layout or _by_words(headings, body, wanted, follows_entries):
            left_out = [row for row in rows[:k] if sum(map(bool, row[1])) > 2]
            return replace(_with_other_columns(layout, headings), left_out=left_out)
    return None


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
    languages = wanted.choose(available, source)
    sources, targets = (
        [k for k, tag in tags.items() if tag == best_match(language, available)]
        for language in languages
    )
    turned = tags[targets[0]] == source if source else targets[0] < sources[0]
    return Layout(languages, body, {k: [] for k in sources}, {k: [] for k in targets}, turned)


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
    sources, targets = (
        [k for k, heading in enumerate(headings) if heading.holds is side]
        for side in (Holds.SOURCE, Holds.TARGET)
    )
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
        raise InputError(f"{doubt}; put language codes, such as ja and en, over the terms")
    return two_columns(body, columns, (first.language, second.language), wanted)


def _likeliest(headings: list[Heading], columns: list[int]) -> int:
    return min(columns, key=lambda k: precedence(headings[k]))


def two_columns(
    body: list[Row], columns: tuple[int, int], declared: Declared, wanted: Wanted
) -> Layout:
    """Two columns whose languages, where no heading names them, come from the flags or the text."""
    first, second = columns
    languages, turned = orient(wanted, declared, guess_columns(body, columns))
    src, tgt = (second, first) if turned else columns
    return Layout(languages, body, {src: []}, {tgt: []}, turned)


def _with_other_columns(layout: Layout, headings: list[Heading]) -> Layout:
    """Give each column that holds no terms its meaning."""
    terms = {**layout.sources, **layout.targets}
    own = _own_columns(headings)
    marks: Marks = []
    notes: dict[int, str] = {}
    width = max((len(cells) for _, cells in layout.rows), default=0)
    for k, heading in enumerate(headings + [Heading("")] * (width - len(headings))):
        is_note = not heading.is_about_a_term
        if heading.is_about_a_term:
            owners = _owners(k, headings, layout)
            if owners is None:
                marks.append((k, heading.holds))
                is_note = heading.holds is Holds.USAGE
            for owner in terms.keys() & (owners or ()):
                terms[owner].append((k, heading.holds))
        is_used = heading.text or any(cell_at(cells, k) for _, cells in layout.rows)
        if is_note and is_used and k not in terms and k not in own.values():
            notes[k] = _note_heading(heading, k, notes)
    return replace(layout, marks=marks, own=own, notes=notes, width=len(headings))


def _owners(column: int, headings: list[Heading], layout: Layout) -> list[int] | None:
    """The columns of terms that a status or a part of speech is about; None for the whole row."""
    heading = headings[column]
    sides = [list(layout.sources), list(layout.targets)]
    if heading.language:
        found = best_match(heading.language, layout.languages)
        return sides[layout.languages.index(found)] if found else []
    if heading.side:
        return sides[(heading.side is Holds.TARGET) != layout.turned]
    terms = [k for k, h in enumerate(headings) if h.names_language or k in sides[0] + sides[1]]

    def term_before(k: int) -> int:
        return max((term for term in terms if term < k), default=-1)

    alike = [k for k, other in enumerate(headings) if other.holds is heading.holds]
    follows_each_term = len(set(map(term_before, alike)) - {-1}) > 1
    return [term_before(column)] if follows_each_term else None


def _own_columns(headings: list[Heading]) -> dict[str, int]:
    """The columns of a sheet that we wrote. In any other, a `frequency` is just a note."""
    own = {h.own: k for k, h in reversed(list(enumerate(headings))) if h.own}
    statistics, details = own.keys() & STATISTICS, own.keys() & DETAILS
    has_shares = "coverage" in statistics or "share" in statistics
    if FINGERPRINT not in own and not (has_shares and len(details) > 1):
        return {}
    return {
        name: k for name, k in own.items() if name in (*DETAILS, UNTRANSLATED, NEW, FINGERPRINT)
    }


def _note_heading(heading: Heading, column: int, taken: dict[int, str]) -> str:
    """A heading that no other column of our sheets has."""
    text = one_line(heading.text)
    is_taken = text in taken.values() or text.lower() in OWN_HEADINGS
    return f"{text or 'column'} {column_letters(column)}" if is_taken or not text else text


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
