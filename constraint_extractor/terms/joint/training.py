"""Training the pair model."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...align.links import Links
from ...align.words import Part
from ...corpus.cache import digest
from ...corpus.keys import Tally
from ...errors import InputError
from ...formats.arrays import pack_strings
from ...workers import Workers
from ..job import Job
from ..logistic import fit_logistic
from ..spans import Labelled, TermSpans, folds, pair_up, precision_and_recall, span_f1
from .candidates import Candidates, propose_pairs
from .extractor import SECOND_ROUND, JointExtractor, Proposals, Scorer
from .features import Features, describe_pairs, stack
from .memory import memory_keys, recall, remember, verdicts
from .proposer import Proposer
from .rivals import rival_features
from .statistics import Statistics, Table, count_shard, gather
from .tokens import read_tokens
from .trees import Trees, boost

_MEMORY_FOLDS, _SCORE_FOLDS = 10, 5
_LEAST_TERMS = 5
_FIRST_TREES, _FIRST_RATE = 100, 0.12
_SECOND_TREES, _SECOND_RATE = 300, 0.04
_TREES_PER_POINT = 30  # of the report's curve
_PLATT_PULL = 5.0
_LEAST_SLOPE, _LEAST_THRESHOLD = 0.1, 0.1


@dataclass(frozen=True)
class Examples:
    """Labelled sentences with their candidates and features."""

    found: Candidates
    features: Features
    terms: TermSpans


@dataclass(frozen=True)
class Evidence:
    """All that training takes from the corpus and the seed before any tree is grown."""

    proposals: Proposals
    statistics: Statistics
    memory: Table
    seed: Examples

    def examples(self, data: Labelled) -> Examples:
        """Sentences outside the seed, described as the seed's are."""
        found = self.proposals.candidates(*data.shard.load())
        features = describe_pairs(found, self.statistics) | recall(self.memory, memory_keys(found))
        return Examples(found, features, _paired(data.terms, found.links))


def train_joint(job: Job, seed: Labelled, dev: Labelled | None) -> JointExtractor:
    """Count the seed's kind of phrase over the corpus, and grow the trees."""
    evidence = collect_evidence(job, seed)

    def fit() -> Scorer:
        return fit_scorer(evidence.seed, evidence.examples(dev) if dev else None, job.workers)

    scorer = job.cache.get(Scorer, digest(job.key, seed.key, dev and dev.key), fit)
    return JointExtractor(evidence.proposals, evidence.statistics, evidence.memory, scorer.load())


def collect_evidence(job: Job, seed: Labelled) -> Evidence:
    """Learn which spans to propose, count them over the corpus, and describe the seed's."""
    stored, parts = job.align()
    aligner, (src, tgt) = stored.load(), seed.shard.load()
    tokens = (read_tokens(src, aligner.src), read_tokens(tgt, aligner.tgt))
    links = aligner.links(Part(seed.shard))
    terms = _paired(seed.terms, links)
    proposers, spans = zip(*map(Proposer.train, tokens, (terms.src, terms.tgt)))
    proposals = Proposals(aligner, *proposers)

    def count() -> Statistics:
        linked = job.linked(stored, parts)
        return gather(job.workers.map(partial(_count, proposals), linked, "counting phrases"))

    statistics = job.cache.get(Statistics, digest(job.key, seed.key), count).load()
    found = propose_pairs((src, tgt), tokens, spans, links)
    features = describe_pairs(found, statistics)
    if found.pairs.among(terms).sum() < _LEAST_TERMS:
        raise InputError(
            f"fewer than {_LEAST_TERMS} term pairs to learn from; give a larger corpus, "
            "or a seed with more terms"
        )
    keys, seen = memory_keys(found), verdicts(found, terms)
    # A seed sentence is described by the other folds, as a new sentence is by the whole seed.
    fold = folds(len(src), _MEMORY_FOLDS)[found.line]
    recalled = [
        recall(remember(keys[fold != k], seen[fold != k]), keys[fold == k])
        for k in range(_MEMORY_FOLDS)
    ]
    features |= {name: np.concatenate([part[name] for part in recalled]) for name in recalled[0]}
    return Evidence(proposals, statistics, remember(keys, seen), Examples(found, features, terms))


def _count(proposals: Proposals, part: Part) -> list[Tally]:
    return count_shard(
        proposals.candidates(*part.shard.load(), part.links.load() if part.links else None)
    )


