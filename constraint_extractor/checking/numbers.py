"""Whether a translation has its source's numbers, units and signs. Their form may differ."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

import regex

from ..languages.language import Language
from ..languages.locales import separators
from ..languages.numerals import (
    Quantity,
    has_number_words,
    in_digits,
    month_name,
    number_words,
    numerals,
    reads_number_words,
    value_of,
)
from ..languages.spelt_numbers import spells
from ..languages.units import CURRENCY_SIGNS, DURATIONS, units_of
from ..markup.non_words import SIGN, at_usual_width, narrowed
from ..markup.segments import Segment
from ..records import Span

# `#` becomes `n°`, `~` becomes a word, and a backtick is often meant as a quotation mark.
_KEPT_SIGN = regex.compile(rf"(?![#~`\ufffd]){SIGN}")
_ANY_NUMERAL = re.compile(r"[\d〇一二三四五六七八九十百千]")
_IN_A_NAME = re.compile(r"[A-Za-z][A-Za-z0-9-]{0,30}")  # as the 19 of `COVID-19` is
_SEPARATED = re.compile(r"(?<![\d.,])\d{1,3}[.,]\d{3}(?![.,]?\d)")  # thousands, or a fraction
_MARKS_OF_LABELS = frozenset("(-/;")
_IN_DATES = ("月", "日")
_GREGORIAN_YEARS = range(500, 2100)
_LARGEST_IN_NAMES = 20  # a smaller word may be a month, or a part of a name, as in 十三仏
_LEAST_CHECKED_WORD = 2  # `one` is also a pronoun, and `un` an article


class NumberFault(NamedTuple):
    """A quantity or a sign that is lost; one that is added; or with both spans, one changed."""

    src_span: Span | None
    tgt_span: Span | None
    expected: str  # as the source has it
    found: str
    spellings: tuple[str, ...] = ()  # how the translation could write it
    quantity: Quantity | None = None  # the source's, or the one that is added; None for a sign

    @property
    def message(self) -> str:
        """The fault in a few words."""
        if self.expected and self.found:
            return f"'{self.expected}' became '{self.found}'"
        return f"'{self.expected}' is lost" if self.expected else f"'{self.found}' is added"


def number_faults(src: str, tgt: str, languages: tuple[Language, Language]) -> list[NumberFault]:
    """The faults of a translation. Markup is to be taken out of both texts first."""
    src, tgt = narrowed(src), narrowed(tgt)
    wanted: list[Quantity] = []
    faults: list[NumberFault] = []
    if _ANY_NUMERAL.search(src + tgt) or has_number_words(src, languages[0]):
        wanted = _read(src, languages[0])
        faults += _Comparison(src, tgt, wanted, languages).faults()
    return faults + list(_lost_signs(src, tgt, wanted))


def localised(
    src: str, tgt: str, languages: tuple[Language, Language], terms: Sequence[str] = ()
) -> str:
    """The translation, with each copied number rewritten that its reader would misread.

    In French, `1,250` is one and a quarter. A number in markup or in one of the `terms` stays.
    """
    src_convention, tgt_convention = map(separators, languages)
    if not _SEPARATED.search(src) or not src_convention or not tgt_convention:
        return tgt
    copied = set(_SEPARATED.findall(Segment.of(src).masked(" ")))
    copied.difference_update(_SEPARATED.findall(" ".join(terms)))
    text = tgt
    for match in reversed(list(_SEPARATED.finditer(Segment.of(tgt).masked(" ")))):
        meant, read = (value_of(match[0], each) for each in (src_convention, tgt_convention))
        if match[0] in copied and meant is not None and read not in (None, meant):
            text = text[: match.start()] + in_digits(meant, languages[1]) + text[match.end() :]
    return text


def swapped_number(src: str, tgt: str, languages: tuple[Language, Language]) -> NumberFault | None:
    """One numeral that the translation lacks, if it has just one that the source lacks.

    By itself neither may be a fault, as the `1` of `subsection (1)` is not.
    """
    src, tgt = narrowed(src), narrowed(tgt)
    lost, spare = list(_read(src, languages[0])), list(_read(tgt, languages[1]))
    for in_words in (0, 2, 1):  # numerals meet numerals, and words meet words, before they mix
        for wanted in list(lost):
            if in_words and _mark_before(src, wanted):
                continue  # a label, such as the 2 of `subsection (2)`, never becomes a word
            partners = (
                each
                for each in spare
                if (not wanted.in_digits) + (not each.in_digits) == in_words
                if not (_may_be_no_number(wanted) or _may_be_no_number(each))
                if _have_same_value(wanted, each) or _may_be_same_year(wanted, each)
            )
            if written := next(partners, None):
                lost.remove(wanted)
                spare.remove(written)
    spare = [each for each in spare if each.in_digits]
    # Japanese and Chinese number their months.
    has_month = any(each.unit_text == "月" for each in spare)
    lost = [each for each in lost if each.in_digits or (each.is_month and has_month)]
    if len(lost) * len(spare) > 1:
        marks = {_mark_before(src, each) for each in lost} - {""}
        marks &= {_mark_before(tgt, each) for each in spare}
        lost = [each for each in lost if _mark_before(src, each) in marks]
        spare = [each for each in spare if _mark_before(tgt, each) in marks]
    if len(lost) != 1 or len(spare) != 1:
        return None
    spans = _with_name(src, lost[0].span), _with_name(tgt, spare[0].span)
    return NumberFault(*spans, src[slice(*spans[0])], tgt[slice(*spans[1])], (), lost[0])


def _mark_before(text: str, quantity: Quantity) -> str:
    """The mark that makes a numeral a part of a label, as in `53(2)` and `CoV-2`; or nothing."""
    mark = text[: quantity.span[0]][-1:]
    return mark if quantity.in_digits and mark in _MARKS_OF_LABELS else ""


def _may_be_no_number(quantity: Quantity) -> bool:
    is_word = not quantity.in_digits and not quantity.is_month
    return is_word and quantity.values[0] < _LEAST_CHECKED_WORD


@lru_cache(1 << 10)  # a source is read again for each candidate
def _read(text: str, language: Language) -> list[Quantity]:
    """The numerals, and the words that are no part of one: not the `cent` of `5 pour cent`."""
    found = numerals(text, language)
    taken = {position for quantity in found for position in range(*quantity.span)}
    for word in number_words(text, language):
        if word.span[0] not in taken:
            found.append(word)
            taken.update(range(*word.span))
    return found


class _Comparison:
    """Gives each quantity of the source one of the translation that has its value."""

    def __init__(
        self, src: str, tgt: str, wanted: list[Quantity], languages: tuple[Language, Language]
    ) -> None:
        self._src, self._tgt = src, tgt
        self._src_language, self._language = languages
        self._wanted, self._written = wanted, _read(tgt, languages[1])
        self._lost, self._spare = list(wanted), list(self._written)
        self._pairs: list[tuple[Quantity, Quantity]] = []

    def faults(self) -> Iterator[NumberFault]:
        """Changed units, and then the numbers that are changed, lost or added."""
        self._pair_up()
        for wanted, written in self._pairs:
            if self._has_wrong_unit(wanted, written):
                yield self._fault(wanted, written)
        values = {value for each in self._wanted for value in (*each.values, *each.parts)}
        # To repeat a number changes no value.
        strange = [each for each in self._spare if values.isdisjoint(each.values)]
        added = [each for each in strange if each.is_required]
        for wanted in self._lost:
            rivals = self._rivals(wanted, added or strange)
            rival = max(rivals, key=lambda each: _likeness(wanted, each), default=None)
            if rival or wanted.is_required:
                yield self._fault(wanted, rival)
                added, strange = (
                    [e for e in group if e is not rival] for group in (added, strange)
                )
        for written in added:
            yield NumberFault(None, written.span, "", self._tgt[slice(*written.span)], (), written)

    def _pair_up(self) -> None:
        """Numbers with the same unit choose first, and those that are required before others."""
        required = [each for each in self._lost if each.is_required]
        optional = [each for each in self._lost if not each.is_required]
        self._match(required, lambda a, b: _have_same_value(a, b) and _have_same_unit(a, b))
        self._match(required, _have_same_value)
        self._match(required, _may_be_same_year)
        self._match(optional, _have_same_value)
        self._match(optional, _may_be_same_year)
        _remove_split_numbers(self._lost, self._spare)
        _remove_split_numbers(self._spare, self._lost)
        _remove_spelt_numbers(self._lost, self._tgt, self._language)
        _remove_spelt_numbers(self._spare, self._src, self._src_language)

    def _match(self, group: list[Quantity], agree: Callable[[Quantity, Quantity], bool]) -> None:
        for wanted in list(group):
            if written := next((each for each in self._spare if agree(wanted, each)), None):
                self._pairs.append((wanted, written))
                self._spare.remove(written)
                self._lost.remove(wanted)
                group.remove(wanted)

    def _rivals(self, wanted: Quantity, strange: list[Quantity]) -> list[Quantity]:
        """Those that a lost number may have become. A small word becomes only one with its unit."""
        if wanted.is_required:
            return [each for each in strange if each.in_digits or each.values[0] > 1]
        is_checked = wanted.values[0] >= _LEAST_CHECKED_WORD and reads_number_words(self._language)
        added = [each for each in strange if each.is_required]
        if added and is_checked and wanted.values[0] > _LARGEST_IN_NAMES and not wanted.in_digits:
            return added
        if not is_checked or not wanted.units:
            return []
        return [each for each in strange if each.units and _have_same_unit(wanted, each)]

    def _has_wrong_unit(self, wanted: Quantity, written: Quantity) -> bool:
        """A unit may stand elsewhere, as in `5 to 10 mg`. A duration may be a date without one."""
        if not wanted.units:
            return False
        if written.units and not wanted.units[0] & written.units[0]:
            return True
        named = units_of(self._language).anywhere(self._tgt)
        return wanted.is_required and any(
            not unit & named
            and not unit & DURATIONS
            and len(wanted.unit_text) > 1
            or unit <= {*CURRENCY_SIGNS, "concentr-percent"}
            and not unit & named
            for unit in wanted.units
        )

    def _fault(self, wanted: Quantity, written: Quantity | None) -> NumberFault:
        src_span, tgt_span = wanted.span, written.span if written else None
        spellings = self._spellings(wanted)
        if (name := _with_name(self._src, src_span)) != src_span:
            src_span, spellings = name, (self._src[slice(*name)],)
            tgt_span = tgt_span and _with_name(self._tgt, tgt_span)
        found = self._tgt[slice(*tgt_span)] if tgt_span else ""
        return NumberFault(
            src_span, tgt_span, self._src[slice(*src_span)], found, spellings, wanted
        )

    def _spellings(self, wanted: Quantity) -> tuple[str, ...]:
        value, language = wanted.values[0], self._language
        is_plain = re.fullmatch(r"-?\d+", wanted.numeral) and value == int(wanted.numeral)
        number = wanted.numeral if is_plain else in_digits(value, language, abs(value) >= 10_000)
        if not wanted.units:
            return (number,)
        unit = min(wanted.units[0])
        if wanted.unit_text in CURRENCY_SIGNS:
            return f"{number} {wanted.unit_text}", f"{wanted.unit_text}{number}"
        if unit in CURRENCY_SIGNS:
            return f"{unit}{number}", f"{number} {unit}"
        space = " " * language.has_spaces
        names = units_of(language).names(unit)
        names = names[:1] if value == 1 else names[::-1]
        if units_of(language).at(wanted.unit_text, 0)[0] == wanted.units[0]:
            names = [wanted.unit_text]  # a symbol that both languages use
        with_unit = tuple(number + space + name for name in names)
        if wanted.unit_text == "月":
            return tuple(filter(None, (month_name(value, language), number)))
        # In Japanese and Chinese, dates are written as durations are.
        may_be_a_date = wanted.unit_text in ("年", "日", "分") or not with_unit
        return (number,) if may_be_a_date else with_unit


def _with_name(text: str, span: Span) -> Span:
    """The span of a name such as `COVID-19` that a number is a part of, or else the number's."""
    names = (name.span() for name in _IN_A_NAME.finditer(text))
    return next((name for name in names if name[0] < span[0] < name[1]), span)


