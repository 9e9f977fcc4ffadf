"""The markup of a message with plurals or a format of its own, as ICU and `msgfmt` judge it."""

import re
from collections.abc import Iterator

from ..languages.language import Language
from ..languages.spelt_numbers import spells
from ..markup import printf
from ..markup.segments import Segment
from ..markup.selectors import CHOICE, ORDINAL, PLURAL, SELECT, Selector, selectors_in
from .markup import MarkupFault, markup_faults
from .readable import (
    OTHER,
    all_selectors,
    general_branch,
    is_piped_plural,
    with_one_branch,
    with_percent_last,
)

_PLURAL_KEY = re.compile(r"zero|one|two|few|many|other|=-?[0-9.]+")
_SCRIPTS_THAT_SPELL_COUNTS, _COUNTS_IN_WORDS = ("Arab", "Hebr"), (1, 2)


def message_faults(src: Segment, tgt: Segment, language: Language) -> list[MarkupFault]:
    """`markup_faults`, for a translation that need not have its source's plural forms."""
    if not src.protected and not tgt.protected and "{" not in src.text and not src.is_printf:
        return []
    if faults := list(_frame_faults(src.text, tgt.text)):
        return faults
    source, target = with_one_branch(src.text), with_one_branch(tgt.text)
    faults = list(_branch_faults(src.text, tgt.text))
    if is_piped_plural(source):
        source, target = source.rpartition("|")[2], target.rpartition("|")[2]
    source, target = with_percent_last(source, target), with_percent_last(target, source)
    pair = [
        old if new == old.text else Segment.of(new) for old, new in ((src, source), (tgt, target))
    ]
    faults += markup_faults(*pair)
    if src.is_printf is False:
        faults = [fault for fault in faults if not (fault.expected or fault.found).startswith("%")]
    elif src.is_printf and not faults:
        faults += _printf_faults(src.text, tgt.text)
    return [fault for fault in faults if not _is_needless_count(fault, src, tgt, language)]


def _frame_faults(src: str, tgt: str) -> Iterator[MarkupFault]:
    """A selector that is lost, added, or not as ICU wants it."""
    wanted, written = ({_name(each): each for each in all_selectors(text)} for text in (src, tgt))
    for name, selector in wanted.items():
        # A language with one form of its nouns may do without the plural.
        is_needless = selector.kind == PLURAL and not written and "," + PLURAL not in _tight(tgt)
        if name not in written and not (is_needless and f"{{{selector.argument}}}" in tgt):
            yield MarkupFault(name, "")
    for name, selector in written.items():
        if name not in wanted and f"{{{selector.argument}" not in _tight(src):
            yield MarkupFault("", name)
        elif selector.kind != CHOICE:
            yield from _key_faults(selector, wanted.get(name))


def _key_faults(selector: Selector, source: Selector | None) -> Iterator[MarkupFault]:
    if OTHER not in selector.branches:
        yield MarkupFault(f"{OTHER} {{…}}", "")
    for key in selector.branches:
        is_unknown = selector.kind in (PLURAL, ORDINAL) and not _PLURAL_KEY.fullmatch(key)
        if is_unknown or (selector.kind == SELECT and source and key not in source.branches):
            yield MarkupFault("", f"{key} {{…}}")
    if source and "#" in general_branch(source) and selector.kind in (PLURAL, ORDINAL):
        branch = general_branch(selector)
        if "#" not in branch and f"{{{selector.argument}" not in branch:
            yield MarkupFault("#", "")


def _branch_faults(src: str, tgt: str) -> Iterator[MarkupFault]:
    """A branch may leave out a placeholder, but it may not have one that the program lacks."""
    for selector in selectors_in(tgt):
        for branch in selector.branches.values():
            if branch is general_branch(selector):
                continue
            for fault in markup_faults(Segment(""), Segment.of(with_one_branch(branch))):
                if fault.found.rstrip("}") not in src:
                    yield fault


def _printf_faults(src: str, tgt: str) -> Iterator[MarkupFault]:
    """In a format string even the `% s` of `100% sure` is a directive."""
    wanted, written = (
        printf.by_argument([d for d in printf.IN_FORMAT_STRING.findall(text) if d != "%%"])
        for text in (src, tgt)
    )
    for argument, directive in written.items():
        # The singular of a message may add the count that its plural has.
        if argument not in wanted and (wanted or not printf.writes_a_number(directive)):
            yield MarkupFault("", directive)


def _is_needless_count(fault: MarkupFault, src: Segment, tgt: Segment, language: Language) -> bool:
    """Whether it is the count of a plural form that is only for one number, or for a few."""
    if fault.found or not fault.expected:
        return False
    if src.examples or src.context:
        return fault.expected in dict(src.examples)
    if language.script not in _SCRIPTS_THAT_SPELL_COUNTS:
        return False
    in_words = (spells(tgt.text, count, language) for count in _COUNTS_IN_WORDS)
    return printf.writes_a_number(fault.expected) and any(in_words)


def _name(selector: Selector) -> str:
    return f"{{{selector.argument}, {selector.kind}, …}}"


def _tight(text: str) -> str:
    return "".join(text.split())
