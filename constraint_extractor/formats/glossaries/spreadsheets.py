"""Glossaries as TSV, CSV and XLSX."""

from ...records import Glossary
from ..files import File
from ..languages import Wanted
from ..table import delimited_lines, read_csv, read_tsv
from ..xlsx import read_xlsx, xlsx_bytes
from .concepts import Listing
from .sheet import FINGERPRINT, STATUS, Settings, table_of
from .statuses import STATUSES
from .tables import read_tables


def read_tsv_glossary(file: File, wanted: Wanted, encoding: str) -> Listing:
    """It may be OmegaT's, with comments."""
    return read_tables([read_tsv(file, encoding)], wanted, file, may_have_comments=True)


def read_csv_glossary(file: File, wanted: Wanted, encoding: str) -> Listing:
    """A row that is wider than the header is refused, since it has a term cut at a comma."""
    return read_tables([read_csv(file, encoding)], wanted, file, may_be_wider=False)


def read_xlsx_glossary(file: File, wanted: Wanted, encoding: str) -> Listing:
    """All of its visible sheets."""
    return read_tables(read_xlsx(file), wanted, file)


def tsv_bytes(glossary: Glossary, settings: Settings) -> bytes:
    """The file."""
    lines = delimited_lines(table_of(glossary, settings), "\t")
    return "".join(f"{line}\n" for line in lines).encode(settings.encoding)


def csv_bytes(glossary: Glossary, settings: Settings) -> bytes:
    """The file."""
    lines = delimited_lines(table_of(glossary, settings), ",")
    return "".join(f"{line}\r\n" for line in lines).encode(settings.encoding)


def workbook_bytes(glossary: Glossary, settings: Settings) -> bytes:
    """The file. Its seal cannot stand in a compressed cell, so it is the archive's comment."""
    header, *rows = table_of(glossary, settings)
    header[-1] = FINGERPRINT
    return xlsx_bytes([header, *rows], "Glossary", {STATUS: STATUSES}, settings.blank_seal)
