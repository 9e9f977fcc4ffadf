"""What the reader of each glossary format gives: entries, made from each concept's terms."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...errors import InputError
from ...records import Annotation, Entry
from ..languages import Wanted
from ..tags import best_match, same
from .fields import Designation, joined_notes
from .statuses import APPROVED, FORBIDDEN, REJECTED, with_status


class Listed(NamedTuple):
    """An entry as a file lists it. It may lack a side."""

    line: int
    entry: Entry
    annotation: Annotation | None = None
    turned: bool = False  # its status was written for the other direction


class Listing(NamedTuple):
    """A glossary file's content in two of its languages."""

    languages: tuple[str, str]
    rows: list[Listed]
    note_headings: tuple[str, ...] = ()
    is_bare: bool = False  # a table with no header
    columns: tuple[str, str] | None = None  # of a table: where its terms are, in words


class Concept(NamedTuple):
    """An entry of a term base."""

    line: int
    terms: dict[str, list[Designation]]  # by language
    common: Designation  # what is said of them all


def listing_of(concepts: Sequence[Concept], wanted: Wanted, source: str | None = None) -> Listing:
    """A term base in two of its languages. `source` is the one that it calls its source."""
    available = languages_of(concepts)
    if not available:
        raise InputError("it has no concept with terms")
    is_for_any_target = all(concept.common.is_untranslatable for concept in concepts)
    if is_for_any_target and wanted.tgt and not best_match(wanted.tgt, available):
        available.append(wanted.tgt)
    languages = wanted.choose(available, source)
    turned = not same(languages[0], source or available[0])
    rows = [row for concept in concepts for row in _rows_of(concept, languages, turned)]
    return Listing(languages, rows, note_headings(rows))


def languages_of(concepts: Sequence[Concept]) -> list[str]:
    """In the order in which they first occur."""
    return list(dict.fromkeys(tag for concept in concepts for tag in concept.terms))


def terms_in(concept: Concept, language: str) -> list[Designation]:
    """Those under the tag that is nearest to this one."""
    return concept.terms.get(best_match(language, concept.terms) or "", [])


def note_headings(rows: Sequence[Listed]) -> tuple[str, ...]:
    """In the order in which they first occur."""
    notes = (note for row in rows if row.annotation for note in row.annotation.notes)
    return tuple(dict.fromkeys(heading for heading, _ in notes))


def _rows_of(concept: Concept, languages: tuple[str, str], turned: bool) -> Iterator[Listed]:
    common = concept.common
    sources, targets = (terms_in(concept, language) for language in languages)
    for source, target in pairs_of(sources, targets, common):
        # A concept that lacks the source bans nothing.
        entry = Entry(source.text, target.text if source.text else "", pos=source.pos or common.pos)
        entry = with_status(entry, target.status or common.status)
        annotation = Annotation(joined_notes(common.notes, source.notes, target.notes))
        yield Listed(concept.line, entry, annotation, turned and bool(common.status))


def pairs_of(
    sources: Sequence[Designation], targets: Sequence[Designation], common: Designation
) -> Iterator[tuple[Designation, Designation]]:
    """Every source term with every target term, the preferred first. A missing side is empty.

    A text may use a forbidden source term all the same, and it then has the same translation.
    An untranslatable term is its own translation, unless it is given one.
    """
    sources, targets = ([term for term in side if term.text] for side in (sources, targets))
    listed = [text for term in targets for text in term.forbidden_terms]
    targets += [Designation(text, FORBIDDEN) for text in listed]
    if len(targets) > 1:
        targets.sort(key=lambda term: term.status != APPROVED)
    if not sources:
        sources = [Designation(t.text) for t in targets if _is_kept(t, common)] or [Designation("")]
    is_translated = any(term.status != FORBIDDEN for term in targets)
    for source in sources:
        own = targets
        if _is_kept(source, common) and not is_translated:
            own = [Designation(source.text), *targets]
        for target in own or [Designation("")]:
            is_rejected = source.status == REJECTED and target.status != FORBIDDEN
            yield source, target._replace(status=REJECTED) if is_rejected else target


def _is_kept(term: Designation, common: Designation) -> bool:
    return (term.is_untranslatable or common.is_untranslatable) and term.status != FORBIDDEN


def with_bans_turned(rows: list[Listed]) -> list[Listed]:
    """Make sense of forbidden rows that are read from their target to their source.

    `安全弁, relief tap, forbidden` forbids "relief tap", not 安全弁. So, read from English, it bans
    安全弁 only if another row gives "relief tap" a better translation. Failing that, it is one more
    name for 安全弁 if another row knows 安全弁, and is otherwise left without a translation.
    """
    if not any(row.turned and row.entry.banned for row in rows):
        return rows
    good = [row.entry for row in rows if not row.entry.banned and not row.entry.rejected]
    sources, targets = {entry.src for entry in good}, {entry.tgt for entry in good}
    turned = []
    for row in rows:
        entry = row.entry
        if row.turned and entry.banned and entry.src and entry.src not in sources:
            entry = Entry(entry.src, entry.tgt if entry.tgt in targets else "")
        turned.append(row._replace(entry=entry))
    return turned
