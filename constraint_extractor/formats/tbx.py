"""TBX term bases: versions 2 and 3, and when reading, both editions of TBX-Min."""

from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from ..errors import InputError
from ..records import Annotation, Entry, Glossary
from .concepts import Designation, Listed, Listing, pairs_of
from .files import File
from .inline import text_of
from .languages import DEFAULT_PAIR, Wanted
from .seal import BLANK_SEAL
from .sheet import (
    DETAILS,
    FINGERPRINT,
    STATISTICS,
    STATUS,
    UNTRANSLATED,
    one_line,
    own_cells,
    read_mined,
)
from .statuses import (
    APPROVED,
    FORBIDDEN,
    REJECTED,
    key,
    read_pos,
    read_status,
    status_of,
    with_status,
)
from .tags import best_match, same
from .xml import XML_LANG, Element, name, records

_CREATOR = "constraint-extractor"
_ROOTS = ("martif", "tbx", "TBX")
_CONCEPTS = ("termEntry", "conceptEntry", "entry")
_SECTIONS = ("{*}langSet", "{*}langSec", "{*}langGroup")
_GROUPS = ("{*}tig", "{*}ntig", "{*}termSec", "{*}termGroup")
_STATUS_TYPES = {
    "administrativestatus",
    "normativeauthorization",
    "termstatus",
    "status",
    "usagestatus",
}
_NOTED = (*STATISTICS, "variants", UNTRANSLATED, FINGERPRINT)  # what TBX has no other place for
_DEPRECATED = "deprecatedTerm-admn-sts"
_STATUS_NAMES = {APPROVED: "preferredTerm-admn-sts", FORBIDDEN: _DEPRECATED, REJECTED: _DEPRECATED}
_POS_NAMES = {
    "NOUN": "noun",
    "PROPN": "properNoun",
    "VERB": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
}


class _Concept(NamedTuple):
    line: int
    terms: dict[str, list[Designation]]  # by language
    flags: list[str]  # Weblate's
    notes: tuple[tuple[str, str], ...]


class _Names(NamedTuple):
    """What a version of TBX calls its elements."""

    header: str
    concept: str
    section: str
    group: str


_NAMES = {
    2: _Names("martifHeader", "termEntry", "langSet", "tig"),
    3: _Names("tbxHeader", "conceptEntry", "langSec", "termSec"),
}


def read_tbx(file: File, wanted: Wanted) -> Listing:
    """An entry for each source term and target term of a concept."""
    concepts: list[_Concept] = []
    is_ours, source = False, None
    for element in records(file, _ROOTS, "sourceDesc", "languages", *_CONCEPTS):
        if name(element) == "sourceDesc":
            is_ours = text_of(element).strip() == _CREATOR
            source = element.getroottree().getroot().get(XML_LANG) if is_ours else None
        elif name(element) == "languages":
            source = element.get("source")
        elif concept := _read_concept(element):
            concepts.append(concept)
    available = list(dict.fromkeys(tag for concept in concepts for tag in concept.terms))
    if not concepts and not is_ours:
        raise InputError("it has no concept with terms")
    if is_ours and len(available) < 2:  # empty, or candidates with no translations
        return _listing(concepts, (source or DEFAULT_PAIR[0], wanted.tgt or ""), is_ours, False)
    languages = wanted.choose(available, source)
    turned = not same(languages[0], source or available[0])
    return _listing(concepts, languages, is_ours, turned)


def _read_concept(element: Element) -> _Concept | None:
    terms: dict[str, list[Designation]] = {}
    for section in element.iter(*_SECTIONS):
        terms.setdefault(section.get(XML_LANG, ""), []).extend(
            map(_read_term, section.iter(*_GROUPS))
        )
    flags = [flag.strip() for flag in element.get("weblate-flags", "").split(",")]
    notes: dict[str, str] = {}
    for each in element.iter("{*}descrip", "{*}note", "{*}subjectField"):
        heading = each.get("type") or name(each)
        text = "".join(each.itertext()).strip()
        is_read = key(heading) in _STATUS_TYPES or text.partition(": ")[0] in (
            *_NOTED,
            *DETAILS,
            STATUS,
        )
        if text and not is_read and key(heading) != "partofspeech":
            notes.setdefault(heading, text)
    return _Concept(element.sourceline, terms, flags, tuple(notes.items())) if terms else None


def _read_term(group: Element) -> Designation:
    status = pos = ""
    cells = {}
    for element in group.iter("{*}*"):
        kind = key(element.get("type") or name(element))
        if kind in _STATUS_TYPES and status != FORBIDDEN:
            text = text_of(element).strip()
            status = read_status(text, f"in <{name(element)}>", element.sourceline) or status
        elif kind == "partofspeech":
            pos = read_pos(text_of(element))
        elif kind == "note":
            heading, _, text = text_of(element).partition(": ")
            cells[heading] = text
    if cells.get(STATUS) == REJECTED:
        status = REJECTED
    return Designation(one_line(text_of(group.find(".//{*}term"))), status, pos, cells)


