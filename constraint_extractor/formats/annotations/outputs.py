"""A system's translations: plain lines, or what fairseq prints, in any order."""

import re
from collections.abc import Iterable

from ...errors import InputError
from ..files import File, read_lines

_HYPOTHESIS = re.compile(r"([HD])-([0-9]{1,9})\t[^\t]*(?:\t(.*))?", re.DOTALL)


def parse_fairseq(lines: Iterable[str]) -> dict[int, str]:
    """Each sentence's best hypothesis: its `D-` line, or if there are none its `H-` line."""
    found: dict[str, dict[int, str]] = {"D": {}, "H": {}}
    for match in filter(None, map(_HYPOTHESIS.fullmatch, lines)):
        found[match[1]].setdefault(int(match[2]), match[3] or "")
    return found["D"] or found["H"]


def read_translations(file: File, encoding: str = "utf-8") -> list[str]:
    """A translation for each line, or for each sentence that fairseq numbered."""
    lines = list(read_lines(file, encoding))
    if not (numbered := parse_fairseq(lines)):
        return lines
    if (gap := next((k for k in range(len(numbered)) if k not in numbered), None)) is not None:
        raise InputError(f"fairseq's output has no hypothesis for sentence {gap}", file)
    return [numbered[k] for k in range(len(numbered))]
