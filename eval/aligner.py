"""The aligner beside fast_align, eflomal and GIZA++: CPU time and AER in one run.

All get the same lower-cased tokens: Kyoto's first pairs, then KFTT's pairs with manual links.
Ours was tuned on the first half of those links, and all are scored on the second. Peers are taken
from PATH (`fast_align`, `eflomal-align`, GIZA++'s programs), and one that is absent is left out.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np

from constraint_extractor import score_alignments
from constraint_extractor.align.links import DEFAULT_METHOD, Links
from constraint_extractor.formats.files import read_lines
from constraint_extractor.formats.pharaoh import read_alignments
from constraint_extractor.formats.writing import write_lines

from .data import PAPER_ANALYSERS, SHARED, WORK, kyoto_job, show
from .timing import COMMAND, Cost, timed

KFTT = SHARED / "data" / "kftt-alignments"
METHODS = ("grow-diag-final-and", "intersection", "union")


def write_tokens(count: int | None, folder: Path, extra: bool = False) -> list[Path]:
    """Kyoto's first pairs as tokens, in the files `ja` and `en`; if `extra`, then KFTT's."""
    shards = kyoto_job(PAPER_ANALYSERS, count).shards
    for k, code in enumerate(("ja", "en")):
        sides = (shard.load()[k] for shard in shards)
        lines = [
            " ".join(word.replace(" ", "_") for word in side.words(n)).lower()
            for side in sides
            for n in range(len(side))
        ]
        write_lines(folder / code, [*lines, *(read_lines(KFTT / f"dev.{code}") if extra else ())])
    return [folder / "ja", folder / "en"]


def last_links(file: Path, count: int) -> list[list[tuple[int, int]]]:
    write_lines(file.with_suffix(".tail"), list(read_lines(file))[-count:])
    return [list(each.sure) for each in read_alignments(file.with_suffix(".tail"))]


def symmetrised(forward: list, backward: list, method: str) -> list:
    bounds = np.array([0, 1000], np.int32)
    return [
        Links.of_directions(*both).select(bounds, method).by_line(bounds, bounds)[0]
        for both in zip(forward, backward)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--threads", action="store_true", help="only compare two threads with one")
    arguments = parser.parse_args()
    gold = list(read_alignments(KFTT / "dev.pharaoh"))[326:]
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        folder = Path(name)
        ja, en = write_tokens(arguments.pairs, folder, extra=True)
        forward, backward = folder / "forward", folder / "backward"

        def ours(*flags: object, cache: str, output: Path = forward, files=(ja, en)) -> Cost:
            text = [
                "--src",
                files[0],
                "--tgt",
                files[1],
                "--tokenized",
                "--cache-dir",
                folder / cache,
            ]
            return timed(*COMMAND, "align", *text, *flags, output=output, OMP_NUM_THREADS="1")

        ours(cache="compile", files=(KFTT / "dev.ja", KFTT / "dev.en"))
        if arguments.threads:
            one, two = (
                ours("--threads", n, cache=f"threads{n}", output=folder / f"{n}") for n in (1, 2)
            )
            same = (folder / "1").read_bytes() == (folder / "2").read_bytes()
            return show(
                "Whole process",
                ["1 thread, s", "2 threads, s", "ratio", "same links"],
                [[one.wall, two.wall, f"{one.wall / two.wall:.2f}", same]],
            )

        own = ours("--threads", 1, cache="ours")
        rows = [
            [
                "ours",
                own.cpu,
                1.0,
                score_alignments(gold, last_links(forward, len(gold)))["aer"],
                DEFAULT_METHOD,
            ]
        ]

        def add(peer: str, cost: Cost) -> None:
            links = [last_links(file, len(gold)) for file in (forward, backward)]
            best = min((score_alignments(gold, symmetrised(*links, m))["aer"], m) for m in METHODS)
            rows.append([peer, cost.cpu, cost.cpu / own.cpu, *best])

        if shutil.which("fast_align"):
            write_lines(
                folder / "both",
                (f"{a or '_'} ||| {b or '_'}" for a, b in zip(read_lines(ja), read_lines(en))),
            )
            command = ["fast_align", "-i", folder / "both", "-d", "-o", "-v"]
            add(
                "fast_align",
                timed(*command, output=forward, OMP_NUM_THREADS="1")
                + timed(*command, "-r", output=backward, OMP_NUM_THREADS="1"),
            )
        if shutil.which("eflomal-align"):
            add(
                "eflomal",
                timed(
                    "eflomal-align",
                    "-s",
                    ja,
                    "-t",
                    en,
                    "-f",
                    forward,
                    "-r",
                    backward,
                    "--overwrite",
                    OMP_NUM_THREADS="1",
                ),
            )
        if shutil.which("GIZA++"):  # through our adapter, less the time of a second, cached run
            giza = ["--aligner", "giza", "--threads", 1, "--symmetrize"]
            whole = ours(*giza, "forward", cache="ours")
            cached = ours(*giza, "backward", cache="ours", output=backward)
            add("GIZA++", Cost(0, whole.cpu - cached.cpu, 0))
    show(
        f"{arguments.pairs:,} pairs, both directions, one thread",
        ["", "CPU s", "time, ours = 1", "AER", "symmetrised by"],
        rows,
    )


if __name__ == "__main__":
    main()
