"""XLIFF 1.2 and 2, with the segments and states of Trados's SDLXLIFF and memoQ's MQXLIFF."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ..files import File
from ..languages import Declared, Wanted
from ..xml import Element, attribute, inherited, name, records
from .inline import Piece, plain_text, raw_unit, read_pieces, tagged_text
from .units import (
    EXCLUDED,
    FINAL,
    FUZZY,
    MACHINE,
    TRANSLATED,
    UNTRANSLATED,
    Conditions,
    Part,
    RawUnit,
)

UNIT_NAMES = ("trans-unit", "unit")  # in XLIFF 1.2, and in 2
_PROFILES = "profiles"  # of XLIFF 2's module for sizes
_SIZE_MODULE, _CODE_POINTS = "urn:oasis:names:tc:xliff:sizerestriction:2.0", "xliff:codepoints"
READ = (*UNIT_NAMES, _PROFILES, "group", "file")
MACHINE_QUALIFIER = "mt-suggestion"  # XLIFF 1.2's state-qualifier
MACHINE_SUBSTATE = "constraint-extractor:mt"  # XLIFF 2's subState
MEMOQ_MACHINE = "MachineTranslated"
TRADOS_MACHINE = "mt"

# What the standards, Trados and memoQ call each state.
_NOT_STARTED = {"new", "needs-translation", "initial", "NotStarted", "source"}
_REJECTED = {"RejectedTranslation", "RejectedSignOff", "Rejected"}
_FINISHED = {"final", "signed-off", "ApprovedSignOff", "ApprovedTranslation", "Proofread"}
_BY_MACHINE = {MACHINE_QUALIFIER, "leveraged-mt", MACHINE_SUBSTATE, MEMOQ_MACHINE}
_MACHINE_ORIGINS = {TRADOS_MACHINE, "nmt", "amt", "mt-adaptive"}  # Trados's and Phrase's
_CONFIRMED = {"translated", "reviewed", "Translated", "ManuallyConfirmed"}
_TRUE = {"true", "yes", "locked", "1"}


class XliffSegment(NamedTuple):
    """A segment, as elements of its file."""

    name: str
    holder: Element  # the <trans-unit>, or XLIFF 2's <segment>
    source: Element  # <source>, or a <mrk mtype="seg"> of <seg-source>
    target: Element | None
    trados: Element | None = None  # its <sdl:seg>

    def state(self, source: list[Piece], target: list[Piece]) -> str:
        """Its state, given the pieces of its two sides."""
        if inherited(self.holder, "translate") == "no":
            return EXCLUDED
        marks = self._marks()
        if marks & _FINISHED:
            return FINAL
        translation = tagged_text(target).strip()
        if not translation:
            return UNTRANSLATED
        is_copy = translation == tagged_text(source).strip()
        has_words = any(map(str.isalpha, plain_text(target))) if is_copy else True
        if is_copy and (marks & _NOT_STARTED or (not marks and has_words)):
            return UNTRANSLATED
        if marks & _REJECTED:
            return FUZZY
        # In XLIFF 2 `translated` is the least that a filled segment can be, so it confirms nothing.
        confirmed = _CONFIRMED - {"translated"} if name(self.holder) == "segment" else _CONFIRMED
        is_by_machine = marks & _BY_MACHINE or marks & _MACHINE_ORIGINS
        return MACHINE if is_by_machine and not marks & confirmed else TRANSLATED

    def _marks(self) -> set[str]:
        """Every word that the file has for its state."""
        holder = self.holder
        marks = {holder.get("state"), holder.get("subState"), attribute(holder, "status")}
        locks = {holder.get("approved"), attribute(holder, "locked")}
        if (target := child(holder, "target")) is not None:
            marks |= {target.get("state"), target.get("state-qualifier")}
        if self.trados is not None:
            marks |= {self.trados.get("conf"), self.trados.get("origin")}
            locks.add(self.trados.get("locked"))
        if confirmed := attribute(holder, "confirmed"):  # Phrase's: the step that confirmed it
            marks.add(attribute(holder, "trans-origin") if confirmed == "0" else "reviewed")
        if locks & _TRUE:
            marks.add("final")
        return {mark for mark in marks if mark and mark != "null"}


def child(element: Element, local_name: str) -> Element:
    """The element's first child of this name, or None."""
    return next(element.iterchildren("{*}" + local_name), None)


