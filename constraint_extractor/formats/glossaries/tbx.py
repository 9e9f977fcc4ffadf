"""Reading TBX term bases: versions 2 and 3, and both editions of TBX-Min."""

from collections.abc import Iterator

from ...records import Annotation
from ..files import File
from ..languages import UNNAMED, Wanted
from ..memories.inline import text_of
from ..tags import same
from ..xml import MAX_GLOSSARY_BYTES, XML_LANG, Element, name, records
from .concepts import (
    Concept,
    Listed,
    Listing,
    languages_of,
    listing_of,
    note_headings,
    pairs_of,
    terms_in,
)
from .fields import Designation, from_named_fields, joined_notes
from .sheet import FINGERPRINT, NEW, OWN_HEADINGS, POS, STATUS, one_line, read_mined
from .statuses import read_flag, read_pos, with_status

CREATOR = "constraint-extractor"
PLAIN_NOTE = "note"  # the heading of a note that names none
AFTER_HEADING = ": "  # in a note of ours
_ROOTS = ("martif", "tbx", "TBX")
_CONCEPTS = ("termEntry", "conceptEntry", "entry")
_SECTIONS = ("langSet", "langSec", "langGroup")
_TERMS = ("tig", "ntig", "termSec", "termGroup")
_NOT_FIELDS = (*_SECTIONS, *_TERMS, "term", "transacGrp", "termCompList")
_Fields = list[tuple[str, str, int]]  # (name, text, line)


def read_tbx(file: File, wanted: Wanted, encoding: str) -> Listing:
    """An entry for each source term and target term of a concept."""
    concepts: list[Concept] = []
    is_ours, source = False, None
    names = ("sourceDesc", "languages", *_CONCEPTS)
    for element in records(file, _ROOTS, *names, limit=MAX_GLOSSARY_BYTES):
        if name(element) == "sourceDesc":
            is_ours = text_of(element).strip() == CREATOR
            source = element.getroottree().getroot().get(XML_LANG) if is_ours else None
        elif name(element) == "languages":
            source = element.get("source")
        elif (concept := _read_concept(element, is_ours)).terms:
            concepts.append(concept)
    if is_ours:
        return _own_listing(concepts, wanted, source or UNNAMED[0])
    return listing_of(concepts, wanted, source)


def _read_concept(element: Element, is_ours: bool) -> Concept:
    designation = _with_own_notes if is_ours else from_named_fields
    terms: dict[str, list[Designation]] = {}
    for section in element.iter(*(f"{{*}}{each}" for each in _SECTIONS)):
        tag, of_language = section.get(XML_LANG, ""), _fields(section)
        for group in section.iter(*(f"{{*}}{each}" for each in _TERMS)):
            text = one_line(text_of(group.find(".//{*}term")))
            terms.setdefault(tag, []).append(designation(text, of_language + _fields(group), tag))
    flags = ("flags", element.get("weblate-flags", ""), element.sourceline)
    return Concept(element.sourceline, terms, designation("", [*_fields(element), flags], ""))


def _fields(level: Element) -> _Fields:
    """Those of a concept, a language or a term, without those of the levels inside it."""
    fields = []
    for child in level.iterchildren("{*}*"):
        kind = name(child)
        if kind in _NOT_FIELDS:
            continue
        if kind.endswith("Grp"):
            fields += _fields(child)
        else:
            text = "".join(child.itertext()).strip()
            fields.append((child.get("type") or kind, text, child.sourceline))
    return fields


def _with_own_notes(text: str, fields: _Fields, language: str) -> Designation:
    """In a file that we wrote, each note is a cell of a sheet, after its heading."""
    own_cells, notes = {}, []
    for note in (note for kind, note, _ in fields if kind == PLAIN_NOTE):
        heading, separator, cell = note.partition(AFTER_HEADING)
        if not separator:
            notes.append((PLAIN_NOTE, note))
        elif heading in OWN_HEADINGS:
            own_cells[heading] = cell
        else:
            notes.append((one_line(heading), cell))
    term = from_named_fields(text, [each for each in fields if each[0] != PLAIN_NOTE], language)
    status = own_cells.get(STATUS, term.status)
    return term._replace(status=status, notes=(*term.notes, *notes), own_cells=own_cells)


def _own_listing(concepts: list[Concept], wanted: Wanted, source: str) -> Listing:
    available = languages_of(concepts)
    if len(available) < 2:  # it is empty, or has candidates with no translations
        languages = source, wanted.tgt or ""
    else:
        languages = wanted.choose(available, source)
    turned = not same(languages[0], source)
    rows = [row for concept in concepts for row in _own_rows(concept, languages, turned)]
    return Listing(languages, rows, note_headings(rows))


def _own_rows(concept: Concept, languages: tuple[str, str], turned: bool) -> Iterator[Listed]:
    """We write all that belongs to a row at its translation, in the file's own direction."""
    sources, targets = (terms_in(concept, language) for language in languages)
    for source, target in pairs_of(sources, targets, concept.common):
        holder = source if turned or not target.text else target
        cells = holder.own_cells or {}
        entry = read_mined(source.text, target.text, cells, concept.line, turned)
        status = target.status or holder.status or concept.common.status
        entry = with_status(entry, status) if status else entry
        pos = read_pos(cells[POS]) if POS in cells and not turned else source.pos
        annotation = Annotation(
            joined_notes(concept.common.notes, source.notes, target.notes),
            "" if turned else cells.get(FINGERPRINT, ""),
            bool(read_flag(cells.get(NEW, ""))),
        )
        yield Listed(concept.line, entry._replace(pos=pos), annotation, turned and bool(status))
