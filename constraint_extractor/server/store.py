"""The glossaries that clients upload. Each is a file of JSON, written whole or not at all."""

import csv
import io
import json
import uuid
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from ..errors import InputError
from ..formats.annotations.constraints import MAX_TERM
from ..formats.writing import write_lines
from ..languages.language import Language
from .refusal import QUOTA_EXCEEDED, Refusal

MOST_GLOSSARIES = 1000
_FORMAT = 1
Entries = dict[str, str]


@dataclass(frozen=True)
class Uploaded:
    """A glossary, with its entries for each pair of languages, such as `en de`."""

    name: str
    dictionaries: dict[str, Entries]
    glossary_id: str = field(default_factory=lambda: str(uuid.uuid4()))
    creation_time: str = field(
        default_factory=lambda: datetime.now(UTC).isoformat(timespec="milliseconds")[:-6] + "Z"
    )


@dataclass(frozen=True)
class Listed:
    """What is kept of it in memory."""

    glossary_id: str
    name: str
    creation_time: str
    counts: dict[str, int]  # of entries, for each pair
    version: str = field(default_factory=lambda: uuid.uuid4().hex)


class Store:
    """A folder of them."""

    def __init__(self, folder: Path) -> None:
        self._folder, self.listed = folder, dict[str, Listed]()
        folder.mkdir(0o700, parents=True, exist_ok=True)
        for file in sorted(folder.glob("*.json")):
            self._list(_read(file))

    def find(self, glossary_id: str) -> Listed:
        """Only an id that is listed is ever made into a file's name."""
        if glossary_id not in self.listed:
            raise Refusal(404, "no glossary has this id")
        return self.listed[glossary_id]

    def load(self, glossary_id: str) -> Uploaded:
        """With its entries."""
        return _read(self._file(self.find(glossary_id).glossary_id))

    def save(self, glossary: Uploaded) -> Listed:
        """Add it, or replace the one that has its id."""
        if glossary.glossary_id not in self.listed and len(self.listed) >= MOST_GLOSSARIES:
            raise Refusal(QUOTA_EXCEEDED, f"there may be at most {MOST_GLOSSARIES:,} glossaries")
        record = {"format": _FORMAT, **asdict(glossary)}
        write_lines(self._file(glossary.glossary_id), [json.dumps(record)])
        return self._list(glossary)

    def delete(self, glossary_id: str) -> None:
        """For good."""
        self._file(self.find(glossary_id).glossary_id).unlink(missing_ok=True)
        del self.listed[glossary_id]

    def _file(self, glossary_id: str) -> Path:
        return self._folder / f"{glossary_id}.json"

    def _list(self, glossary: Uploaded) -> Listed:
        counts = {pair: len(entries) for pair, entries in glossary.dictionaries.items()}
        listed = Listed(glossary.glossary_id, glossary.name, glossary.creation_time, counts)
        self.listed[glossary.glossary_id] = listed
        return listed


def pair_of(src: str, tgt: str) -> str:
    """The key of a dictionary. As at DeepL, a glossary is for a language and all its regions."""
    languages = Language.of(src), Language.of(tgt)
    if not all(language.is_named for language in languages):
        raise Refusal(400, "source_lang and target_lang must name languages")
    return " ".join(language.code for language in languages)


def parse_entries(text: str, kind: str) -> Entries:
    """From DeepL's `tsv`, which has no quoting, or its `csv`."""
    if kind not in ("tsv", "csv"):
        raise Refusal(400, "entries_format must be tsv or csv")
    try:
        lines = (line.split("\t") for line in text.replace("\r", "\n").split("\n"))
        rows = list(lines if kind == "tsv" else csv.reader(io.StringIO(text, newline="")))
    except csv.Error:
        raise Refusal(400, "the entries are not CSV") from None
    entries: Entries = {}
    for number, row in enumerate(rows, 1):
        cells = [" ".join(cell.split()) for cell in row[:2]]
        if not any(cells):
            continue
        if len(cells) < 2 or not all(cell and cell.isprintable() for cell in cells):
            raise Refusal(400, f"entry {number} must have a source and a target")
        if max(map(len, cells)) > MAX_TERM or entries.setdefault(*cells) != cells[1]:
            raise Refusal(
                400, f"entry {number} repeats a source, or has over {MAX_TERM} characters"
            )
    if not entries:
        raise Refusal(400, "there are no entries")
    return entries


def _read(file: Path) -> Uploaded:
    try:
        record = json.loads(file.read_bytes())
        if record.pop("format") != _FORMAT or record["glossary_id"] != file.stem:
            raise ValueError
        return Uploaded(**record)
    except ValueError, KeyError, TypeError, AttributeError:
        raise InputError("it is no glossary that this release stored", file) from None
