"""The sheet that we write: its columns, and how a corrected row is told from a mined one."""

import re
import zlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from unicodedata import normalize

from ...errors import InputError
from ...records import Annotation, Entry, Glossary
from ...trust import Trust
from .statuses import read_flag, status_of

STATISTICS = ("frequency", "confidence", "share", "coverage", "accuracy")
EXAMPLES = ("example_src", "example_tgt")
DETAILS = (*STATISTICS, "variants", *EXAMPLES)
STATUS, POS, UNTRANSLATED, NEW, FINGERPRINT = "status", "pos", "untranslated", "new", "fingerprint"
EVERYDAY, CONTEXTS = "everyday", "contexts"
ENFORCEMENT = "enforcement"  # for the reader alone: it is worked out afresh at each writing
OWN_HEADINGS = (
    *DETAILS,
    STATUS,
    POS,
    UNTRANSLATED,
    EVERYDAY,
    ENFORCEMENT,
    CONTEXTS,
    NEW,
    FINGERPRINT,
)
NO_LANGUAGE = "target"  # the heading over translations that are yet to be written
VARIANT_SEPARATOR = " | "
_OLD_FIELDS = 7  # of a fingerprint, in the releases before accuracies
_LONGEST_ENDING = 3  # letters by which the spellings of one term may differ
_SPACES = re.compile(r"[\x00-\x20\xa0\x85\u2028\u2029]+")
_THOUSANDS = re.compile(r"[,.'\s](?=\d{3}\b)")
_NOT_A_LETTER = re.compile(r"[\W_ー]+")


class Settings(NamedTuple):
    """What the writer of any format is told."""

    blank_seal: str
    encoding: str
    tbx_version: int


class Fingerprint(NamedTuple):
    """A mined row in brief. By it a sheet shows its corrections, and survives a deleted column."""

    src: str  # these three are checksums
    tgt: str
    variants: str
    frequency: str
    confidence: str
    share: str
    coverage: str
    accuracy: str = ""  # the rows of earlier releases have none of these
    everyday: str = ""  # 1 or nothing
    contexts: str = ""  # a checksum

    @classmethod
    def of(cls, entry: Entry) -> Fingerprint:
        """That of an entry as it is now."""
        texts = (entry.src, entry.tgt, VARIANT_SEPARATOR.join(entry.variants))
        numbers = (getattr(entry, name) for name in STATISTICS)
        cells = ["" if number is None else str(number) for number in numbers]
        judgements = "1" if entry.everyday else "", checksum(entry.contexts)
        return cls._make([*map(checksum, texts), *cells, *judgements])

    @classmethod
    def parse(cls, cell: str) -> Fingerprint | None:
        """None unless the cell holds one."""
        fields = cell.removeprefix("m").split("_")
        return cls(*fields) if len(fields) in (_OLD_FIELDS, len(cls._fields)) else None

    def __str__(self) -> str:
        fields = self if self.accuracy else self[:_OLD_FIELDS]
        return "m" + "_".join(fields)  # a spreadsheet takes nothing that starts so for a number


def checksum(text: str) -> str:
    """What a fingerprint keeps of a cell."""
    return f"{zlib.crc32(one_line(text).encode(errors='replace')):x}"


def _is_unchanged(text: str, mined: str) -> bool:
    """Whether a cell has this checksum. A program that took its accents apart corrected nothing."""
    return mined in (checksum(text), checksum(normalize("NFC", text)))


def one_line(text: str) -> str:
    """The text with single spaces, and no line breaks or control characters."""
    if text.isprintable() and "  " not in text:
        return text.strip()
    return _SPACES.sub(" ", text).strip().strip("\u200b")


def read_mined(
    src: str, tgt: str, cells: Mapping[str, str], line: int, turned: bool = False
) -> Entry:
    """The entry of a row that has `cells` under our own headings.

    One that was corrected is approved, and loses the statistics and spellings of what it replaced.
    `turned` says that the sheet's own direction is from `tgt` to `src`.
    """
    if turned:
        entry = read_mined(tgt, src, cells, line)
        examples = entry.example_tgt, entry.example_src
        entry = entry._replace(src=src, tgt=tgt, variants=(), contexts="")
        return entry._replace(example_src=examples[0], example_tgt=examples[1])
    fingerprint = Fingerprint.parse(cells.get(FINGERPRINT, ""))
    numbers = {name: cells.get(name) for name in STATISTICS}
    if fingerprint and any(numbers.values()):
        lost = (name for name, cell in numbers.items() if cell is None)
        numbers.update({name: getattr(fingerprint, name) for name in lost})
    if tgt and numbers["coverage"] == "":  # emptied, to have the row enforced
        numbers["share"] = numbers["accuracy"] = ""
    frequency, confidence, share, coverage, accuracy = _parse_numbers(numbers, line)
    spellings = cells.get("variants", "").split(VARIANT_SEPARATOR)
    entry = Entry(
        src,
        tgt,
        frequency=None if frequency is None else int(frequency),
        confidence=confidence,
        share=share,
        coverage=coverage,
        accuracy=accuracy,
        variants=tuple(filter(None, map(str.strip, spellings))),
        example_src=cells.get("example_src", ""),
        example_tgt=cells.get("example_tgt", ""),
        untranslated=bool(read_flag(cells.get(UNTRANSLATED, ""))),
        contexts=cells.get(CONTEXTS, ""),
        everyday=bool(read_flag(cells.get(EVERYDAY, fingerprint.everyday if fingerprint else ""))),
    )
    if fingerprint:
        has_new_target = not _is_unchanged(tgt, fingerprint.tgt)
        if not has_new_target and _is_unchanged(src, fingerprint.src):
            return entry
        has_old_variants = fingerprint.variants == checksum(VARIANT_SEPARATOR.join(entry.variants))
        variants = () if has_new_target and has_old_variants else entry.variants
        return Entry(src, tgt, variants=variants, approved=bool(tgt))
    return Entry(src, tgt, approved=True) if entry.is_mined and _seems_corrected(entry) else entry