def _may_be_same_year(wanted: Quantity, written: Quantity) -> bool:
    """Only the modern eras are listed, so the year of an older one may become any."""
    return wanted.is_era_year and written.in_digits and written.values[0] in _GREGORIAN_YEARS


def _have_same_value(wanted: Quantity, written: Quantity) -> bool:
    if written.is_article and wanted.in_digits and not wanted.counts_a_noun:
        return False
    if (
        written.is_article
        and wanted.unit_text in _IN_DATES
        and not _have_same_unit(wanted, written)
    ):
        return False  # `a day` may be 1日, but `a member` is not
    if written.is_month and wanted.unit_text not in ("", "月"):
        return False  # 3か月 is three months, and not March
    is_copy = (
        wanted.in_digits and wanted.numeral == written.numeral and wanted.numeral[-1].isdigit()
    )
    return is_copy or not set(wanted.values).isdisjoint(written.values)


def _have_same_unit(wanted: Quantity, written: Quantity) -> bool:
    if wanted.units and written.units:
        return bool(wanted.units[0] & written.units[0])
    return wanted.units == written.units


def _remove_split_numbers(wholes: list[Quantity], others: list[Quantity]) -> None:
    """Remove each number whose parts are among the others, as `10.30` is in `10 h 30`."""
    for whole in [each for each in wholes if each.parts]:
        rest = list(others)
        for part in whole.parts:
            match = next((each for each in rest if part in each.values), None)
            if match is None and part:
                break
            rest = [each for each in rest if each is not match]
        else:
            wholes.remove(whole)
            others[:] = rest


