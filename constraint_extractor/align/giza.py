"""The real GIZA++ (5 epochs of Model 1, 5 of the HMM), run in both directions; and its files."""

import math
import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from ..children import program_command
from ..corpus.cache import Cache, digest
from ..errors import InputError
from ..formats.annotations.a3 import read_a3
from ..formats.annotations.pharaoh import Link
from ..formats.files import File, in_step
from ..scratch import scratch_folder
from ..workers import Workers
from .design import DESIGNS, LATEST_REVISION
from .links import DEFAULT_METHOD, Links
from .pieces import cut_diagonally, whole_pairs
from .words import Part

_PROGRAMS = ("plain2snt.out", "mkcls", "snt2cooc.out", "GIZA++")
_SOURCE_TREE = ("", "GIZA++-v2", "mkcls-v2")  # the folders in which make leaves them
_EPOCHS = ("-m1", "5", "-m2", "0", "-mh", "5", "-m3", "0", "-m4", "0", "-hmmdumpfrequency", "5")
_MAX_TOKENS = 100  # GIZA++ cuts a longer side
_MAX_RATIO = 9  # and a target that is more than this many times its source
_FILLER = "filler"
_LINES_PER_PAIR = 3  # of an A3 file


def find_giza(folder: Path | None) -> dict[str, str]:
    """The paths of GIZA++'s programs: on PATH, or in a folder, which may be its source tree."""
    search = folder and os.pathsep.join(str(folder / inner) for inner in _SOURCE_TREE)
    found = {name: shutil.which(name, path=search) for name in _PROGRAMS}
    if missing := [name for name, path in found.items() if not path]:
        place = f"in {folder}" if folder else "on PATH"
        raise InputError(
            f"{', '.join(missing)} not found {place}; build "
            "https://github.com/moses-smt/giza-pp with make and name its folder with --giza-dir"
        )
    return {name: os.path.abspath(path) for name, path in found.items() if path}


def with_giza_links(
    parts: Sequence[Part], folder: Path | None, workers: Workers, cache: Cache
) -> list[Part]:
    """The parts, each carrying the links that GIZA++ gives it."""
    corpus = digest("giza", *(part.key for part in parts))
    keys = [digest(corpus, k) for k in range(len(parts))]
    stored = [cache.find(Links, key) for key in keys]
    if not all(stored):
        links = _run(parts, find_giza(folder), Workers(min(workers.count, 2)))
        stored = [
            cache.get(Links, key, partial(links.__getitem__, k)) for k, key in enumerate(keys)
        ]
    return [replace(part, links=links) for part, links in zip(parts, stored)]


def symmetrise_a3(
    forward: File, backward: File | None, method: str = DEFAULT_METHOD, encoding: str = "utf-8"
) -> Iterator[list[Link]]:
    """The links of GIZA++'s source-to-target A3 file, or of that and its opposite together."""
    if backward is None:
        yield from (sorted(pair.links) for pair in read_a3(forward, encoding))
        return
    files = ((file, read_a3(file, encoding)) for file in (forward, backward))
    for number, (pair, opposite) in enumerate(in_step(*files)):
        if (pair.src, pair.tgt) != (opposite.tgt, opposite.src):
            raise InputError(
                "the two files differ in this pair: GIZA++ has cut it, "
                "or they are not each other's opposites",
                backward,
                _LINES_PER_PAIR * number + 1,
            )
        src_bounds, tgt_bounds = np.array([[0, len(pair.src)], [0, len(pair.tgt)]], np.int32)
        links = Links.of_directions(pair.links, [(i, j) for j, i in opposite.links])
        yield links.select(src_bounds, method).by_line(src_bounds, tgt_bounds)[0]


