"""The training of Sawada and Oda (2022): supervised, then EM, then rounds of Algorithm 1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product

import numpy as np

from ...align.aligner import Aligner, train_aligner
from ...align.words import Labels, Part, Words
from ...corpus.cache import Cache, Stored, digest
from ...corpus.shards import Shard
from ...corpus.side import Side
from ..job import Job
from ..settings import HmmRecipe
from ..spans import Labelled, folds, span_f1
from .extractor import HmmExtractor
from .gamma import CUES, KINDS, Projections, mask, project, weigh
from .labels import LABELS, spans_of
from .lattice import NO_GAMMA, Parameters
from .model import Inventory, TermHmm, estimate, uniform_emissions

_WORD_PRIOR = 0.2  # see `estimate`
_UNANCHORED_WORD_PRIOR = 0.001
_CORPUS_WEIGHT = 0.3  # however frequent a word, the corpus counts as this many seed tokens of it
_FOLDS = 5
_SCALING_ROUNDS, _SCALING_STEP, _SCALING_PRIOR = 10, 0.6, 5  # of fitting the cues' weights
_SIDES = ("src", "tgt")


@dataclass(frozen=True)
class Stage:
    """The model after one step of the paper, with its F1 on dev: (epochs, 2), from epoch 0."""

    name: str
    extractor: HmmExtractor
    curve: np.ndarray


@dataclass(frozen=True)
class _Fitted:
    hmm: TermHmm
    curve: np.ndarray  # (epochs + 1) F1 on dev


def train_stages(job: Job, seed: Labelled, dev: Labelled, recipe: HmmRecipe) -> Iterator[Stage]:
    """The rows of the paper's Table 2, one after another."""
    key = digest(job.key, recipe, seed.key, dev.key)
    trainers = [_SideTrainer(side, job, seed, dev, recipe) for side in _SIDES]
    aligner = train_aligner([Part(shard) for shard in job.shards], job.workers, job.cache).load()
    no_weights = np.zeros((2, 0, CUES, LABELS), np.float32)
    models = [trainer.supervised() for trainer in trainers]
    extractor = HmmExtractor(models[0].hmm, models[1].hmm, aligner, False, no_weights)
    yield Stage("supervised", extractor, np.stack([model.curve for model in models], axis=1))

    projections: Sequence[Stored[Projections] | None] = [None] * len(job.shards)
    dev_gammas = [NO_GAMMA, NO_GAMMA]
    if not recipe.anchored:
        models = [trainer.uniform(model) for trainer, model in zip(trainers, models)]
    for number in range(recipe.rounds + 1):  # round 0 is plain EM
        key = digest(key, number)
        if number:
            tag = partial(_tag, extractor.src, extractor.tgt, key, job.cache)
            stored, parts = job.align(list(job.workers.map(tag, job.shards, "tagging")))
            extractor = replace(extractor, aligner=stored.load(), aligns_triples=True)
            if recipe.weighted:
                weights = _fit_cue_weights(extractor.aligner, trainers)
                extractor = replace(extractor, cue_weights=weights)
            task = partial(_project, extractor, job.cache)
            projections = list(job.workers.map(task, parts, "linking"))
            dev_gammas = extractor.gammas(extractor.project(*dev.shard.load())[1])
        for k, trainer in enumerate(trainers):
            fit = partial(
                trainer.em, models[k].hmm, projections, extractor.cue_weights[k], dev_gammas[k]
            )
            models[k] = job.cache.get(_Fitted, digest(key, k), fit).load()
        extractor = replace(extractor, src=models[0].hmm, tgt=models[1].hmm)
        name = f"hmm-aligned, round {number}" if number else "hmm"
        yield Stage(name, extractor, np.stack([model.curve for model in models], axis=1))


