"""Reading an XML file, within limits and without loading anything from outside."""

import io
import os
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ..errors import InputError
from .files import File, open_bytes, suffix

MAX_BYTES = 4 << 30  # libxml2 itself refuses nesting past 256 and a text past 10 MB
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_ALWAYS_LIMITS_ENTITIES = etree.LIBXML_VERSION >= (2, 11)
Element = Any


def name(element: Element) -> str:
    """The element's name without its namespace; empty for a comment."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def records(file: File, roots: tuple[str, ...], *names: str) -> Iterator[Element]:
    """The elements with these local names. Each is emptied once the next is asked for."""
    _check_size(file)
    with open_bytes(file) as stream:
        for element in _parse(stream, file, roots, names):
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


def read_document(file: File, root: str) -> tuple[bytes, Element]:
    """The whole file, and its root."""
    _check_size(file)
    with open_bytes(file) as stream:
        data = stream.read()
    *_, element = _parse(io.BytesIO(data), file, (root,), (root,))
    return data, element


def _check_size(file: File) -> None:
    if os.path.isfile(file) and os.path.getsize(file) > MAX_BYTES:
        raise InputError(f"an XML file may have at most {MAX_BYTES >> 30} GB; split it", file)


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
        message = f"cannot be read as XML: {error.msg}"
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
