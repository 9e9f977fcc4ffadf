"""The rules that need only one unit, and no glossary."""

import re
from collections.abc import Container, Iterator

from ..formats.memories.parallel import Unit
from ..formats.memories.units import FINAL, FUZZY
from ..languages.language import Language
from ..markup.recognising import Kind
from ..markup.segments import Segment
from .findings import Fault
from .kinds import LENGTH, MARKUP, NUMBER, OMISSION, UNTRANSLATED
from .messages import message_faults
from .negation import lost_negation
from .quantities import changed_quantities
from .untranslated import copied_part, needs_translation

_ADDRESS = re.compile(r"https?://|(?<!/)www\.")
Languages = tuple[Language, Language]


def without_translation(unit: Unit, languages: Languages) -> Fault | None:
    """The fault of a unit whose target is empty or a copy, unless it needs no translation."""
    origin, words = unit.tgt.origin, unit.src.plain
    state = origin.state if origin else ""
    if state == FUZZY:
        return Fault(
            UNTRANSLATED, "its translation is marked as fuzzy or rejected", is_certain=False
        )
    if not unit.tgt.text.strip():
        has_words = any(map(str.isalpha, words))
        return Fault(UNTRANSLATED, "it has no translation", is_certain=has_words)
    need = needs_translation(words, languages)
    if need is False:
        return None
    is_certain = bool(need) and state != FINAL
    return Fault(UNTRANSLATED, "the target is a copy of the source", is_certain=is_certain)


def _may_be_localised(part: str, unit: Unit) -> bool:
    """Whether it is an address, and the translation has another in its place."""
    src, tgt = (len(_ADDRESS.findall(segment.text)) for segment in unit)
    return _ADDRESS.search(part) is not None and tgt >= src


def unit_faults(
    unit: Unit, texts: tuple[str, str], languages: Languages, skip: Container[str]
) -> Iterator[Fault]:
    """Those of a translated unit. `texts` are what `readable` gives for it."""
    if MARKUP not in skip:
        for lost in message_faults(*unit, languages[1]):
            is_certain = not _may_be_localised(lost.expected, unit)
            yield Fault(MARKUP, lost.message, lost.expected, *lost, is_certain)
    segments = (old if new == old.text else Segment.of(new) for old, new in zip(unit, texts))
    source, target = segments
    src, tgt = source.prose().text, target.prose().text
    is_setting = " " not in source.text and any(p.kind is Kind.CODE for p in source.protected)
    if NUMBER not in skip and not is_setting:  # such as `calendar:week_start:0`
        for each, is_certain in changed_quantities(src, tgt, languages):
            yield Fault(NUMBER, each.message, each.expected, each.expected, each.found, is_certain)
    if UNTRANSLATED not in skip and (span := copied_part(src, tgt, languages)):
        part = tgt[slice(*span)]
        yield Fault(UNTRANSLATED, f"'{part}' is not translated", part, "", part, is_certain=False)
    elif OMISSION not in skip and (span := lost_negation(src, tgt, languages)):
        word = src[slice(*span)]
        yield Fault(OMISSION, f"the negation '{word}' seems lost", word, is_certain=False)
    limit, length = unit.src.max_length, len(target.visible) if unit.src.max_length else 0
    if LENGTH not in skip and limit and length > limit:
        message = f"it has {length} characters, and the limit is {limit}"
        yield Fault(LENGTH, message, "", str(limit), str(length))
