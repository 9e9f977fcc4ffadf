"""The account of a run that `train` ends with."""

from collections.abc import Sequence

import numpy as np

from ..corpus.shards import Shard
from ..formats.arrays import unpack_strings
from ..phrasing import counted
from .drift import Drift
from .mining.table import Mined
from .translated import Screen

_QUOTED = 60  # characters of a line


def describe_drift(drift: Drift, screen: Screen, shards: Sequence[Shard]) -> str:
    """A warning that says where to look."""
    advice = "check whether a line is missing from one side, or was split in two"
    if drift.usual is None:
        finding = f"only {drift.linked:.0%} of the words are linked to a word of the other side"
        return f"warning: the two sides seem out of step throughout: {finding}; {advice}"
    first = screen.number(drift.start)
    last = "the end" if drift.end == screen.kept else f"pair {screen.number(drift.end - 1)}"
    return (
        f"warning: the two sides seem out of step from about pair {first} "
        f"('{_source_line(shards, drift.start)[:_QUOTED]}') to {last}: the word links fall from "
        f"{drift.usual:.0%} of the words to {drift.linked:.0%} there; {advice}"
    )


def _source_line(shards: Sequence[Shard], number: int) -> str:
    for shard in shards:
        side = shard.src.load()
        if number < len(side):
            break
        number -= len(side)
    return side.lines[number]


def describe_glossary(mined: Mined, least_frequency: int) -> str:
    """What was found, as `glossary` would count it."""
    sources = np.array(unpack_strings(mined.src), object)
    is_first = np.append(True, sources[1:] != sources[:-1])[: len(sources)]
    terms = is_first & (mined.frequency >= least_frequency)
    found = counted(int(terms.sum()), "source term")
    if least_frequency > 1:
        found += f" in {least_frequency} segments or more"
    if untranslated := int((terms & mined.untranslated).sum()):
        found += f", of which {untranslated:,} stay untranslated"
    return f"found {found}"
