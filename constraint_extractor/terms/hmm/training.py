"""The training of Sawada and Oda (2022): supervised, then EM, then rounds of Algorithm 1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...align.aligner import train_aligner
from ...align.words import Labels, Part, Words
from ...corpus.cache import Cache, Stored, digest
from ...corpus.shards import Shard
from ...corpus.side import Side
from ..job import Job
from ..settings import HmmRecipe
from ..spans import Labelled, folds, span_f1
from .extractor import HmmExtractor
from .gamma import CUES, KINDS, ShardViews, Views, look_across, mask, weigh
from .lattice import NO_GAMMA, Parameters, spans_of
from .model import Inventory, TermHmm, estimate, uniform_emissions

_WORD_PRIOR = 0.2
_CORPUS_WEIGHT = 0.3  # however frequent a word, the corpus counts as this many seed tokens of it
_FOLDS = 5


@dataclass(frozen=True)
class Stage:
    """The model after one step of the paper, with its F1 on dev: (epochs, 2), from epoch 0."""

    name: str
    extractor: HmmExtractor
    curve: np.ndarray


@dataclass(frozen=True)
class _Fitted:
    hmm: TermHmm
    curve: np.ndarray


def train_stages(job: Job, seed: Labelled, dev: Labelled, recipe: HmmRecipe) -> Iterator[Stage]:
    """The rows of the paper's Table 2, one after another."""
    key = digest(job.key, recipe, seed.key, dev.key)
    languages = [_Language(k, job, seed, dev, recipe) for k in (0, 1)]
    plain = [Part(shard) for shard in job.shards]
    aligner = train_aligner(plain, job.workers, job.cache).load()
    no_weights = np.zeros((2, 0, CUES, 3), np.float32)
    models = [language.supervised() for language in languages]
    extractor = HmmExtractor(models[0].hmm, models[1].hmm, aligner, False, no_weights)
    yield Stage("supervised", extractor, np.stack([model.curve for model in models], axis=1))

    views: Sequence[Stored[ShardViews] | None] = [None] * len(job.shards)
    dev_gammas = [NO_GAMMA, NO_GAMMA]
    for number in range(recipe.rounds + 1):
        key = digest(key, number)
        if number:
            tag = partial(_tag, extractor.src, extractor.tgt, key, job.cache)
            stored, parts = job.align(list(job.workers.map(tag, job.shards, "tagging")))
            extractor = replace(extractor, aligner=stored.load(), aligns_triples=True)
            if recipe.weighted:
                weights = _fit_cue_weights(extractor, languages, seed)
                extractor = replace(extractor, cue_weights=weights)
            views = list(job.workers.map(partial(_look, extractor, job.cache), parts, "linking"))
            dev_gammas = extractor.gammas(extractor.look(*dev.shard.load())[1])
        for k, language in enumerate(languages):
            start = models[k] if number or recipe.anchored else language.uniform(models[k])
            weights = extractor.cue_weights[k]
            fit = partial(language.em, start, views, weights, dev_gammas[k])
            models[k] = job.cache.get(_Fitted, digest(key, k), fit).load()
        extractor = replace(extractor, src=models[0].hmm, tgt=models[1].hmm)
        name = f"hmm-aligned, round {number}" if number else "hmm"
        yield Stage(name, extractor, np.stack([model.curve for model in models], axis=1))


class _Language:
    """The training of one side's HMM: 0 is the source, 1 the target."""

    def __init__(self, k: int, job: Job, seed: Labelled, dev: Labelled, recipe: HmmRecipe) -> None:
        self.k, self.job, self.recipe = k, job, recipe
        self.seed, self.labels = seed.shard.load()[k], seed.labels()[k]
        self.dev, self.dev_spans = dev.shard.load()[k], (dev.terms.src, dev.terms.tgt)[k]
        self.sides = [(shard.src, shard.tgt)[k] for shard in job.shards]
        forms = job.workers.map(_describe, self.sides, "listing words")
        self.inventory = Inventory.of([Inventory.describe(self.seed), *forms])
        self.counts = self.inventory.count(self.seed, self.labels)

    def supervised(self) -> _Fitted:
        hmm = estimate(self.inventory, self.counts, _WORD_PRIOR)
        return _Fitted(hmm, np.array([self.score(hmm, NO_GAMMA)]))

    def uniform(self, supervised: _Fitted) -> _Fitted:
        free_pos = self.recipe.free_pos
        omega = uniform_emissions(self.inventory, free_pos)
        return replace(supervised, hmm=replace(supervised.hmm, omega=omega, free_pos=free_pos))

    def score(self, hmm: TermHmm, gamma: np.ndarray) -> float:
        return span_f1(spans_of(hmm.tag(self.dev, gamma)), self.dev_spans)

    def em(
        self,
        start: _Fitted,
        views: Sequence[Stored[ShardViews] | None],
        weights: np.ndarray,
        dev_gamma: np.ndarray,
    ) -> _Fitted:
        """Algorithm 1, or with no views plain EM. Returns the epoch that is best on dev."""
        recipe, workers, hmm = self.recipe, self.job.workers, start.hmm
        epochs, curve = [start], [self.score(hmm, dev_gamma)]
        for epoch in range(1, recipe.epochs + 1):
            step = partial(_expect, hmm, recipe, weights, self.k)
            parts = workers.map(step, list(zip(self.sides, views)), f"EM, epoch {epoch}")
            counts = _add_counts(hmm, parts)
            extra = counts.omega * _CORPUS_WEIGHT / (counts.omega.sum(axis=1, keepdims=True) + 1)
            if recipe.anchored:
                hmm = estimate(self.inventory, self.counts, _WORD_PRIOR, extra, recipe.free_pos)
            else:
                hmm = estimate(self.inventory, counts, 0.001, free_pos=recipe.free_pos)
            epochs.append(replace(start, hmm=hmm))
            curve.append(self.score(hmm, dev_gamma))
        earliest = 0 if recipe.anchored else min(1, recipe.epochs)
        return replace(epochs[earliest + int(np.argmax(curve[earliest:]))], curve=np.array(curve))

    def held_out(self) -> list[tuple[np.ndarray, TermHmm]]:
        """For each fold of the seed: its tokens, and the supervised model of the other folds."""
        fold = np.repeat(folds(len(self.seed), _FOLDS), np.diff(self.seed.bounds))
        counts = [self.inventory.count(self.seed, self.labels, fold != k) for k in range(_FOLDS)]
        models = [estimate(self.inventory, each, _WORD_PRIOR) for each in counts]
        return [(fold == k, model) for k, model in enumerate(models)]


