"""Telling a corpus's translated pairs, which are all that training learns from, from the others."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from ..workers import BATCH_LINES, Batch, batches

_SHARED_EDGE = 3  # characters that a copy starts with
_COPIED_WORDS, _COPIED_SHARE = 6, 0.8  # a target this long is a copy with this share of its words


@dataclass
class Screen:
    """Lets the translated pairs through, and knows where in the input each came from."""

    copied: int = 0  # pairs whose target is the source
    kept: int = 0
    cut: int = 0  # of those, the paragraphs that were then cut into sentences
    _kept_before: array = field(default_factory=lambda: array("q"))  # for each skipped pair
    _continuing: array = field(default_factory=lambda: array("q"))  # pieces that follow a cut

    @property
    def pieces(self) -> int:
        """The pairs that training gets, once the paragraphs are cut."""
        return self.kept + len(self._continuing)

    def translated(self, pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        """Untranslated units must count for nothing: they would lower every term's coverage."""
        for src, tgt in pairs:
            if _is_translated(src, tgt):
                self.kept += 1
                yield src, tgt
            else:
                self._kept_before.append(self.kept)
                self.copied += bool(src.strip() and tgt.strip())

    def note_cuts(self, pairs: list[int]) -> None:
        """Record further cuts, in order, by the index of each one's pair among those kept."""
        self.cut += len(set(pairs))
        for pair in pairs:
            self._continuing.append(pair + len(self._continuing) + 1)

    def number(self, piece: int) -> int:
        """The place in the input, from 1, of the pair that one of the `pieces` came from."""
        kept = piece - int(np.searchsorted(self._continuing, piece, side="right"))
        return kept + 1 + int(np.searchsorted(self._kept_before, kept, side="right"))


class Stretch(NamedTuple):
    """Consecutive pairs of a corpus, dealt into one batch or two."""

    batches: list[Batch]
    batch_of: list[int]  # for each pair in turn


def stretches(pairs: Iterable[tuple[str, str]]) -> Iterator[Stretch]:
    """The corpus with its translated pairs in the batches that training makes of them.

    What training has left in the cache is then found. A small corpus is not worth dividing.
    """
    pairs = iter(pairs)
    head = list(islice(pairs, BATCH_LINES))
    if len(head) < BATCH_LINES:
        yield from (Stretch([batch], [0] * len(batch)) for batch in batches(head))
        return
    pairs = chain(head, pairs)
    while (stretch := _next_stretch(pairs)).batches:
        yield stretch


def _next_stretch(pairs: Iterator[tuple[str, str]]) -> Stretch:
    others: Batch = []
    batch_of = []

    def translated() -> Iterator[tuple[str, str]]:
        for pair in pairs:
            if _is_translated(*pair):
                batch_of.append(0)
                yield pair
                continue
            batch_of.append(1)
            others.append(pair)
            if len(others) == BATCH_LINES:
                return

    first = next(batches(translated()), [])
    if first and others:
        return Stretch([first, others], batch_of)
    return Stretch([first or others] if batch_of else [], [0] * len(batch_of))


def _is_translated(src: str, tgt: str) -> bool:
    source, target = src.strip(), tgt.strip()
    return bool(source and target) and not _is_copy(source, target)


def _is_copy(source: str, target: str) -> bool:
    """Whether the target is the source, or an earlier wording of it that was never translated."""
    if source[:_SHARED_EDGE] != target[:_SHARED_EDGE]:
        return False
    words = target.split()
    if len(words) < _COPIED_WORDS:
        return words == source.split()
    in_source = set(source.split())
    return sum(word in in_source for word in words) >= _COPIED_SHARE * len(words)
