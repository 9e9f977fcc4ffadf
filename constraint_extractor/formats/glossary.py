"""Glossary files, by their extension."""

import logging
import re
from collections import Counter
from collections.abc import Sequence

from ..errors import InputError, naming
from ..languages.language import Language
from ..records import Annotation, Entry, Glossary
from ..trust import Trust
from .alternatives import has_alternatives
from .concepts import Listed, Listing, with_bans_turned
from .constraints import MAX_TERM
from .files import EncodingError, File, as_list, suffix
from .folders import FORMATS
from .glossary_table import read_tables
from .languages import Wanted
from .parallel import counted, read_corpus
from .seal import BLANK_SEAL, sealed
from .sheet import FINGERPRINT, STATUS, one_line, table_of
from .statuses import STATUSES
from .table import delimited_lines, read_csv, read_tsv
from .utx import read_utx, utx_lines
from .writing import write_bytes
from .xlsx import read_xlsx, xlsx_bytes

SUFFIXES = (".tsv", ".csv", ".xlsx", ".tbx", ".utx")
_LISTED_ROWS = 20  # in a message
_STEM = 4  # letters that tell a word from another language's, whatever its ending
_log = logging.getLogger(__name__)


def read_glossary(
    files: File | Sequence[File],
    wanted: Wanted | None = None,
    encoding: str = "utf-8",
    trust: Trust | None = None,
    *,
    keep_untranslated: bool = False,
) -> Glossary:
    """One glossary, or several as one. It logs how many rows are enforced, banned and skipped.

    `trust` serves only that count. A term with no translation is left out unless it is to be kept.
    """
    wanted, files = wanted or Wanted(), list(dict.fromkeys(as_list(files)))
    listings = []
    for file in files:
        listing = read_listing(file, wanted, encoding)
        listings.append(_usable(listing, file, keep_untranslated))
        wanted = Wanted.of(*listing.languages)
        _warn_of_alternatives(listing.rows, file)
    glossary = glossary_of([listing for listing, _ in listings])
    incomplete = sum(count for _, count in listings)
    _log.warning("%s: %s", ", ".join(map(str, files)), summary(glossary, trust, incomplete))
    return glossary


def read_listing(file: File, wanted: Wanted, encoding: str = "utf-8") -> Listing:
    """All of a file's rows. One with an extension that we do not know is read as TSV."""
    try:
        with naming(file):
            listing = _read_format(file, wanted, encoding)
            if not wanted.named and _runs_backwards(listing, wanted.sample):
                src, tgt = listing.languages
                listing = _read_format(file, Wanted(tgt, src), encoding)
    except EncodingError as error:
        message = error.message.replace("--encoding", "--glossary-encoding")
        raise EncodingError(message, error.file, error.line) from None
    return listing._replace(rows=with_bans_turned(listing.rows))


def _read_format(file: File, wanted: Wanted, encoding: str) -> Listing:
    kind = suffix(file)
    if kind in (".tbx", ".xml"):
        from .tbx import read_tbx

        return read_tbx(file, wanted)
    if FORMATS.get(kind, "tsv") != "tsv":
        corpus = read_corpus(file, wanted, encoding)
        entries = (Entry(one_line(src), one_line(tgt)) for src, tgt in corpus.pairs)
        rows = [Listed(number, entry) for number, entry in enumerate(entries, 1)]
        return Listing((corpus.src_lang, corpus.tgt_lang), rows)
    if kind in (".xls", ".ods", ".sdltb"):
        raise InputError(f"{kind} files cannot be read; save it as .xlsx, .csv or .tbx")
    reader = {".csv": read_csv, ".utx": read_utx}.get(kind, read_tsv)
    sheets = read_xlsx(file) if kind == ".xlsx" else [reader(file, encoding)]
    return read_tables(sheets, wanted, kind, file)


def _runs_backwards(listing: Listing, sample: Sequence[str]) -> bool:
    """Whether the user's source text plainly has the glossary's target terms, not its sources."""
    languages = map(Language.of, listing.languages)
    if not sample or not all(language.is_named and language.has_spaces for language in languages):
        return False

    def stems(text: str) -> set[str]:
        return {word[:_STEM] for word in re.findall(rf"[^\W\d_]{{{_STEM},}}", text.casefold())}

    text = stems("\n".join(sample))
    sources = stems("\n".join(row.entry.src for row in listing.rows))
    targets = stems("\n".join(row.entry.tgt for row in listing.rows))
    return len(text & targets - sources) > 2 * len(text & sources - targets)


