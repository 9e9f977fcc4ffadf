"""A glossary as a table: finding its header and columns in whatever a spreadsheet left."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any
from unicodedata import normalize

from ..errors import InputError
from ..records import Entry, Glossary
from .languages import UNNAMED, Wanted, best_match, looks_japanese, primary
from .table import Row, unguard

STATISTICS = ("frequency", "confidence", "share", "coverage")
DETAILS = (*STATISTICS, "variants", "example_src", "example_tgt")
_VARIANT_SEPARATOR = " | "
_SOURCE = {"source", "src", "source term", "term", "原文", "原語", "用語"}
_TARGET = {"target", "tgt", "target term", "translation", "訳文", "訳語"}
_STATUS = {"status", "term status", "usage", "usage status", "状態", "ステータス"}
_BAN_COLUMN = {"forbidden", "banned", "deprecated", "禁止"}
_BANNED = re.compile(
    r"forbid|bann|deprecat|supersed|obsolete|reject|prohibit|not.?recommend|do(n't|.?not).?use|禁止|非推奨|不可|廃止",
    re.IGNORECASE,
)
_NO = {"", "0", "no", "n", "false", "いいえ"}
_HEADER_ROWS = 30
# What stands around the language in "Japanese term", "Source (ja)" or "英語名".
_DECORATION = re.compile(
    r"(?i)^(?:(?:source|target|term) ?[(:_] ?(.+?)\)?|(.+?)[ _]?(?:terms?|text|用語|名))$"
)


def is_banned(status: str) -> bool:
    return bool(status and _BANNED.search(normalize("NFKC", status)))


@dataclass(frozen=True)
class Layout:
    languages: tuple[str, str]
    src: int
    tgt: int
    first_row: int
    named: dict[str, int]  # the other columns, by their lower-case headings


def tidy(rows: list[Row]) -> list[Row]:
    """Without empty rows and stray spaces."""
    stripped = ((k, [c.strip() if isinstance(c, str) else c for c in row]) for k, row in rows)
    return [(k, row) for k, row in stripped if any(row)]


def find_header(rows: list[Row], wanted: Wanted) -> Layout | None:
    for k, (_, row) in enumerate(rows[:_HEADER_ROWS]):
        cells = [normalize("NFKC", str(cell)) for cell in row]
        named = {cell.lower(): column for column, cell in reversed(list(enumerate(cells)))}
        cells = [_DECORATION.sub(r"\1\2", cell) for cell in cells]
        codes = [cell for cell in cells if wanted.is_code(cell)]
        if len(set(map(primary, codes))) > 1:
            languages = wanted.choose(codes)
            src, tgt = (cells.index(best_match(code, codes) or "") for code in languages)
            return Layout(languages, src, tgt, k + 1, named)
        if _SOURCE & named.keys() and _TARGET & named.keys():
            columns = [
                min(named[name] for name in names & named.keys()) for names in (_SOURCE, _TARGET)
            ]
            return replace(_by_script(rows[k + 1 :], columns, wanted), first_row=k + 1, named=named)
    return None


def guess_layout(rows: list[Row], wanted: Wanted) -> Layout:
    """For a table without a header that we know: it must have exactly two columns of words."""
    first = next((k for k, (_, row) in enumerate(rows) if sum(map(bool, row)) > 1), len(rows))
    body = rows[first : first + 500]
    columns = [
        c
        for c in range(max((len(row) for _, row in body), default=0))
        if _script(body, c) is not None
    ]
    if len(columns) != 2:
        raise InputError(
            f"it has {len(columns)} columns of words and no header that names two languages; "
            "add a first row of language codes, such as ja and en"
        )
    top = [str(cell) for column, cell in enumerate(body[0][1]) if column in columns]
    heading = any(wanted.is_code(cell) or cell.lower() in _SOURCE | _TARGET for cell in top)
    # An entry has one cell in each script, so this is a header in words that we half know.
    heading &= len({looks_japanese([cell]) for cell in top}) == 1
    return replace(_by_script(body[heading:], columns, wanted), first_row=first + heading)


def _script(rows: list[Row], column: int) -> bool | None:
    return looks_japanese(str(row[column]) for _, row in rows[:500] if column < len(row))


def _by_script(rows: list[Row], columns: list[int], wanted: Wanted) -> Layout:
    scripts = [bool(_script(rows, column)) for column in columns]
    named = [code for code in (wanted.src, wanted.tgt) if code]
    if scripts[0] != scripts[1] and (len(named) < 2 or "ja" in map(primary, named)):
        other = next((code for code in named if primary(code) != "ja"), "en")
        codes = ["ja" if japanese else other for japanese in scripts]
    else:
        codes = [wanted.src or UNNAMED[0], wanted.tgt or UNNAMED[1]]
    src, tgt = wanted.choose(codes)
    first, second = columns if primary(src) == primary(codes[0]) else columns[::-1]
    return Layout((src, tgt), first, second, 0, {})


def check_width(rows: list[Row], layout: Layout) -> None:
    """In CSV, a row that is wider than the header has a term cut at a comma."""
    header = rows[max(layout.first_row - 1, 0)][1]
    for line, row in rows[layout.first_row :] if layout.named else ():
        if any(row[len(header) :]):
            raise InputError(
                "it has more cells than the header; quote a cell that has a comma", line=line
            )


def read_entries(rows: list[Row], layout: Layout) -> Iterator[tuple[int, Entry]]:
    """Each row's line and entry, which may lack a side."""
    named, language = layout.named, primary(layout.languages[1])
    statuses = [
        c
        for name, c in named.items()
        if name.partition(":")[0] in _STATUS and primary(name.partition(":")[2]) in ("", language)
    ]
    bans = [column for name, column in named.items() if name in _BAN_COLUMN]
    width = max(layout.src, layout.tgt, *named.values()) + 2  # the last column is always empty
    details = [named.get(name, -1) for name in DETAILS] if {*STATISTICS} <= named.keys() else []
    for line, row in rows[layout.first_row :]:
        row = row + [""] * max(width - len(row), 1)
        src, tgt = row[layout.src], row[layout.tgt]
        if not isinstance(src, str) or not isinstance(tgt, str):
            raise InputError(
                "a spreadsheet has turned this term into a date; retype it as text", line=line
            )
        banned = bool(statuses or bans) and (
            any(is_banned(str(row[c])) for c in statuses)
            or any(str(row[c]).lower() not in _NO for c in bans)
        )
        values = parse_details([unguard(str(row[c])) for c in details], line) if details else ()
        yield line, Entry(unguard(src), unguard(tgt), banned, *values)