def _remove_spelt_numbers(quantities: list[Quantity], text: str, language: Language) -> None:
    """Remove each that the other side has in words, if we cannot read all of its words."""
    if not reads_number_words(language):
        quantities[:] = [
            each
            for each in quantities
            if each.values[0] % 1 or not spells(text, int(each.values[0]), language)
        ]


def _likeness(wanted: Quantity, written: Quantity) -> tuple[bool, float]:
    digits = SequenceMatcher(None, wanted.numeral, written.numeral).ratio()
    return _have_same_unit(wanted, written), digits


def _lost_signs(src: str, tgt: str, quantities: list[Quantity]) -> Iterator[NumberFault]:
    """Those outside the quantities, whose units have been compared."""
    signs = list(_KEPT_SIGN.finditer(src))
    if not signs:
        return
    in_units = {position for each in quantities if each.units for position in range(*each.span)}
    written = Counter(at_usual_width(tgt))
    end = 0  # of the last fault
    for sign in signs:
        character = at_usual_width(sign[0])[0]
        if sign.start() in in_units or sign.start() < end:
            continue
        if written[character]:
            written[character] -= 1
        else:
            span = _with_word(src, sign.span())
            text, end = src[slice(*span)], span[1]
            yield NumberFault(span, None, text, "", (at_usual_width(text),))


def _with_word(text: str, span: Span) -> Span:
    """A sign with the signs and the Latin letters or digits that it is written onto: `C++`."""
    start, end = span

    def is_joined(character: str) -> bool:
        return bool(character.isascii() and character.isalnum() or _KEPT_SIGN.match(character))

    while start > 0 and is_joined(text[start - 1]):
        start -= 1
    while end < len(text) and is_joined(text[end]):
        end += 1
    return start, end
