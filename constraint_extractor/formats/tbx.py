"""TBX term bases: versions 2 and 3, and TBX-Min."""

from collections.abc import Iterator
from typing import IO

from lxml import etree

from ..errors import InputError
from ..records import Entry, Glossary
from .files import File
from .glossary_table import DETAILS, details_of, is_banned, parse_details
from .languages import Wanted, best_match
from .xml import XML_LANG, Element, name, plain_text, records

_STATUSES = (
    "administrativestatus",
    "normativeauthorization",
    "termstatus",
    "status",
    "usagestatus",
)
_Term = tuple[str, str, dict[str, str]]  # its text, its status, and our notes on it


def read_tbx(file: File, wanted: Wanted) -> tuple[tuple[str, str], Iterator[tuple[int, Entry]]]:
    """The two languages, and each concept's line and entries, which may lack a side."""
    concepts = []
    for concept in records(file, ("martif", "tbx", "TBX"), "termEntry", "conceptEntry"):
        sections: dict[str, list[_Term]] = {}
        for section in concept.iter("{*}langSet", "{*}langSec"):
            groups = section.iter("{*}tig", "{*}ntig", "{*}termSec")
            sections.setdefault(section.get(XML_LANG, ""), []).extend(map(_read_term, groups))
        concepts.append((concept.sourceline, sections))
    available = list(dict.fromkeys(code for _, sections in concepts for code in sections))
    languages = wanted.choose(available) if concepts else (wanted.src or "ja", wanted.tgt or "en")

    def entries() -> Iterator[tuple[int, Entry]]:
        for line, sections in concepts:
            sources, targets = (
                sections.get(best_match(c, sections) or c) or [("", "", {})] for c in languages
            )
            if not sources[0][0] and not all(is_banned(status) for _, status, _ in targets):
                targets = [("", "", {})]
            for src, _, _ in sources:
                for tgt, status, notes in sorted(
                    targets, key=lambda t: "preferred" not in t[1].lower()
                ):
                    yield (
                        line,
                        Entry(
                            src,
                            tgt,
                            is_banned(status),
                            *parse_details([notes.get(key, "") for key in DETAILS], line),
                        ),
                    )

    return languages, entries()


def _read_term(group: Element) -> _Term:
    status = " ".join(
        plain_text(e) for e in group.iter("{*}*") if (e.get("type") or name(e)).lower() in _STATUSES
    )
    notes = (plain_text(note).partition(": ") for note in group.iterfind("{*}note"))
    ours = {key: value for key, _, value in notes if key in DETAILS}
    return plain_text(group.find(".//{*}term")), status, ours if "coverage" in ours else {}


def write_tbx(stream: IO[bytes], glossary: Glossary, version: int = 2) -> None:
    add = etree.SubElement
    if version == 2:
        root = etree.Element("martif", {"type": "TBX", XML_LANG: glossary.src_lang})
        header, concept_tag, section_tag, group_tag = "martifHeader", "termEntry", "langSet", "tig"
    else:
        attributes = {"type": "TBX-Basic", "style": "dca", XML_LANG: glossary.src_lang}
        root = etree.Element("tbx", attributes, nsmap={None: "urn:iso:std:iso:30042:ed-2"})
        header = "tbxHeader"
        concept_tag = "conceptEntry"
        section_tag = "langSec"
        group_tag = "termSec"
    add(add(add(add(root, header), "fileDesc"), "sourceDesc"), "p").text = "constraint-extractor"
    body = add(add(root, "text"), "body")
    for number, entry in enumerate(glossary.entries, 1):
        concept = add(body, concept_tag, id=f"c{number}")
        try:
            for language, text in ((glossary.src_lang, entry.src), (glossary.tgt_lang, entry.tgt)):
                if text:
                    group = add(add(concept, section_tag, {XML_LANG: language}), group_tag)
                    add(group, "term").text = text
            if entry.banned:
                add(group, "termNote", type="administrativeStatus").text = "deprecatedTerm-admn-sts"
            for key, value in zip(DETAILS, details_of(entry)):
                if value not in (None, ""):
                    add(group, "note").text = f"{key}: {value}"
        except ValueError:
            raise InputError(
                f"XML cannot hold a character of {entry.src!r} or {entry.tgt!r}"
            ) from None
    etree.ElementTree(root).write(stream, encoding="UTF-8", xml_declaration=True, pretty_print=True)
