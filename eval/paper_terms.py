"""Table 2 of Sawada and Oda (2022), with the paper's recipe and with our defaults.

With no arguments it runs on Kyoto. Holders of ASPEC and WAT's term lists rerun the paper itself:

    python -m eval.paper_terms --aspec ASPEC-JE --lists LISTS

LISTS holds dev.ja, dev.en, devtest.ja, devtest.en, test.ja and test.en.
"""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

from constraint_extractor import Cache, Wanted, Workers, read_corpus, read_labelled, score_terms
from constraint_extractor.corpus.shards import analyse_corpus
from constraint_extractor.records import Sentence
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
VARIANTS: dict[str, dict] = {
    "default": {},
    "mask inside the recursion": {"masking": "inside"},
    "no mask": {"masking": "none"},
    "an unaligned word keeps its label": {"unaligned_free": False},
    "B and I must match exactly": {"boundary_free": False},
    "any POS seen": {"free_pos": True},
    "gamma is only the mask": {"weighted": False},
    "EM from uniform emissions": {"anchored": False},
}
HEADER = ["", "en P", "en R", "en F1", "ja P", "ja R", "ja F1"]


@dataclass(frozen=True)
class Experiment:
    """A corpus with its labelled sentences."""

    job: Job
    seed: list[Sentence]
    dev: list[Sentence]
    test: list[Sentence]

    def rows(self, recipe: HmmRecipe, gold: list[Sentence]) -> list[list]:
        """Each stage's name, and its scores on `gold`."""
        seed, dev, scored = (
            Labelled.of(sentences, PAPER_ANALYSERS, self.job.cache)
            for sentences in (self.seed, self.dev, gold)
        )
        sides, rows = scored.shard.load(), []
        for stage in train_stages(self.job, seed, dev, recipe):
            counts = score_terms(gold, stage.extractor.find(*sides).sentences(*sides))
            row: list = [stage.name]
            for side in (counts["tgt"], counts["src"]):
                row += [side.precision, side.recall, side.f1]
            rows.append(row)
        return rows

    def last_scores(self, recipe: HmmRecipe, gold: list[Sentence]) -> list[float]:
        """Those of the last stage."""
        return self.rows(recipe, gold)[-1][1:]


def load(arguments: argparse.Namespace) -> Experiment:
    """ASPEC if it is given, and else Kyoto."""
    if aspec := arguments.aspec:
        pairs = read_corpus(aspec / "train" / "train-1.txt", Wanted("ja", "en")).pairs
        splits = []
        for name in ("dev", "devtest", "test"):
            lists = [arguments.lists / f"{name}.{code}" for code in ("ja", "en")]
            splits.append(read_labelled([aspec / name / f"{name}.txt", *lists]))
    else:
        pairs, splits = kyoto_pairs(arguments.pairs), list(map(split, ("seed", "dev", "test")))
    job = Job(analyse_corpus(pairs, PAPER_ANALYSERS, Workers(), Cache()), Workers(), Cache())
    return Experiment(job, *splits)


def main() -> None:
    """Print the table that the options ask for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--aspec", type=Path)
    parser.add_argument("--lists", type=Path)
    parser.add_argument("--pairs", type=int, help="use only the first so many of Kyoto")
    parser.add_argument("--variants", action="store_true", help="compare the open choices on dev")
    parser.add_argument("--giza", action="store_true", help="compare the two aligners in the loop")
    arguments = parser.parse_args()
    experiment = load(arguments)

    if arguments.variants:
        rows = [
            [name, *experiment.last_scores(HmmRecipe(rounds=1, **change), experiment.dev)]
            for name, change in VARIANTS.items()
        ]
        show("One round of hmm-aligned, on dev", HEADER, rows)
    elif arguments.giza:
        with_giza = replace(experiment, job=replace(experiment.job, giza=True))
        rows = [
            [name, *each.last_scores(HmmRecipe(), each.test)]
            for name, each in (("built-in", experiment), ("GIZA++", with_giza))
        ]
        show("hmm-aligned, on test", HEADER, rows)
    else:
        ours = experiment.rows(HmmRecipe(), experiment.test)
        show("Our defaults, on test", HEADER, ours)
        show("The paper's recipe, on test", HEADER, experiment.rows(PAPER, experiment.test))
        corpus = "ASPEC" if arguments.aspec else "ASPEC, another corpus"
        printed = [[row[0], *scores] for row, scores in zip(ours, IN_THE_PAPER)]
        show(f"As printed in the paper ({corpus})", HEADER, printed)


if __name__ == "__main__":
    main()
