"""Word links, one line for each pair: `0-1 2-2`, source first.

`0?1` or `0p1` is a possible link.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...errors import InputError
from ..files import MAX_LINE, File, read_lines

Link = tuple[int, int]
_LINK = re.compile(r"([0-9]{1,9})([-?p])([0-9]{1,9})")


class Alignment(NamedTuple):
    """The links of one sentence pair."""

    sure: set[Link]
    possible: set[Link]  # the sure ones too


def format_links(links: Iterable[Link]) -> str:
    """One line."""
    return " ".join([f"{i}-{j}" for i, j in links])


def read_alignments(file: File) -> Iterator[Alignment]:
    """The links of each line."""
    for number, line in enumerate(read_lines(file, limit=100 * MAX_LINE), 1):
        alignment = Alignment(set(), set())
        for item in line.split():
            if not (match := _LINK.fullmatch(item)):
                raise InputError(f"'{item[:20]}' is not a link such as 0-1", file, number)
            alignment.possible.add(link := (int(match[1]), int(match[3])))
            if match[2] == "-":
                alignment.sure.add(link)
        yield alignment
