"""TMX translation memories."""

from collections.abc import Iterator
from functools import cache

from ..files import File, peek
from ..languages import Wanted
from ..tags import best_match
from ..xml import XML_LANG, name, records
from .inline import Piece, raw_unit, read_pieces
from .units import TRANSLATED, Part, RawUnit

_SURVEYED = 10_000  # the units whose languages are taken to be the file's
_ANY_SOURCE = "*all*"


def read_tmx(file: File, wanted: Wanted, encoding: str) -> list[Part]:
    """The file's units in two of its languages. A side that a unit lacks is empty."""
    source_tags: list[str] = []

    def read_units() -> Iterator[tuple[str | int, dict[str, list[Piece]]]]:
        number = 0
        for element in records(file, ("tmx",), "header", "tu"):
            if not source_tags and element.get("srclang", _ANY_SOURCE) != _ANY_SOURCE:
                source_tags.append(element.get("srclang"))
            if name(element) == "tu":
                number += 1
                sides: dict[str, list[Piece]] = {}
                for variant in element.iterchildren("{*}tuv"):
                    tag = variant.get(XML_LANG) or variant.get("lang") or ""
                    sides.setdefault(tag, read_pieces(next(variant.iterchildren("{*}seg"), None)))
                yield element.get("tuid") or number, sides

    head, units = peek(read_units(), _SURVEYED)
    if not head:
        return []
    available = list(dict.fromkeys(tag for _, sides in head for tag in sides if tag))
    source = next(iter(source_tags), None)
    languages = wanted.choose(available, source, ordered=False)

    @cache
    def chosen(tags: tuple[str, ...]) -> list[str]:
        """Which of a unit's tags are the source and the target. One cannot be both."""
        src, tgt = (best_match(language, tags) or "" for language in languages)
        if src != tgt:
            return [src, tgt]
        return [src, ""] if best_match(src, languages) == languages[0] else ["", tgt]

    def raw_units() -> Iterator[RawUnit]:
        for unit, sides in units:
            src, tgt = chosen(tuple(sides))
            yield raw_unit(sides.get(src, []), sides.get(tgt, []), unit, TRANSLATED)

    return [Part(languages, raw_units())]
