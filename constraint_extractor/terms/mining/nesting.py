"""A term and a part of it that have one and the same translation. One of the two is wrong.

If the part is hardly used elsewhere, the translation is the whole's: *bill of lading* is
connaissement, and *lading* is not. Otherwise the whole's was cut short: *SARS patient* is not SRAS.
"""

import re
from collections.abc import Iterator

from .translations import Row

_MOSTLY = 0.8  # of a part's segments, that are the whole's too
_STEADY = 0.7  # accuracy of a part that has the translation in its own right
_PENALTY = 0.4  # times the accuracy of the one that is wrong
_BETWEEN_WORDS, _BETWEEN_LETTERS = re.compile("[ -]"), re.compile(r"\B")


def with_nesting_judged(terms: list[list[Row]], has_spaces: bool) -> list[list[Row]]:
    """The terms, with less accuracy for the rows of each that is wrong in this way."""
    best = {term[0].entry.src.casefold(): term[0].entry for term in terms}
    joints = _BETWEEN_WORDS if has_spaces else _BETWEEN_LETTERS
    wrong = set()
    for src, whole in best.items():
        for part in filter(None, map(best.get, _parts(src, joints))):
            if part.tgt and part.tgt.casefold() == whole.tgt.casefold():
                if (whole.frequency or 0) >= _MOSTLY * (part.frequency or 0):
                    wrong.add(part.src)
                elif (part.accuracy or 0) >= _STEADY:
                    wrong.add(whole.src)
    return [list(map(_doubted, term)) if term[0].entry.src in wrong else term for term in terms]


def _parts(term: str, joints: re.Pattern[str]) -> Iterator[str]:
    """Those that it starts or ends with."""
    for joint in joints.finditer(term):
        yield term[: joint.start()]
        yield term[joint.end() :]


def _doubted(row: Row) -> Row:
    return row._replace(entry=row.entry._replace(accuracy=_PENALTY * (row.entry.accuracy or 0)))
