"""Reading the numbers of a text, in digits, in kanji or in words, with their units."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

import text_to_num

from ..records import Span
from .eras import YEARS_ZERO, starts_of_era_years, twin_dates
from .language import Language
from .locales import Separators, locale_of, separators
from .units import CURRENCY_SIGNS, units_of

_KANJI_DIGITS = {character: k for k, character in enumerate("〇一二三四五六七八九")} | {"零": 0}
_SMALL_POWERS = {"十": 10, "百": 100, "千": 1000}
_LARGE_POWERS = {"万": 10**4, "萬": 10**4, "億": 10**8, "亿": 10**8, "兆": 10**12}
_LARGE_POWERS |= {"만": 10**4, "억": 10**8}
_POWERS = "".join([*_SMALL_POWERS, *_LARGE_POWERS])
_SPACES = " \u00a0\u202f\u2009"
_DIGITS = (
    rf"\d{{1,3}}(?:[{_SPACES}'’]\d{{3}})+(?:[.,]\d+)?(?![.,]?\d)"  # 1 250,5
    r"|\d{1,30}(?:[.,]\d{1,30}){0,30}"
)
_NUMERAL = re.compile(
    rf"(?:(?:{_DIGITS}) ?多?[{_POWERS}]+){{1,5}}(?:\d[\d,]{{0,30}})?|{_DIGITS}"
    rf"|[{''.join(_KANJI_DIGITS)}十百千][{''.join(_KANJI_DIGITS)}{_POWERS}]{{0,30}}"
)
_NUMERAL_PART = re.compile(r"\d[\d.,]*|\S")
_CONVENTIONS = (Separators(",", "."), Separators(".", ","))
_MINUS = re.compile(r"(?:^|(?<!\d)[^\d\s] | [(\[]|^[(\[]|[=:ぁ-ん、])[-−]$|(?<![勝胜])[負负]$")
_CONTEXT = 12  # characters before a number in which its sign, currency or era stands
_CURRENCY_BEFORE = re.compile(rf"([{CURRENCY_SIGNS}]) ?$")
_BEFORE_A_UNIT = re.compile(rf"[{_SPACES}-]?(?:de |d['’]|US[- ]?|[A-Z]{{1,2}}(?=\$)|多)?")
_NEXT_WORD = re.compile(r"[ -]?([A-Za-zÀ-я]+|[^\W\d][^\W\d]?)")
_LETTER_OF_A_NAME = re.compile(r"[A-Z](?![A-Za-z])")  # as in `3D`
_END_OF_A_RANGE = re.compile(r" ?(?:[-–]|[^\W\d]{1,3}) ?\$?\d[\d.,]* ([^\W\d]+)")
_PER_CENT_BEFORE = "百分之"
_REPEATED = "々"  # a numeral before it is a part of a word or a name, as in 千々石
_PER = re.compile(" ?/ ?")
_ABBREVIATED_POWERS = {"k": 10**3, "K": 10**3, "m": 10**6, "M": 10**6, "bn": 10**9, "B": 10**9}

_AFTERNOON = re.compile(r"(?:[:.]\d\d)? ?(?i:p\.?m\b)")
_AFTERNOON_BEFORE = ("午後", "下午", "晚上", "오후 ")
_RATE = re.compile(r"1[一-鿿]{1,2}(?:あたり|当た?り|につき|の?平均)")  # 1日あたり is `per day`
_ROMAN = re.compile(r"\b(?=[IVX])(X{0,3})(IX|IV|V?I{0,3})(?:e|er|ème)?\b")
_ROMAN_UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
_WITH_HAN_NUMERALS = ("Jpan", "Hans", "Hant", "Hani")  # scripts
_WITH_NUMBER_WORDS = frozenset("de en es fr it nl pt".split())  # the languages of text2num
_HALF_BEFORE = re.compile(r"(?i)(?:half an?|demi|halben?|medio|mezzo|meio)[ -]$")
_WORD = re.compile(r"[^\W\d_]+|\S")
# Words for small numbers that text2num does not read.
_OTHER_NUMBER_WORDS = {
    1: "a an once single ein eine einen einem einer eines einmal erste une un seul seule",
    2: "both twice double beide beiden zweimal doppelt",
    12: "dozen dutzend douzaine",
}
_VALUES_OF_WORDS = {w: value for value, words in _OTHER_NUMBER_WORDS.items() for w in words.split()}


@dataclass(frozen=True)
class Quantity:
    """A number of a text, and its unit."""

    span: Span  # with its sign, currency and unit
    numeral: str  # as it is written
    values: tuple[Decimal, ...]  # what it may mean, the likeliest first
    in_digits: bool = False
    # It is an error to leave it out. That is not so of a word, which may be no number at all.
    is_required: bool = False
    units: tuple[frozenset[str], ...] = ()  # what its unit may be; and the one after a `/`
    unit_text: str = ""
    parts: tuple[Decimal, ...] = ()  # if it may be several numbers, as `10.30` and `5 100` may
    counts_a_noun: bool = False  # as in `1 tablet`, but not in `subsection (1)` or `G1`
    is_article: bool = False  # it is `a` or `un`, which is a number only if it counts a noun
    is_month: bool = False
    is_era_year: bool = False  # a year of a Japanese era, which may become any Gregorian one


def numerals(text: str, language: Language) -> list[Quantity]:
    """The numbers in digits or in kanji. The text has no full-width digits or signs."""
    found = [
        quantity
        for match in _NUMERAL.finditer(text)
        if not text.startswith(_PER_CENT_BEFORE, match.start())
        if not text.startswith(_REPEATED, match.end())
        for quantity in _quantities(match, separators(language), language)
    ]
    return _with_japanese_dates(text, found) if "年" in text else found


def number_words(text: str, language: Language) -> list[Quantity]:
    """The numbers in words or in Roman numerals, and the months."""
    found = [
        Quantity(match.span(), match[0], (Decimal(10 * len(tens) + _ROMAN_UNITS.index(units)),))
        for match in _ROMAN.finditer(text)
        if match[0]
        for tens, units in [match.groups()]
    ]
    words, listed = list(map(_Token, _WORD.finditer(text))), _listed_words(language)
    spelt = set()
    if language.code in _WITH_NUMBER_WORDS:
        for number in text_to_num.find_numbers(words, language.code, threshold=0):
            span = words[number.start].span[0], words[number.end - 1].span[1]
            quantity = Quantity(span, text[span[0] : span[1]], (Decimal(f"{number.value:.15g}"),))
            if _HALF_BEFORE.search(text, max(span[0] - _CONTEXT, 0), span[0]):
                quantity = replace(quantity, values=(quantity.values[0] / 2, *quantity.values))
            found.append(_with_unit(quantity, text, language))
            spelt.update(words[number.start : number.end])
    for word in words:
        # Where months have capitals, `May` is one and `may` is not.
        value = listed.get(word.text().lower()) or listed.get(word.text().capitalize())
        is_written_so = word.text()[0].isupper() or word.text() in listed
        if word not in spelt and value and is_written_so:
            quantity = Quantity(word.span, word.text(), (Decimal(value),))
            is_one = _described(quantity, language).is_article
            found.append(_with_unit(quantity, text, language) if is_one else quantity)
    return sorted((_described(each, language) for each in found), key=lambda each: each.span)


def has_number_words(text: str, language: Language) -> bool:
    """A quick test for numbers in words."""
    is_read = language.code in _WITH_NUMBER_WORDS
    return is_read and text_to_num.alpha2digit(text, language.code, threshold=0) != text


def reads_number_words(language: Language) -> bool:
    """Whether a number is found even if it is not in digits."""
    return language.code in _WITH_NUMBER_WORDS or language.script in _WITH_HAN_NUMERALS


def value_of(digits: str, convention: Separators) -> Decimal | None:
    """The value of digits such as `1,250.5`; None if they do not follow the convention."""
    whole, _, fraction = digits.partition(convention.decimal)
    first, *groups = re.split(f"[{_SPACES}'’{convention.group}]", whole)
    # In India, the groups but the last have two digits.
    is_grouped = len(first) <= 3 and first[:1] != "0" and all(len(g) in (2, 3) for g in groups)
    if groups and not (is_grouped and len(groups[-1]) == 3):
        return None
    plain = "".join([first, *groups])
    return Decimal(f"{plain}.{fraction}") if (plain + fraction).isdecimal() else None


def in_digits(value: Decimal, language: Language, grouped: bool = True) -> str:
    """The value as the language writes it. A space between groups is an ordinary one."""
    group, decimal = separators(language) or _CONVENTIONS[0]
    text = format(value, ",f" if grouped else "f")
    return text.translate({ord(","): " " if group in _SPACES else group, ord("."): decimal})


def month_name(number: Decimal, language: Language) -> str:
    """Empty if there is no such month, or the language is not known."""
    locale = locale_of(language)
    return locale.months["format"]["wide"].get(number, "") if locale else ""


def _described(word: Quantity, language: Language) -> Quantity:
    text = word.numeral.lower()
    is_article = word.values[0] == 1 and language.word_classes.get(text) == "determiner"
    listed = _listed_words(language)
    is_month = (text in listed or text.capitalize() in listed) and text not in _VALUES_OF_WORDS
    return replace(word, is_article=is_article, is_month=is_month)


class _Token:
    """A word as text2num wants it."""

    def __init__(self, match: re.Match[str]) -> None:
        self.span, self._text = match.span(), match[0]

    def text(self) -> str:
        return self._text

    def nt_separated(self, previous: _Token) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


@cache
def _listed_words(language: Language) -> dict[str, int]:
    locale = locale_of(language)
    widths = [locale.months["format"][width] for width in ("wide", "abbreviated")] if locale else []
    months = {name.rstrip("."): k for names in widths for k, name in names.items()}
    return _VALUES_OF_WORDS | months


@cache
def _powers(language: Language) -> dict[str, int]:
    """Words such as `million` and `Mrd`, in lower case."""
    locale, powers = locale_of(language), {}
    for by_plural in locale.compact_decimal_formats.values() if locale else ():
        for patterns in by_plural.values():
            for size, pattern in patterns.items():
                match = re.fullmatch(r"0\s([^\W\d]{2,})\W*", pattern.pattern)
                if match:
                    powers[match[1].lower()] = int(size)
    return powers


def _quantities(
    match: re.Match[str], convention: Separators | None, language: Language
) -> Iterator[Quantity]:
    """One quantity; or one for each run of digits, if they are a date, a version or a list."""
    numeral, text = match[0], match.string
    if numeral[0].isdecimal() and not any(power in numeral for power in _POWERS):
        own = convention and value_of(numeral, convention)
        readings = [own] if own is not None else [value_of(numeral, c) for c in _CONVENTIONS]
        values = [value for value in readings if value is not None]
    else:
        values = [_value_with_kanji(numeral)]
    runs = list(re.compile(r"\d+").finditer(text, *match.span()))
    if not values:
        for run in runs:
            yield Quantity(run.span(), run[0], (Decimal(run[0]),), True, True)
        return
    is_required = bool(runs) and not _RATE.match(text, match.start())
    quantity = Quantity(match.span(), numeral, tuple(values), bool(runs), is_required)
    is_decimal = len(runs) == 2 and len(runs[1][0]) != 2 and values[0] % 1
    if len(runs) > 1 and not is_decimal and not re.search(r"[.,]\d{3}", numeral):
        quantity = replace(quantity, parts=tuple(Decimal(run[0]) for run in runs))
    yield _with_unit(_in_context(quantity, text, language), text, language)


def _value_with_kanji(numeral: str) -> Decimal:
    """Of `3万5000`, `二十五` or `一九五〇`."""
    total = section = digits = Decimal(0)  # `section` is the part below ten thousand
    for part in _NUMERAL_PART.findall(numeral):
        if part in _KANJI_DIGITS:
            digits = 10 * digits + _KANJI_DIGITS[part]
        elif part in _SMALL_POWERS:
            section, digits = section + (digits or 1) * _SMALL_POWERS[part], Decimal(0)
        elif part in _LARGE_POWERS:
            if section or digits:
                total += (section + digits) * _LARGE_POWERS[part]
            else:  # 万亿
                total *= _LARGE_POWERS[part]
            section = digits = Decimal(0)
        elif part != "多":  # 20多万 is `over 200,000`
            digits = value_of(part, _CONVENTIONS[0]) or Decimal(0)
    value = total + section + digits
    return value.quantize(1) if value == value.to_integral() and value < 10**20 else value


def _in_context(quantity: Quantity, text: str, language: Language) -> Quantity:
    """With the sign before it, a word such as `million` after it, and its other readings."""
    (start, end), values = quantity.span, list(quantity.values)
    before, value = text[max(start - _CONTEXT, 0) : start], values[0]
    word = re.compile(rf"\+?[{_SPACES}]?([A-Za-zÀ-я]+)").match(text, end)
    if word and (power := _powers(language).get(word[1].lower())):
        values, end = [(each * power).normalize() for each in values], word.end()
    elif word and word[1] in _ABBREVIATED_POWERS:
        values.append(value * _ABBREVIATED_POWERS[word[1]])
    elif (last := _END_OF_A_RANGE.match(text, end)) and last[1].lower() in _powers(language):
        values.append(value * _powers(language)[last[1].lower()])  # `14 to 22 million`
    if _MINUS.search(before) and not re.search(r"\d.{0,3}$", before):
        values, start = [-each for each in values], start - 1

    if _AFTERNOON.match(text, end) or before.endswith(_AFTERNOON_BEFORE):
        values.append(value + 12)
    if re.fullmatch(r"(?:19|20)\d0", quantity.numeral) and text.startswith(("s", "年代"), end):
        values.append(value % 100)  # the 1980s are `les années 80`
    if len(quantity.numeral) == 2 and (year := re.search(r"(\d\d)\d\d[-–/]$", before)):
        values.append(100 * int(year[1]) + value)  # as in 2019-20
    if text.startswith("割", end):
        values.append(10 * value)  # tenths, which are translated as per cent
    is_full_hour = quantity.numeral == "00" and re.search(r"\d ?[:h] ?$", before)
    is_required = quantity.is_required and not is_full_hour
    following = _NEXT_WORD.match(text, end)
    is_before_a_noun = following is not None and following[1] not in language.function_words
    follows_a_letter = before[-1:].isascii() and before[-1:].isalpha()
    is_in_a_name = follows_a_letter or _LETTER_OF_A_NAME.match(text, end) is not None
    numeral = text[start:end]
    return replace(
        quantity,
        counts_a_noun=is_before_a_noun and not is_in_a_name,
        span=(start, end),
        numeral=numeral,
        values=(*values,),
        is_required=is_required,
    )


def _with_unit(quantity: Quantity, text: str, language: Language) -> Quantity:
    start, end = quantity.span
    if currency := _CURRENCY_BEFORE.search(text, max(start - _CONTEXT, 0), start):
        units = (frozenset(currency[1]),)
        return replace(quantity, span=(currency.start(), end), units=units, unit_text=currency[1])
    if text.endswith(_PER_CENT_BEFORE, 0, start):
        return replace(quantity, units=(frozenset(["concentr-percent"]),), unit_text="%")
    gap = _BEFORE_A_UNIT.match(text, end)
    unit_start = gap.end() if gap else end
    unit, unit_end = units_of(language).at(text, unit_start)
    if not unit:
        return quantity
    quantity = replace(quantity, units=(unit,))
    if slash := _PER.match(text, unit_end):
        divisor, divisor_end = units_of(language).at(text, slash.end())
        if divisor:
            quantity, unit_end = replace(quantity, units=(unit, divisor)), divisor_end
    return replace(quantity, span=(start, unit_end), unit_text=text[unit_start:unit_end])


def _with_japanese_dates(text: str, found: list[Quantity]) -> list[Quantity]:
    """A date of an era may be left out beside its Gregorian twin, and otherwise be converted."""
    twins = twin_dates(text)
    era_years = starts_of_era_years(text)
    dated = []
    for quantity in found:
        start = quantity.span[0]
        if any(first <= start < last for first, last in twins):
            quantity = replace(quantity, is_required=False)
        elif year_zero := YEARS_ZERO.get(text[max(start - 2, 0) : start]):
            values = (year_zero + quantity.values[0], *quantity.values)
            quantity = replace(quantity, values=values)
        elif start in era_years:
            quantity = replace(quantity, is_era_year=True)
        dated.append(quantity)
    for match in re.finditer("(..)元年", text):  # the first year of an era
        year_zero = YEARS_ZERO.get(match[1], 0)
        values = (Decimal(year_zero + 1), Decimal(1))
        dated.append(Quantity(match.span(), match[0], values, is_era_year=not year_zero))
    return dated
