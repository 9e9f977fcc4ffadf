"""Reading an XML file, within limits and without loading anything from outside."""

import io
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ..errors import InputError
from .files import File, check_size, open_bytes, suffix

MAX_BYTES = 4 << 30  # libxml2 itself refuses nesting past 256 and a text past 10 MB
MAX_GLOSSARY_BYTES = 250 << 20  # a term base is held in memory, and a memory is not
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_ALWAYS_LIMITS_ENTITIES = etree.LIBXML_VERSION >= (2, 11)
Element = Any


def name(element: Element) -> str:
    """The element's name without its namespace; empty for a comment."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def records(
    file: File, roots: tuple[str, ...], *names: str, limit: int = MAX_BYTES
) -> Iterator[Element]:
    """The elements with these local names. Each is emptied once the next is asked for."""
    check_size(file, limit, "an XML file of this kind")
    with open_bytes(file) as stream:
        yield from _emptied(_parse(stream, file, roots, names))


def records_of(data: bytes, file: File, roots: tuple[str, ...], *names: str) -> Iterator[Element]:
    """The same for a file that has been read."""
    return _emptied(_parse(io.BytesIO(data), file, roots, names))


def root_name(file: File) -> str:
    """The local name of the file's root."""
    with open_bytes(file) as stream:
        return name(next(_parse(stream, file, (), ("*",))).getroottree().getroot())


def _emptied(elements: Iterator[Element]) -> Iterator[Element]:
    for element in elements:
        yield element
        element.clear()
        while element.getprevious() is not None and element.getparent() is not None:
            del element.getparent()[0]


def _parse(
    stream: Any, file: File, roots: tuple[str, ...], names: tuple[str, ...]
) -> Iterator[Element]:
    events = etree.iterparse(
        stream,
        tag=[f"{{*}}{each}" for each in names],
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        strip_cdata=False,
        # Trados embeds the whole original document as one text.
        huge_tree=suffix(file) == ".sdlxliff" and _ALWAYS_LIMITS_ENTITIES,
    )
    try:
        for _, element in events:
            yield element
    except etree.XMLSyntaxError as error:
        message = f"cannot be read as XML: {' '.join(error.msg.split())}"
        raise InputError(message, file, error.lineno or None) from None
    if name(events.root) not in roots:
        raise InputError(f"its root is <{name(events.root)}>, not <{roots[0]}>", file)


def inherited(element: Element, *attributes: str) -> str | None:
    """The value of one of the attributes on the element, or on the nearest ancestor with one."""
    while element is not None:
        for attribute in attributes:
            if value := element.get(attribute):
                return value
        element = element.getparent()
    return None


def attribute(element: Element, local_name: str) -> str:
    """The value of an attribute in a tool's own namespace, such as memoQ's `mq:status`."""
    ending = "}" + local_name
    return next((value for key, value in element.items() if key.endswith(ending)), "")
