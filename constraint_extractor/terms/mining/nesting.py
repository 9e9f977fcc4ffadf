"""Rows that other rows show to be cut short, or to run on."""

import re
from collections.abc import Iterator, Sequence

from ...languages.agreement import puts_noun_first
from ...languages.language import Language
from ...likeness import likeness
from ...records import Entry
from .translations import Row

_MOSTLY = 0.8  # of a part's segments, that are the whole's too
_STEADY = 0.7  # accuracy of a part that has the translation in its own right
_PENALTY = 0.4  # times the accuracy of the one that is wrong
_BETWEEN_WORDS, _BETWEEN_LETTERS = re.compile("[ -]"), re.compile(r"\B")


def with_nesting_judged(terms: list[list[Row]], languages: Sequence[Language]) -> list[list[Row]]:
    """Where a term and a part of it have the same translation, one of them loses accuracy.

    If the part is hardly used elsewhere, it is wrong: *bill of lading* is connaissement, and
    *lading* is not. Otherwise the whole's was cut short: *SARS patient* is not SRAS.
    A part whose links seem crossed loses accuracy too.
    So do two terms that are each other's translation, as the words of a name may seem if it is
    turned round.
    """
    best = {term[0].entry.src.casefold(): term[0].entry for term in terms}
    joints = _BETWEEN_WORDS if languages[0].has_spaces else _BETWEEN_LETTERS
    reverses_order = puts_noun_first(languages[0]) != puts_noun_first(languages[1])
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
            elif reverses_order and _seems_crossed(part, whole):
                wrong.add(part.src)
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


def _seems_crossed(part: Entry, whole: Entry) -> bool:
    """Whether a part that is hardly used elsewhere has its translation at the same end.

    Words that always occur together are linked in their order, although French reverses a noun
    phrase. So *federal credit union* would give *federal* = coopérative.
    """
    if (whole.frequency or 0) < _MOSTLY * (part.frequency or 0):
        return False
    src, tgt, whole_src, whole_tgt = (t.casefold() for e in (part, whole) for t in (e.src, e.tgt))
    at_start = whole_src.startswith(src) and whole_tgt.startswith(tgt)
    at_end = whole_src.endswith(src) and whole_tgt.endswith(tgt)
    return (at_start or at_end) and not likeness(tgt, [src])


def _parts(term: str, joints: re.Pattern[str]) -> Iterator[str]:
    """Those that it starts or ends with."""
    for joint in joints.finditer(term):
        yield term[: joint.start()]
        yield term[joint.end() :]


def _doubted(row: Row) -> Row:
    return row._replace(entry=row.entry._replace(accuracy=_PENALTY * (row.entry.accuracy or 0)))
