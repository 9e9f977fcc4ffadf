"""How time and memory grow with a line's length, the repeats of a word or a term, and the bans.

Each command runs on a tiny input, whose cost is taken off as start-up, then at N and at 10N, which
is near the stated limit. Ten times the size should cost about ten times as much, or less.
"""

import argparse
import resource
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, islice, product
from pathlib import Path
from string import ascii_lowercase

from constraint_extractor.errors import STATUS_INCOMPLETE
from constraint_extractor.formats.annotations.constraints import MAX_TERMS
from constraint_extractor.formats.writing import write_lines
from constraint_extractor.scratch import scratch_folder

from .data import PLAIN_MODEL, WORK, kyoto_pairs, show, split
from .timing import COMMAND, Cost, attempt, timed

LINES = 4  # of each input
MOST_GROWTH = 20  # for ten times the size
NOISE_SECONDS, NOISE_GB = 0.3, 0.02  # start-up varies by this, so a cost at N counts as no less
LIMITS = {resource.RLIMIT_CPU: 90, resource.RLIMIT_DATA: 6 << 30}  # seconds, bytes
TERM_METRICS = ["term_accuracy", "overused_terms", "consistency", "final_score", "window_overlap"]
GLOSSARY_METRICS = ["chrf++", "ribes", "term_accuracy", "forbidden_terms", "glossary_consistency"]


@dataclass(frozen=True)
class Text:
    """A line pair, its glossary's (source, target) rows, and phrases that are banned."""

    src: str
    tgt: str
    terms: list[tuple[str, str]]
    banned: tuple[str, ...] = ()


@cache
def kyoto_terms() -> list[tuple[str, str]]:
    """The labelled terms of Kyoto's dev set."""
    return list({term.src: term.tgt for s in split("dev") for term in s.terms}.items())


def prose(characters: int) -> Text:
    """Sentences run together, up to so many characters of English."""
    sentences = split("dev")
    lengths = accumulate(len(s.tgt) + 1 for s in sentences)
    kept = [s for s, length in zip(sentences, lengths) if length <= characters] or sentences[:1]
    return Text("".join(s.src for s in kept), " ".join(s.tgt for s in kept), kyoto_terms())


def repeated_word(times: int) -> Text:
    """A word that is no term, over and over."""
    return Text("寺院" + "、猫" * times, "temple" + " cat" * times, [("寺院", "temple")])


def repeated_term(times: int) -> Text:
    """One term, over and over."""
    return Text("寺院、" * times, "temple, " * times, [("寺院", "temple")])


def many_bans(count: int) -> Text:
    """One sentence, and so many forbidden words."""
    words = ("z" + "".join(letters) for letters in product(ascii_lowercase, repeat=4))
    pair = "京都には多くの寺院がある。", "There are many temples in Kyoto."
    return Text(*pair, [("寺院", "temple")], tuple(islice(words, count)))


DIMENSIONS: dict[str, Callable[[int], Text]] = {
    "line length": prose,
    "repeats of a word": repeated_word,
    "repeats of a term": repeated_term,
    "bans": many_bans,
}
_LONG_LINES = {"line length": 9_900, "repeats of a word": 1_200, "repeats of a term": 1_200}
SIZES = {  # N, for each command and dimension
    "align": _LONG_LINES,
    "label": _LONG_LINES | {"bans": 1_000},
    "constrain": _LONG_LINES | {"bans": 1_000},
    "extract": _LONG_LINES,
    "check": _LONG_LINES | {"bans": 1_000},
    "score": _LONG_LINES | {"bans": 1_000},
    "score-terms": _LONG_LINES,
    "score-ter": {"line length": 500, "repeats of a word": 99, "repeats of a term": 99},
    "translate": {
        "line length": 120,
        "repeats of a word": 20,
        "repeats of a term": 10,
        "bans": 999,
    },
}


