"""Aligning a corpus of raw lines."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ..corpus.cache import Cache
from ..corpus.shards import analyse_corpus
from ..corpus.side import Side
from ..formats.annotations.pharaoh import Link
from ..languages.assuming import ASSUMED_ANALYSERS, NAME_ANALYSERS, assuming_japanese_english
from ..simd import exact_kernel
from ..workers import Workers
from .aligner import Aligner, train_aligner
from .giza import find_giza, with_giza_links
from .links import DEFAULT_METHOD, POSTERIOR_THRESHOLD, Links
from .saved import SavedAligner
from .words import Part

_LONGEST_LINK = 22  # bytes: two 32-bit numbers, a hyphen and a space
_ZERO, _HYPHEN, _SPACE, _NEWLINE = b"0- \n"


@dataclass(frozen=True)
class Aligned:
    """A corpus whose links can be had shard by shard. GIZA++ leaves no `aligner`."""

    parts: list[Part]
    aligner: Aligner | None
    workers: Workers

    def shards(self) -> Iterator[tuple[Side, Side, Links]]:
        """Each shard's source and target, with its likely links."""
        return self.workers.map(partial(_link, self.aligner), self.parts, "linking")

    def lines(
        self, method: str = DEFAULT_METHOD, threshold: float = POSTERIOR_THRESHOLD
    ) -> Iterator[list[Link]]:
        """The (source position, target position) links of each line."""
        for src, tgt, links in self.shards():
            yield from links.select(src.bounds, method, threshold).by_line(src.bounds, tgt.bounds)

    def pharaoh(
        self, method: str = DEFAULT_METHOD, threshold: float = POSTERIOR_THRESHOLD
    ) -> Iterator[str]:
        """The same as text, such as `0-1 2-2`."""
        task = partial(_pharaoh, self.aligner, method, threshold)
        for text in self.workers.map(task, self.parts, "linking"):
            yield from text.splitlines()

    def tokens(self) -> Iterator[str]:
        """The tokens that the links count, as a line `source ||| target` for each pair."""
        for part in self.parts:
            src, tgt = part.shard.load()
            for line in range(len(src)):
                yield " ||| ".join(" ".join(side.words(line)) for side in (src, tgt))


def align_corpus(
    pairs: Iterable[tuple[str, str]],
    analysers: tuple[str, str] | None = None,
    *,
    saved: SavedAligner | None = None,
    giza: bool = False,
    giza_folder: Path | None = None,
    workers: Workers | None = None,
    cache: Cache | None = None,
) -> Aligned:
    """Align (source, target) lines, with an aligner trained on them unless one is `saved`."""
    workers, cache = workers or Workers(), cache or Cache()
    if giza:
        find_giza(giza_folder)  # to fail before the analysis
    if not (analysers := saved.analysers if saved else analysers):
        pairs, analysers = assuming_japanese_english(pairs, NAME_ANALYSERS), ASSUMED_ANALYSERS
    shards = analyse_corpus(pairs, analysers, workers, cache)
    parts = [Part(shard) for shard in shards]
    if saved:
        return Aligned(parts, saved.aligner, workers)
    if not parts:
        return Aligned(parts, None, workers)
    if giza:
        return Aligned(with_giza_links(parts, giza_folder, workers, cache), None, workers)
    return Aligned(parts, train_aligner(parts, workers, cache).load(), workers)


def _link(aligner: Aligner | None, part: Part) -> tuple[Side, Side, Links]:
    src, tgt = part.load()
    if part.links:
        return src.side, tgt.side, part.links.load()
    assert aligner
    return src.side, tgt.side, aligner.align(src, tgt)


def _pharaoh(aligner: Aligner | None, method: str, threshold: float, part: Part) -> str:
    src, tgt, links = _link(aligner, part)
    kept = links.select(src.bounds, method, threshold)
    text = np.empty(_LONGEST_LINK * len(kept.src) + len(src), np.uint8)
    size = _print_links(src.bounds, tgt.bounds, kept.src, kept.tgt, text)
    return text[:size].tobytes().decode()


@exact_kernel
def _print_links(
    src_bounds: np.ndarray,
    tgt_bounds: np.ndarray,
    src: np.ndarray,
    tgt: np.ndarray,
    text: np.ndarray,
) -> int:
    """Write a line of ASCII to `text` for each pair, and return the number of bytes."""
    size = link = 0
    for line in range(len(src_bounds) - 1):
        first_link = link
        while link < len(src) and src[link] < src_bounds[line + 1]:
            positions = src[link] - src_bounds[line], tgt[link] - tgt_bounds[line]
            for side in range(2):
                place_value = 1
                while 10 * place_value <= positions[side]:
                    place_value *= 10
                while place_value:
                    text[size] = _ZERO + positions[side] // place_value % 10
                    place_value //= 10
                    size += 1
                text[size] = _SPACE if side else _HYPHEN
                size += 1
            link += 1
        if link > first_link:
            size -= 1  # the last space
        text[size] = _NEWLINE
        size += 1
    return size