def _parse_numbers(cells: Mapping[str, str | None], line: int) -> Iterator[float | None]:
    for name, cell in cells.items():
        if not cell:
            yield None
            continue
        text = normalize("NFKC", cell)
        digits = (_THOUSANDS.sub("", text) if name == "frequency" else text).replace(",", ".")
        try:
            number = float(digits[:-1]) / 100 if digits.endswith("%") else float(digits)
            int(number)  # neither infinite nor NaN
        except ValueError, OverflowError:
            raise InputError(f"its {name} '{cell[:20]}' is not a number", line=line) from None
        yield number


def _seems_corrected(entry: Entry) -> bool:
    """Without a fingerprint: whether the translation is not what its variants or example have."""
    tgt, example = _letters(entry.tgt), _letters(entry.example_tgt)
    if entry.variants:
        variants = [_letters(variant) for variant in entry.variants]
        alike = [other for other in variants if abs(len(other) - len(tgt)) <= _LONGEST_ENDING]
        is_irregular = bool(alike) and tgt in example  # as "tooth" is beside "teeth"
        return not is_irregular and not any(_share_stem(tgt, other) for other in alike)
    has_example = bool(example) and _letters(entry.src) in _letters(entry.example_src)
    return has_example and tgt[: max(len(tgt) - _LONGEST_ENDING, _LONGEST_ENDING)] not in example


def _letters(text: str) -> str:
    """The text without its case, width, accents, spaces and punctuation."""
    return _NOT_A_LETTER.sub("", normalize("NFKD", text.casefold()))


def _share_stem(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    return longer.startswith(shorter[: max(len(shorter) - _LONGEST_ENDING, 1)])


def own_cells(entry: Entry, annotation: Annotation) -> dict[str, Any]:
    """An entry's cells under the `OWN_HEADINGS` that are read back: text, a number, or None."""
    fingerprint = annotation.fingerprint
    if not fingerprint and (entry.is_mined or entry.frequency is not None):
        fingerprint = str(Fingerprint.of(entry))
    return {
        **{name: getattr(entry, name) for name in STATISTICS},
        "variants": VARIANT_SEPARATOR.join(entry.variants),
        **{name: one_line(getattr(entry, name)) for name in EXAMPLES},
        STATUS: status_of(entry),
        POS: entry.pos,
        UNTRANSLATED: "yes" if entry.untranslated else "",
        EVERYDAY: "yes" if entry.everyday else "",
        CONTEXTS: entry.contexts,
        NEW: "yes" if annotation.is_new else "",
        FINGERPRINT: fingerprint,
    }


def table_of(glossary: Glossary, settings: Settings) -> Iterator[list[Any]]:
    """The header, which holds the place of the file's seal, and then a row for each entry."""
    # Programs may count on the places of the older columns, so the newer ones come after them.
    headings = [*(name for name in DETAILS if name != "accuracy"), STATUS, POS, UNTRANSLATED]
    headings += ["accuracy", EVERYDAY, ENFORCEMENT, CONTEXTS]
    if any(annotation.is_new for _, annotation in glossary.rows()):
        headings.append(NEW)
    added = glossary.note_headings
    languages = glossary.src_lang, glossary.tgt_lang or NO_LANGUAGE
    yield [*languages, *headings, *added, f"{FINGERPRINT} {settings.blank_seal}"]
    for (entry, annotation), reason in zip(glossary.rows(), Trust().explain(glossary.entries)):
        cells = own_cells(entry, annotation) | {ENFORCEMENT: reason.value}
        notes = dict(annotation.notes)
        yield [
            entry.src,
            entry.tgt,
            *(cells[heading] for heading in headings),
            *(notes.get(heading, "") for heading in added),
            cells[FINGERPRINT],
        ]