def write_inputs(text: Text, folder: Path) -> None:
    """The files that `arguments` names. The output to score is the reference, turned about."""
    words = text.tgt.split(" ")
    output = " ".join(words[len(words) // 3 :] + words[: len(words) // 3 - 1])
    for name, line in (("ja", text.src), ("en", text.tgt), ("output", output)):
        write_lines(folder / name, [line] * LINES)
    rows = [f"{src}\t{tgt}\t" for src, tgt in text.terms]
    rows += [f"寺院\t{word}\tforbidden" for word in text.banned]
    write_lines(folder / "glossary.tsv", ["ja\ten\tstatus", *rows])
    terms = [tgt for src, tgt in text.terms[:MAX_TERMS] for _ in range(text.src.count(src))]
    write_lines(folder / "terms.tsv", ["\t".join([text.src, *terms])] * LINES)


def arguments(command: str, folder: Path) -> list[object]:
    """The command line for the files in `folder`."""
    source = ["--src", folder / "ja", "--src-lang", "ja", "--tgt-lang", "en"]
    pair = [*source, "--tgt", folder / "en"]
    glossary = ["--glossary", folder / "glossary.tsv"]
    score = ["score", "translations", *source, "--ref", folder / "en", "--hyp", folder / "output"]
    return {
        "align": ["align", *pair, "--threads", 1],
        "label": ["label", *pair, *glossary],
        "constrain": ["constrain", *source, *glossary],
        "extract": ["extract", folder / "model", "--src", folder / "ja", "--tgt", folder / "en"],
        "check": ["check", *source, "--tgt", folder / "output", *glossary],
        "score": [*score, *glossary, "--metrics", *GLOSSARY_METRICS],
        "score-terms": [*score, "--terms", folder / "terms.tsv", "--metrics", *TERM_METRICS],
        "score-ter": [*score, "--metrics", "ter"],
        "translate": ["translate", PLAIN_MODEL, "--src", folder / "ja", *glossary],
    }[command]


def measure(command: str, text: Text, folder: Path) -> Cost | None:
    """None if the command or any line fails, or if it passes a limit."""
    write_inputs(text, folder)
    line = [*COMMAND, *arguments(command, folder)]
    cost, status = attempt(line, environment={"OMP_NUM_THREADS": "1"}, limits=LIMITS)
    has_findings = command == "check" and status == STATUS_INCOMPLETE
    return cost if status == 0 or has_findings else None


def rows_of(command: str, folder: Path) -> Iterable[list[object]]:
    """A row of the table for each of the command's dimensions."""
    measure(command, prose(200), folder)  # compiles the kernels
    for dimension, size in SIZES[command].items():
        texts = (DIMENSIONS[dimension](n) for n in (1, size, 10 * size))
        start_up, small, large = (measure(command, text, folder) for text in texts)
        if not (start_up and small and large):
            yield [command, dimension, size, "", "", "", "", "FAILED"]
            continue
        seconds = [max(cost.cpu - start_up.cpu, 0) for cost in (small, large)]
        memory = [max(cost.memory - start_up.memory, 0) for cost in (small, large)]
        growth = max(
            seconds[1] / max(seconds[0], NOISE_SECONDS), memory[1] / max(memory[0], NOISE_GB)
        )
        cells = [f"{value:.2f}" for value in (*seconds, *memory)]
        yield [command, dimension, size, *cells, "TOO FAST" if growth > MOST_GROWTH else "ok"]


def train_model(folder: Path) -> None:
    """A small term model, for `extract`."""
    corpus = folder / "corpus.tsv"
    write_lines(corpus, (f"{ja} ||| {en}" for ja, en in kyoto_pairs(3_000)))
    timed(*COMMAND, "train", "--corpus", corpus, "--corpus-format", "pipes", "-o", folder / "model")


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commands", nargs="+", choices=SIZES, default=list(SIZES))
    commands = parser.parse_args().commands
    with scratch_folder(WORK) as folder:
        if "extract" in commands:
            train_model(folder)
        rows = [row for command in commands for row in rows_of(command, folder)]
    header = ["", "", "N", "CPU s at N", "at 10N", "GB at N", "at 10N", "growth"]
    show(f"The cost of {LINES} lines, less start-up", header, rows)


if __name__ == "__main__":
    main()
