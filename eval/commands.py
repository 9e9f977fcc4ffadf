"""Every command as a whole process, and its Python function alone, on small and large input.

Large is the full Kyoto corpus, or `test` for the commands that work on a test set. The other
domain is Tanaka's 50,000 everyday sentences. Analyses and aligners are in the cache already, as
they are after `train`, except for new text. The term model is Kyoto's.
"""

import argparse
import random
import sys
import time
from collections import deque
from functools import cache
from itertools import islice
from pathlib import Path

import constraint_extractor as ce
from constraint_extractor.formats.files import read_lines
from constraint_extractor.formats.writing import write_lines

from .data import KYOTO, PLAIN_MODEL, SHARED, WORK, kyoto_model, kyoto_pairs, pairs_of, show, split
from .timing import COMMAND, timed

MODEL, LEXICON = WORK / "kyoto-terms", KYOTO / "lexicon-half.tsv"


def seconds(function) -> float:
    start = time.perf_counter()
    result = function()
    if hasattr(result, "__next__"):
        deque(result, 0)
    return time.perf_counter() - start


def jobs(src: Path, tgt: Path, model: ce.TermModel, lexicon: ce.Glossary) -> dict:
    """Each command's arguments and its function."""
    text = ["--src", src, "--tgt", tgt]

    def pairs():
        return zip(read_lines(src), read_lines(tgt))

    return {
        "extract": (["extract", MODEL, *text], lambda: ce.extract(model, pairs())),
        "extract, source only": (
            ["extract", MODEL, "--src", src],
            lambda: ce.extract_from_source(model, read_lines(src)),
        ),
        "constrain": (
            ["constrain", "--glossary", LEXICON, "--src", src],
            lambda: ce.constrain(lexicon, read_lines(src)),
        ),
        "label": (["label", "--glossary", LEXICON, *text], lambda: ce.label(lexicon, pairs())),
        "constrain, new text": (
            ["constrain", "--glossary", LEXICON, "--src", src, "--cache-dir", WORK / "empty"],
            lambda: ce.constrain(lexicon, read_lines(src), cache=ce.Cache(None)),
        ),
        "label, new text": (
            ["label", "--glossary", LEXICON, *text, "--cache-dir", WORK / "empty"],
            lambda: ce.label(lexicon, pairs(), cache=ce.Cache(None)),
        ),
        "augment": (["augment", *text], lambda: ce.augment(pairs())),
        "align": (["align", *text], lambda: ce.align_corpus(pairs()).pharaoh()),
        "missing-words": (["missing-words", *text], lambda: ce.missing_words(pairs())[0]),
    }


def test_set_jobs(src: Path, tgt: Path, model: ce.TermModel) -> dict:
    sources, references = list(read_lines(src)), list(read_lines(tgt))
    output = [
        " ".join(random.Random(0).sample(words, len(words))) for words in map(str.split, references)
    ]
    write_lines(WORK / "shuffled", output)
    test = ce.TestSet({"": output}, [references], sources=sources)
    flags = ["--hyp", WORK / "shuffled", "--ref", tgt]
    return {
        "score translations": (["score", "translations", *flags], test.score),
        "report": (
            ["report", "--model", MODEL, "--src", src, *flags],
            lambda: ce.write_report(WORK / "r.html", model=model, test=test),
        ),
        "translate": (
            ["translate", PLAIN_MODEL, "--src", src],
            lambda: translator().translate_all(sources),
        ),
    }


@cache
def translator():
    from fairseq_plugin import Translator

    return Translator(PLAIN_MODEL)


def files(name: str, pairs) -> list[Path]:
    for code, lines in zip(("ja", "en"), zip(*pairs)):
        write_lines(WORK / f"{name}.{code}", lines)
    return [WORK / f"{name}.ja", WORK / f"{name}.en"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", default=["small", "other", "large"])
    parser.add_argument("--pairs", type=int, help="of Kyoto, for the large column")
    arguments = parser.parse_args()
    model, lexicon = kyoto_model(), ce.read_glossary(LEXICON)
    model.save(MODEL)
    tanaka = [
        (a.replace(" ", ""), b)
        for a, b in zip(*(read_lines(SHARED / f"data/tanaka/train.{c}") for c in ("ja", "en")))
    ]
    test = pairs_of(split("test"))
    inputs = {
        "small": (test[:10], test[:10]),
        "other": (tanaka, tanaka[:500]),
        "large": (kyoto_pairs(arguments.pairs), test),
    }
    columns = {}
    for size in arguments.sizes:
        corpus, test_set = files("corpus", inputs[size][0]), files("test-set", inputs[size][1])
        ce.align_corpus(zip(*map(read_lines, corpus)))
        columns[size] = {}
        for name, (command, function) in (
            jobs(*corpus, model, lexicon) | test_set_jobs(*test_set, model)
        ).items():
            if size == "small":
                seconds(function)  # loads the kernels
            columns[size][name] = f"{timed(*COMMAND, *command).wall:.1f} / {seconds(function):.2f}"
        print(size, columns[size], file=sys.stderr)
    names = next(iter(columns.values()))
    show(
        "Seconds: whole process / function",
        ["", *columns],
        [[n, *(c[n] for c in columns.values())] for n in names],
    )

    entries = [ce.Entry(f"{e.src}{n or ''}", e.tgt) for n in range(5) for e in lexicon.entries]
    ce.write_glossary(WORK / "large.tsv", ce.Glossary("ja", "en", list(islice(entries, 100_000))))
    rows = [
        ["glossary, TSV", timed(*COMMAND, "glossary", MODEL).wall],
        [
            "constrain, 100,000 entries, 10 lines",
            timed(
                *COMMAND,
                "constrain",
                "--glossary",
                WORK / "large.tsv",
                "--src",
                files("corpus", test[:10])[0],
            ).wall,
        ],
        ["--help", timed(*COMMAND, "--help").wall],
    ]
    show("Whole process", ["", "seconds"], [[name, f"{value:.2f}"] for name, value in rows])


if __name__ == "__main__":
    main()