def _listing(
    concepts: list[_Concept], languages: tuple[str, str], is_ours: bool, turned: bool
) -> Listing:
    rows = [row for concept in concepts for row in _entries(concept, languages, is_ours, turned)]
    headings = dict.fromkeys(heading for concept in concepts for heading, _ in concept.notes)
    return Listing(languages, rows, tuple(headings))


def _entries(
    concept: _Concept, languages: tuple[str, str], is_ours: bool, turned: bool
) -> Iterator[Listed]:
    sources, targets = (
        concept.terms.get(best_match(tag, concept.terms) or "", []) for tag in languages
    )
    if "read-only" in concept.flags and not any(term.text for term in targets):
        targets = sources  # Weblate's way to say that a term is not translated
    for source, target in pairs_of(sources, targets):
        noted = source if turned or not target.text else target
        own = (noted.cells or {}) if is_ours else {}
        entry = read_mined(source.text, target.text, own, concept.line, turned)
        # We and Weblate give a status to a pair of terms, in the file's own direction.
        of_pair = FORBIDDEN if "forbidden" in concept.flags else ""
        if is_ours and turned:
            of_pair = source.status
        if status := target.status or of_pair:
            entry = with_status(entry, status)
        if not source.text and not is_ours:  # a concept that lacks the source bans nothing
            entry = Entry("", "")
        annotation = Annotation(concept.notes, "" if turned else own.get(FINGERPRINT, ""))
        yield Listed(
            concept.line, entry._replace(pos=source.pos), annotation, turned and bool(of_pair)
        )


def tbx_bytes(glossary: Glossary, version: int = 2) -> bytes:
    """The file, with a place for its seal. It holds no example sentences."""
    names, add = _NAMES[version], etree.SubElement
    if version == 2:
        root = etree.Element("martif", {"type": "TBX", XML_LANG: glossary.src_lang})
    else:
        attributes = {"type": "TBX-Basic", "style": "dca", XML_LANG: glossary.src_lang}
        root = etree.Element("tbx", attributes, nsmap={None: "urn:iso:std:iso:30042:ed-2"})
    root.append(etree.Comment(f" {BLANK_SEAL} "))
    add(add(add(add(root, names.header), "fileDesc"), "sourceDesc"), "p").text = _CREATOR
    body = add(add(root, "text"), "body")
    for number, (sources, entries) in enumerate(_synonyms(glossary), 1):
        concept = add(body, names.concept, id=f"c{number}")
        try:
            _fill_concept(concept, sources, entries, glossary, names)
        except ValueError:
            raise InputError(f"XML cannot hold a character of {entries[0][:2]!r}") from None
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _synonyms(glossary: Glossary) -> Iterator[tuple[list[str], list[Entry]]]:
    """Each concept's source terms, and the entries of the first.

    A term's translations are one concept, and so are terms that differ in nothing else.
    """
    by_source: dict[tuple[str, str], list[Entry]] = {}
    first_pos = {entry.src: entry.pos for entry in reversed(glossary.entries) if entry.pos}
    for entry in glossary.entries:
        # A ban with no source term is a concept of its own.
        sense = (entry.pos or first_pos.get(entry.src, "")) if entry.src else entry.tgt
        by_source.setdefault((entry.src, sense), []).append(entry)
    concepts: dict[object, tuple[list[str], list[Entry]]] = {}
    for (src, sense), entries in by_source.items():
        rest = tuple((entry._replace(src=""), glossary.annotation(entry)) for entry in entries)
        has_own_data = any(entry.is_mined or not entry.tgt for entry in entries)
        only_refuses = all(entry.banned or entry.rejected for entry in entries)
        alike = (src, sense) if has_own_data or only_refuses else rest
        concepts.setdefault(alike, ([], entries))[0].append(src)
    yield from concepts.values()


def _fill_concept(
    concept: Element, sources: list[str], entries: list[Entry], glossary: Glossary, names: _Names
) -> None:
    add = etree.SubElement
    notes = dict.fromkeys(note for entry in entries for note in glossary.annotation(entry).notes)
    for heading, text in notes:
        add(concept, "note").text = one_line(text if heading == "note" else f"{heading}: {text}")
    group = None
    if any(sources):
        section = add(concept, names.section, {XML_LANG: glossary.src_lang})
        for src in sources:
            group = add(section, names.group)
            add(group, "term").text = src
            if entries[0].pos in _POS_NAMES:
                add(group, "termNote", type="partOfSpeech").text = _POS_NAMES[entries[0].pos]
    if translated := [entry for entry in entries if entry.tgt]:
        section = add(concept, names.section, {XML_LANG: glossary.tgt_lang})
    for entry in translated or entries[:1]:
        if entry.tgt:
            group = add(section, names.group)
            add(group, "term").text = entry.tgt
        if status := status_of(entry):
            add(group, "termNote", type="administrativeStatus").text = _STATUS_NAMES[status]
        cells = own_cells(entry, glossary)
        for heading in (*_NOTED, STATUS) if entry.rejected else _NOTED:
            if cells[heading] not in (None, ""):
                add(group, "note").text = f"{heading}: {cells[heading]}"
