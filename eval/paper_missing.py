"""Tables 1-3 and section 4.3 of Takeno, Nagata and Yamamoto (2017), on the Tanaka corpus.

The systems are trained on the first run and kept in eval/work.
"""

import argparse
import json
import sys
from dataclasses import asdict
from itertools import chain
from pathlib import Path

from constraint_extractor import (
    Recipe,
    TestSet,
    missing_words,
    train_translation_model,
    translate,
    write_report,
)
from constraint_extractor.cli.missing_words import describe
from constraint_extractor.formats.files import read_lines
from constraint_extractor.formats.writing import write_lines

from .data import SHARED, WORK, show
from .timing import timed

TANAKA = SHARED / "data" / "tanaka"
TABLE_1 = """'d 'll 'm 's 't " , a about all and are as be could do for get give go going how i if
    in is it like may me of one out please take that the there they to want we will would you can
    have make""".split()
TABLE_2 = [["PBSMT", 32.9, 75.7, 52.0], ["NMT", 36.1, 81.6, 46.6]]
TABLE_3 = {
    "pronoun": (488, 526),
    "determiner": (262, 312),
    "preposition": (192, 270),
    "other": (498, 444),
}


def pairs(name: str) -> list[tuple[str, str]]:
    """One split of the corpus."""
    return list(zip(read_lines(TANAKA / f"{name}.ja"), read_lines(TANAKA / f"{name}.en")))


def lstm(name: str, step: int) -> Path:
    """The folder of an attention LSTM that writes from the left, or with the step -1 backwards."""
    if not (WORK / name / "model.pt").exists():
        corpus = ((src, " ".join(tgt.split(" ")[::step])) for src, tgt in pairs("train"))
        train_translation_model(corpus, WORK / name, Recipe("ja", "en", "lstm", 0, 2500))
    return WORK / name


def main() -> None:
    """Print the tables, and write the report."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--thot-python", default=sys.executable, help="a Python that has sil-machine[thot]"
    )
    parser.add_argument(
        "--phrase-based", type=Path, default=WORK / "tanaka-thot.en", help="or Moses's output"
    )
    arguments = parser.parse_args()
    if not arguments.phrase_based.exists():
        files = (TANAKA / name for name in ("train.ja", "train.en", "test.ja"))
        timed(
            arguments.thot_python,
            "-I",
            Path(__file__).with_name("thot_system.py"),
            *files,
            arguments.phrase_based,
        )
    models, test = (lstm("tanaka-l2r", 1), lstm("tanaka-r2l", -1)), pairs("test")
    sources, references = map(list, zip(*test))
    systems = {
        "PBSMT": list(read_lines(arguments.phrase_based)),
        "NMT": list(translate(models[0], sources)),
    }
    corpus, analysers = [*pairs("train"), *pairs("dev")], ("tokenized-ja", "tokenized")
    found, _ = missing_words(corpus, analysers, test=test, systems=systems, attention_models=models)
    japanese, _ = missing_words(((t, s) for s, t in chain(corpus, test)), analysers[::-1], "ja")

    words = [candidate.word for candidate in found.candidates]
    print("Table 1\n\nEnglish:", *words, "\nJapanese:", *(c.word for c in japanese.candidates))
    absent = [word for word in TABLE_1 if word not in words]
    print(
        f"\nOurs has {len(TABLE_1) - len(absent)} of the paper's {len(TABLE_1)}; it lacks:", *absent
    )
    test_set = TestSet(systems, [references], sources=sources, tokenized=True)
    scores = test_set.score()
    rows = [
        [name, *(scores[name][m].score for m in ("bleu", "ribes", "ter")), *theirs]
        for name, *theirs in TABLE_2
    ]
    show(
        "Table 2; the last three are the paper's, on another corpus",
        ["", *["BLEU", "RIBES", "TER"] * 2],
        rows,
    )
    rows = [
        [name, *(sum(s.classes[name].values()) for s in found.systems.values()), *TABLE_3[name]]
        for name in TABLE_3
    ]
    show(
        "Table 3; the last two are the paper's, on another corpus, as printed",
        ["", *list(systems) * 2],
        rows,
    )
    print(
        "\nIn the paper the class columns are swapped against the totals (PBSMT 1,552, NMT 1,440),"
    )
    print("and the preposition column under NMT does not add up.\n")
    print(*list(describe(found))[len(words) + 3 :], sep="\n")
    write_lines(WORK / "tanaka-missing.json", [json.dumps(asdict(found))])
    write_report(WORK / "tanaka.html", "Tanaka corpus", test=test_set, missing=asdict(found))


if __name__ == "__main__":
    main()
