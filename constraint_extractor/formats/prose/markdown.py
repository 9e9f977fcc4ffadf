"""Markdown, as CommonMark has it, with GitHub's tables."""

import re
from collections.abc import Iterator
from html import unescape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..files import File, read_lines

_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\n[\w-]+ *[:=].*?\n\1[ \t]*$", re.DOTALL | re.MULTILINE
)
_NOT_SHOWN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|pre)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE
)
_HTML_BREAK = re.compile(
    r"</?(?:br|p|div|h\d|li|t[dhr]|d[dt]|summary|(?:fig)?caption)\b[^<>]*>", re.IGNORECASE
)
_HTML_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_BLOCK_END = "\n\n"


def read_markdown(file: File, encoding: str) -> list[list[str]]:
    """The text as it is shown, without code blocks and front matter. Code keeps its backticks."""
    source = _FRONT_MATTER.sub("", "\n".join(read_lines(file, encoding, any_end=True)))
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    texts = []
    for token in parser.parse(source):
        if token.type == "inline":
            texts.append("".join(_shown(token)))
        elif token.type == "html_block":
            blocks = _HTML_BREAK.sub(_BLOCK_END, _NOT_SHOWN.sub("", token.content))
            texts.append(unescape(_HTML_TAG.sub("", blocks)))
    return [block.split("\n") for text in texts for block in text.split(_BLOCK_END)]


def _shown(parent: Token) -> Iterator[str]:
    for token in parent.children or ():
        match token.type:
            case "text":
                yield token.content
            case "code_inline":
                yield token.markup + token.content + token.markup
            case "softbreak":
                yield "\n"
            case "hardbreak":
                yield _BLOCK_END
            case "html_inline" if _HTML_BREAK.match(token.content):
                yield _BLOCK_END
            case "image":  # its description
                yield from _shown(token)
