"""From documents and their translations to a translation memory."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError, report_skipped
from ..formats.files import DEFAULT_ENCODING, File
from ..formats.languages import Wanted
from ..formats.memories.tmx_writing import SentencePair, write_tmx
from ..formats.prose.reading import read_blocks, read_paragraphs
from ..languages.language import Language
from ..languages.splitting import sentences_of
from ..markup.segments import Segment
from ..matching.matches import expand_ranges
from ..phrasing import counted
from .files import name_languages, pair_files
from .pairing import LEAST_CONFIDENCE, Found, Pairing, blocks_of
from .text import Sentences

_DOUBTFUL = 0.8  # a pair with less confidence is counted in the summary
_LEAST_PAIRED = 0.5  # of the sentences of the shorter document, if the other is its translation
_LONG_PASSAGE = 3  # sentences; an unpaired passage of this length is named in the summary
_MOST_NAMED = 10
_QUOTED = 60  # characters
_log = logging.getLogger(__name__)

Document = Sequence[Sequence[str]]  # the sentences of each paragraph


class Bead(NamedTuple):
    """The indices of some sentences and of their translation."""

    src: range
    tgt: range
    confidence: float


class Passage(NamedTuple):
    """Consecutive sentences of one file."""

    file: str
    sentences: list[str]


@dataclass(frozen=True)
class AlignedDocuments:
    """Every sentence is in one of the `pairs`, or in one of the `unpaired` passages."""

    src_lang: str
    tgt_lang: str
    pairs: list[SentencePair]
    unpaired: tuple[list[Passage], list[Passage]]  # of the sources, and of the translations
    sentences: tuple[int, int]  # how many each side has
    other_files: int = 0  # in the folders, that are not documents

    def write(self, file: File | None) -> None:
        """Save the pairs as TMX."""
        write_tmx(file, self.pairs, self.src_lang, self.tgt_lang)

    def summary(self) -> Iterator[str]:
        """Lines that say how much was paired, and name the longest passages that were not."""
        doubtful = sum(pair.confidence < _DOUBTFUL for pair in self.pairs)
        found = f"found {counted(len(self.pairs), f'{self.src_lang}-{self.tgt_lang} pair')}"
        yield f"{found}, {doubtful:,} of them with a confidence under {_DOUBTFUL}"
        src, tgt = (
            f"{sum(len(passage.sentences) for passage in passages):,} of {total:,}"
            for passages, total in zip(self.unpaired, self.sentences)
        )
        yield f"left unpaired: {src} source sentences, and {tgt} target sentences"
        longest = sorted(chain(*self.unpaired), key=lambda passage: -len(passage.sentences))
        for file, sentences in longest[:_MOST_NAMED]:
            if len(sentences) >= _LONG_PASSAGE:
                yield f"  {file}: {len(sentences):,} from '{sentences[0][:_QUOTED]}'"
        if self.other_files:
            yield f"skipped {counted(self.other_files, 'file')} of other kinds"


def align_sentences(
    src: Sequence[str],
    tgt: Sequence[str],
    languages: tuple[str, str],
    least_confidence: float = LEAST_CONFIDENCE,
) -> list[Bead]:
    """The beads of one document's sentences and those of its translation, in source order."""
    if not (src and tgt):
        return []
    found = _find([[src]], [[tgt]], languages, least_confidence)
    rows = zip(found.beads.tolist(), found.confidences.tolist())
    return [Bead(range(*bead[:2]), range(*bead[2:]), confidence) for bead, confidence in rows]


def align_documents(
    src: File,
    tgt: File,
    wanted: Wanted | None = None,
    encoding: str = DEFAULT_ENCODING,
    *,
    split: bool = True,
    least_confidence: float = LEAST_CONFIDENCE,
) -> AlignedDocuments:
    """Pair the sentences of two files, or of two folders whose files pair by name.

    They are plain text, Markdown or DOCX. Without `split`, each line is one sentence.
    """
    candidates, other_files = pair_files(src, tgt)
    contents = dict(_read_pairs(candidates, encoding, split))
    if not contents:
        raise InputError("none of the documents can be read")
    files, sides = list(zip(*contents)), list(zip(*contents.values()))
    lines = [[line for document in side for block in document for line in block] for side in sides]
    tags = name_languages(wanted or Wanted(), (src, tgt), lines)
    if split:
        sides = [_in_sentences(side, Language.of(tag)) for side, tag in zip(sides, tags)]
    found = _find(sides[0], sides[1], tags, least_confidence)

    sources, targets = (_Side.of(*each) for each in zip(files, sides, tags))
    pairs = [
        SentencePair(
            sources.text(*bead[:2]),
            targets.text(*bead[2:]),
            confidence,
            _short_name(sources.files[sources.documents[bead[0]]], src),
        )
        for bead, confidence in zip(found.beads.tolist(), found.confidences.tolist())
    ]
    is_paired = sources.covered(*found.beads.T[:2]), targets.covered(*found.beads.T[2:])
    _warn_of_strangers(sources, targets, is_paired)
    unpaired = sources.passages(~is_paired[0]), targets.passages(~is_paired[1])
    sizes = len(sources.sentences), len(targets.sentences)
    return AlignedDocuments(*tags, pairs, unpaired, sizes, other_files)


