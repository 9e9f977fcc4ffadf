"""Fit the ranker's weights on dev data, and show what each feature is worth.

The weights maximise the expected gain of a choice that is drawn by the softmax of the scores. A
candidate's gain is its chrF++ less a share of its TER. Those hardly notice a doubled word or a lost
one, and a reader does, so these cost extra.
"""

import argparse
from typing import NamedTuple

import numpy as np
import torch
from sacrebleu.metrics import CHRF, TER

from constraint_extractor.search.weights import RANKER_WEIGHTS, Features
from constraint_extractor.translation.candidates import Proposals
from constraint_extractor.translation.ranking import Candidate, Ranker

from .data import show
from .dev_sets import DevSet, dev_sets

_TER_SHARE = 0.7
_READING_COSTS = Features(model=0, hinted=0, shorter=0, lost_words=2.0, blemishes=15.0)
_LONGEST_COUNTED = 30  # words; a longer line counts no more
_WEIGHT_DECAY = 1.0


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
    ranker = pipeline.sentences.drafter.ranker = RecordingRanker(pipeline.engine, pipeline.languages[1])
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
    rows = [(choice, len(own)) for own in sets.values() for choice in own]
    shape = len(rows), max(len(choice.chrf) for choice, _ in rows)
    features, gains = torch.zeros(*shape, len(used)), torch.zeros(shape)
    absent = torch.full(shape, -torch.inf)
    for k, (choice, set_size) in enumerate(rows):
        gain = choice.chrf - _TER_SHARE * choice.ter - choice.features @ _READING_COSTS
        gain = (gain - gain.mean()) * min(choice.length, _LONGEST_COUNTED) / set_size
        features[k, : len(gain)] = torch.tensor(choice.features * used)
        gains[k, : len(gain)], absent[k, : len(gain)] = torch.tensor(gain), 0.0
    weights = torch.zeros(len(used), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        expected = ((features @ weights + absent).softmax(1) * gains).sum()
        (value := _WEIGHT_DECAY * weights @ weights - expected).backward()
        return value

    optimiser.step(loss)
    found = weights.detach().numpy()
    return found / (found[0] + found[1])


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
