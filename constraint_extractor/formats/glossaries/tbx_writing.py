"""Writing a glossary as TBX, version 2 or TBX-Basic of version 3."""

from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from ...errors import InputError
from ...records import Annotation, Entry, Glossary
from ..xml import XML_LANG, Element
from .sheet import (
    CONTEXTS,
    EVERYDAY,
    FINGERPRINT,
    NEW,
    POS,
    STATISTICS,
    STATUS,
    UNTRANSLATED,
    Settings,
    own_cells,
)
from .statuses import APPROVED, FORBIDDEN, REJECTED, read_pos, status_of
from .tbx import AFTER_HEADING, CREATOR, PLAIN_NOTE

_Row = tuple[Entry, Annotation]
# TBX has no other place for these than a note.
_NOTED = (*STATISTICS, "variants", UNTRANSLATED, EVERYDAY, CONTEXTS, NEW, FINGERPRINT)
_NO_POS = "-"
_DEPRECATED = "deprecatedTerm-admn-sts"
_STATUS_NAMES = {APPROVED: "preferredTerm-admn-sts", FORBIDDEN: _DEPRECATED, REJECTED: _DEPRECATED}
_POS_NAMES = {"": "", "NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}


class _Names(NamedTuple):
    """What a version of TBX calls things."""

    header: str
    concept: str
    section: str
    group: str
    proper_noun: str


_NAMES = {
    2: _Names("martifHeader", "termEntry", "langSet", "tig", "properNoun"),
    3: _Names("tbxHeader", "conceptEntry", "langSec", "termSec", "noun"),
}


def tbx_bytes(glossary: Glossary, settings: Settings) -> bytes:
    """The file. It holds no example sentences."""
    names, add = _NAMES[settings.tbx_version], etree.SubElement
    if settings.tbx_version == 2:
        root = etree.Element("martif", {"type": "TBX", XML_LANG: glossary.src_lang})
    else:
        attributes = {"type": "TBX-Basic", "style": "dca", XML_LANG: glossary.src_lang}
        root = etree.Element("tbx", attributes, nsmap={None: "urn:iso:std:iso:30042:ed-2"})
    root.append(etree.Comment(f" {settings.blank_seal} "))
    add(add(add(add(root, names.header), "fileDesc"), "sourceDesc"), "p").text = CREATOR
    body = add(add(root, "text"), "body")
    for number, (sources, rows) in enumerate(_synonyms(glossary), 1):
        concept = add(body, names.concept, id=f"c{number}")
        try:
            _fill_concept(concept, sources, rows, glossary, names)
        except ValueError:
            raise InputError(f"XML cannot hold a character of {rows[0][0][:2]!r}") from None
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _synonyms(glossary: Glossary) -> Iterator[tuple[list[str], list[_Row]]]:
    """Each concept's source terms, and the rows of the first.

    A term's translations are one concept, and so are terms that differ in nothing else.
    """
    by_source: dict[tuple[str, str, int], list[_Row]] = {}
    first_pos = {entry.src: entry.pos for entry in reversed(glossary.entries) if entry.pos}
    for number, (entry, annotation) in enumerate(glossary.rows()):
        pos = entry.pos or first_pos.get(entry.src, "")
        has_both_sides = entry.src and entry.tgt  # any other row is a concept of its own
        sense = entry.src, pos, -1 if has_both_sides else number
        by_source.setdefault(sense, []).append((entry, annotation))
    concepts: dict[object, tuple[list[str], list[_Row]]] = {}
    for sense, rows in by_source.items():
        rest = tuple((entry._replace(src=""), annotation) for entry, annotation in rows)
        has_own_data = any(entry.is_mined or not entry.tgt for entry, _ in rows)
        only_refuses = all(entry.banned or entry.rejected for entry, _ in rows)
        alike = sense if has_own_data or only_refuses else rest
        concepts.setdefault(alike, ([], rows))[0].append(sense[0])
    yield from concepts.values()


def _fill_concept(
    concept: Element, sources: list[str], rows: list[_Row], glossary: Glossary, names: _Names
) -> None:
    add = etree.SubElement
    pos = next((entry.pos for entry, _ in rows if entry.pos), "")
    pos_name = names.proper_noun if pos == "PROPN" else _POS_NAMES.get(pos, "other")
    group, shown_pos = None, ""
    if any(sources):
        section = add(concept, names.section, {XML_LANG: glossary.src_lang})
        for src in sources:
            group = add(section, names.group)
            add(group, "term").text = src
            if pos_name:
                add(group, "termNote", type="partOfSpeech").text = pos_name
        shown_pos = read_pos(pos_name)
    if any(entry.tgt for entry, _ in rows):
        section = add(concept, names.section, {XML_LANG: glossary.tgt_lang})
    for entry, annotation in rows:
        if entry.tgt:
            group = add(section, names.group)
            add(group, "term").text = entry.tgt
        if status := status_of(entry):
            add(group, "termNote", type="administrativeStatus").text = _STATUS_NAMES[status]
        for note in _notes(entry, annotation, shown_pos):
            add(group, "note").text = note


def _notes(entry: Entry, annotation: Annotation, shown_pos: str) -> Iterator[str]:
    """Each cell of a row that TBX has no element for, after its heading."""
    cells = own_cells(entry, annotation)
    for heading in (*_NOTED, STATUS) if entry.rejected else _NOTED:
        if cells[heading] not in (None, ""):
            yield f"{heading}{AFTER_HEADING}{cells[heading]}"
    if entry.pos != shown_pos:
        yield f"{POS}{AFTER_HEADING}{entry.pos or _NO_POS}"
    for heading, text in annotation.notes:
        if heading == PLAIN_NOTE and AFTER_HEADING not in text:
            yield text
        else:  # a no-break space keeps a heading's own colon from ending it
            yield heading.replace(AFTER_HEADING, ":\xa0") + AFTER_HEADING + text
