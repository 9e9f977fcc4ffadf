"""Dates by the Japanese eras, such as 明治9年, which a translation may give as 1876."""

import re

from ..markup.non_words import narrowed
from ..records import Span

YEARS_ZERO = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_YEAR = r"(?:\d{1,2}|[一二三四五六七八九十]{1,3})年"
_REMARK = r"[ _]?\([^\d()]{1,4}\)"  # as in `永久 (元号)3年`
_MONTH = rf"閏?\d{{1,2}}月(?:\d{{1,2}}日)?(?:{_REMARK})?"
_ERA = rf"(?:(?![一二三四五六七八九十])[一-鿿]){{2}}(?:{_REMARK})?"
_ERA_YEARS = rf"(?:{_ERA}(?:\d{{1,2}}|元)年?[/、・]?){{1,3}}"  # a year may be in two eras
_IN_AN_ERA = re.compile(rf"{_ERA}({_YEAR})(?![間後前生目])")
_IN_A_MODERN_ERA = re.compile(rf"(?:{'|'.join(YEARS_ZERO)})(?:{_YEAR}|元年)")
_TWIN_DATE = re.compile(
    rf"({_ERA_YEARS}{_MONTH}) ?\(\d{{3,4}}年\d{{1,2}}月"
    rf"|({_ERA_YEARS})(?:{_MONTH})? ?[(、]\d{{3,4}}[年)]"
    rf"|\d{{3,4}}年(?:{_MONTH})? ?\(({_ERA_YEARS}(?:{_MONTH})?)"
)


def convertible_dates(text: str) -> list[Span]:
    """The dates whose Gregorian year is known, so that a translation need not name their era."""
    if "年" not in text:
        return []
    text = narrowed(text)
    return [*twin_dates(text), *(match.span() for match in _IN_A_MODERN_ERA.finditer(text))]


def twin_dates(text: str) -> list[Span]:
    """The dates that stand beside the same date by the Gregorian calendar, one in brackets."""
    return [match.span(match.lastindex or 0) for match in _TWIN_DATE.finditer(text)]


def starts_of_era_years(text: str) -> set[int]:
    """Where a year follows what may be the name of an era."""
    return {match.start(1) for match in _IN_AN_ERA.finditer(text)}
