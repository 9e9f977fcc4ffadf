"""A glossary, as the page's script reads it."""

from typing import Any

from ..records import Entry, Glossary
from ..trust import Enforcement, Trust

_DIGITS = 3


def glossary_data(glossary: Glossary, examples: bool, trust: Trust) -> list[list[Any]]:
    """Rows of source, target, variants, status, five statistics and, if asked, an example."""
    rows = []
    for entry, reason in zip(glossary.entries, trust.explain(glossary.entries)):
        shares = (entry.confidence, entry.share, entry.coverage, entry.accuracy)
        row: list[Any] = [entry.src, entry.tgt, entry.variants, _status(entry, reason)]
        row += [entry.frequency, *(share and round(share, _DIGITS) for share in shares)]
        if examples and (entry.example_src or entry.example_tgt):
            row += [entry.example_src, entry.example_tgt]
        rows.append(row)
    return rows


def _status(entry: Entry, reason: Enforcement) -> str:
    if entry.banned:
        return "forbidden"
    if entry.rejected:
        return "rejected"
    if not entry.tgt:
        return "untranslated"
    if reason is Enforcement.EVERYDAY:
        return "everyday"
    return "enforced" if reason.startswith("yes") else "suggested"