class _Side(NamedTuple):
    """All the documents of one language."""

    files: list[str]
    sentences: list[str]
    documents: np.ndarray  # (sentences) the index of each one's file
    language: Language

    @classmethod
    def of(cls, files: Sequence[File], documents: Sequence[Document], tag: str) -> _Side:
        sentences = [" ".join(each.split()) for one in documents for each in chain(*one)]
        owners = np.repeat(np.arange(len(files)), _sizes(documents))
        return cls([os.fspath(file) for file in files], sentences, owners, Language.of(tag))

    def text(self, start: int, stop: int) -> str:
        """Some sentences as one segment. A full-width mark needs no space after it."""
        pieces = [self.sentences[start]]
        for before, sentence in pairwise(self.sentences[start:stop]):
            needs_space = self.language.has_spaces or before[-1].isalnum() or before[-1].isascii()
            pieces += [" " * needs_space, sentence]
        return "".join(pieces)

    def covered(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        return np.isin(np.arange(len(self.sentences)), expand_ranges(starts, stops)[1])

    def passages(self, is_chosen: np.ndarray) -> list[Passage]:
        keys = np.where(is_chosen, self.documents, -1).tolist()
        return [
            Passage(self.files[document], [sentence for _, sentence in run])
            for document, run in groupby(zip(keys, self.sentences), lambda row: row[0])
            if document >= 0
        ]


def _read_pairs(
    pairs: list[tuple[File, File]], encoding: str, split: bool
) -> Iterator[tuple[tuple[File, File], list[Document]]]:
    """Among several pairs, one that cannot be read is reported and left out."""
    for pair in pairs:
        try:
            yield pair, [_read(file, encoding, split) for file in pair]
        except (InputError, OSError) as error:
            if len(pairs) == 1:
                raise
            report_skipped(InputError.of(error, None))


def _read(file: File, encoding: str, split: bool) -> Document:
    if split:
        document = [[paragraph] for paragraph in read_paragraphs(file, encoding)]
    else:
        document = read_blocks(file, encoding)
    if not any(character.isalpha() for block in document for line in block for character in line):
        raise InputError("it has no text", file)
    return document


def _in_sentences(documents: Sequence[Document], language: Language) -> tuple[Document, ...]:
    def split(paragraph: str) -> list[str]:
        spans = sentences_of(Segment.of(paragraph), language, True, ())
        return [paragraph[start:end] for start, end in spans]

    return tuple([each for (text,) in one if (each := split(text))] for one in documents)


def _find(
    sources: Sequence[Document], targets: Sequence[Document], tags: tuple[str, str], least: float
) -> Found:
    blocks = blocks_of(_sizes(sources), _sizes(targets))
    blocks = blocks[(blocks[:, ::2] < blocks[:, 1::2]).all(axis=1)]
    if not len(blocks):
        return Found.together()
    src, tgt = (
        Sentences.of(list(chain(*documents)), Language.of(tag))
        for documents, tag in zip((sources, targets), tags)
    )
    return Pairing.learnt(src, tgt, blocks).with_moves(least)


def _sizes(documents: Sequence[Document]) -> list[int]:
    return [sum(map(len, document)) for document in documents]


def _short_name(file: str, given: File) -> str:
    """The memory should not tell where on a disk the documents lay."""
    return Path(file).relative_to(given).as_posix() if os.path.isdir(given) else Path(file).name


def _warn_of_strangers(sources: _Side, targets: _Side, is_paired: Sequence[np.ndarray]) -> None:
    shares = []
    for side, mask in zip((sources, targets), is_paired):
        paired, total = (
            np.bincount(side.documents, each, len(side.files)) for each in (mask, None)
        )
        shares.append(paired / np.maximum(total, 1))
    for index in np.flatnonzero(np.maximum(*shares) < _LEAST_PAIRED):
        _log.warning(
            f"warning: most of {sources.files[index]} and {targets.files[index]} is unpaired; "
            "check that one is a translation of the other"
        )
