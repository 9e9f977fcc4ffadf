"""Terms that hardly occur but inside a longer one, as *South* may only in *South Korea*.

Word links inside such a phrase are often crossed, and say nothing of the word by itself.
"""

from collections.abc import Iterator

from .translations import Row

_NEARLY_ALWAYS = 0.8  # of a row's segments
_LEAST_OTHERS = 2  # segments that have the term without this translation


def with_own_coverage(terms: list[list[Row]]) -> list[list[Row]]:
    """Such a row's coverage is that of the segments without the longer term."""
    entries = {term[0].entry.src.casefold(): term[0].entry for term in terms}
    nested: dict[str, int] = {}
    for whole, longer in entries.items():
        for part in _parts(whole):
            if part in entries and entries[part].tgt.casefold() in longer.tgt.casefold():
                nested[part] = max(nested.get(part, 0), longer.frequency or 0)
    return [
        [_outside(best, nested.get(best.entry.src.casefold(), 0)), *others]
        for best, *others in terms
    ]


def _parts(term: str) -> Iterator[str]:
    words = term.split()
    for length in range(1, len(words)):
        for start in range(len(words) - length + 1):
            yield " ".join(words[start : start + length])


def _outside(row: Row, nested: int) -> Row:
    frequency, coverage = row.entry.frequency or 0, row.entry.coverage
    if not coverage or nested < _NEARLY_ALWAYS * frequency:
        return row
    own, others = max(frequency - nested, 0), frequency / coverage - frequency
    if others < _LEAST_OTHERS:  # nothing speaks against it
        return row
    return row._replace(entry=row.entry._replace(coverage=own / (own + others)))
