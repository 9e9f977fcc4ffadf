"""A glossary, as the page's script reads it."""

from typing import Any

from ..records import Entry, Glossary
from ..trust import Trust

_DIGITS = 3


def glossary_data(glossary: Glossary, examples: bool, trust: Trust) -> list[list[Any]]:
    """Rows of source, target, variants, status, four statistics and, if asked, an example."""
    by_source = trust.by_source(glossary.entries)
    enforced = {(src, entry.tgt) for src, entries in by_source.items() for entry in entries}
    rows = []
    for entry in glossary.entries:
        shares = (entry.confidence, entry.share, entry.coverage)
        row: list[Any] = [entry.src, entry.tgt, entry.variants, _status(entry, enforced)]
        row += [entry.frequency, *(share and round(share, _DIGITS) for share in shares)]
        if examples and (entry.example_src or entry.example_tgt):
            row += [entry.example_src, entry.example_tgt]
        rows.append(row)
    return rows


def _status(entry: Entry, enforced: set[tuple[str, str]]) -> str:
    if entry.banned:
        return "forbidden"
    if entry.rejected:
        return "rejected"
    if not entry.tgt:
        return "untranslated"
    return "enforced" if (entry.src, entry.tgt) in enforced else "suggested"
