"""Parallel text in any of its formats, as (source, target) lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

from ..errors import InputError, naming
from .files import MAX_LINE, File, in_step, read_lines, suffix
from .languages import UNNAMED, Wanted, looks_japanese, primary

T = TypeVar("T")
Pair = tuple[str, str]
_SUFFIXES = {".tsv": "tsv", ".tmx": "tmx", ".po": "po", ".pot": "po"} | dict.fromkeys(
    [".xlf", ".xliff", ".sdlxliff", ".mqxliff"], "xliff"
)
_PIPES = re.compile(r"(?:^| )\|\|\|(?= |$)")


@dataclass(frozen=True)
class Corpus:
    src_lang: str
    tgt_lang: str
    pairs: Iterator[Pair]


def peek(items: Iterable[T], count: int = 200) -> tuple[list[T], Iterator[T]]:
    """The first items, and all of them."""
    iterator = iter(items)
    head = list(islice(iterator, count))
    return head, chain(head, iterator)


def holds_both_sides(file: File) -> bool:
    return _SUFFIXES.get(suffix(file), "tsv") != "tsv"


def read_two_files(src: File, tgt: File, wanted: Wanted, encoding: str = "utf-8") -> Corpus:
    pairs = in_step((src, read_lines(src, encoding)), (tgt, read_lines(tgt, encoding)))
    return _with_languages(((s, t) for s, t in pairs), wanted, (None, None))


def read_corpus(
    file: File, wanted: Wanted, encoding: str = "utf-8", form: str | None = None
) -> Corpus:
    """A file that holds both sides. If it says which language is which, that is followed."""
    form = form or _SUFFIXES.get(suffix(file))
    declared: tuple[str | None, str | None]
    with naming(file):
        if form == "tmx":
            from .tmx import read_tmx

            declared, pairs = read_tmx(file, wanted)
        elif form in ("xliff", "po"):
            from .po import read_po
            from .xliff import read_xliff

            head, units = peek(read_xliff(file) if form == "xliff" else read_po(file, encoding), 1)
            declared, pairs = head[0][:2] if head else (None, None), _one_direction(units, file)
        else:
            declared, pairs = _read_delimited(file, wanted, encoding, form)
        return _with_languages(_as_lines(pairs, file), wanted, declared, turnable=form == "po")


def _one_direction(
    units: Iterator[tuple[str | None, str | None, str, str]], file: File
) -> Iterator[Pair]:
    first = None
    for *codes, source, target in units:
        languages = [primary(code or "") for code in codes]
        if languages != (first := first or languages):
            raise InputError("it mixes language pairs; split it by pair", file)
        yield source, target


def _as_lines(pairs: Iterable[Pair], file: File) -> Iterator[Pair]:
    for number, (src, tgt) in enumerate(pairs, 1):
        if max(len(src), len(tgt)) > MAX_LINE:
            raise InputError(f"segment {number} is over {MAX_LINE:,} characters long", file)
        yield src.replace("\n", " "), tgt.replace("\n", " ")


def _read_delimited(
    file: File, wanted: Wanted, encoding: str, form: str | None
) -> tuple[tuple[str | None, str | None], Iterator[Pair]]:
    head, lines = peek(read_lines(file, encoding))
    first = next((line for line in head if line.strip()), "\t")
    piped = form == "pipes" or (not form and "\t" not in first)

    def split(line: str) -> list[str]:
        return (
            [field.strip(" ") for field in _PIPES.split(line)]
            if piped
            else list(map(_unquoted, line.split("\t")))
        )

    fields = split(first)
    aspec = piped and len(fields) in (4, 5)  # [score |||] document ||| number ||| ja ||| en
    width = len(fields) if aspec else 2
    header = (
        not piped and len(fields) == 2 and all(map(wanted.is_code, fields)) and first == head[0]
    )

    def pairs() -> Iterator[Pair]:
        for number, line in islice(enumerate(lines, 1), header, None):
            row = split(line) if line.strip(" ") else [""] * width
            if len(row) < width or any(row[width:]):
                between = "' ||| '" if piped else "a tab"
                message = f"{len(row)} fields, not {width}; put {between} between source and target"
                raise InputError(message, file, number)
            yield row[width - 2], row[width - 1]

    return ("ja", "en") if aspec else (fields[0], fields[1]) if header else (None, None), pairs()


def _unquoted(cell: str) -> str:
    """Only doubled quotation marks show that a spreadsheet, and not the author, quoted a cell."""
    return (
        cell[1:-1].replace('""', '"')
        if '""' in cell and re.fullmatch('"([^"]|"")+"', cell)
        else cell
    )


def _with_languages(
    pairs: Iterable[Pair],
    wanted: Wanted,
    declared: tuple[str | None, str | None],
    turnable: bool = False,
) -> Corpus:
    """Name the columns by the file's word, the user's, or their script; turn them if need be."""
    head, pairs = peek(pairs)
    scripts = [looks_japanese(pair[k] for pair in head) for k in (0, 1)]
    guessed = ("en", "ja") if scripts[0] is False and scripts[1] is not False else ("ja", "en")
    if declared == (None, None) and not turnable:
        src, tgt = _undeclared(wanted, UNNAMED if scripts == [False, False] else guessed)
        for k, code in enumerate((src, tgt)):
            if primary(code) == "ja" and scripts[k] is False and scripts[1 - k]:
                raise InputError(f"the text is not {src}-{tgt}: its two sides seem to be swapped")
        return Corpus(src, tgt, pairs)
    second = declared[1] or guessed[1]
    others = (wanted.src, wanted.tgt, "en", "ja")
    first = declared[0] or next(c for c in others if c and primary(c) != primary(second))
    src, tgt = wanted.choose([first, second])
    turned = primary(src) != primary(first)
    return Corpus(src, tgt, ((t, s) for s, t in pairs) if turned else pairs)


def _undeclared(wanted: Wanted, guessed: tuple[str, str]) -> tuple[str, str]:
    """If the user names one language, the other is English; and English goes with Japanese."""
    if not (named := wanted.src or wanted.tgt):
        return guessed
    other = "ja" if primary(named) == "en" else "en"
    return wanted.src or other, wanted.tgt or other
