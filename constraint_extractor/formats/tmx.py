"""TMX translation memories."""

from collections.abc import Iterator
from itertools import chain, islice

from .files import File
from .languages import Wanted, best_match
from .xml import XML_LANG, plain_text, records


def read_tmx(file: File, wanted: Wanted) -> tuple[tuple[str, str], Iterator[tuple[str, str]]]:
    """The two languages, and a pair for each unit; a side that the unit lacks is empty."""
    units = (
        {
            tuv.get(XML_LANG) or tuv.get("lang") or "": plain_text(tuv.find("{*}seg"))
            for tuv in unit.iterfind("{*}tuv")
        }
        for unit in records(file, ("tmx",), "tu")
    )
    head = list(islice(units, 10_000))
    available = sorted(dict.fromkeys(chain(*head)), key=lambda code: not best_match("ja", [code]))
    src, tgt = wanted.choose(available)

    def side(unit: dict[str, str], code: str) -> str:
        return unit.get(best_match(code, unit) or code, "")

    return (src, tgt), ((side(unit, src), side(unit, tgt)) for unit in chain(head, units))
