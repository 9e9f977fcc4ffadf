"""Cells that hold several terms, such as `tap/faucet` or `(national) security`."""

import re
from itertools import product

from ...records import Entry, Glossary

# `TCP/IP`, `km/h`, `1,000` and `Acme, Inc.` are one term each.
_SEPARATOR = re.compile(
    r"\s*[;；、／]\s*|,\s+(?!(?:Ltd|Limited|Inc|LLC)\b)|\s+[/|]\s+|(?:(?<=[^\W\dA-Z_]{3})|(?<=[\u3040-\u9fff]))/(?=\w{2})"
)
_BRACKETS = re.compile(r"[(（]([^()（）]+)[)）]")
_ANY_SEPARATOR = re.compile("[;；、／/|,，・]")
_ANY_MARK = re.compile("[;；、／/|,(（]")
_MOST_BRACKETS = 3


def alternatives_of(entry: Entry) -> tuple[list[str], list[str]]:
    """The terms in an entry's two cells. A mark that both cells have is part of the term."""
    is_unchecked = not entry.is_mined and not entry.approved and not entry.rejected
    if not is_unchecked or not _ANY_MARK.search(entry.src + entry.tgt):
        return [entry.src], [entry.tgt]
    return _split(entry.src, entry.tgt), _split(entry.tgt, entry.src)


def has_alternatives(entry: Entry) -> bool:
    """Whether one of its cells seems to hold more than one term."""
    return alternatives_of(entry) != ([entry.src], [entry.tgt])


def _split(cell: str, other: str) -> list[str]:
    terms = [cell]
    if not _BRACKETS.search(other) and len(_BRACKETS.findall(cell)) <= _MOST_BRACKETS:
        terms = _with_and_without_brackets(cell)
    if not _ANY_SEPARATOR.search(other):
        terms = [part for term in terms for part in _SEPARATOR.split(term)]
    return list(dict.fromkeys(filter(None, (" ".join(t.split()) for t in terms)))) or [cell]


def _with_and_without_brackets(cell: str) -> list[str]:
    """`valve(s)` gives both forms; but the brackets of `temple (Buddhist)` only explain."""
    found = _BRACKETS.search(cell)
    if found is None:
        return [cell]
    before, after = cell[: found.start()], cell[found.end() :]
    is_inside_word = before[-1:].isascii() and before[-1:].isalpha()
    ends_a_term = not after.strip() or _SEPARATOR.match(after)
    choices = [""] if ends_a_term and not is_inside_word else ["", found[1]]
    return [
        before + inner + rest for inner in choices for rest in _with_and_without_brackets(after)
    ]


def split_alternatives(glossary: Glossary) -> Glossary:
    """The glossary with a row for each term of a cell that holds several."""
    rows = (
        (entry._replace(src=src, tgt=tgt), annotation)
        for entry, annotation in glossary.rows()
        for src, tgt in product(*alternatives_of(entry))
    )
    return Glossary.of_rows(glossary.src_lang, glossary.tgt_lang, rows, glossary.note_headings)
