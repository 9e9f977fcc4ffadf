"""The pair model on test with a full, a small and no seed; with --ablation, its features on dev."""

import argparse
from dataclasses import replace

import numpy as np

from constraint_extractor import Sentence, Term, score_terms
from constraint_extractor.align.corpus import Aligned
from constraint_extractor.hashing import hash_strings
from constraint_extractor.missing.detection import find_candidates
from constraint_extractor.terms.hmm.labels import BEGIN, INSIDE
from constraint_extractor.terms.hmm.model import Inventory, estimate
from constraint_extractor.terms.job import Job
from constraint_extractor.terms.joint.training import Examples, collect_evidence, fit_scorer
from constraint_extractor.terms.settings import Settings
from constraint_extractor.terms.spans import Labelled, TermSpans, folds, span_f1
from constraint_extractor.terms.training import train

from .data import DEFAULT_ANALYSERS, PAPER_ANALYSERS, kyoto_job, kyoto_pairs, show, split

GROUPS = {
    "links": "word alignment",
    "corpus": "counts, Dice and alignment consistency over the corpus",
    "seed": "the seed's memory",
    "sound": "readings and loanwords",
    "termhood": "termhood (C-value, free boundaries)",
    "layout": "headings, brackets and capitals over the corpus",
    ("links", "corpus", "sound", "termhood", "layout"): "all of these but the seed's memory",
}


def unseen(sentences: list[Sentence]) -> list[Sentence]:
    """Without the pairs that the seed has, in any case."""

    def pair(term: Term) -> tuple[str, str]:
        return (term.src or "").lower(), (term.tgt or "").lower()

    seen = {pair(term) for sentence in split("seed") for term in sentence.terms}
    return [
        replace(sentence, terms=tuple(term for term in sentence.terms if pair(term) not in seen))
        for sentence in sentences
    ]


def scores(gold: list[Sentence], found: list[Sentence]) -> list[float]:
    """F1 of each side; then the pairs' precision, recall and F1."""
    counts = score_terms(gold, found)
    pairs = counts["pair"]
    return [counts["src"].f1, counts["tgt"].f1, pairs.precision, pairs.recall, pairs.f1]


def results(name: str, paper_analysers: bool) -> None:
    settings = {
        "full seed": (split("seed"), split("dev")),
        "200 seed sentences, no dev": (split("seed")[:200], None),
        "no seed": (None, None),
    }
    runs = [(title, DEFAULT_ANALYSERS, *data) for title, data in settings.items()]
    runs += [
        ("full seed, Moses and spaCy", PAPER_ANALYSERS, *settings["full seed"])
    ] * paper_analysers
    rows, unseen_rows, calibration = [], [], []
    for title, analysers, seed, dev in runs:
        job = kyoto_job(analysers)
        extractor = train(kyoto_pairs(), seed, dev, Settings("ja", "en", *analysers)).extractor
        data = Labelled.of(split(name), analysers, job.cache)
        sides = data.shard.load()
        found = list(extractor.find(*sides).sentences(*sides))
        rows.append([title, *scores(split(name), found)])
        unseen_rows.append([title, *scores(unseen(split(name)), unseen(found))])
        if not calibration:
            finds = extractor.find(*sides, 0)
            right, bands = finds.among(data.terms), np.minimum(finds.confidence * 5, 4).astype(int)
            calibration = [
                [
                    f"{k / 5}-{(k + 1) / 5}",
                    np.sum(bands == k),
                    100 * finds.confidence[bands == k].mean(),
                    100 * right[bands == k].mean(),
                ]
                for k in range(5)
            ]
    header = ["", "ja F1", "en F1", "pair P", "pair R", "pair F1"]
    show(f"The pair model, on {name}", header, rows)
    new, every = (sum(len(s.terms) for s in each) for each in (unseen(split(name)), split(name)))
    show(f"Only the pairs that the full seed lacks: {new:,} of {every:,}", header, unseen_rows)
    show("Calibration, full seed", ["confidence", "pairs", "mean, %", "right, %"], calibration)


