"""Fixing the translations of files, and writing the files again in their own formats."""

import codecs
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched
from typing import NamedTuple

from ...formats.files import File, byte_order_mark, decode, in_step, read_bytes, read_lines
from ...formats.languages import fits
from ...formats.memories.jobs import MAX_JOB_BYTES, Delivery, Translated
from ...formats.writing import write_bytes
from ...markup.segments import Segment
from ..job_files import JobFiles
from ..lines import ANY_LENGTH
from ..progress import Progress
from ..requests import AnyLine
from .changes import LOCKED, Revision
from .fixer import BATCH
from .results import Fixed

Fix = Callable[[Iterable[tuple[AnyLine, str]]], list[Fixed]]
Pair = tuple[str, str]


class Revised(NamedTuple):
    """What became of some files."""

    revisions: list[Revision]
    total: int  # translations


def fix_files(fix: Fix, files: JobFiles[Delivery], progress: Progress) -> Revised:
    """Write XLIFF, PO or TMX files again, with their terms fixed."""

    def units() -> Iterator[tuple[str, Translated]]:
        for file, delivery in files.jobs.items():
            for unit in delivery.translated(files.languages):
                if fits(unit.languages, files.languages):
                    yield os.fspath(file), unit

    def revise() -> Revised:
        pairs = list(dict.fromkeys(form for _, unit in units() for form in unit.forms))
        asked = ((Segment.of(src), tgt) for src, tgt in pairs)
        results = zip(pairs, _in_batches(fix, asked, len(pairs), progress))
        found = {pair: fixed for pair, fixed in results if fixed.changes or fixed.problem}
        revisions, total = [], 0
        for file, unit in units():
            total += 1
            if any(form in found for form in unit.forms):
                revisions += _revised(file, unit, found)
        return Revised(revisions, total)

    return files.write(revise)


def fix_lines(
    fix: Fix, src: File, tgt: File, output: File | None, encoding: str, progress: Progress
) -> Revised:
    """Write the lines of `tgt` again, in its own encoding and with its own line ends."""
    data = read_bytes(tgt, MAX_JOB_BYTES, "a translation")
    texts, codec = decode([data], encoding, tgt)
    text = "".join(texts)
    line_end = "\n" if "\n" in text or "\r" not in text else "\r"
    lines = text.split(line_end)
    given = [line.removesuffix("\r") for line in (lines if lines[-1] else lines[:-1])]
    pairs = list(in_step((src, read_lines(src, encoding, limit=ANY_LENGTH)), (tgt, given)))
    revisions = []
    for k, fixed in enumerate(_in_batches(fix, pairs, len(pairs), progress)):
        fixed = _if_writable(fixed, given[k], codec)
        if fixed.changes or fixed.problem:
            lines[k] = fixed.text + lines[k][len(given[k]) :]
            source = pairs[k][0].partition("\t")[0]
            revisions.append(Revision.of("", str(k + 1), source, given[k], fixed))
    with write_bytes(output) as stream:
        stream.write(byte_order_mark(data) + codec.encode(line_end.join(lines))[0])
    return Revised(revisions, len(pairs))


def _in_batches(
    fix: Fix, pairs: Iterable[tuple[AnyLine, str]], total: int, progress: Progress
) -> Iterator[Fixed]:
    progress.begin(total, 0, True)
    for batch in batched(pairs, BATCH, strict=False):
        yield from fix(batch)
        progress.advance(len(batch))


def _if_writable(fixed: Fixed, given: str, codec: codecs.CodecInfo) -> Fixed:
    try:
        codec.encode(fixed.text)
    except UnicodeEncodeError:
        return Fixed(given, (), f"its terms cannot be written in {codec.name}")
    return fixed


def _revised(file: str, unit: Translated, found: dict[Pair, Fixed]) -> list[Revision]:
    """Write a unit's forms, all or none of them."""
    results = [found.get(form) or Fixed(form[1]) for form in unit.forms]
    problem = next((each.problem for each in results if each.problem and not each.changes), "")
    if not problem and _has_grown_too_long(unit, results):
        problem = f"its terms would make it longer than its limit of {unit.max_length} characters"
    note = "; ".join(dict.fromkeys(str(change) for each in results for change in each.changes))
    if unit.is_locked:
        problem = f"it is locked; it needs {note}" if note else problem
    elif not problem and not unit.revise([each.text for each in results], note):
        problem = "the file's format does not allow the change"
    rows = [
        Revision.of(file, unit.name, *form, Fixed(form[1], (), problem) if problem else fixed)
        for form, fixed in zip(unit.forms, results)
        if form in found
    ]
    return [row._replace(outcome=LOCKED) for row in rows] if unit.is_locked else rows


def _has_grown_too_long(unit: Translated, results: Sequence[Fixed]) -> bool:
    lengths = (
        [len(Segment.of(text).visible) for text in (form[1], fixed.text)]
        for form, fixed in zip(unit.forms, results)
    )
    limit = unit.max_length
    return limit is not None and any(new > max(old, limit) for old, new in lengths)
