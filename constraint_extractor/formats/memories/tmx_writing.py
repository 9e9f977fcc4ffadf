"""Writing aligned sentences as a TMX 1.4b memory."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple

from ... import __version__
from ..files import File
from ..writing import write_lines

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class SentencePair(NamedTuple):
    """One or a few sentences, and their translation."""

    src: str
    tgt: str
    confidence: float  # the probability that exactly these sentences belong together
    document: str  # the source's file


def write_tmx(
    file: File | None, pairs: Iterable[SentencePair], src_lang: str, tgt_lang: str
) -> None:
    """A unit for each pair, with its confidence and its document as properties."""
    write_lines(file, _lines(pairs, (escape(src_lang), escape(tgt_lang))))


def _lines(pairs: Iterable[SentencePair], languages: tuple[str, str]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<tmx version="1.4">'
    yield (
        f'  <header creationtool="constraint-extractor" creationtoolversion="{__version__}" '
        f'segtype="sentence" o-tmf="none" adminlang="en" srclang="{languages[0]}" '
        'datatype="plaintext"/>'
    )
    yield "  <body>"
    for number, pair in enumerate(pairs, 1):
        yield f'    <tu tuid="{number}">'
        yield f'      <prop type="x-confidence">{pair.confidence:.2f}</prop>'
        yield f'      <prop type="x-document">{_content(pair.document)}</prop>'
        for language, text in zip(languages, (pair.src, pair.tgt)):
            yield f'      <tuv xml:lang="{language}"><seg>{_content(text)}</seg></tuv>'
        yield "    </tu>"
    yield "  </body>"
    yield "</tmx>"


def _content(text: str) -> str:
    return escape(_NOT_IN_XML.sub("", text), quote=False)