def languages_of(unit: Element) -> Declared:
    """The languages that the file names for a unit."""
    src = inherited(unit, "source-language", "srcLang")
    return src, inherited(unit, "target-language", "trgLang")


def max_length(unit: Element, profiles: dict[str, str]) -> int | None:
    """In characters, if the file limits it. `profiles` are those of its `with_profiles`."""
    if name(unit) == "unit":
        counts_characters = profiles.get("generalProfile") == _CODE_POINTS
        limit = unit.get(f"{{{_SIZE_MODULE}}}sizeRestriction", "").rpartition(",")[2]
    else:
        limit = inherited(unit, "maxwidth") or ""
        counts_characters = bool(limit) and inherited(unit, "size-unit") == "char"
    return int(limit) if counts_characters and limit.strip().isdecimal() else None


def with_profiles(elements: Iterator[Element]) -> Iterator[tuple[Element, dict[str, str]]]:
    """Of the elements that are `READ`, each unit, with the attributes of its file's profiles."""
    profiles: dict[str, str] = {}
    for element in elements:
        kind = name(element)
        if kind in UNIT_NAMES:
            yield element, profiles
        elif kind != "group":
            profiles = dict(element.attrib) if kind == _PROFILES else {}


def segments_of(unit: Element) -> list[XliffSegment]:
    """A unit's segments. Where it has several, each is named `unit#segment`."""
    if name(unit) == "unit":
        segments = [
            XliffSegment(
                each.get("id") or str(k), each, child(each, "source"), child(each, "target")
            )
            for k, each in enumerate(unit.iterchildren("{*}segment"), 1)
        ]
    else:
        segments = _old_segments(unit)
    unit_name = unit.get("id") or unit.get("resname") or f"line {unit.sourceline}"
    if len(segments) == 1:
        return [segments[0]._replace(name=unit_name)]
    return [segment._replace(name=f"{unit_name}#{segment.name}") for segment in segments]


def _old_segments(unit: Element) -> list[XliffSegment]:
    """XLIFF 1.2 marks segments inside <seg-source> and <target>, and matches them by `mid`."""
    target = child(unit, "target")
    sources = segment_marks(child(unit, "seg-source"))
    targets = segment_marks(target) if sources else {}
    if not sources or (not targets and tagged_text(read_pieces(target)).strip()):
        return [XliffSegment("", unit, child(unit, "source"), target)]
    trados = {each.get("id"): each for each in unit.iterfind("{*}seg-defs/{*}seg")}
    return [
        # Trados escapes the space in the name of a segment that was split, such as "3 a".
        XliffSegment(mid, unit, source, targets.get(mid), trados.get(mid.replace("_x0020_", " ")))
        for mid, source in sources.items()
    ]


def segment_marks(side: Element | None) -> dict[str, Element]:
    """The <mrk mtype="seg"> elements of a <seg-source> or <target>, by their `mid`."""
    if side is None:
        return {}
    marks = [mark for mark in side.iter("{*}mrk") if mark.get("mtype") == "seg"]
    return {mark.get("mid") or str(k): mark for k, mark in enumerate(marks, 1)}


def read_xliff(file: File, wanted: Wanted, encoding: str) -> Iterator[Part]:
    """A part for each run of units in one language pair."""
    all_units = with_profiles(records(file, ("xliff",), *READ))
    for languages, units in groupby(all_units, lambda each: languages_of(each[0])):
        yield Part(languages, _raw_units(units), by_role=True)


def _raw_units(units: Iterator[tuple[Element, dict[str, str]]]) -> Iterator[RawUnit]:
    for unit, profiles in units:
        segments = segments_of(unit)
        limit = max_length(unit, profiles) if len(segments) == 1 else None
        for segment in segments:
            source, target = read_pieces(segment.source), read_pieces(segment.target)
            state = segment.state(source, target)
            if state in (UNTRANSLATED, FUZZY):
                without_target = raw_unit(source, [], segment.name, state)
                yield without_target._replace(unused=plain_text(target).strip())
                continue
            found = raw_unit(source, target, segment.name, state)
            if state == MACHINE:  # to be checked, but not to be learnt from
                found = found._replace(tgt="", tagged=found.tagged or found[:2], unused=found.tgt)
            yield found._replace(conditions=Conditions(max_length=limit)) if limit else found
