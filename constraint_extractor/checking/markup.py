"""Whether a translation has kept its source's tags, placeholders, code and addresses."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..markup import printf
from ..markup.recognising import KEY_MARK, Kind
from ..markup.segments import Segment

_TRANSLATED_ATTRIBUTE = re.compile(r"""\b(alt|title|placeholder|aria-label)=("[^"]*"|'[^']*')""")
# What a translator may rightly change: an entity, a `<Name>` to be filled in, a bare identifier.
# XLIFF knows an inline code by its id. Its other attributes may be on one side only.
_INLINE_CODE = re.compile(r"""<(?:x|bx|ex|br|g|ph)\b[^<>]*?\sid=("[^"]*"|'[^']*')""")
_TRANSLATABLE = re.compile(r"&.*;|&&|%%|\{\.+\}|<[^<>]*>|[\w\\]+")


class MarkupFault(NamedTuple):
    """A part that is lost, one that is added, or with both fields a part in the wrong place."""

    expected: str
    found: str

    @property
    def message(self) -> str:
        """The fault in a few words."""
        if self.expected and self.found.startswith("%"):
            return f"'{self.found}' takes the argument of '{self.expected}'"
        if self.expected and self.found:
            return f"'{self.found}' is out of order, or crosses another pair of tags"
        if self.expected:
            return f"'{self.expected}' is lost"
        return f"'{self.found}' is not in the source"


def markup_faults(src: Segment, tgt: Segment) -> Iterator[MarkupFault]:
    """A fault for each different part that the two do not have equally often."""
    if not src.protected and not tgt.protected:
        return
    src_parts, tgt_parts = _fixed_parts(src), _fixed_parts(tgt)
    if printf.is_date_format(src.text):
        src_parts, tgt_parts = ([p for p in each if p[0] != "%"] for each in (src_parts, tgt_parts))
    wanted, present = Counter(src_parts), Counter(tgt_parts)
    wanted_counts, present_counts = (
        Counter(map(_identity, each.elements())) for each in (wanted, present)
    )
    faults = [
        MarkupFault(text, "")
        for text in wanted
        if present_counts[_identity(text)] < wanted_counts[_identity(text)]
        # Whether a part is recognised can depend on what stands beside it.
        and tgt.text.count(text) < wanted[text]
    ]
    faults += [
        MarkupFault("", text)
        for text in present
        if wanted_counts[_identity(text)] < present_counts[_identity(text)]
        and src.text.count(text) < present[text]
        and _must_not_be_added(text, src)
    ]
    yield from faults or _mistaken_arguments(src_parts, tgt_parts)
    if not faults and _crossing_tag(src) is None:
        tag = _crossing_tag(tgt) or _unpaired_tag(tgt, src)
        if tag:
            yield MarkupFault(tag, tag)
    keys = [part for part in src.protected if part.kind is Kind.ACCESS_KEY]
    if len(keys) == 1 and not KEY_MARK.search(tgt.text):
        yield MarkupFault(src.text[keys[0].start : max(keys[0].end, keys[0].start + 2)], "")


def _mistaken_arguments(src_parts: list[str], tgt_parts: list[str]) -> list[MarkupFault]:
    """The first directive that would be given an argument of another kind than it takes."""
    wanted, written = (
        printf.by_argument(list(filter(printf.is_directive, parts)))
        for parts in (src_parts, tgt_parts)
    )
    return [
        MarkupFault(wanted[argument], directive)
        for argument, directive in written.items()
        if printf.conversion(directive) != printf.conversion(wanted.get(argument, directive))
    ][:1]


def _fixed_parts(segment: Segment) -> list[str]:
    """The parts that must come through translation as they are."""
    texts = []
    for part in segment.protected:
        text = segment.text_of(part)
        is_tag = part.kind in (Kind.TAG, Kind.BREAK)
        if part.kind in (Kind.ACCESS_KEY, Kind.NUMBER, Kind.RUBY):
            continue
        if is_tag or not _TRANSLATABLE.fullmatch(text):
            texts.append(text)
    return texts


def _identity(text: str) -> str:
    """The same for `%s` and `%2$s`, for `<br/>` and `<br />`, and whatever an `alt` says."""
    if printf.is_directive(text):
        return printf.identity(text)
    if code := _INLINE_CODE.match(text):
        return f"<x id={code[1][1:-1]}>"
    text = _TRANSLATED_ATTRIBUTE.sub(r"\1", printf.without_positions(text))
    return "".join(text.split()).replace("/>", ">")


def _must_not_be_added(text: str, src: Segment) -> bool:
    """Tags and placeholders. A plural form may need a count where the source says "one"."""
    if printf.writes_a_number(text) and "%" not in src.text:
        return False
    return text[0] in "<%{$" and _identity(text) != "<br>"


def _crossing_tag(segment: Segment) -> str | None:
    """A tag that closes across another pair."""
    unclosed: list[int] = []
    for index, part in enumerate(segment.protected):
        if part.partner is None:
            continue
        if part.partner > index:
            unclosed.append(index)
        elif unclosed.pop() != part.partner:
            return segment.text_of(part)
    return None


def _unpaired_tag(tgt: Segment, src: Segment) -> str | None:
    """A tag that has lost the partner that it has in the source."""
    newly_alone = _lone_tags(tgt) - _lone_tags(src)
    paired = {src.text_of(part) for part in src.protected if part.partner is not None}
    return next((tag for tag in newly_alone if tag in paired and tag.startswith("<")), None)


def _lone_tags(segment: Segment) -> Counter[str]:
    return Counter(segment.text_of(part) for part in segment.protected if part.partner is None)