def _paired(terms: TermSpans, links: Links) -> TermSpans:
    """The pairs, and those that the links make of the terms given for one side only."""
    alone = terms[(terms.src[:, 1] == 0) | (terms.tgt[:, 1] == 0)]
    src, tgt = (np.unique(spans[spans[:, 1] > 0], axis=0) for spans in (alone.src, alone.tgt))
    rows = pair_up(src, tgt, links)
    i, j = rows[(rows >= 0).all(axis=1)].T
    pairs = np.r_[terms.pairs.rows, np.c_[src[i], tgt[j]]]
    return TermSpans(pairs[:, :2], pairs[:, 2:], np.ones(len(pairs)))


def fit_scorer(
    seed: Examples, dev: Examples | None, workers: Workers, second_round: bool = True
) -> Scorer:
    """Grow the trees on the seed; calibrate them on `dev` or on a held-out fifth of the seed."""
    table, true = stack(seed.features), seed.found.pairs.among(seed.terms)
    fold = folds(len(seed.found.sides[0]), _SCORE_FOLDS)[seed.found.line]
    grow = partial(_grow_without, table, true, fold)  # the last "fold" is empty
    *partial_trees, first = workers.map(grow, range(_SCORE_FOLDS + 1), "growing trees")
    # The second round learns from first scores that did not see their own labels.
    logits = np.concatenate(
        [trees.logits(table[:, fold == k]) for k, trees in enumerate(partial_trees)]
    )
    rows = np.flatnonzero(logits > SECOND_ROUND)
    table = np.r_[table[:, rows], rival_features(seed.found.places[rows], logits[rows])]
    true = true[rows]
    fold = fold[rows]
    names, last = pack_strings(list(seed.features)), _SCORE_FOLDS - 1

    def scorer(first: Trees, used: np.ndarray) -> Scorer:
        size = _SECOND_TREES if second_round else 0
        second = boost(table[:, used], true[used], size, _SECOND_RATE)
        return Scorer(names, first, second, 1.0, 0.0, 0.0, np.zeros(0), np.zeros(0))

    whole = scorer(first, fold <= last)
    if dev:
        judged, examples, first_token = whole, dev, 0
    else:
        judged, examples = scorer(partial_trees[last], fold < last), seed
        src = seed.found.sides[0]
        first_token = src.bounds[np.searchsorted(folds(len(src), _SCORE_FOLDS), last)]
    truth = examples.terms[examples.terms.src[:, 0] >= first_token]

    def held_out(scorer: Scorer, threshold: float | None) -> TermSpans:
        spans = scorer.choose(examples.found, examples.features, threshold)
        return spans[spans.src[:, 0] >= first_token]

    calibration = _calibrate(held_out(judged, 0), truth)
    judged = replace(judged, **calibration)
    sizes = range(_TREES_PER_POINT, len(judged.second.leaves) + 1, _TREES_PER_POINT)
    grown = (held_out(replace(judged, second=judged.second.head(size)), None) for size in sizes)
    curve = np.array(
        [
            (size, span_f1(f.src, truth.src), span_f1(f.tgt, truth.tgt))
            for size, f in zip(sizes, grown)
        ]
    )
    return replace(
        whole,
        curve=curve,
        precision_recall=precision_and_recall(held_out(judged, 0), truth),
        **calibration,
    )


def _grow_without(table: np.ndarray, true: np.ndarray, fold: np.ndarray, k: int) -> Trees:
    return boost(table[:, fold != k], true[fold != k], _FIRST_TREES, _FIRST_RATE)


def _calibrate(spans: TermSpans, truth: TermSpans) -> dict[str, Any]:
    """Platt scaling, pulled towards no change, and the threshold.

    For calibrated probabilities the best threshold is half the best F1 (Lipton et al. 2014),
    which is steadier than the threshold at which a small dev set happens to peak.
    """
    right = spans.among(truth)
    confidence = np.clip(spans.confidence, 1e-6, 1 - 1e-6)
    inputs = np.stack([np.log(confidence / (1 - confidence)), np.ones(len(right))])
    slope, intercept = fit_logistic(inputs, right, np.array([1.0, 0.0]), np.full(2, _PLATT_PULL))
    hits = np.cumsum(right[np.argsort(-confidence)])
    f1 = 2 * hits / (np.arange(1, len(hits) + 1) + len(truth.confidence))  # of the surest so many
    threshold = max(f1.max(initial=0) / 2, _LEAST_THRESHOLD)
    return {"slope": max(slope, _LEAST_SLOPE), "intercept": intercept, "threshold": threshold}
