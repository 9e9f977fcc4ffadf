"""Table 2 of Sawada and Oda (2022), with the paper's recipe and with our defaults.

With no arguments it runs on Kyoto. Holders of ASPEC and WAT's term lists rerun the paper itself:

    python -m eval.paper_terms --aspec ASPEC-JE --lists LISTS

LISTS holds dev.ja, dev.en, devtest.ja, devtest.en, test.ja and test.en.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from constraint_extractor import Cache, Wanted, Workers, read_corpus, read_labelled, score_terms
from constraint_extractor.corpus.shards import analyse_corpus
from constraint_extractor.terms.hmm.training import train_stages
from constraint_extractor.terms.job import Job
from constraint_extractor.terms.settings import PAPER, HmmRecipe
from constraint_extractor.terms.spans import Labelled

from .data import PAPER_ANALYSERS, kyoto_pairs, show, split

IN_THE_PAPER = [  # English, then Japanese
    (54.8, 40.8, 46.8, 64.9, 54.4, 59.2),
    (55.1, 46.6, 50.5, 53.9, 52.1, 53.0),
    (57.9, 49.3, 53.3, 54.0, 53.8, 53.9),
    (59.0, 50.0, 54.1, 55.0, 56.0, 55.5),
]
VARIANTS = {
    "default": {},
    "mask inside the recursion": {"masking": "inside"},
    "no mask": {"masking": "none"},
    "an unaligned word keeps its label": {"unaligned_free": False},
    "B and I must match exactly": {"boundary_free": False},
    "any POS seen": {"free_pos": True},
    "gamma is only the mask": {"weighted": False},
    "EM from uniform emissions": {"anchored": False},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--aspec", type=Path)
    parser.add_argument("--lists", type=Path)
    parser.add_argument("--pairs", type=int, help="use only the first so many of Kyoto")
    parser.add_argument("--variants", action="store_true", help="compare the open choices on dev")
    parser.add_argument("--giza", action="store_true", help="compare the two aligners in the loop")
    arguments = parser.parse_args()
    if aspec := arguments.aspec:
        pairs = read_corpus(aspec / "train" / "train-1.txt", Wanted("ja", "en")).pairs
        splits = [
            read_labelled(
                [
                    aspec / name / f"{name}.txt",
                    *(arguments.lists / f"{name}.{code}" for code in ("ja", "en")),
                ]
            )
            for name in ("dev", "devtest", "test")
        ]
    else:
        pairs, splits = kyoto_pairs(arguments.pairs), list(map(split, ("seed", "dev", "test")))
    job = Job(analyse_corpus(pairs, PAPER_ANALYSERS, Workers(), Cache()), Workers(), Cache())
    seed, dev, test = (Labelled.of(each, PAPER_ANALYSERS, job.cache) for each in splits)

    def rows(
        job: Job, recipe: HmmRecipe, data: Labelled = test, gold: list = splits[2]
    ) -> list[list]:
        found, sides = [], data.shard.load()
        for stage in train_stages(job, seed, dev, recipe):
            counts = score_terms(gold, stage.extractor.find(*sides).sentences(*sides))
            found.append(
                [
                    stage.name,
                    *(
                        v
                        for c in (counts["tgt"], counts["src"])
                        for v in (c.precision, c.recall, c.f1)
                    ),
                ]
            )
        return found

    header = ["", "en P", "en R", "en F1", "ja P", "ja R", "ja F1"]
    if arguments.variants:
        last = (
            rows(job, replace(HmmRecipe(rounds=1), **change), dev, splits[1])[-1]
            for change in VARIANTS.values()
        )
        show(
            "One round of hmm-aligned, on dev",
            header,
            [[name, *row[1:]] for name, row in zip(VARIANTS, last)],
        )
    elif arguments.giza:
        both = {"built-in": job, "GIZA++": replace(job, giza=True)}
        show(
            "hmm-aligned, on test",
            header,
            [[name, *rows(each, HmmRecipe())[-1][1:]] for name, each in both.items()],
        )
    else:
        ours = rows(job, HmmRecipe())
        show("Our defaults, on test", header, ours)
        show("The paper's recipe, on test", header, rows(job, PAPER))
        corpus = "ASPEC" + ", another corpus" * (not aspec)
        show(
            f"As printed in the paper ({corpus})",
            header,
            [[row[0], *each] for row, each in zip(ours, IN_THE_PAPER)],
        )


if __name__ == "__main__":
    main()