def parse_details(cells: Sequence[str], line: int) -> list[Any]:
    """The fields of an entry from the cells under `DETAILS`."""
    frequency, *shares, variants, example_src, example_tgt = cells
    try:
        numbers = [float(cell.replace(",", ".")) if cell else None for cell in shares]
        count = int(float(frequency.replace(",", ""))) if frequency else None
    except (ValueError, OverflowError):
        raise InputError(f"{', '.join(STATISTICS)} must be numbers", line=line) from None
    spellings = (
        tuple(filter(None, map(str.strip, variants.split(_VARIANT_SEPARATOR)))) if variants else ()
    )
    return [count, *numbers, spellings, example_src, example_tgt]


def details_of(entry: Entry) -> list[Any]:
    """The cells under `DETAILS`."""
    examples = (
        re.sub(r"[\x00-\x1f]", " ", text).strip() for text in (entry.example_src, entry.example_tgt)
    )
    return [
        *(getattr(entry, name) for name in STATISTICS),
        _VARIANT_SEPARATOR.join(entry.variants),
        *examples,
    ]


def table_of(glossary: Glossary) -> Iterator[list[Any]]:
    yield [glossary.src_lang, glossary.tgt_lang, *DETAILS, "status"]
    for entry in glossary.entries:
        yield [entry.src, entry.tgt, *details_of(entry), "forbidden" * entry.banned]
