"""Where a table has its terms: under a header that we know, or in a known layout without one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..errors import InputError
from ..languages.language import Language
from ..languages.scripts import guess
from .headings import Heading, Holds, precedence, read_heading
from .languages import Wanted, best_match, guess_sides, heading_language, same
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
from .statuses import known_status
from .table import Row, cell_at, column_letters
from .units import Declared

_HEADER_ROWS = 30  # a header may stand below a title
_SAMPLED_ROWS = 500
_NUMBERING = ("id", "no")  # headings that may also be Indonesian and Norwegian
_NEEDS_HEADER = "add a first row of language codes, such as ja and en"
# Headings that go together. Beside `term` and `translation`, `source` is a citation.
_PARTNERS = (("source term", "target term"), ("source", "target"), ("原文", "訳文"))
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
    """The layout of a table whose header names its two columns of terms, or of DeepL's export."""
    if layout := _deepl_layout(rows, wanted):
        return layout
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
        may_number = tag.lower() in _NUMBERING and not wanted.is_surely_language(tag)
        if may_number and (term_columns > 2 or not _has_words(body, column)):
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
        if heading.names_language and heading.text.lower() not in _NUMBERING
    ]
    if follows_entries and not (sources and targets):
        return None
    sources = sources or [k for k in named if k not in targets]
    targets = targets or [k for k in named if k not in sources]
    if not sources or not targets:
        return None
    columns = _partners(headings, sources, targets)
    first, second = (headings[k] for k in columns)
    if follows_entries and first.text.isascii() != second.text.isascii():
        return None  # an entry such as `原文, translation`
    return _two_columns(body, columns, (first.language, second.language), wanted)


def _partners(headings: list[Heading], sources: list[int], targets: list[int]) -> tuple[int, int]:
    """Of several columns that could hold the source terms or the targets, the two that do."""
    words = {heading.text.lower(): k for k, heading in enumerate(headings)}
    for source, target in _PARTNERS:
        if source in words and target in words:
            return words[source], words[target]

    source = min(sources, key=lambda k: precedence(headings[k]))
    return source, min(targets, key=lambda k: precedence(headings[k]))


def _two_columns(
    body: list[Row], columns: tuple[int, int], declared: Declared, wanted: Wanted
) -> Layout:
    """Two columns whose languages, where no heading names them, come from the flags or the text."""
    first, second = columns
    sides = wanted.name_sides(declared, guess_sides(_sample(body, columns)))
    languages = wanted.choose(sides)
    turned = best_match(languages[0], sides) != sides[0]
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
        owners = None
        if heading.is_about_a_term:
            owners = _owners(k, headings, layout)
            for owner in [marks] if owners is None else (terms[c] for c in owners if c in terms):
                owner.append((k, heading.holds))
        is_note = (heading.holds is Holds.USAGE and owners is None) or not heading.is_about_a_term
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


def _has_words(rows: list[Row], column: int) -> bool:
    """False for a column that is empty or holds numbers."""
    cells = (cell_at(cells, column) for _, cells in rows)
    return not rows or any(character.isalpha() for cell in cells for character in cell)


def _deepl_layout(rows: list[Row], wanted: Wanted) -> Layout | None:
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
    width = max((len(cells) for _, cells in body), default=0)
    columns = [k for k in range(width) if _has_words(body, k)]
    if len(columns) > 2 and all(
        _is_identifier(cell_at(cells, columns[0])) for _, cells in body[1:] or body
    ):
        del columns[0]
    if len(columns) not in (2, 3) or not _is_last_a_remark(body, columns, may_have_comments):
        cause = f"it has {len(columns)} columns of words and no header that names two languages"
        raise InputError(f"{cause}; {_NEEDS_HEADER}")
    top = [read_heading(cell_at(body[0][1], k)) for k in columns[:2]]
    _refuse_one_language(top, [cell_at(cells, columns[1]) for _, cells in body], body[0][0])
    declared: Declared = (None, None)
    if _is_half_a_header(top, body, columns):
        body, declared = body[1:], (top[0].language, top[1].language)
    layout = _two_columns(body, (columns[0], columns[1]), declared, wanted)
    remarks = columns[2:]
    marks = [(k, Holds.USAGE) for k in remarks]
    notes = {k: "comment" for k in remarks if not _are_statuses(body, k)}
    return replace(layout, marks=marks, notes=notes)


def _is_identifier(cell: str) -> bool:
    return cell.isascii() and " " not in cell and cell[-1:].isdigit()


def _are_statuses(body: list[Row], column: int) -> bool:
    return all(known_status(cell_at(cells, column)) is not None for _, cells in body)


def _is_last_a_remark(body: list[Row], columns: list[int], may_have_comments: bool) -> bool:
    """Whether a third column, if any, is surely no term. After a term and its reading, it is."""
    if len(columns) == 2 or _are_statuses(body, columns[2]):
        return True
    first, second = guess_sides(_sample(body, columns))
    return may_have_comments and not (
        first == second and first and not Language.of(first).has_spaces
    )


def _refuse_one_language(top: list[Heading], second_cells: list[str], line: int) -> None:
    """`ja, status` is the header of a list that has no translations."""
    is_header = top[0].names_language or top[0].holds is Holds.SOURCE
    is_no_term = top[1].is_about_a_term or top[1].holds is Holds.REMARK or top[1].own
    are_statuses = len(set(second_cells)) < len(second_cells) and all(
        known_status(cell) is not None for cell in second_cells
    )
    if (is_header and is_no_term) or are_statuses:
        cause = f"the column '{top[1].text}' holds no translations"
        raise InputError(f"{cause}; add a column for them, under its language's code", line=line)


def _is_half_a_header(top: list[Heading], body: list[Row], columns: list[int]) -> bool:
    """`見出し, 英語`: one heading that we know, in one script, above columns in two."""
    if not any(h.is_over_terms for h in top):
        return False
    above = {guess([heading.text]) for heading in top}
    below = set(guess_sides(_sample(body[1:], columns)))
    return len(above) == 1 and len(below) == 2


def _sample(body: list[Row], columns: Sequence[int]) -> list[tuple[str, str]]:
    first, second, *_ = columns
    return [(cell_at(cells, first), cell_at(cells, second)) for _, cells in body[:_SAMPLED_ROWS]]
