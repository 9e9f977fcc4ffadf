"""The aligner beside eflomal, fast_align and GIZA++: CPU time and AER in one run.

All get the same lower-cased tokens: a training corpus, and then pairs with manual links. Ours was
tuned on the first half of those links, so the second half is the test. Peers are taken from PATH
(`eflomal-align`, `fast_align`, GIZA++'s programs), and one that is absent is left out.
"""

import argparse
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from constraint_extractor import Cache, Workers, read_corpus, score_alignments
from constraint_extractor.align.links import DEFAULT_METHOD, Links
from constraint_extractor.corpus.shards import Shard, analyse_corpus
from constraint_extractor.formats.annotations.pharaoh import Alignment, Link, read_alignments
from constraint_extractor.formats.files import read_lines
from constraint_extractor.formats.writing import write_lines
from constraint_extractor.scratch import scratch_folder

from .data import DEFAULT_ANALYSERS, SHARED, WORK, kyoto_job, show
from .timing import COMMAND, Cost, timed

KFTT = SHARED / "data" / "kftt-alignments"
HANSARDS = SHARED / "data" / "hansards-alignments.tsv"
FRENCH = SHARED / "data" / "memories" / "libreoffice.en-fr.tsv.xz"
METHODS = ("grow-diag-final-and", "intersection", "union")
STEM_LETTERS = 5
REPEATS = 3  # of the runs that compare threads
LONGEST_LINE = 1000  # tokens, of a pair with manual links


@dataclass(frozen=True)
class Benchmark:
    """Two files of tokens, whose last lines have `gold` links, and a folder to work in."""

    title: str
    src: Path
    tgt: Path
    languages: tuple[str, str]
    gold: list[Alignment]
    folder: Path

    @property
    def outputs(self) -> tuple[Path, Path]:
        """The files for the links of the two directions."""
        return self.folder / "forward", self.folder / "backward"

    def links_in(self, file: Path) -> list[list[Link]]:
        """The links that a file gives the pairs that have gold ones."""
        write_lines(self.folder / "tail", list(read_lines(file))[-len(self.gold) :])
        return [list(each.sure) for each in read_alignments(self.folder / "tail")]

    def error_rates(self, links: list[list[Link]]) -> list[float]:
        """AER on the second half of the gold links, and on all."""
        starts = len(self.gold) // 2, 0
        return [score_alignments(self.gold[start:], links[start:])["aer"] for start in starts]


def token_lines(shards: list[Shard], side: int) -> Iterator[str]:
    """One side's lines as lower-cased tokens."""
    for shard in shards:
        text = shard.load()[side]
        for line in range(len(text)):
            yield " ".join(word.replace(" ", "_") for word in text.words(line)).lower()


def write_tokens(count: int | None, folder: Path, extra: bool = False) -> list[Path]:
    """Kyoto's first pairs as tokens, in the files `ja` and `en`; if `extra`, then KFTT's."""
    shards = kyoto_job(DEFAULT_ANALYSERS, count).shards
    for side, code in enumerate(("ja", "en")):
        appended = read_lines(KFTT / f"dev.{code}") if extra else []
        write_lines(folder / code, chain(token_lines(shards, side), appended))
    return [folder / "ja", folder / "en"]


def kyoto(count: int, folder: Path) -> Benchmark:
    """The links of the Kyoto Free Translation Task, after Kyoto's first pairs."""
    ja, en = write_tokens(count, folder, extra=True)
    gold = list(read_alignments(KFTT / "dev.pharaoh"))
    return Benchmark(f"KFTT after {count:,} pairs of Kyoto", ja, en, ("ja", "en"), gold, folder)


def hansards(count: int, folder: Path) -> Benchmark:
    """The links of Och and Ney (2000), after LibreOffice's French help."""
    pairs = list(read_corpus(FRENCH).pairs)[:count]
    shards = analyse_corpus(pairs, ("english", "words:fr"), Workers(), Cache())
    *texts, links = zip(*(line.split("\t") for line in read_lines(HANSARDS)))
    for side, code in enumerate(("en", "fr")):
        write_lines(folder / code, chain(token_lines(shards, side), map(str.lower, texts[side])))
    write_lines(folder / "gold", links)
    gold = list(read_alignments(folder / "gold"))
    title = f"Hansards after {len(pairs):,} pairs of LibreOffice"
    return Benchmark(title, folder / "en", folder / "fr", ("en", "fr"), gold, folder)


def run_ours(data: Benchmark, *flags: object, cache: str, output: Path, threads: int = 1) -> Cost:
    """The whole `align` command, with a cache of this name."""
    text = ["--src", data.src, "--tgt", data.tgt, "--tokenized"]
    languages = ["--src-lang", data.languages[0], "--tgt-lang", data.languages[1]]
    machine = ["--threads", threads, "--cache-dir", data.folder / cache]
    command = [*COMMAND, "align", *text, *languages, *machine, *flags]
    return timed(*command, output=output, OMP_NUM_THREADS="1")


