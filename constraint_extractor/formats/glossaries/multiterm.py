"""MultiTerm's XML export."""

from collections.abc import Iterator

from ..files import File
from ..languages import Wanted
from ..xml import MAX_GLOSSARY_BYTES, Element, records
from .concepts import Concept, Listing, listing_of
from .fields import Designation, from_named_fields
from .sheet import one_line


def read_multiterm(file: File, wanted: Wanted, encoding: str) -> Listing:
    """An entry for each source term and target term of a concept."""
    groups = records(file, ("mtf",), "conceptGrp", limit=MAX_GLOSSARY_BYTES)
    return listing_of(list(map(_read_concept, groups)), wanted)


def _read_concept(group: Element) -> Concept:
    terms: dict[str, list[Designation]] = {}
    for section in group.iterfind("languageGrp[language]"):
        language = section.find("language")
        tag = language.get("lang") or language.get("type", "")
        for term in section.iterfind("termGrp"):
            fields = [*_fields(section), *_fields(term)]
            text = one_line(term.findtext("term", ""))
            terms.setdefault(tag, []).append(from_named_fields(text, fields, tag))
    return Concept(group.sourceline, terms, from_named_fields("", _fields(group)))


def _fields(group: Element) -> Iterator[tuple[str, str, int]]:
    """A term base names its own fields, and they may nest."""
    for field in group.iterfind("descripGrp//descrip"):
        yield field.get("type", "note"), "".join(field.itertext()).strip(), field.sourceline
