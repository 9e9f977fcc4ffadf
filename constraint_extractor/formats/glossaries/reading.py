"""Reading glossary files, and saying what was made of them."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...errors import InputError, naming
from ...languages.language import Language
from ...phrasing import counted
from ...records import Annotation, Entry, Glossary
from ...trust import Trust
from ..annotations.constraints import MAX_TERM
from ..files import EncodingError, File, as_list, suffix
from ..languages import UNNAMED, Wanted
from ..memories.parallel import read_corpus
from ..registry import GLOSSARIES, MEMORIES, Format, format_of, structured_format
from .alternatives import has_alternatives
from .capitals import as_in_running_text
from .concepts import Listed, Listing, with_bans_turned
from .layout import NAME_THE_COLUMNS, ColumnsError
from .sheet import one_line

_LISTED_ROWS = 20  # in a message
_STEM = 4  # letters that tell a word from another language's, whatever its ending
_LEAST_ROWS_ALIKE = 3
_MOST_ROWS_A_TERM = 20  # on average; with more, a column holds a label such as `noun`
_log = logging.getLogger(__name__)


def read_glossary(
    files: File | Sequence[File],
    wanted: Wanted | None = None,
    encoding: str = "utf-8",
    trust: Trust | None = None,
    *,
    columns: Sequence[str] = (),
    keep_untranslated: bool = False,
    as_typed: bool = False,
) -> Glossary:
    """One glossary, or several as one. It logs how it read each, and how many rows are enforced.

    `trust` serves only that count. `columns` names the source's and the target's in a table. A term
    with no translation is left out unless it is to be kept. Capitals that a whole column has are
    dropped, unless the terms are wanted `as_typed`.
    """
    wanted, files = wanted or Wanted(), list(dict.fromkeys(as_list(files)))
    if columns and len(set(columns)) != 2:
        raise InputError("--glossary-columns takes two different columns, such as B,C")
    listings, incomplete, lacking_columns = [], 0, 0
    for file in files:
        try:
            listing = read_listing(file, replace(wanted, columns=tuple(columns)), encoding)
        except ColumnsError:
            lacking_columns += 1
            if lacking_columns == len(files):
                raise
            listing = read_listing(file, wanted, encoding)
        usable = _usable(listing, file, keep_untranslated)
        incomplete += len(listing.rows) - len(usable.rows)
        listings.append(usable if as_typed else as_in_running_text(usable))
        _log.warning("%s: %s", file, _how_it_was_read(usable, listings[-1]))
        _warn_of_alternatives(listing.rows, file)
        wanted = Wanted.of(*listing.languages)
    glossary = glossary_of(listings)
    _log.warning("%s: %s", ", ".join(map(str, files)), summary(glossary, trust, incomplete))
    return glossary


def read_listing(file: File, wanted: Wanted, encoding: str = "utf-8") -> Listing:
    """All of a file's rows. One with an extension that we do not know is read as TSV."""
    try:
        with naming(file):
            listing = _read_format(file, wanted, encoding)
            may_be_turned = not wanted.named and not wanted.columns
            if may_be_turned and _runs_backwards(listing, wanted.sample):
                src, tgt = listing.languages
                listing = _read_format(file, Wanted(tgt, src), encoding)
    except EncodingError as error:
        message = error.message.replace("--encoding", "--glossary-encoding")
        raise EncodingError(message, error.file, error.line) from None
    return listing._replace(rows=with_bans_turned(listing.rows))


def _read_format(file: File, wanted: Wanted, encoding: str) -> Listing:
    if structured_format(file, MEMORIES):
        return _read_memory(file, wanted, encoding)
    found = _xml_format(file) if suffix(file) == ".xml" else format_of(file, GLOSSARIES)
    listing: Listing = (found or GLOSSARIES[0]).read(file, wanted, encoding)
    return listing


def _xml_format(file: File) -> Format:
    from ..xml import root_name

    root = root_name(file)
    if found := [each for each in GLOSSARIES if root in each.roots]:
        return found[0]
    raise InputError(f"its root is <{root}>, so it is neither TBX nor MultiTerm's export")


def _read_memory(file: File, wanted: Wanted, encoding: str) -> Listing:
    """Each unit is a row. A copy of a term, which a memory would leave out, is its translation."""
    corpus = read_corpus(file, wanted, encoding, keep_copies=True)
    entries = (Entry(one_line(src), one_line(tgt)) for src, tgt in corpus.pairs)
    rows = [Listed(number, entry) for number, entry in enumerate(entries, 1)]
    return Listing((corpus.src_lang, corpus.tgt_lang), rows)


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


def _usable(listing: Listing, file: File, keep_untranslated: bool) -> Listing:
    """The listing without the rows that lack a side."""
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
    if cause := _why_it_cannot_be_meant([row.entry for row in rows]):
        remedy = f"; of its columns, {NAME_THE_COLUMNS}" if listing.columns else ""
        raise InputError(f"this cannot be a glossary: {cause}{remedy}", file)
    if skipped:
        message = "%s: skipped %d entries that lack one of the two languages, the first on line %d"
        _log.warning(message, file, len(skipped), skipped[0])
    return listing._replace(rows=rows)


def _why_it_cannot_be_meant(entries: list[Entry]) -> str:
    pairs = [entry[:2] for entry in entries if entry.src and entry.tgt and not entry.banned]
    if len(pairs) < _LEAST_ROWS_ALIKE:
        return ""
    if len(set(pairs)) == 1:
        return f"its {len(pairs):,} rows all say '{pairs[0][0]}' = '{pairs[0][1]}'"
    sources, targets = map(set, zip(*pairs))
    for side, terms, others in (("source", sources, targets), ("target", targets, sources)):
        example = f"such as '{min(terms)}'"
        if len(pairs) > _MOST_ROWS_A_TERM * len(terms):
            different = counted(len(terms), f"different {side}")
            return f"its {len(pairs):,} rows have only {different}, {example}"
        are_languages = all(map(Language.named, terms)) and not all(map(Language.named, others))
        if are_languages and all(len(term.partition("-")[0]) == 2 for term in terms):
            return f"its {side}s are codes of languages, {example}"
    return ""


def _how_it_was_read(typed: Listing, listing: Listing) -> str:
    """Where the terms were found, and one row."""
    src, tgt = (
        role if tag in (*UNNAMED, "") else tag
        for tag, role in zip(listing.languages, ("the source", "the target"))
    )
    text = f"read {src} to {tgt}"
    if listing.columns:
        text = f"read {src} from {listing.columns[0]} and {tgt} from {listing.columns[1]}"
    retyped = [row for row, before in zip(listing.rows, typed.rows) if row != before]
    whole = (row for row in retyped or listing.rows if row.entry.src and row.entry.tgt)
    if retyped:
        text += ", without the capitals that all of its rows have"
    if row := next(whole, None):
        text += f", as in '{row.entry.src}' = '{row.entry.tgt}'"
    return text


def glossary_of(listings: Sequence[Listing]) -> Glossary:
    """The listings as one glossary, in the languages of the first."""
    rows = [(row.entry, row.annotation or Annotation()) for each in listings for row in each.rows]
    headings = dict.fromkeys(heading for listing in listings for heading in listing.note_headings)
    return Glossary.of_rows(*listings[0].languages, rows, tuple(headings))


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
    is_strict = trust is not None and trust.approved_only
    reasons["not approved" if is_strict else "not trusted"] = skipped - reasons.total()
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
