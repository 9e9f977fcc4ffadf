"""The units and currencies that a language writes beside a number.

Units come from the Unicode CLDR. The names of the currencies are model-written.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from babel import Locale
from babel.units import format_unit

from .language import Language
from .locales import locale_of

_DURATIONS = "millisecond second minute hour day week month year"
DURATIONS = frozenset(f"duration-{name}" for name in _DURATIONS.split())
_MEASURES = {
    "length": "nanometer micrometer millimeter centimeter meter kilometer inch foot yard mile",
    "area": "square-meter square-kilometer square-foot hectare acre",
    "volume": "milliliter centiliter deciliter liter gallon pint teaspoon tablespoon",
    "mass": "microgram milligram gram kilogram tonne ounce pound",
    "temperature": "celsius fahrenheit",
    "digital": "bit byte kilobyte megabyte gigabyte terabyte",
    "electric": "volt ampere",
    "power": "watt kilowatt megawatt",
    "concentr": "percent permille",
}
_UNITS = [*DURATIONS, *(f"{kind}-{n}" for kind, names in _MEASURES.items() for n in names.split())]
# Spellings that the CLDR lacks. A unit may be written as another, as a ton is a tonne.
_MORE_SYMBOLS = {
    "duration-month": "月 ヶ月 カ月 ヵ月",
    "mass-microgram": "µg mcg",
    "length-micrometer": "µm",
    "volume-milliliter": "ml",
    "volume-liter": "l",
    "mass-pound": "lbs",
    "mass-tonne": "ton tons 吨 噸",
    "concentr-percent": "per_cent pour_cent por_ciento por_cento per_cento 厘 퍼센트",
    "digital-bit": "bits",
    "digital-byte": "bytes",
    "digital-kilobyte": "KB",
    "length-kilometer": "キロ",
    "mass-kilogram": "キロ",
    "length-centimeter": "センチ",
    "length-millimeter": "ミリ",
    "temperature-celsius": "度 °",
    "temperature-fahrenheit": "°",
}
# Each currency by its sign. The first word is its English name.
_CURRENCIES = {
    "$": "dollar dólar dollaro dollari доллар ドル 美元 港元 元 달러 USD CAD HKD AUD",
    "€": "euro евро ユーロ 欧元 歐元 유로 EUR",
    "£": "pound livre pfund libra sterlina sterline фунт ポンド 英镑 英鎊 파운드 GBP",
    "¥": "yen yuan иен юан 円 元 日元 日圓 엔 JPY CNY RMB",
    "₩": "won вон ウォン 韩元 원 KRW",
    "₹": "rupee roupie rupie rupia рупи ルピー 卢比 INR",
}
CURRENCY_SIGNS = "".join(_CURRENCIES)
_POSSIBLE_UNIT = re.compile(rf"(?<![A-Za-zÀ-я])\S|[{CURRENCY_SIGNS}]")  # as in `US$`
_SAMPLES = (1, 2, 5)  # between them, they show a name's plural forms
_SHORTEST_NAME = 4  # letters; a shorter spelling is a symbol, which has one case and no endings


class Units:
    """One language's spellings. A unit is named as in the CLDR, and a currency by its sign."""

    def __init__(self, language: Language) -> None:
        self._meanings: defaultdict[str, set[str]] = defaultdict(set)
        self._names: dict[str, list[str]] = {}
        for unit, spelling in _spellings(language, self._names):
            if spelling and spelling not in language.function_words:
                self._meanings[_key(spelling)].add(unit)
        longest_first = sorted(self._meanings, key=len, reverse=True)
        names = "|".join(re.escape(key) for key in longest_first if _is_name(key))
        symbols = "|".join(re.escape(key) for key in longest_first if not _is_name(key))
        # A name may have a case ending, as in `Metern`.
        self._pattern = re.compile(
            rf"(?:(?P<name>(?i:{names}))(?:e?[sn]?|[а-я]{{1,3}})|(?P<symbol>{symbols}))"
            r"(?:(?<![A-Za-zÀ-я])|(?![A-Za-zÀ-я'’]))"
        )

    def at(self, text: str, position: int) -> tuple[frozenset[str], int]:
        """What the unit that starts at a position may be, and its end. It is empty for no unit."""
        match = self._pattern.match(text, position)
        if match is None:
            return frozenset(), position
        return frozenset(self._meanings[_key(match["name"] or match["symbol"])]), match.end()

    def anywhere(self, text: str) -> set[str]:
        """All the units that the text may name."""
        starts = (match.start() for match in _POSSIBLE_UNIT.finditer(text))
        return {unit for start in starts for unit in self.at(text, start)[0]}

    def names(self, unit: str) -> list[str]:
        """A unit's names in full: for one, and then for more."""
        return self._names.get(unit, [])


@cache
def units_of(language: Language) -> Units:
    """The international symbols, and the language's own symbols and names."""
    return Units(language)


def _spellings(language: Language, names: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    """Each unit with each of its spellings. Its full names are also put in `names`."""
    english, own = Locale("en"), locale_of(language)
    for unit in _UNITS:
        if unit not in DURATIONS:
            yield from ((unit, symbol) for symbol in _written(unit, "short", english))
        if own is None:
            continue
        names[unit] = _written(unit, "long", own)
        spellings = [*names[unit], *_written(unit, "short", own)]
        if language.code == "en":
            spellings += _written(unit, "long", Locale("en", "GB"))
        yield from ((unit, spelling) for spelling in spellings)
    for table in (_MORE_SYMBOLS, _CURRENCIES):
        for unit, words in table.items():
            yield from ((unit, word.replace("_", " ")) for word in words.split())
    yield from zip(CURRENCY_SIGNS, CURRENCY_SIGNS)


def _written(unit: str, length: str, locale: Locale) -> list[str]:
    """The forms that follow a number."""
    texts = (format_unit(number, unit, length, locale=locale) for number in _SAMPLES)  # type: ignore[arg-type]
    return list(dict.fromkeys(" ".join(text[1:].split()) for text in texts if text[0].isdigit()))


def _is_name(spelling: str) -> bool:
    return len(spelling) >= _SHORTEST_NAME


def _key(spelling: str) -> str:
    return spelling.lower() if _is_name(spelling) else spelling