class _SideTrainer:
    """The training of the HMM of one side, "src" or "tgt"."""

    def __init__(
        self, side: str, job: Job, seed: Labelled, dev: Labelled, recipe: HmmRecipe
    ) -> None:
        self.side, self.workers, self.recipe = side, job.workers, recipe
        self.seed: Side = getattr(seed.shard, side).load()
        self.labels = seed.labels()[_SIDES.index(side)]
        self.dev: Side = getattr(dev.shard, side).load()
        self.dev_spans = getattr(dev.terms, side)
        self.corpus: list[Stored[Side]] = [getattr(shard, side) for shard in job.shards]
        forms = job.workers.map(_describe, self.corpus, "listing words")
        self.inventory = Inventory.of([Inventory.describe(self.seed), *forms])
        self.counts = self.inventory.count(self.seed, self.labels)

    def supervised(self) -> _Fitted:
        """The model of the seed alone."""
        hmm = estimate(self.inventory, self.counts, _WORD_PRIOR)
        return _Fitted(hmm, np.array([self._dev_f1(hmm, NO_GAMMA)]))

    def uniform(self, supervised: _Fitted) -> _Fitted:
        """Where the paper starts EM: the seed's transitions, and no preference among words."""
        free_pos = self.recipe.free_pos
        omega = uniform_emissions(self.inventory, free_pos)
        return replace(supervised, hmm=replace(supervised.hmm, omega=omega, free_pos=free_pos))

    def em(
        self,
        hmm: TermHmm,
        projections: Sequence[Stored[Projections] | None],
        cue_weights: np.ndarray,
        dev_gamma: np.ndarray,
    ) -> _Fitted:
        """Algorithm 1, or with no projections plain EM. Returns the epoch that is best on dev."""
        recipe, shards = self.recipe, list(zip(self.corpus, projections))
        epochs = [hmm]
        for epoch in range(1, recipe.epochs + 1):
            e_step = partial(_expect, epochs[-1], recipe, cue_weights, self.side)
            counts = _add_counts(hmm, self.workers.map(e_step, shards, f"EM, epoch {epoch}"))
            epochs.append(self._maximise(counts))
        curve = np.array([self._dev_f1(each, dev_gamma) for each in epochs])
        earliest = 0 if recipe.anchored else min(1, recipe.epochs)
        return _Fitted(epochs[earliest + int(np.argmax(curve[earliest:]))], curve)

    def held_out_labels(self) -> np.ndarray:
        """The seed's labels, each from the model that has not seen its fold."""
        return np.max([hmm.tag(self.seed) * in_fold for in_fold, hmm in self._folds], axis=0)

    def held_out_posteriors(self, gamma: np.ndarray = NO_GAMMA) -> np.ndarray:
        """The same for the probabilities of the labels."""
        parts = [
            hmm.posteriors(self.seed, gamma) * in_fold[:, None] for in_fold, hmm in self._folds
        ]
        return np.sum(parts, axis=0)

    @cached_property
    def _folds(self) -> list[tuple[np.ndarray, TermHmm]]:
        """For each fold of the seed: a mask of its tokens, and the model of the other folds."""
        fold = np.repeat(folds(len(self.seed), _FOLDS), np.diff(self.seed.bounds))
        counts = [self.inventory.count(self.seed, self.labels, fold != k) for k in range(_FOLDS)]
        models = [estimate(self.inventory, each, _WORD_PRIOR) for each in counts]
        return [(fold == k, model) for k, model in enumerate(models)]

    def _maximise(self, counts: Parameters) -> TermHmm:
        free_pos = self.recipe.free_pos
        if not self.recipe.anchored:
            return estimate(self.inventory, counts, _UNANCHORED_WORD_PRIOR, free_pos=free_pos)
        extra = counts.omega * _CORPUS_WEIGHT / (counts.omega.sum(axis=1, keepdims=True) + 1)
        return estimate(self.inventory, self.counts, _WORD_PRIOR, extra, free_pos)

    def _dev_f1(self, hmm: TermHmm, gamma: np.ndarray) -> float:
        return span_f1(spans_of(hmm.tag(self.dev, gamma)), self.dev_spans)


def _describe(side: Stored[Side]) -> np.ndarray:
    return Inventory.describe(side.load())


def _tag(src_hmm: TermHmm, tgt_hmm: TermHmm, key: str, cache: Cache, shard: Shard) -> Part:
    def labels() -> Labels:
        return Labels(src_hmm.tag(shard.src.load()), tgt_hmm.tag(shard.tgt.load()))

    return Part(shard, cache.get(Labels, digest(key, shard.key), labels))


def _project(extractor: HmmExtractor, cache: Cache, part: Part) -> Stored[Projections]:
    def projections() -> Projections:
        links = part.links.load() if part.links else None
        return extractor.project(*part.shard.load(), links)[1]

    return cache.get(Projections, part.key, projections)


def _expect(
    hmm: TermHmm,
    recipe: HmmRecipe,
    cue_weights: np.ndarray,
    side: str,
    shard: tuple[Stored[Side], Stored[Projections] | None],
) -> tuple[np.ndarray, Parameters]:
    """The entries that a shard has, and its expected counts, with emissions for those alone."""
    text, projections = shard
    gamma = NO_GAMMA
    if projections:
        projection = getattr(projections.load(), side)
        gamma = weigh(projection.cues, cue_weights)
        if recipe.masking != "none":
            gamma *= mask(projection, recipe.unaligned_free, recipe.boundary_free)
    counts, _ = hmm.expect(text.load(), gamma, mask_after=recipe.masking == "after")
    entries = np.flatnonzero(counts.omega.any(axis=1))
    return entries, counts._replace(omega=counts.omega[entries])


def _add_counts(hmm: TermHmm, parts: Iterator[tuple[np.ndarray, Parameters]]) -> Parameters:
    psi, tau, omega = map(np.zeros_like, hmm.parameters)
    for entries, counts in parts:
        psi += counts.psi
        tau += counts.tau
        omega[entries] += counts.omega
    return Parameters(psi, tau, omega)


def _fit_cue_weights(aligner: Aligner, trainers: list[_SideTrainer]) -> np.ndarray:
    """Iterative scaling: the held-out seed must expect each (cue, label) as often as it has it."""
    sides = [trainer.seed for trainer in trainers]
    labels = [trainer.held_out_labels() for trainer in trainers]
    links = aligner.align(*map(Words.of, sides, labels))
    projections = project(sides, links, labels, [each.held_out_posteriors() for each in trainers])
    all_weights = np.ones((2, KINDS, CUES, LABELS), np.float32)
    for trainer, weights in zip(trainers, all_weights):
        cues = getattr(projections, trainer.side).cues
        true = np.eye(LABELS)[trainer.labels]
        for _, kind in product(range(_SCALING_ROUNDS), range(KINDS)):
            observed, expected = np.zeros((2, CUES, LABELS))
            np.add.at(observed, cues[kind], true)
            np.add.at(expected, cues[kind], trainer.held_out_posteriors(weigh(cues, weights)))
            ratio = (observed + _SCALING_PRIOR) / (expected + _SCALING_PRIOR * weights[kind])
            weights[kind] *= ratio**_SCALING_STEP
    return all_weights
