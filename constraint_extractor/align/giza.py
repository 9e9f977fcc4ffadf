"""The real GIZA++ (5 epochs of Model 1, 5 of the HMM), run in both directions."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from ..corpus.cache import Cache, digest
from ..errors import InputError
from ..formats.a3 import read_a3
from ..workers import Workers
from .agreement import pieces
from .links import Links
from .words import Part

_PROGRAMS = ("plain2snt.out", "mkcls", "snt2cooc.out", "GIZA++")
_MAX_TOKENS = 100  # GIZA++ cuts a longer side
_MAX_RATIO = 9  # and a target that is more than this many times its source


def find_giza(folder: Path | None) -> dict[str, str]:
    """The paths of GIZA++'s programs: on PATH, or in a folder, which may be its source tree."""
    search = folder and os.pathsep.join(str(folder / sub) for sub in ("", "GIZA++-v2", "mkcls-v2"))
    found = {name: shutil.which(name, path=search) for name in _PROGRAMS}
    if missing := [name for name, path in found.items() if not path]:
        raise InputError(
            f"{', '.join(missing)} not found {f'in {folder}' if folder else 'on PATH'}; build "
            "https://github.com/moses-smt/giza-pp with make and name its folder with --giza-dir"
        )
    return {name: os.path.abspath(path) for name, path in found.items() if path}


def with_giza_links(
    parts: Sequence[Part], folder: Path | None, workers: Workers, cache: Cache
) -> list[Part]:
    corpus = digest("giza", *(part.key for part in parts))
    keys = [digest(corpus, k) for k in range(len(parts))]
    stored = [cache.find(Links, key) for key in keys]
    if not all(stored):
        links = _run(parts, find_giza(folder), Workers(min(workers.count, 2)))
        stored = [
            cache.get(Links, key, partial(links.__getitem__, k)) for k, key in enumerate(keys)
        ]
    return [replace(part, links=links) for part, links in zip(parts, stored)]


def _run(parts: Sequence[Part], programs: dict[str, str], workers: Workers) -> list[Links]:
    with tempfile.TemporaryDirectory(prefix="giza-") as name:
        folder = Path(name)
        places = _write_corpus(parts, folder)
        directions: list[list[list[tuple[int, int]]]] = [[], []]
        if any(places):
            _call(folder, programs["plain2snt.out"], "src", "tgt")
            classes = [
                (programs["mkcls"], "-c50", "-n2", f"-p{s}", f"-V{s}.vcb.classes")
                for s in ("src", "tgt")
            ]
            list(workers.map(lambda command: _call(folder, *command), classes, "mkcls"))
            both = [("src", "tgt"), ("tgt", "src")]
            directions = list(workers.map(partial(_direction, folder, programs), both, "GIZA++"))
    forward, backward = map(iter, directions)
    found = []
    for shard in places:
        pairs = list(zip(shard, forward, backward))
        found.append(
            Links.of_directions(
                [(s + i, t + j) for (s, t), links, _ in pairs for i, j in links],
                [(s + i, t + j) for (s, t), _, links in pairs for j, i in links],
            )
        )
    return found


def _write_corpus(parts: Sequence[Part], folder: Path) -> list[list[tuple[int, int]]]:
    """Write the pairs so that GIZA++ drops and cuts nothing; return where each begins.

    Words become numbers, long pairs are split, and a side that is too short is filled up.
    """
    places = []
    with ExitStack() as stack:
        files = [stack.enter_context((folder / side).open("w")) for side in ("src", "tgt")]
        for part in parts:
            src, tgt = part.load()
            columns = [words.keys[words.tokens].tolist() for words in (src, tgt)]
            found = pieces(src.side.bounds, tgt.side.bounds, _MAX_TOKENS)
            for s, n, t, m in found:
                least = -(-max(n, m) // _MAX_RATIO)
                for file, words in zip(files, (columns[0][s : s + n], columns[1][t : t + m])):
                    print(*chain(words, ["filler"] * (least - len(words))), file=file)
            places.append([(s, t) for s, _, t, _ in found])
    return places


def _direction(
    folder: Path, programs: dict[str, str], sides: tuple[str, str]
) -> list[list[tuple[int, int]]]:
    source, target = sides
    data = f"{source}.vcb", f"{target}.vcb", f"{source}_{target}.snt"
    _call(folder, programs["snt2cooc.out"], *data, output=f"{source}.cooc")
    _call(
        folder,
        programs["GIZA++"],
        *("-S", data[0], "-T", data[1], "-C", data[2]),
        *("-CoocurrenceFile", f"{source}.cooc", "-o", source),
        *["-m1", "5", "-m2", "0", "-mh", "5", "-m3", "0", "-m4", "0", "-hmmdumpfrequency", "5"],
    )
    given = zip(*((folder / side).read_text().splitlines() for side in sides))
    aligned = list(read_a3(folder / f"{source}.Ahmm.5"))
    if [(pair.src, pair.tgt) for pair in aligned] != [(s.split(), t.split()) for s, t in given]:
        raise InputError("GIZA++ dropped or cut some pairs; use the built-in aligner")
    return [[(i, j) for i, j in p.links if "filler" not in (p.src[i], p.tgt[j])] for p in aligned]


def _call(folder: Path, *command: str, output: str = os.devnull) -> None:
    environment = {"USER": "giza", **os.environ}  # it crashes without one
    with (folder / output).open("wb") as out:
        done = subprocess.run(
            command, cwd=folder, env=environment, stdout=out, stderr=subprocess.PIPE
        )
    if done.returncode:
        last = done.stderr.decode(errors="replace").strip().rsplit("\n", 1)[-1]
        raise InputError(f"{Path(command[0]).name} failed with status {done.returncode}: {last}")
