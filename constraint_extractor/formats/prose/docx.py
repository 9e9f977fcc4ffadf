"""Word's documents, as they read once all tracked changes are accepted.

Elements are known by their local names, so that the strict flavour of the format is read too.
"""

import io
import posixpath
import zlib
from collections.abc import Iterator
from zipfile import BadZipFile, ZipFile

from ...errors import InputError
from ..files import File, read_bytes
from ..xml import Element, attribute, name, records_of

_MOST_BYTES = 500 << 20  # of the file, with its pictures
_MOST_XML_BYTES = 200 << 20  # of one part, unpacked
_NOTES = ("footnote", "endnote")
_MARGINS = {"header": "hdr", "footer": "ftr"}  # with the root of such a part
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Properties; deleted text; a reading over kanji; and a drawing's second copy, for old programs.
_NOT_SHOWN = frozenset(["pPr", "rPr", "del", "moveFrom", "rt", "Fallback"])
_OFF = ("0", "false", "off")

_Notes = dict[tuple[str, str], list[str]]  # the paragraphs of each, by its kind and its id


def read_docx(file: File, encoding: str) -> list[list[str]]:
    """A block for each paragraph. Its notes and text boxes follow it; headers come last."""
    data = read_bytes(file, _MOST_BYTES, "a Word document")
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            return [text.split("\n") for text in _read(archive, file)]
    except BadZipFile, KeyError, EOFError, RuntimeError, zlib.error:
        cause = "it is damaged, has a password, or is not a DOCX file"
        raise InputError(f"{cause}; save it again from Word as DOCX", file) from None


def _read(archive: ZipFile, file: File) -> Iterator[str]:
    def elements(part: str, root: str, tag: str) -> Iterator[Element]:
        if archive.getinfo(part).file_size > _MOST_XML_BYTES:
            raise InputError(f"its text is over {_MOST_XML_BYTES >> 20} MB; split it", file)
        return records_of(archive.read(part), file, (root,), tag)

    def related(part: str) -> Iterator[tuple[str, str]]:
        """The kind and the path of each part that this one refers to."""
        folder, base = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{base}.rels")
        if listing in archive.namelist():
            for link in elements(listing, "Relationships", "Relationship"):
                path = posixpath.normpath(posixpath.join(folder, link.get("Target", "")))
                yield link.get("Type", "").rpartition("/")[2], path.lstrip("/")

    main = dict(related(""))["officeDocument"]
    notes: _Notes = {}
    margins: list[str] = []
    for kind, part in sorted(related(main)):
        if (note := kind.removesuffix("s")) in _NOTES:
            for element in elements(part, kind, note):
                notes[note, attribute(element, "id")] = list(_paragraphs(element, {}))
        elif root := _MARGINS.get(kind):
            for element in elements(part, root, root):
                margins += _paragraphs(element, {})
    for body in elements(main, "document", "body"):
        yield from _paragraphs(body, notes)
    yield from dict.fromkeys(margins)


def _paragraphs(container: Element, notes: _Notes) -> Iterator[str]:
    """Those inside tables and content controls too."""
    pieces: list[str] = []
    asides: list[str] = []
    for child in container:
        if name(child) == "p":
            pieces += _text(child, notes, asides)
            mark = child.iterfind("{*}pPr/{*}rPr/*")
            if not any(name(each) in ("del", "moveFrom") for each in mark):  # else it runs on
                yield from ("".join(pieces), *asides)
                pieces, asides = [], []
        elif name(child) not in _NOT_SHOWN:
            yield from _paragraphs(child, notes)
    yield from ("".join(pieces), *asides)


def _text(element: Element, notes: _Notes, asides: list[str]) -> Iterator[str]:
    """The pieces of a paragraph's own text. Its notes and text boxes are added to `asides`."""
    for child in element:
        tag = name(child)
        if tag == "t":
            yield child.text or ""
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag == "txbxContent":
            asides += _paragraphs(child, notes)
        elif tag.endswith("noteReference"):
            asides += notes.pop((tag.removesuffix("Reference"), attribute(child, "id")), ())
        elif tag not in _NOT_SHOWN and not (tag == "r" and _is_hidden(child)):
            yield from _text(child, notes, asides)


def _is_hidden(run: Element) -> bool:
    flag = run.find("{*}rPr/{*}vanish")
    return flag is not None and attribute(flag, "val") not in _OFF
