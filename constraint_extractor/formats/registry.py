"""Every format of a memory or a glossary, and the function that reads or writes it.

A function is named as `module:function`, and is imported when it is first needed.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from .files import File, suffix


@dataclass(frozen=True)
class Format:
    """A kind of file."""

    name: str
    suffixes: tuple[str, ...]
    reader: str  # takes the file, the wanted languages and an encoding
    writer: str = ""  # of a memory, the class that fills it; of a glossary, what gives its bytes
    roots: tuple[str, ...] = ()  # of an XML format, the names that its root element may have
    reviser: str = ""  # of a memory, the class that changes its translations
    is_plain_text: bool = False  # a file with its suffix may as well hold any other lines

    def read(self, *arguments: Any) -> Any:
        """The `Part`s of a memory, or the `Listing` of a glossary."""
        return _imported(self.reader)(*arguments)

    def write(self, *arguments: Any) -> Any:
        """The `Job` of a memory, or the bytes of a glossary."""
        return _imported(self.writer)(*arguments)

    def revise(self, *arguments: Any) -> Any:
        """The `Delivery` of a memory."""
        return _imported(self.reviser)(*arguments)


_XLIFF_SUFFIXES = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff")

MEMORIES = (
    Format("tsv", (".tsv",), "memories.delimited:read_tab_separated", is_plain_text=True),
    Format("pipes", (), "memories.delimited:read_piped", is_plain_text=True),
    Format("tmx", (".tmx",), "memories.tmx:read_tmx", reviser="memories.xml_delivery:TmxDelivery"),
    Format(
        "xliff",
        _XLIFF_SUFFIXES,
        "memories.xliff:read_xliff",
        "memories.xliff_job:XliffJob",
        reviser="memories.xml_delivery:XliffDelivery",
    ),
    Format(
        "po",
        (".po", ".pot"),
        "memories.po:read_po",
        "memories.po_job:PoJob",
        reviser="memories.po_job:PoJob",
    ),
)
JOBS = tuple(each for each in MEMORIES if each.writer)
DELIVERIES = tuple(each for each in MEMORIES if each.reviser)

GLOSSARIES = (
    Format(
        "tsv",
        (".tsv", ".txt", ""),
        "glossaries.spreadsheets:read_tsv_glossary",
        "glossaries.spreadsheets:tsv_bytes",
        is_plain_text=True,
    ),
    Format(
        "csv",
        (".csv",),
        "glossaries.spreadsheets:read_csv_glossary",
        "glossaries.spreadsheets:csv_bytes",
        is_plain_text=True,
    ),
    Format(
        "xlsx",
        (".xlsx",),
        "glossaries.spreadsheets:read_xlsx_glossary",
        "glossaries.spreadsheets:workbook_bytes",
    ),
    Format(
        "tbx",
        (".tbx",),
        "glossaries.tbx:read_tbx",
        "glossaries.tbx_writing:tbx_bytes",
        roots=("martif", "tbx", "TBX"),
    ),
    Format("utx", (".utx",), "glossaries.utx:read_utx", "glossaries.utx:utx_bytes"),
    Format("multiterm", (".mtf",), "glossaries.multiterm:read_multiterm", roots=("mtf",)),
)


def format_of(file: File, formats: Iterable[Format]) -> Format | None:
    """The one of these formats that a file's name tells."""
    ending = suffix(file)
    return next((each for each in formats if ending in each.suffixes), None)


def structured_format(file: File, formats: Iterable[Format] = ()) -> Format | None:
    """The same, unless the name is one that plain lines may have too. By default, of all."""
    found = format_of(file, formats or (*MEMORIES, *GLOSSARIES))
    return None if found is None or found.is_plain_text else found


def _imported(name: str) -> Any:
    module, _, function = name.partition(":")
    return getattr(import_module(f".{module}", __package__), function)
