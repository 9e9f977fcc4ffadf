"""The English that the tagger is trained on. Each text's licence allows that."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from sentencex import segment

from constraint_extractor.formats.files import read_lines

from .wordnet import WordNet

_MEMORIES = ("libreoffice", "openstack", "tico19", "bank-act")
_KYOTO_STEP = 6  # one line in so many is used
_BLOCK, _BLOCKS = 50, 5  # of a memory's rows; every fifth block scores mining
_PYTHON_FOLDERS = ("faq", "howto", "library", "tutorial", "using")
_PROSE = re.compile(r" {0,6}[A-Z][a-z]* (?:(?!>>>| = |\.\. |[-=+]{3}).)*[.:]", re.DOTALL)


def sentences(data: Path, python_docs: Path, wordnet: WordNet) -> list[str]:
    """Each sentence once."""
    kyoto = islice(read_lines(data / "kyoto" / "train.en.xz"), 0, None, _KYOTO_STEP)
    paragraphs = [*_memories(data / "memories"), *_python_manual(python_docs)]
    technical = (sentence.strip() for text in paragraphs for sentence in segment("en", text))
    return list(dict.fromkeys([*kyoto, *technical, *wordnet.examples(), *wordnet.commands()]))


def _memories(folder: Path) -> list[str]:
    """The sources that no memory holds out, in any language."""
    mined, held_out = [], set()
    for name in _MEMORIES:
        for path in sorted(folder.glob(f"{name}.en-*.tsv.xz")):
            for number, row in enumerate(islice(read_lines(path), 1, None)):
                source = row.partition("\t")[0]
                if number // _BLOCK % _BLOCKS == _BLOCKS - 1:
                    held_out.add(source)
                else:
                    mined.append(source)
    return [source for source in dict.fromkeys(mined) if source not in held_out]


def _python_manual(folder: Path) -> Iterator[str]:
    """The paragraphs of prose in its reST sources."""
    for name in _PYTHON_FOLDERS:
        for path in sorted((folder / name).glob("*.txt")):
            for paragraph in filter(_PROSE.fullmatch, path.read_text().split("\n\n")):
                yield " ".join(paragraph.replace("*", "").replace("::", ":").split())
