"""A document's paragraphs, whatever its format."""

from ...errors import InputError, naming
from ..files import File, suffix
from ..registry import Format, format_of, structured_format
from .plain import unwrap

_PLAIN = Format("text", (".txt", ".text"), "prose.plain:read_plain")
_MARKDOWN = Format("markdown", (".md", ".markdown"), "prose.markdown:read_markdown")
_DOCX = Format("docx", (".docx", ".docm"), "prose.docx:read_docx")
DOCUMENTS = (_PLAIN, _MARKDOWN, _DOCX)
_OTHER_MARKUP = (".html", ".htm", ".xhtml", ".xml")


def read_blocks(file: File, encoding: str) -> list[list[str]]:
    """The lines of each block, as the file breaks them. Any unknown suffix is plain text."""
    if structured_format(file):
        raise InputError("it is a memory or a glossary, not a document in one language", file)
    if suffix(file) in _OTHER_MARKUP:
        raise InputError("its markup cannot be read here; save it as DOCX or plain text", file)
    with naming(file):
        blocks = (format_of(file, DOCUMENTS) or _PLAIN).read(file, encoding)
    stripped = ([line.strip() for line in block if line.strip()] for block in blocks)
    return list(filter(None, stripped))


def read_paragraphs(file: File, encoding: str) -> list[str]:
    """The paragraphs, headings, list items and table cells, each on one line."""
    return list(unwrap(read_blocks(file, encoding), format_of(file, DOCUMENTS) is _MARKDOWN))
