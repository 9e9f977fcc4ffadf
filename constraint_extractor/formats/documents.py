"""Files that people give by mistake: what each is, and what to do instead."""

import os
from pathlib import Path

_AS_TEXT = "save it as plain text, or make an XLIFF file of it with a CAT tool or Okapi"
_WITH_A_TRANSLATION = "`align --documents` makes a memory of it and its translation"
_AS_TABLE = "save its sheet as CSV or as tab-separated text"
_UNPACK = "it is a ZIP archive, so unpack it and give the files that are inside"

_BY_SUFFIX = {
    ".docx .docm": ("a word processor's document", f"{_AS_TEXT}; {_WITH_A_TRANSLATION}"),
    ".doc .odt .rtf .pages": ("a word processor's document", _AS_TEXT),
    ".pptx .ppt .odp": ("a presentation", _AS_TEXT),
    ".idml": ("an InDesign document", _AS_TEXT),
    ".xlsx .xlsm .xls .ods .numbers": ("a spreadsheet", _AS_TABLE),
    ".sdlppx .sdlrpx .wsxz": ("a Trados package", f"{_UNPACK}: the .sdlxliff ones"),
    ".mqxlz .mqout .mqback": ("a memoQ package", "export the document from memoQ as .mqxliff"),
    ".sdltm": ("a Trados memory", "export it from Trados as TMX"),
    ".sdltb": ("a MultiTerm term base", "export it from MultiTerm as XML or TBX"),
    ".mo .gmo": ("a compiled catalogue", "turn it into a PO file with msgunfmt"),
}
_BY_SIGNATURE = {
    b"PK\x03\x04": ("a ZIP archive or an office document", f"unpack it, or {_AS_TEXT}"),
    b"\xd0\xcf\x11\xe0": ("an office document", _AS_TEXT),
    b"%PDF-": ("a PDF document", _AS_TEXT),
    b"{\\rtf": ("an RTF document", _AS_TEXT),
    b"SQLite format 3": ("a database", "export it as TMX or TBX from the program that made it"),
    b"\x00\x01\x00\x00Standard ": ("a database", "export it from the program that made it"),
    b"\xde\x12\x04\x95": _BY_SUFFIX[".mo .gmo"],
    b"\x1f\x8b": ("compressed with gzip", "give it a name that ends in .gz"),
    b"\xfd7zXZ": ("compressed with xz", "give it a name that ends in .xz"),
}


def refusal_of_binary(file: str | os.PathLike[str], start: bytes) -> str:
    """The message for a file that begins with these bytes; empty if it may be text."""
    signature = next(filter(start.startswith, _BY_SIGNATURE), None)
    if signature is None:
        return ""
    ending = Path(file).suffix.lower()
    named = (found for endings, found in _BY_SUFFIX.items() if ending in endings.split())
    what, remedy = next(named, _BY_SIGNATURE[signature])
    return f"it is {what}, which cannot be read here; {remedy}"
