"""Fit the ranker's weights on dev data, and show what each feature is worth.

It is a logistic regression on pairs of one line's candidates, in which a pair counts by how much
better one of them is. A candidate's gain is its chrF++ less a share of its TER. Those hardly notice
a doubled word or a lost one, and a reader does, so these cost extra.
"""

import argparse
from typing import NamedTuple

import numpy as np
from sacrebleu.metrics import CHRF, TER

from constraint_extractor.search.weights import RANKER_WEIGHTS, Features
from constraint_extractor.translation.candidates import Proposals
from constraint_extractor.translation.ranking import Candidate, Ranker

from .data import show
from .dev_sets import DevSet, dev_sets

_TER_SHARE = 0.7
_READING_COSTS = Features(model=0, hinted=0, shorter=0, lost_words=0.75, blemishes=2.0)
_LONGEST_COUNTED = 30  # words; a longer line counts no more
_NEWTON_STEPS = 30


class Choice(NamedTuple):
    """The candidates of one line."""

    features: np.ndarray  # (candidates, features)
    chrf: np.ndarray
    ter: np.ndarray
    length: int  # of the reference, in words


class RecordingRanker(Ranker):
    """It notes each line's first candidates."""

    recorded: dict[str, tuple[list[str], list[Features]]]

    def features(self, proposals: Proposals, candidates: list[Candidate]) -> list[Features]:
        found = super().features(proposals, candidates)
        texts = [candidate.output.text for candidate in candidates]
        if len(texts) > 1:
            self.recorded.setdefault(proposals.repair.line.source.text, (texts, found))
        return found


def choices_of(data: DevSet) -> list[Choice]:
    pipeline = data.translator.pipeline
    ranker = pipeline.sentences.drafter.ranker = RecordingRanker(
        pipeline.engine, pipeline.languages[1]
    )
    ranker.recorded = {}
    data.translator.translations(data.sentences)
    choices = []
    for sentence in data.sentences:
        if sentence.src in ranker.recorded:
            texts, features = ranker.recorded.pop(sentence.src)
            chrf, ter = (
                np.array([metric.sentence_score(text, [sentence.tgt]).score for text in texts])
                for metric in (CHRF(word_order=2), TER())
            )
            choices.append(Choice(np.array(features, float), chrf, ter, len(sentence.tgt.split())))
    return choices


def fit(sets: dict[str, list[Choice]], used: np.ndarray) -> np.ndarray:
    """The weights of the `used` features, scaled so that those of the two sources add up to 1."""
    differences, margins = [], []  # for each pair, of the better candidate over the worse
    for choices in sets.values():
        for choice in choices:
            gain = choice.chrf - _TER_SHARE * choice.ter - choice.features @ _READING_COSTS
            better, worse = np.nonzero(gain[:, None] > gain)
            share = min(choice.length, _LONGEST_COUNTED) / len(choices) / len(gain)
            differences.append((choice.features[better] - choice.features[worse]) * used)
            margins.append(share * (gain[better] - gain[worse]))
    x, importance = np.concatenate(differences), np.concatenate(margins)
    weights = np.zeros(len(used))
    for _ in range(_NEWTON_STEPS):
        wrong = 1 / (1 + np.exp(x @ weights))  # the chance of choosing the worse
        gradient = x.T @ (importance * wrong) - weights
        curvature = (x.T * (importance * wrong * (1 - wrong))) @ x + np.eye(len(used))
        weights += np.linalg.solve(curvature, gradient)
    return weights / (weights[0] + weights[1])


def row_for(name: str, sets: dict[str, list[Choice]], weights: np.ndarray) -> list:
    """The means over the sets of what the weights choose: chrF++, TER, and the readers' faults."""
    means = []
    for choices in sets.values():
        best = [int((choice.features @ weights).argmax()) for choice in choices]
        scores = [(choice.chrf[k], choice.ter[k]) for choice, k in zip(choices, best)]
        faults = [100 * (choice.features[k, -2:] > 0) for choice, k in zip(choices, best)]
        lengths = [choice.length for choice in choices]
        means.append([*np.average(scores, 0, lengths), *np.mean(faults, 0)])
    return [name, *np.mean(means, 0).tolist(), " ".join(f"{weight:.2f}" for weight in weights)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=400, help="of each set")
    sets = {data.name: choices_of(data) for data in dev_sets(parser.parse_args().lines, ["--fast"])}
    names = np.array(Features._fields)
    rows = [row_for("shipped", sets, np.array(RANKER_WEIGHTS))]
    rows.append(row_for("fitted", sets, fit(sets, names != "")))
    rows += [row_for(f"without {name}", sets, fit(sets, names != name)) for name in names]
    header = ["", "chrF++", "TER", "lose a word, %", "have a blemish, %", " ".join(names)]
    show(f"{sum(map(len, sets.values())):,} lines with a choice", header, rows)


if __name__ == "__main__":
    main()
