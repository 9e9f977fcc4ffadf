"""Aligning a corpus of raw lines, and saved aligners."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numba import njit

from ..corpus.cache import Cache
from ..corpus.shards import analyse_corpus
from ..corpus.side import Side
from ..errors import InputError
from ..formats.a3 import read_a3
from ..formats.arrays import flatten, restore
from ..formats.files import File, in_step
from ..formats.pharaoh import Link
from ..formats.writing import write_bytes
from ..workers import Workers
from .aligner import Aligner, train_aligner
from .giza import find_giza, with_giza_links
from .links import POSTERIOR_THRESHOLD, Links
from .words import Part

FORMAT_VERSION = 1
DEFAULT_METHOD = "grow-posterior"


@dataclass(frozen=True)
class SavedAligner:
    """An aligner with the analysers whose words it knows."""

    aligner: Aligner
    analysers: tuple[str, str]

    def save(self, file: File) -> None:
        about = json.dumps({"format": FORMAT_VERSION, "analysers": self.analysers})
        with write_bytes(file) as stream:
            np.savez(stream, allow_pickle=False, about=about, **flatten(self.aligner))

    @classmethod
    def load(cls, file: File) -> "SavedAligner":
        try:
            with np.load(file) as arrays:
                about = json.loads(str(arrays["about"]))
                if about["format"] > FORMAT_VERSION:
                    raise InputError(
                        "the aligner is of a later release; upgrade constraint-extractor", file
                    )
                return cls(restore(Aligner, arrays), tuple(about["analysers"]))
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
            raise InputError("not a saved aligner, or cut short", file) from None


@dataclass(frozen=True)
class Aligned:
    """A corpus whose links can be had shard by shard. GIZA++ leaves no `aligner`."""

    parts: list[Part]
    aligner: Aligner | None
    workers: Workers

    def shards(self) -> Iterator[tuple[Side, Side, Links]]:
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
        """The same as text."""
        for text in self.workers.map(
            partial(_pharaoh, self.aligner, method, threshold), self.parts, "linking"
        ):
            yield from text.split("\n")[:-1]


def align_corpus(
    pairs: Iterable[tuple[str, str]],
    analysers: tuple[str, str] = ("sudachi", "english"),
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
        find_giza(giza_folder)
    parts = [
        Part(shard)
        for shard in analyse_corpus(pairs, saved.analysers if saved else analysers, workers, cache)
    ]
    if saved or not parts:
        return Aligned(parts, saved.aligner if saved else None, workers)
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
    return _print_links(src.bounds, tgt.bounds, kept.src, kept.tgt).tobytes().decode()


@njit(cache=True, nogil=True)
def _print_links(
    src_bounds: np.ndarray, tgt_bounds: np.ndarray, src: np.ndarray, tgt: np.ndarray
) -> np.ndarray:
    text, size, k = np.empty(22 * len(src) + len(src_bounds), np.uint8), 0, 0
    for line in range(len(src_bounds) - 1):
        first = k
        while k < len(src) and src[k] < src_bounds[line + 1]:
            for position, mark in (
                (src[k] - src_bounds[line], ord("-")),
                (tgt[k] - tgt_bounds[line], ord(" ")),
            ):
                unit = 1
                while 10 * unit <= position:
                    unit *= 10
                while unit:
                    text[size], size, unit = ord("0") + position // unit % 10, size + 1, unit // 10
                text[size], size = mark, size + 1
            k += 1
        size += k == first
        text[size - 1] = ord("\n")
    return text[:size]


def symmetrise_a3(
    forward: File, backward: File | None, method: str = DEFAULT_METHOD, encoding: str = "utf-8"
) -> Iterator[list[Link]]:
    """The links of GIZA++'s source-to-target A3 file, or of that and its opposite together."""
    if backward is None:
        yield from (sorted(pair.links) for pair in read_a3(forward, encoding))
        return
    for number, (a, b) in enumerate(
        in_step(*((file, read_a3(file, encoding)) for file in (forward, backward)))
    ):
        if (a.src, a.tgt) != (b.tgt, b.src):
            raise InputError(
                "the two files differ in this pair: GIZA++ has cut it, "
                "or they are not each other's opposites",
                backward,
                3 * number + 1,
            )
        bounds = np.array([0, len(a.src)], np.int32), np.array([0, len(a.tgt)], np.int32)
        links = Links.of_directions(a.links, [(i, j) for j, i in b.links])
        yield links.select(bounds[0], method).by_line(*bounds)[0]
