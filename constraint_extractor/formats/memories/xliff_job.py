"""Filling the empty targets of an XLIFF file."""

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from typing import IO

from lxml import etree

from ..files import File, read_bytes
from ..xml import XML_SPACE, Element, inherited, name
from .inline import Code, Piece, Role, read_pieces
from .jobs import MAX_JOB_BYTES, Blank, Form
from .units import UNTRANSLATED
from .xliff import (
    MACHINE_QUALIFIER,
    MACHINE_SUBSTATE,
    MEMOQ_MACHINE,
    TRADOS_MACHINE,
    XliffSegment,
    child,
    languages_of,
    max_length,
    segment_marks,
    segments_of,
)
from .xliff_bytes import Placed, XliffBytes

_SYSTEM = "constraint-extractor"
MEMOQ_STATUS = "{MQXliff}status"
_INDENTATION = re.compile(r"\s*\n[ \t]+")
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class XliffJob:
    """A `Job` for XLIFF 1.2 or 2, SDLXLIFF or MQXLIFF."""

    def __init__(self, file: File, encoding: str) -> None:
        self._bytes = XliffBytes(read_bytes(file, MAX_JOB_BYTES, "a job's file"), file)
        units = (unit.element for unit in self._bytes.units())
        self.languages = Counter(languages_of(unit) for unit in units for _ in segments_of(unit))

    def blanks(self, tgt_lang: str) -> Iterator[Blank]:
        """The segments that are untranslated, and neither locked nor finished."""
        for unit in self._bytes.units():
            segments = segments_of(unit.element)
            # The segments of a unit may share a state, which filling the first would change.
            states = [s.state(read_pieces(s.source), read_pieces(s.target)) for s in segments]
            for segment, state in zip(segments, states):
                if state == UNTRANSLATED and (source := _source_pieces(segment.source)):
                    limit = max_length(unit.element, unit.profiles) if len(segments) == 1 else None
                    fill, languages = partial(self._fill, unit, segment), languages_of(unit.element)
                    yield Blank(segment.name, languages, [Form(source)], fill, limit)

    def write(self, stream: IO[bytes]) -> None:
        """Only the units that were filled are written anew; all other bytes stay."""
        self._bytes.write(stream)

    def _fill(
        self,
        unit: Placed,
        segment: XliffSegment,
        translations: list[list[Piece]],
        languages: tuple[str, str],
        note: str,
    ) -> bool:
        (pieces,) = translations
        if any(isinstance(piece, str) and NOT_XML.search(piece) for piece in pieces):
            return False
        _write_pieces(_target_of(segment), pieces)
        _mark_as_machine_output(segment)
        if note:
            add_note(segment, NOT_XML.sub("", note))
        self._bytes.replace(unit)
        if not languages_of(unit.element)[1]:
            is_new = name(segment.holder) == "segment"
            tag, attribute = ("xliff", "trgLang") if is_new else ("file", "target-language")
            self._bytes.set_attribute(unit.openers[tag], attribute, languages[1])
        return True


def _source_pieces(source: Element | None) -> list[Piece]:
    """A line break before indentation only lays the file out, unless spaces are to be preserved."""
    pieces = [piece for piece in read_pieces(source, to_translate=True) if piece]
    if inherited(source, XML_SPACE) == "preserve":
        return pieces
    return [_INDENTATION.sub(" ", piece) if isinstance(piece, str) else piece for piece in pieces]


def add_note(segment: XliffSegment, text: str) -> None:
    """XLIFF 1.2 has its notes after the target, and XLIFF 2 before a unit's segments."""
    holder = segment.holder
    namespace = holder.tag.removesuffix(name(holder))
    if name(holder) == "segment":
        unit = holder.getparent()
        notes = child(unit, "notes")
        if notes is None:
            notes = unit.makeelement(namespace + "notes")
            next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable")).addprevious(
                notes
            )
        note = etree.SubElement(notes, namespace + "note", category=_SYSTEM)
    else:
        note, target = (
            holder.makeelement(namespace + "note", {"from": _SYSTEM}),
            child(holder, "target"),
        )
        note.tail, target.tail = target.tail, target.getprevious().tail
        holder.insert(holder.index(target) + 1, note)
    note.text = f"{segment.name}: {text}" if "#" in segment.name else text


def _target_of(segment: XliffSegment) -> Element:
    """The element that holds the segment's translation, which is made if there is none."""
    holder, source = segment.holder, segment.source
    target, segmented = child(holder, "target"), child(holder, "seg-source")
    if target is None:
        before = source if segmented is None else segmented
        target = holder.makeelement(before.tag.removesuffix(name(before)) + "target")
        if space := before.get(XML_SPACE):
            target.set(XML_SPACE, space)
        indentation = holder.text if holder.text and holder.text.isspace() else None
        target.tail, before.tail = before.tail, indentation
        holder.insert(holder.index(before) + 1, target)
    if name(source) != "mrk":
        return target
    if not segment_marks(target):  # what stands between the segments is the same on both sides
        target.text = segmented.text
        target[:] = map(deepcopy, segmented)
        for mark in segment_marks(target).values():
            _write_pieces(mark, [])
    mid = next(key for key, mark in segment_marks(segmented).items() if mark is source)
    return _mark_for(mid, source, segmented, target)


def _mark_for(mid: str, source: Element, segmented: Element, target: Element) -> Element:
    """The target's <mrk> with this `mid`. A missing one is put before those that follow it."""
    marks, order = segment_marks(target), list(segment_marks(segmented))
    if mid in marks:
        return marks[mid]
    mark = etree.SubElement(target, source.tag, source.attrib)
    following = [marks[key] for key in order[order.index(mid) + 1 :] if key in marks]
    if following:
        following[0].addprevious(mark)
        mark.tail = source.tail
    elif (previous := mark.getprevious()) is not None and not previous.tail:
        previous.tail = source.getprevious().tail if source.getprevious() is not None else None
    return mark


def _write_pieces(target: Element, pieces: list[Piece]) -> None:
    """Make the pieces the element's content, with a copy of the source's element for each code."""
    target.text = None
    del target[:]
    parents = [target]
    for piece in pieces:
        parent = parents[-1]
        if not isinstance(piece, Code):
            if len(parent):
                parent[-1].tail = (parent[-1].tail or "") + piece
            else:
                parent.text = (parent.text or "") + piece
        elif piece.wraps:
            parents.append(etree.SubElement(parent, piece.element.tag, piece.element.attrib))
        elif piece.role is Role.CLOSE and piece.element.tag == parent.tag:
            parents.pop()
        else:
            parent.append(deepcopy(piece.element))
            parent[-1].tail = None


def _mark_as_machine_output(segment: XliffSegment) -> None:
    holder = segment.holder
    if name(holder) == "segment":
        holder.attrib.update({"state": "translated", "subState": MACHINE_SUBSTATE})
    elif segment.trados is not None:
        segment.trados.attrib.pop("percent", None)
        origin = {"conf": "Draft", "origin": TRADOS_MACHINE, "origin-system": _SYSTEM}
        segment.trados.attrib.update(origin)
    else:
        state = {"state": "needs-review-translation", "state-qualifier": MACHINE_QUALIFIER}
        child(holder, "target").attrib.update(state)
    if MEMOQ_STATUS in holder.attrib:
        holder.set(MEMOQ_STATUS, MEMOQ_MACHINE)
