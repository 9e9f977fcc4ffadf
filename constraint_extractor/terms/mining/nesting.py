"""Rows that other rows show to be cut short, or to run on."""

import re
from collections.abc import Iterator

from .translations import Row

_MOSTLY = 0.8  # of a part's segments, that are the whole's too
_STEADY = 0.7  # accuracy of a part that has the translation in its own right
_PENALTY = 0.4  # times the accuracy of the one that is wrong
_BETWEEN_WORDS, _BETWEEN_LETTERS = re.compile("[ -]"), re.compile(r"\B")


def with_nesting_judged(terms: list[list[Row]], has_spaces: bool) -> list[list[Row]]:
    """Where a term and a part of it have the same translation, one of them loses accuracy.

    If the part is hardly used elsewhere, it is wrong: *bill of lading* is connaissement, and
    *lading* is not. Otherwise the whole's was cut short: *SARS patient* is not SRAS.
    So do two terms that are each other's translation, as the words of a name may seem if it is
    turned round.
    """
    best = {term[0].entry.src.casefold(): term[0].entry for term in terms}
    joints = _BETWEEN_WORDS if has_spaces else _BETWEEN_LETTERS
    wrong = set()
    for src, whole in best.items():
        other = best.get(whole.tgt.casefold(), whole)
        if other is not whole and other.tgt.casefold() == src:
            wrong.add(whole.src)
        for part in filter(None, map(best.get, _parts(src, joints))):
            if part.tgt and part.tgt.casefold() == whole.tgt.casefold():
                if (whole.frequency or 0) >= _MOSTLY * (part.frequency or 0):
                    wrong.add(part.src)
                elif (part.accuracy or 0) >= _STEADY:
                    wrong.add(whole.src)
    return [list(map(_doubted, term)) if term[0].entry.src in wrong else term for term in terms]


def without_run_ons(terms: list[list[Row]]) -> list[list[Row]]:
    """Without a second translation that is another of the term's, joined to another term's.

    *grid* is マス, and マスノックバック only because the analyser did not cut off *knockback*.
    """
    translations = {row.entry.tgt for term in terms for row in term if len(row.entry.tgt) > 1}

    def runs_on(row: Row, term: list[Row]) -> bool:
        text = row.entry.tgt
        parts = [other.entry.tgt for other in term]
        rests = {cut(part) for part in parts for cut in (text.removeprefix, text.removesuffix)}
        return not translations.isdisjoint(rests - {text})

    return [[term[0], *(row for row in term[1:] if not runs_on(row, term))] for term in terms]


def _parts(term: str, joints: re.Pattern[str]) -> Iterator[str]:
    """Those that it starts or ends with."""
    for joint in joints.finditer(term):
        yield term[: joint.start()]
        yield term[joint.end() :]


def _doubted(row: Row) -> Row:
    return row._replace(entry=row.entry._replace(accuracy=_PENALTY * (row.entry.accuracy or 0)))
