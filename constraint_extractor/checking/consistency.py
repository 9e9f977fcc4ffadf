"""One source with two translations, and one term with two spellings."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from ..formats.memories.parallel import Unit
from ..matching.folding import fold
from .findings import Fault
from .glossary import Use
from .kinds import INCONSISTENT

_NOT_A_WORD = re.compile(r"[\W_]+")


def inconsistent_units(units: Sequence[Unit], rows: Iterable[int]) -> Iterator[tuple[int, Fault]]:
    """Among these rows. Case, punctuation and markup may differ, and so may two contexts."""
    by_source: defaultdict[Hashable, list[int]] = defaultdict(list)
    for row in rows:
        src = units[row].src
        by_source[src.text.strip(), src.context, src.max_length].append(row)
    for same in by_source.values():
        if len(same) == 1 or len({units[row].tgt.text for row in same}) == 1:
            continue
        wordings = [(row, _NOT_A_WORD.sub("", fold(units[row].tgt.plain))) for row in same]
        for row, usual in _departures(wordings):
            other = units[usual].tgt
            place = f"unit {other.origin.unit}" if other.origin else "another unit"
            if other.origin and units[row].tgt.origin[:1] != other.origin[:1]:  # type: ignore[index]
                place += f" of {other.origin.file}"
            message = f"the same source is '{other.text}' in {place}"
            yield row, Fault(INCONSISTENT, message, "", other.text, is_certain=False)


def inconsistent_spellings(uses: Iterable[Use]) -> Iterator[tuple[int, Fault]]:
    """As サーバ among サーバー. Two translations that the glossary lists may both be used."""
    by_translation: defaultdict[Hashable, list[Use]] = defaultdict(list)
    for use in uses:
        by_translation[use.term, use.listed].append(use)
    for same in by_translation.values():
        for k, usual in _departures(list(enumerate(use.written for use in same))):
            (row, term, _, here), elsewhere = same[k], same[usual].written
            message = f"'{term}' is '{here}' here, and '{elsewhere}' elsewhere"
            yield row, Fault(INCONSISTENT, message, term, elsewhere, here, is_certain=False)


def _departures(wordings: list[tuple[int, str]]) -> Iterator[tuple[int, int]]:
    """Each row that lacks the commonest wording, with the first that has it."""
    rows: defaultdict[str, list[int]] = defaultdict(list)
    for row, wording in wordings:
        rows[wording].append(row)
    usual = max(rows.values(), key=len)
    for others in rows.values():
        if others is not usual:
            yield from ((row, usual[0]) for row in others)
