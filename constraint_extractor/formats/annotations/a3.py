"""GIZA++'s A3 files: a header, the target, then the source with each word's target positions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from ...errors import InputError
from ..files import File, read_lines

_HEADER = re.compile(r"# Sentence pair \((\d+)\) source length (\d+) target length (\d+) .*")
# Words are not escaped, but one always stands first, so even `({` is told apart by its place.
_WORD = re.compile(r"([^ ]+) \(\{ ((?:[0-9]{1,9} )*)\}\) ")


@dataclass(frozen=True)
class AlignedPair:
    """A sentence pair's words and links."""

    src: list[str]
    tgt: list[str]
    links: list[tuple[int, int]]  # 0-based, source first


def read_a3(file: File, encoding: str = "utf-8") -> Iterator[AlignedPair]:
    """Each record of the file, checked against its header."""
    lines = read_lines(file, encoding)
    for pair, (header, target, source) in enumerate(zip_longest(lines, lines, lines, fillvalue="")):
        sizes, words = _HEADER.fullmatch(header), _WORD.findall(source + " ")[1:]
        tgt = [word for word in target.split(" ") if word]
        links = [(i, int(j) - 1) for i, (_, places) in enumerate(words) for j in places.split()]
        if (
            not sizes
            or sizes.groups() != (str(pair + 1), str(len(words)), str(len(tgt)))
            or not all(0 <= j < len(tgt) for _, j in links)
        ):
            raise InputError("not a whole record of a GIZA++ A3 file", file, 3 * pair + 1)
        yield AlignedPair([word for word, _ in words], tgt, links)