def compile_kernels(data: Benchmark) -> None:
    """Align one long pair, which needs every kernel."""
    write_lines(data.folder / "pair", [" ".join(["a few words ."] * 50)])
    pair = data.folder / "pair"
    timed(*COMMAND, "align", "--src", pair, "--tgt", pair, "--tokenized")


def run_eflomal(data: Benchmark) -> Cost:
    """With words cut to their first letters, which it does better with."""
    forward, backward = data.outputs
    stems = ["--source-prefix", STEM_LETTERS, "--target-prefix", STEM_LETTERS]
    files = ["-s", data.src, "-t", data.tgt, "-f", forward, "-r", backward, "--overwrite"]
    return timed("eflomal-align", *files, *stems, OMP_NUM_THREADS="1")


def run_fast_align(data: Benchmark) -> Cost:
    """With the flags that its README recommends."""
    pairs = zip(read_lines(data.src), read_lines(data.tgt))
    write_lines(data.folder / "both", (f"{src or '_'} ||| {tgt or '_'}" for src, tgt in pairs))
    command = ["fast_align", "-i", data.folder / "both", "-d", "-o", "-v"]
    forward = timed(*command, output=data.outputs[0], OMP_NUM_THREADS="1")
    return forward + timed(*command, "-r", output=data.outputs[1], OMP_NUM_THREADS="1")


def run_giza(data: Benchmark) -> Cost:
    """Through our adapter, less the time of a second run, which finds the links in the cache."""
    flags = ["--aligner", "giza", "--symmetrize"]
    whole = run_ours(data, *flags, "forward", cache="ours", output=data.outputs[0])
    cached = run_ours(data, *flags, "backward", cache="ours", output=data.outputs[1])
    return Cost(whole.wall - cached.wall, whole.cpu - cached.cpu, whole.memory)


PEERS = {  # by their programs
    "eflomal-align": ("eflomal, five-letter stems", run_eflomal),
    "fast_align": ("fast_align", run_fast_align),
    "GIZA++": ("GIZA++, Model 1 and the HMM", run_giza),
}


def symmetrised(forward: list[list[Link]], backward: list[list[Link]], method: str) -> list:
    """Each line's links from those of its two directions."""
    bounds = np.array([0, LONGEST_LINE], np.int32)
    lines = map(Links.of_directions, forward, backward)
    return [links.select(bounds, method).by_line(bounds, bounds)[0] for links in lines]


def compare(data: Benchmark, peers: Iterable[str]) -> None:
    """Print the table. Each peer gets the symmetrisation that is best for it on the test half."""
    ours: dict[str, list[str]] = {"ours": []}
    if data.languages[0] == "ja":
        ours["ours, without Sudachi's readings"] = ["--src-analyser", "tokenized"]
    results = []
    for name, flags in ours.items():
        cost = run_ours(data, *flags, cache=name, output=data.outputs[0])
        results.append(
            (name, cost, data.error_rates(data.links_in(data.outputs[0])), DEFAULT_METHOD)
        )
    for program in filter(shutil.which, peers):
        name, run = PEERS[program]
        cost = run(data)
        directions = list(map(data.links_in, data.outputs))
        rates = {method: data.error_rates(symmetrised(*directions, method)) for method in METHODS}
        best = min(rates, key=rates.__getitem__)
        results.append((name, cost, rates[best], best))
    own_seconds = results[0][1].cpu
    rows = [
        [name, cost.cpu, cost.cpu / own_seconds, *rates, method]
        for name, cost, rates, method in results
    ]
    header = ["", "CPU s", "time, ours = 1", "AER, second half", "AER, all", "symmetrised by"]
    show(f"{data.title}: both directions, one thread", header, rows)


def compare_threads(data: Benchmark) -> None:
    """Print the least wall time with one thread and with two, each from an empty cache."""
    runs = [
        [
            run_ours(data, cache=f"threads{count}-{repeat}", output=file, threads=count).wall
            for count, file in zip((1, 2), data.outputs)
        ]
        for repeat in range(REPEATS)
    ]
    one, two = map(min, zip(*runs))
    is_same = data.outputs[0].read_bytes() == data.outputs[1].read_bytes()
    row = [one, two, f"{one / two:.2f}", is_same]
    show(data.title, ["1 thread, s", "2 threads, s", "ratio", "same links"], [row])


def main() -> None:
    """Print a table for each data set."""
    benchmarks = {"kyoto": kyoto, "hansards": hansards}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", nargs="+", choices=benchmarks, default=list(benchmarks))
    parser.add_argument("--pairs", type=int, default=100_000, help="at most, to train on")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--threads", action="store_true", help="only compare two threads with one")
    arguments = parser.parse_args()
    for name in arguments.data:
        with scratch_folder(WORK) as folder:
            data = benchmarks[name](arguments.pairs, folder)
            compile_kernels(data)
            if arguments.threads:
                compare_threads(data)
            else:
                compare(data, arguments.peers)


if __name__ == "__main__":
    main()
