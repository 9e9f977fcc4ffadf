"""Which pairs of a corpus count, and the account of a run that `train` ends with."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..corpus.shards import Shard
from ..formats.arrays import unpack_strings
from ..formats.parallel import counted
from .drift import Drift
from .mining.table import Mined

_SHARED_EDGE = 3  # characters that a copy starts with
_COPIED_WORDS, _COPIED_SHARE = 6, 0.8  # a target this long is a copy with this share of its words
_QUOTED = 60  # characters of a line


@dataclass
class Screen:
    """Lets the translated pairs through, and counts the others."""

    empty: int = 0  # pairs with no text on one side or on both
    copied: int = 0  # pairs whose target is the source
    kept: int = 0
    _kept_before: array = field(default_factory=lambda: array("q"))  # for each skipped pair

    def translated(self, pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        """Untranslated units must count for nothing: they would lower every term's coverage."""
        for src, tgt in pairs:
            source, target = src.strip(), tgt.strip()
            if source and target and not _is_copy(source, target):
                self.kept += 1
                yield src, tgt
                continue
            self._kept_before.append(self.kept)
            if source and target:
                self.copied += 1
            else:
                self.empty += 1

    def number(self, kept: int) -> int:
        """The place in the input, from 1, of a pair that was let through."""
        return kept + 1 + int(np.searchsorted(self._kept_before, kept, side="right"))


def _is_copy(source: str, target: str) -> bool:
    """Whether the target is the source, or an earlier wording of it that was never translated."""
    if source[:_SHARED_EDGE] != target[:_SHARED_EDGE]:
        return False
    words = target.split()
    if len(words) < _COPIED_WORDS:
        return words == source.split()
    in_source = set(source.split())
    return sum(word in in_source for word in words) >= _COPIED_SHARE * len(words)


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
