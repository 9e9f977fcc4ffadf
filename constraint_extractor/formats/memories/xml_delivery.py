"""Revising the translations of an XLIFF or TMX file, in the text nodes where they stand."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial
from itertools import accumulate
from typing import IO

from ..files import File, read_bytes
from ..languages import Declared
from ..tags import best_match
from ..xml import XML_LANG, Element, inherited, name
from .inline import read_pieces, tagged_text
from .jobs import MAX_JOB_BYTES, Translated
from .units import EXCLUDED, FINAL, UNTRANSLATED
from .xliff import XliffSegment, child, languages_of, max_length, segments_of
from .xliff_bytes import Placed, XliffBytes
from .xliff_job import MEMOQ_STATUS, NOT_XML, add_note

FIXED_SUBSTATE = "constraint-extractor:fixed"  # XLIFF 2's subState
_NOTE = "Terms fixed: {}"
# A tag, a word of a script that has spaces, or any other character.
_TOKEN = re.compile(r"<[^<>]*>|[^\W\u2e80-\U0003ffff]+|.", re.DOTALL)
_Node = tuple[Element, str]  # an element, and "text" or "tail"


class XliffDelivery:
    """A `Delivery` for XLIFF 1.2 or 2, SDLXLIFF or MQXLIFF."""

    def __init__(self, file: File, encoding: str) -> None:
        self._bytes = XliffBytes(read_bytes(file, MAX_JOB_BYTES, "a delivery's file"), file)
        units = (unit.element for unit in self._bytes.units())
        self.languages = Counter(languages_of(unit) for unit in units for _ in segments_of(unit))

    def translated(self, languages: tuple[str, str]) -> Iterator[Translated]:
        """A segment that is signed off, approved or not to be translated counts as locked."""
        for unit in self._bytes.units():
            segments = segments_of(unit.element)
            limit = max_length(unit.element, unit.profiles) if len(segments) == 1 else None
            sides = [(read_pieces(each.source), read_pieces(each.target)) for each in segments]
            # The segments of a unit may share a state, which revising the first would change.
            states = [segment.state(*pieces) for segment, pieces in zip(segments, sides)]
            for segment, (source, target), state in zip(segments, sides, states):
                if state != UNTRANSLATED and target:
                    yield Translated(
                        segment.name,
                        languages_of(unit.element),
                        [(tagged_text(source), tagged_text(target))],
                        partial(self._revise, unit, segment),
                        state in (FINAL, EXCLUDED),
                        limit,
                    )

    def write(self, stream: IO[bytes]) -> None:
        """Only the units that were revised are written anew; all other bytes stay."""
        self._bytes.write(stream)

    def _revise(self, unit: Placed, segment: XliffSegment, texts: list[str], note: str) -> bool:
        if not _rewrite(segment.target, texts[0]):
            return False
        _mark_for_review(segment)
        add_note(segment, _NOTE.format(note))
        self._bytes.replace(unit)
        return True


class TmxDelivery:
    """A `Delivery` for a TMX file. It has no states, so a revised unit only gets a note."""

    def __init__(self, file: File, encoding: str) -> None:
        self._bytes = XliffBytes(read_bytes(file, MAX_JOB_BYTES, "a delivery's file"), file, "tmx")
        self.languages: Counter[Declared] = Counter()
        for unit in self._bytes.units():
            tags = list(_segments(unit.element))
            source = best_match(_source_language(unit.element), tags) or next(iter(tags), None)
            self.languages.update((source, tag) for tag in tags if tag != source)

    def translated(self, languages: tuple[str, str]) -> Iterator[Translated]:
        """Each unit that has both languages."""
        for number, unit in enumerate(self._bytes.units(), 1):
            segments = _segments(unit.element)
            src, tgt = (best_match(language, list(segments)) for language in languages)
            if src and tgt and src != tgt:
                source, target = (tagged_text(read_pieces(segments[tag])) for tag in (src, tgt))
                revise = partial(self._revise, unit, segments[tgt])
                unit_name = unit.element.get("tuid") or str(number)
                yield Translated(unit_name, (src, tgt), [(source, target)], revise)

    def write(self, stream: IO[bytes]) -> None:
        """Only the units that were revised are written anew; all other bytes stay."""
        self._bytes.write(stream)

    def _revise(self, unit: Placed, segment: Element, texts: list[str], note: str) -> bool:
        if not _rewrite(segment, texts[0]):
            return False
        variant = segment.getparent()
        element = variant.makeelement(variant.tag.removesuffix(name(variant)) + "note")
        element.text, element.tail = _NOTE.format(note), variant.text
        variant.insert(0, element)
        self._bytes.replace(unit)
        return True


def _segments(unit: Element) -> dict[str, Element]:
    """A TMX unit's <seg> in each language."""
    variants = (
        (each.get(XML_LANG) or each.get("lang"), each) for each in unit.iterchildren("{*}tuv")
    )
    return {tag: seg for tag, each in variants if tag and (seg := child(each, "seg")) is not None}


def _source_language(unit: Element) -> str:
    header = child(unit.getroottree().getroot(), "header")
    return inherited(unit, "srclang") or ("" if header is None else header.get("srclang", ""))


def _mark_for_review(segment: XliffSegment) -> None:
    holder = segment.holder
    if name(holder) == "segment":
        is_new = holder.get("state") != "translated" or not holder.get("subState")
        holder.attrib.update({"state": "translated", "subState": FIXED_SUBSTATE} if is_new else {})
    elif segment.trados is not None:
        segment.trados.set("conf", "Draft")
    else:
        child(holder, "target").set("state", "needs-review-translation")
    if MEMOQ_STATUS in holder.attrib:
        holder.set(MEMOQ_STATUS, "PartiallyEdited")
    for key in holder.attrib:
        if key.endswith("}confirmed"):  # Phrase's
            holder.set(key, "0")


def _rewrite(element: Element, new: str) -> bool:
    """Give an element this tagged text, by editing its words. Its codes and marks stay."""
    pieces = read_pieces(element)
    old, nodes = tagged_text(pieces), _text_nodes(element)
    starts = accumulate((len(tagged_text([piece])) for piece in pieces), initial=0)
    places: list[tuple[_Node, int, str]] = []
    for piece, start in zip(pieces, starts):
        if isinstance(piece, str) and piece:
            if (node := next((n for n in nodes if getattr(*n) == piece), None)) is None:
                return False
            places.append((node, start, piece))
    if NOT_XML.search(new) or not places:
        return False
    for start, end, text in reversed(list(_edits_between(old, new))):
        touched = [each for each in places if each[1] <= end and start <= each[1] + len(each[2])]
        inside = [each for each in touched if each[1] < end and start < each[1] + len(each[2])]
        for node, offset, _ in inside or touched[:1]:
            own = getattr(*node) or ""
            setattr(*node, own[: max(start - offset, 0)] + text + own[end - offset :])
            text = ""
    if tagged_text(read_pieces(element)) == new:
        return True
    for node, _, piece in places:
        setattr(*node, piece)
    return False


def _text_nodes(element: Element) -> Iterator[_Node]:
    yield element, "text"
    for each in element:
        if isinstance(each.tag, str):
            yield from _text_nodes(each)
        yield each, "tail"


def _edits_between(old: str, new: str) -> Iterator[tuple[int, int, str]]:
    """The edits, of whole words, that make one text of the other."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    offsets = list(accumulate(map(len, before), initial=0))
    for kind, first, last, start, end in SequenceMatcher(None, before, after, False).get_opcodes():
        if kind != "equal":
            yield offsets[first], offsets[last], "".join(after[start:end])
