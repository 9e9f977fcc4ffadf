"""An XLIFF or TMX file's own bytes, in which only the units that change are written anew."""

import codecs
import re
from collections.abc import Iterator
from typing import IO, NamedTuple
from xml.sax.saxutils import quoteattr

from lxml import etree

from ...errors import InputError
from ..files import File, byte_order_mark, decode
from ..xml import Element, records_of
from .xliff import READ, UNIT_NAMES, with_profiles

_ATTRIBUTES = rb"""(?:\s+[^\s=<>]+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*"""
_UNPARSED = rb"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<!ENTITY\s+\S+\s+(?:\"[^\"]*\"|'[^']*')"
_MARKUP = re.compile(
    _UNPARSED
    + rb"|<(?P<closes>/)?(?:[\w.-]+:)?(?P<name>xliff|file|trans-unit|unit|tu)"
    + _ATTRIBUTES
    + rb"(?P<empty>/)?>",
    re.DOTALL,
)
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")
_NAMESPACE = re.compile(r' xmlns(?::([^=]+))?="([^"]*)"')
_CHUNK = 1 << 20  # bytes
Region = tuple[int, int]


class Placed(NamedTuple):
    """A unit, and where it and the tags around it stand."""

    element: Element
    region: Region
    openers: dict[str, Region]  # the tags that open its `xliff` and its `file`
    profiles: dict[str, str]  # the attributes of its file's <slr:profiles>


class XliffBytes:
    """Regions count the bytes of the file in UTF-8, whatever its own encoding is."""

    def __init__(self, data: bytes, file: File, root: str = "xliff") -> None:
        self._data, self._file, self._root = data, file, root
        self._unit_names = UNIT_NAMES if root == "xliff" else ("tu",)
        self._changes: dict[Region, bytes] = {}
        declared = _DECLARED_ENCODING.match(data)
        encoding = declared[1].decode() if declared else "utf-8"
        if data[:2] in (b"<\0", b"\0<"):  # XML tells UTF-16 by its first character too
            encoding = "utf-16-le" if data[0] else "utf-16-be"
        chunks = (data[k : k + _CHUNK] for k in range(0, len(data), _CHUNK))
        texts, self._codec = decode(chunks, encoding, file)
        self._mark, self._utf8 = byte_order_mark(data), data
        if self._codec.name != "utf-8":
            self._utf8 = b"".join(text.encode() for text in texts)
        self._line_end = "\r\n" if b"\r\n" in self._utf8 else "\n"

    def units(self) -> Iterator[Placed]:
        """Each is good until the next is asked for."""
        regions = self._regions()
        if self._root == "xliff":
            units = with_profiles(records_of(self._data, self._file, ("xliff",), *READ))
        else:
            units = ((tu, {}) for tu in records_of(self._data, self._file, (self._root,), "tu"))
        for unit, profiles in units:
            if (found := next(regions, None)) is None:
                remedy = "write them out, as `xmllint --noent` does"
                raise InputError(f"some of its units are inside entities; {remedy}", self._file)
            yield Placed(unit, *found, profiles)

    def _regions(self) -> Iterator[tuple[Region, dict[str, Region]]]:
        openers: dict[str, Region] = {}
        start = 0
        for found in _MARKUP.finditer(self._utf8):
            name = (found["name"] or b"").decode()
            if name in self._unit_names:
                start = start if found["closes"] else found.start()
                if found["closes"] or found["empty"]:
                    yield (start, found.end()), openers
            elif name and not found["closes"]:
                openers = {**openers, name: found.span()}

    def replace(self, unit: Placed) -> None:
        """Take the unit as it now is."""
        text = etree.tostring(unit.element, encoding="unicode", with_tail=False)
        inherited = unit.element.getparent().nsmap
        opener, bracket, rest = text.partition(">")
        opener = _NAMESPACE.sub(lambda m: "" if inherited.get(m[1]) == m[2] else m[0], opener)
        text = (opener + bracket + rest).replace("\n", self._line_end)
        self._changes[unit.region] = text.encode()

    def set_attribute(self, opener: Region, name: str, value: str) -> None:
        """Give a tag an attribute that it lacks, or that is empty."""
        tag = self._utf8[opener[0] : opener[1] - len(">")].decode()
        tag = re.sub(rf"""\s+{name}\s*=\s*(""|'')""", "", tag).rstrip()
        self._changes[opener] = f"{tag} {name}={quoteattr(value)}>".encode()

    def write(self, stream: IO[bytes]) -> None:
        """The file with its changes, in its own encoding."""
        if self._utf8 is self._data:
            stream.writelines(self._parts())
            return
        stream.write(self._mark)
        texts = codecs.iterdecode(self._parts(), "utf-8")
        stream.writelines(codecs.iterencode(texts, self._codec.name, "xmlcharrefreplace"))

    def _parts(self) -> Iterator[bytes]:
        position = 0
        for (start, end), new in sorted(self._changes.items()):
            yield self._utf8[position:start]
            yield new
            position = end
        yield self._utf8[position:]
