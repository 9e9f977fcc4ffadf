"""Streaming an XML file's records, within limits and without loading anything from outside."""

import os
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ..errors import InputError
from .files import File, open_bytes

MAX_BYTES = 4 << 30  # libxml2 itself refuses nesting past 256 and a text past 10 MB
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NATIVE_CODE = {"bpt", "ept", "ph", "it", "ut"}  # these hold the original format's markup
Element = Any


def name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def records(file: File, roots: tuple[str, ...], *names: str) -> Iterator[Element]:
    """The elements with these local names. Each is emptied once the next is asked for."""
    if os.path.isfile(file) and os.path.getsize(file) > MAX_BYTES:
        raise InputError(f"an XML file may have at most {MAX_BYTES >> 30} GB; split it", file)
    with open_bytes(file) as stream:
        tags = [f"{{*}}{each}" for each in names]
        events = etree.iterparse(
            stream, tag=tags, resolve_entities="internal", load_dtd=False, no_network=True
        )
        try:
            for _, element in events:
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise InputError(
                f"cannot be read as XML: {error.msg}", file, error.lineno or None
            ) from None
        if name(events.root) not in roots:
            raise InputError(f"its root is <{name(events.root)}>, not <{roots[0]}>", file)


def plain_text(element: Element | None) -> str:
    """The words of a segment, without its inline markup."""
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        if name(child) and name(child) not in _NATIVE_CODE:
            parts.append(plain_text(child))
        parts.append(child.tail or "")
    return "".join(parts)