def _run(parts: Sequence[Part], programs: dict[str, str], workers: Workers) -> list[Links]:
    with scratch_folder() as folder:
        starts = _write_corpus(parts, folder)
        if not any(starts):
            return [Links.of_directions([], []) for _ in parts]
        _call(folder, programs["plain2snt.out"], "src", "tgt")
        list(workers.map(partial(_make_classes, folder, programs), ["src", "tgt"], "mkcls"))
        both = [("src", "tgt"), ("tgt", "src")]
        directions = list(workers.map(partial(_direction, folder, programs), both, "GIZA++"))
    pieces = zip(*directions)
    found = []
    for shard in starts:
        forward: list[Link] = []
        backward: list[Link] = []
        for (s, t), (links, opposite) in zip(shard, islice(pieces, len(shard))):
            forward += [(s + i, t + j) for i, j in links]
            backward += [(s + i, t + j) for j, i in opposite]
        found.append(Links.of_directions(forward, backward))
    return found


def _write_corpus(parts: Sequence[Part], folder: Path) -> list[list[tuple[int, int]]]:
    """Write the pairs so that GIZA++ drops and cuts nothing; return each one's first tokens.

    Words become numbers, long pairs are split, and a side that is too short is filled up.
    """
    starts = []
    with (folder / "src").open("w") as src_file, (folder / "tgt").open("w") as tgt_file:
        for part in parts:
            src, tgt = part.load()
            src_keys, tgt_keys = (w.hashes(DESIGNS[LATEST_REVISION]).tolist() for w in (src, tgt))
            pairs = whole_pairs(src.side, tgt.side)
            pieces = cut_diagonally(pairs, _MAX_TOKENS, _MAX_TOKENS).tolist()
            for src_start, src_end, tgt_start, tgt_end in pieces:
                sides = src_keys[src_start:src_end], tgt_keys[tgt_start:tgt_end]
                shortest = math.ceil(max(map(len, sides)) / _MAX_RATIO)
                for file, words in zip((src_file, tgt_file), sides):
                    print(*words, *[_FILLER] * (shortest - len(words)), file=file)
            starts.append([(src_start, tgt_start) for src_start, _, tgt_start, _ in pieces])
    return starts


def _make_classes(folder: Path, programs: dict[str, str], side: str) -> None:
    _call(folder, programs["mkcls"], "-c50", "-n2", f"-p{side}", f"-V{side}.vcb.classes")


def _direction(folder: Path, programs: dict[str, str], sides: tuple[str, str]) -> list[list[Link]]:
    """The links of each piece, from the first of `sides` to the second."""
    source, target = sides
    data = f"{source}.vcb", f"{target}.vcb", f"{source}_{target}.snt"
    _call(folder, programs["snt2cooc.out"], *data, output=f"{source}.cooc")
    inputs = "-S", data[0], "-T", data[1], "-C", data[2], "-CoocurrenceFile", f"{source}.cooc"
    _call(folder, programs["GIZA++"], *inputs, "-o", source, *_EPOCHS)
    given = zip(*((folder / side).read_text().splitlines() for side in sides))
    aligned = list(read_a3(folder / f"{source}.Ahmm.5"))
    if [(pair.src, pair.tgt) for pair in aligned] != [(s.split(), t.split()) for s, t in given]:
        raise InputError("GIZA++ dropped or cut some pairs; use the built-in aligner")
    return [
        [(i, j) for i, j in pair.links if _FILLER not in (pair.src[i], pair.tgt[j])]
        for pair in aligned
    ]


def _call(folder: Path, *command: str, output: str = os.devnull) -> None:
    environment = {"USER": "giza", **os.environ}  # it crashes without one
    with (folder / output).open("wb") as out:
        done = subprocess.run(
            program_command(command),
            cwd=folder,
            env=environment,
            stdout=out,
            stderr=subprocess.PIPE,
        )
    if done.returncode:
        last = done.stderr.decode(errors="replace").strip().rsplit("\n", 1)[-1]
        raise InputError(f"{Path(command[0]).name} failed with status {done.returncode}: {last}")
