"""`train` from raw text with an empty cache: on Kyoto, or on so many --copies of it.

With --toolchain, the paper's analysers and GIZA++ are timed on a sample and scaled to full size.
"""

import argparse
import contextlib
import re
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import psutil

from constraint_extractor.formats.writing import write_lines
from constraint_extractor.languages.analysers import load_analyser

from .aligner import write_tokens
from .data import KYOTO, WORK, kyoto_pairs, show
from .timing import COMMAND, timed

RARE = 2  # a word seen at most this often is renamed in each copy
WORDS = re.compile(r"[A-Za-z]{3,}"), re.compile(r"[\u4e00-\u9fff]{2,}|[ァ-ヶー]{2,}")


def write_copies(folder: Path, copies: int) -> None:
    for code, lines, pattern in zip(("ja", "en"), zip(*kyoto_pairs()), WORDS[::-1]):
        text = "\n".join(lines)
        parts = re.split(f"({pattern.pattern})", text)
        counts = Counter(parts[1::2])
        rare = [k for k in range(1, len(parts), 2) if counts[parts[k]] <= RARE]

        def copy(n: int, parts: list = parts, rare: list = rare) -> str:
            renamed = list(parts)
            for k in rare if n else ():
                word = parts[k]
                renamed[k] = (
                    word[0] + chr(ord("a") + n) + word[1:]
                    if word.isascii()
                    else chr(ord(word[0]) + n) + word[1:]
                )
            return "".join(renamed)

        write_lines(folder / code, map(copy, range(copies)))


def train_row(copies: int) -> list:
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        folder, peak, done = Path(name), [0], threading.Event()
        write_copies(folder, copies)

        def watch() -> None:
            while not done.wait(0.2):
                with contextlib.suppress(psutil.Error):
                    peak[0] = max(
                        peak[0],
                        sum(p.memory_info().rss for p in psutil.Process().children(recursive=True)),
                    )

        threading.Thread(target=watch, daemon=True).start()
        labelled = ["--seed-data", KYOTO / "seed.jsonl", "--dev-data", KYOTO / "dev.jsonl"]
        cost = timed(
            *COMMAND,
            "train",
            "--src",
            folder / "ja",
            "--tgt",
            folder / "en",
            *labelled,
            "--cache-dir",
            folder / "cache",
            "-o",
            folder / "model",
        )
        done.set()
        sizes = (
            sum(file.stat().st_size for file in (folder / part).rglob("*")) / 2**30
            for part in ("model", "cache")
        )
        return [
            f"Kyoto × {copies}",
            cost.wall,
            cost.cpu,
            *(f"{gb:.2f}" for gb in (max(cost.memory, peak[0] / 2**30), *sizes)),
        ]


def toolchain(sample: int) -> None:
    pairs = list(kyoto_pairs())
    seconds = {}
    for name, k in (("sudachi", 0), ("moses", 1), ("english", 1)):
        lines, analyser = [pair[k] for pair in pairs[::100]], load_analyser(name)
        list(analyser(lines[:10]))
        start = time.process_time()
        list(analyser(lines))
        seconds[name] = (time.process_time() - start) * 100
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        ja, en = write_tokens(sample, Path(name))
        command = [
            *COMMAND,
            "align",
            "--src",
            ja,
            "--tgt",
            en,
            "--tokenized",
            "--aligner",
            "giza",
            "--cache-dir",
            name,
        ]
        seconds["GIZA++, two rounds"] = (
            2 * (timed(*command).cpu - timed(*command).cpu) * len(pairs) / sample
        )
    seconds["the paper's toolchain"] = sum(
        value for name, value in seconds.items() if name != "english"
    )
    show("Scaled to the full corpus", ["", "CPU s"], [list(row) for row in seconds.items()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, nargs="+", default=[1])
    parser.add_argument(
        "--toolchain", type=int, metavar="PAIRS", help="GIZA++'s sample, such as 20000"
    )
    arguments = parser.parse_args()
    if arguments.toolchain:
        toolchain(arguments.toolchain)
    else:
        show(
            "train",
            ["", "wall s", "CPU s", "peak GB", "model GB", "cache GB"],
            list(map(train_row, arguments.copies)),
        )
