"""How well the English analysers tell a noun from a verb, in text that they were not trained on.

`tagger_labels.tsv` gives the places of words that WordNet lists as both. They were drawn at random
from the game, HKMA, the car manual, LibreOffice's labels and the held-out fifths of three memories,
and are model-labelled. The even rows are dev and the odd ones test.
"""

import argparse
import csv
import json
from functools import cache
from pathlib import Path

import numpy as np

from constraint_extractor.corpus.analysed import Analysed
from constraint_extractor.formats.files import read_lines

from .data import SHARED, show

LABELS = Path(__file__).with_name("tagger_labels.tsv")


@cache
def sources(name: str) -> list[str]:
    lines = read_lines(SHARED / "data" / name)
    if name.endswith(".jsonl"):
        return [json.loads(line)["src"] for line in lines]
    return [line.partition("\t")[0] for line in lines]


def labelled(part: str) -> list[dict[str, str]]:
    with LABELS.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))[part == "test" :: 2]


def tags_of(analyser: str, rows: list[dict[str, str]]) -> list[str]:
    text = Analysed.of(analyser, [sources(row["file"])[int(row["line"]) - 1] for row in rows])
    return [
        next(text.tags[form] for _, end, form in text.line_tokens(n) if end > int(row["start"]))
        for n, row in enumerate(rows)
    ]


def scores(tags: list[str], rows: list[dict[str, str]]) -> list[str]:
    is_tagged_verb, is_undecided = np.isin(tags, ["VERB", "AUX"]), np.isin(tags, ["X"])
    is_verb = np.array([row["class"] == "verb" for row in rows])
    opens = np.array([row["opens"] == "yes" for row in rows])
    is_right = (is_tagged_verb == is_verb) & ~is_undecided
    groups = (is_verb & opens, ~is_verb & opens, is_verb & ~opens, ~is_verb & ~opens)
    is_wrong = ~is_right & ~is_undecided
    return [
        *(f"{is_right[group].sum()} of {group.sum()}" for group in groups),
        *(f"{100 * marks.mean():.1f}" for marks in (is_undecided, is_wrong)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("analysers", nargs="*", default=["english", "moses"])
    arguments = parser.parse_args()
    rows = labelled(arguments.part)
    groups = ["Opening verbs", "Other openings", "Inner verbs", "Other inner words"]
    show(
        "Words rightly tagged as a verb or as none",
        ["Analyser", *groups, "Undecided, %", "Wrong, %"],
        [[name, *scores(tags_of(name, rows), rows)] for name in arguments.analysers],
    )


if __name__ == "__main__":
    main()