def _describe(side: Stored[Side]) -> np.ndarray:
    return Inventory.describe(side.load())


def _tag(src_hmm: TermHmm, tgt_hmm: TermHmm, key: str, cache: Cache, shard: Shard) -> Part:
    def labels() -> Labels:
        return Labels(src_hmm.tag(shard.src.load()), tgt_hmm.tag(shard.tgt.load()))

    return Part(shard, cache.get(Labels, digest(key, shard.key), labels))


def _look(extractor: HmmExtractor, cache: Cache, part: Part) -> Stored[ShardViews]:
    def views() -> ShardViews:
        return extractor.look(*part.shard.load(), part.links.load() if part.links else None)[1]

    return cache.get(ShardViews, part.key, views)


def _expect(
    hmm: TermHmm,
    recipe: HmmRecipe,
    weights: np.ndarray,
    k: int,
    shard: tuple[Stored[Side], Stored[ShardViews] | None],
) -> tuple[np.ndarray, Parameters]:
    """A shard's expected counts, with the emissions cut down to the entries that it has."""
    side, stored = shard
    gamma = NO_GAMMA
    if stored:
        views: Views = getattr(stored.load(), ("src", "tgt")[k])
        gamma = weigh(views.cues, weights)
        if recipe.masking != "none":
            gamma *= mask(views, recipe.unaligned_free, recipe.boundary_free)
    counts = hmm.expect(side.load(), gamma, recipe.masking == "after")[0]
    entries = np.flatnonzero(counts.omega.any(axis=1))
    return entries, counts._replace(omega=counts.omega[entries])


def _add_counts(hmm: TermHmm, parts: Iterator[tuple[np.ndarray, Parameters]]) -> Parameters:
    psi, tau, omega = map(np.zeros_like, hmm.parameters)
    for entries, counts in parts:
        psi += counts.psi
        tau += counts.tau
        omega[entries] += counts.omega
    return Parameters(psi, tau, omega)


def _fit_cue_weights(
    extractor: HmmExtractor, languages: list[_Language], seed: Labelled
) -> np.ndarray:
    """Scale each (cue, label) until the held-out seed expects it as often as it is there."""
    held_out = [language.held_out() for language in languages]
    sides = seed.shard.load()

    def posteriors(k: int, gamma: np.ndarray = NO_GAMMA) -> np.ndarray:
        return np.sum(
            [m.expect(sides[k], gamma)[1] * fold[:, None] for fold, m in held_out[k]], axis=0
        )

    labels = [np.max([m.tag(sides[k]) * fold for fold, m in held_out[k]], axis=0) for k in (0, 1)]
    links = extractor.aligner.align(*map(Words.of, sides, labels))
    views = look_across(sides, links, labels, [posteriors(0), posteriors(1)])
    weights = np.ones((2, KINDS, CUES, 3), np.float32)
    for k, cues in enumerate((views.src.cues, views.tgt.cues)):
        true = np.eye(3)[languages[k].labels]
        for kind in list(range(KINDS)) * 10:
            observed, expected = np.zeros((2, CUES, 3))
            np.add.at(observed, cues[kind], true)
            np.add.at(expected, cues[kind], posteriors(k, weigh(cues, weights[k])))
            weights[k, kind] *= ((observed + 5) / (expected + 5 * weights[k, kind])) ** 0.6
    return weights