def with_hmm_posteriors(seed: Labelled, examples: Examples, held_out: bool) -> Examples:
    features = dict(examples.features)
    for k, (labelled, labels, side) in enumerate(
        zip(seed.shard.load(), seed.labels(), examples.found.sides)
    ):
        inventory = Inventory.of([Inventory.describe(labelled)])
        fold = np.repeat(folds(len(labelled), 5), np.diff(labelled.bounds))
        posteriors = np.zeros((len(side.tokens) + 1, 3))
        for used in [fold != n for n in range(5)] if held_out else [None]:
            rows = np.flatnonzero(~used) if held_out else np.arange(len(side.tokens))
            posteriors[rows] = estimate(
                inventory, inventory.count(labelled, labels, used), 0.2
            ).expect(side)[1][rows]
        start, end = examples.found.places[:, 2 * k : 2 * k + 2].T
        features[f"hmm: begins {k}"], features[f"hmm: goes on {k}"] = (
            posteriors[start, BEGIN],
            posteriors[end, INSIDE],
        )
        features[f"hmm: last {k}"] = posteriors[end - 1, 1:].sum(axis=1)
    return replace(examples, features=features)


def without_missing_edges(job: Job, finds: TermSpans, seed: Labelled, dev: Labelled) -> TermSpans:
    """Without the terms that start or end with a missing word, unless a seed term does so."""
    stored, parts = job.align()
    missing = hash_strings(
        [c.word for c in find_candidates(Aligned(list(parts), stored.load(), job.workers))]
    )
    seed_words, dev_words = (
        side.forms.word[side.tokens] for side in (seed.shard.tgt.load(), dev.shard.tgt.load())
    )
    kept = np.ones(len(finds.tgt), bool)
    for edge in (0, 1):
        kept &= ~np.isin(
            dev_words[finds.tgt[:, edge] - edge],
            np.setdiff1d(missing, seed_words[seed.terms.tgt[:, edge] - edge]),
        )
    return finds[kept]


def ablation(sentences: int | None) -> dict[str, float]:
    job = kyoto_job()
    seed = Labelled.of(split("seed")[:sentences], DEFAULT_ANALYSERS, job.cache)
    dev = Labelled.of(split("dev"), DEFAULT_ANALYSERS, job.cache)
    evidence = collect_evidence(job, seed)
    known, new = evidence.seed, evidence.examples(dev)

    def found(known: Examples = known, new: Examples = new, second_round: bool = True) -> TermSpans:
        return fit_scorer(known, new, job.workers, second_round).choose(
            new.found, new.features, None
        )

    runs = {"the pair model": found()}
    for group, title in GROUPS.items():
        kept = {
            name: values for name, values in known.features.items() if not name.startswith(group)
        }
        runs[f"without {title}"] = found(replace(known, features=kept))
    runs["without the second round"] = found(second_round=False)
    runs["with HMM posteriors"] = found(
        with_hmm_posteriors(seed, known, True), with_hmm_posteriors(seed, new, False)
    )
    runs["with no missing word at a term's edge"] = without_missing_edges(
        job, runs["the pair model"], seed, dev
    )
    scores = {name: 100 * span_f1(finds.rows, dev.terms.rows) for name, finds in runs.items()}
    return scores | {
        "true pairs among the candidates, %": 100
        * new.found.pairs.among(dev.terms).sum()
        / len(dev.terms.src)
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ablation", action="store_true")
    parser.add_argument("--split", default="test")
    parser.add_argument(
        "--paper-analysers", action="store_true", help="add a row with Moses and spaCy"
    )
    arguments = parser.parse_args()
    if arguments.ablation:
        full, small = ablation(None), ablation(200)
        show(
            "Pair F1 on dev",
            ["", "full seed", "200 sentences"],
            [[n, full[n], small[n]] for n in full],
        )
    else:
        results(arguments.split, arguments.paper_analysers)