def _usable(listing: Listing, file: File, keep_untranslated: bool) -> tuple[Listing, int]:
    """The listing without the rows that lack a side, and their number."""
    rows, skipped = [], []
    for row in listing.rows:
        src, tgt = row.entry.src, row.entry.tgt
        if max(len(src), len(tgt)) > MAX_TERM:
            raise InputError(f"a term may have at most {MAX_TERM} characters", file, row.line)
        if (tgt and (src or row.entry.banned)) or (src and keep_untranslated):
            rows.append(row)
        else:
            skipped.append(row.line)
    if skipped and not rows:
        raise InputError("no entry has a term in both languages", file)
    if skipped:
        message = "%s: skipped %d entries that lack one of the two languages, the first on line %d"
        _log.warning(message, file, len(skipped), skipped[0])
    return listing._replace(rows=rows), len(skipped)


def glossary_of(listings: Sequence[Listing]) -> Glossary:
    """The listings as one glossary, in the languages of the first."""
    annotations: dict[tuple[str, str], Annotation] = {}
    rows = [row for listing in listings for row in listing.rows]
    for _, entry, annotation, _ in rows:
        if annotation and any(annotation):
            earlier = annotations.setdefault((entry.src, entry.tgt), annotation)
            if earlier is not annotation:
                annotations[entry.src, entry.tgt] = _joined(earlier, annotation)
    headings = dict.fromkeys(heading for listing in listings for heading in listing.note_headings)
    src, tgt = listings[0].languages
    return Glossary(src, tgt, [row.entry for row in rows], annotations, tuple(headings))


def _joined(first: Annotation, second: Annotation) -> Annotation:
    """For two rows with one pair of terms."""
    notes = dict(first.notes)
    for heading, text in second.notes:
        if text not in notes.setdefault(heading, text):
            notes[heading] += f"; {text}"
    return Annotation(tuple(notes.items()), first.fingerprint or second.fingerprint, first.is_new)


def summary(glossary: Glossary, trust: Trust | None = None, incomplete: int = 0) -> str:
    """How many rows are enforced, banned and skipped, and why they are skipped."""
    entries = glossary.entries
    enforced = sum(map(len, (trust or Trust()).by_source(entries).values()))
    banned = sum(entry.banned for entry in entries if entry.tgt)
    reasons = Counter(
        {
            "with a side missing": incomplete + sum(not entry.tgt for entry in entries),
            "rejected": sum(entry.rejected for entry in entries if entry.tgt),
        }
    )
    skipped = len(entries) + incomplete - enforced - banned
    reasons["not trusted"] = skipped - reasons.total()
    why = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common() if count)
    counts = f"{counted(enforced, 'row')} enforced, {banned:,} banned, {skipped:,} skipped"
    return f"{counts} ({why})" if why else counts


def _warn_of_alternatives(rows: list[Listed], file: File) -> None:
    doubtful = [row for row in rows if row.entry.tgt and has_alternatives(row.entry)]
    if not doubtful:
        return
    shown = [f"line {line} '{e.src}' = '{e.tgt}'" for line, e, *_ in doubtful[:_LISTED_ROWS]]
    more = f" and {len(doubtful) - len(shown):,} more" if len(doubtful) > len(shown) else ""
    _log.warning(
        "%s: these rows seem to have several terms in a cell, and are taken as they stand: %s%s. "
        "Split them with `constraint-extractor glossary %s --split-alternatives -o NEW`, "
        "or mark them as approved",
        *(file, ", ".join(shown), more, file),
    )


def check_suffix(file: File | None) -> None:
    """Refuse a name that tells none of the formats that we write."""
    if suffix(file or "") not in (*SUFFIXES, ".txt", ""):
        raise InputError(f"a glossary's name must end in one of {', '.join(SUFFIXES)}", file)


def write_glossary(file: File | None, glossary: Glossary, tbx_version: int = 2) -> None:
    """In the format that the name tells. With no file, TSV on standard output."""
    check_suffix(file)
    data = _encoded(glossary, suffix(file or ""), tbx_version)
    with write_bytes(file) as stream:
        stream.write(sealed(data))


def _encoded(glossary: Glossary, kind: str, tbx_version: int) -> bytes:
    if kind == ".tbx":
        from .tbx import tbx_bytes

        return tbx_bytes(glossary, tbx_version)
    if kind == ".xlsx":
        header, *rows = table_of(glossary)
        header[-1] = FINGERPRINT  # its seal cannot stand in a compressed cell
        return xlsx_bytes([header, *rows], "Glossary", {STATUS: STATUSES}, BLANK_SEAL)
    if kind == ".utx":
        lines = utx_lines(glossary)
    else:
        lines = delimited_lines(table_of(glossary), "," if kind == ".csv" else "\t")
    end = "\r\n" if kind in (".csv", ".utx") else "\n"
    # Without a byte-order mark, Excel garbles Japanese.
    return "".join(line + end for line in lines).encode("utf-8-sig" if kind else "utf-8")
