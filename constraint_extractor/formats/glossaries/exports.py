"""A glossary's enforced rows, as other tools want them: two columns and no header."""

import csv
import io
import logging
from typing import NamedTuple

from ...errors import InputError
from ...records import Glossary
from ...trust import Trust
from ..files import File, suffix
from ..writing import write_bytes
from .sheet import one_line


class Tool(NamedTuple):
    """What a tool's documentation asks of a glossary file."""

    name: str
    suffixes: tuple[str, ...]
    has_alternatives: bool = False  # a source term may have several rows
    max_term: int | None = None  # in UTF-8 bytes
    max_file: int | None = None
    comment: str | None = None  # what starts a line that it ignores


TOOLS = {
    "deepl": Tool("DeepL", (".tsv", ".csv", ".txt"), max_term=1024, max_file=10 << 20),
    "google": Tool("Google", (".tsv", ".csv"), max_term=1024, max_file=10 << 20),
    "omegat": Tool("OmegaT", (".txt", ".utf8", ".tsv"), has_alternatives=True, comment="#"),
}
_log = logging.getLogger(__name__)


def check_export_suffix(file: File | None, tool: str) -> None:
    """Refuse a name under which the tool would not read the file."""
    rules = TOOLS[tool]
    if suffix(file or "") not in (*rules.suffixes, ""):
        raise InputError(
            f"for {rules.name}, the name must end in {' or '.join(rules.suffixes)}", file
        )


def export_glossary(
    file: File | None, glossary: Glossary, tool: str, trust: Trust | None = None
) -> None:
    """Write the enforced rows for "deepl", "google" or "omegat". No file is standard output."""
    check_export_suffix(file, tool)
    rules, rows, unfit = TOOLS[tool], [], 0
    for entries in (trust or Trust()).by_source(glossary.entries).values():
        pairs = dict.fromkeys((one_line(entry.src), one_line(entry.tgt)) for entry in entries)
        fitting = [pair for pair in pairs if _fits(pair, rules)]
        unfit += len(pairs) - len(fitting)
        rows += fitting if rules.has_alternatives else fitting[:1]
    if not rows:
        raise InputError("no row of the glossary is enforced; mark some as approved")
    text = io.StringIO()
    if suffix(file or "") == ".csv":
        csv.writer(text, lineterminator="\n").writerows(rows)
    else:
        text.writelines(f"{src}\t{tgt}\n" for src, tgt in rows)
    data = text.getvalue().encode()
    if rules.max_file and len(data) > rules.max_file:
        remedy = "raise --min-frequency"
        raise InputError(f"{rules.name} takes at most {rules.max_file >> 20} MB; {remedy}", file)
    with write_bytes(file) as stream:
        stream.write(data)
    left_out = f", and left out {unfit:,} that it cannot take" if unfit else ""
    _log.warning(
        "wrote %s of %s rows for %s%s",
        f"{len(rows):,}",
        f"{len(glossary.entries):,}",
        rules.name,
        left_out,
    )


def _fits(pair: tuple[str, str], rules: Tool) -> bool:
    if rules.comment and pair[0].startswith(rules.comment):
        return False
    return not rules.max_term or all(len(term.encode()) <= rules.max_term for term in pair)
