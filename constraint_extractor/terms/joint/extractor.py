"""Extraction with the pair model."""

from dataclasses import dataclass, replace

import numpy as np

from ...align.aligner import Aligner
from ...align.links import Links
from ...align.words import Words
from ...corpus.side import Side
from ...formats.arrays import unpack_strings
from ..spans import TermSpans
from .candidates import Candidates, propose_pairs, without_overlap
from .features import Features, describe_pairs, stack
from .memory import memory_keys, recall
from .proposer import Proposer
from .rivals import rival_features
from .statistics import Statistics, Table
from .tokens import read_tokens
from .trees import Trees

SECOND_ROUND = -4.5  # the first logit from which a pair goes on
LEAST_CONFIDENCE = 0.02


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


@dataclass(frozen=True)
class Scorer:
    """Two rounds of trees, and the line that turns their logit into a calibrated one."""

    names: np.ndarray  # packed strings: the features that the trees read
    first: Trees
    second: Trees
    slope: float
    intercept: float
    threshold: float  # the confidence that gives the best F1
    curve: np.ndarray  # held-out (trees, source F1, target F1) rows, for the report
    precision_recall: np.ndarray

    def confidence(self, places: np.ndarray, features: Features) -> np.ndarray:
        table = stack({name: features[name] for name in unpack_strings(self.names)})
        logits = self.first.logits(table)
        rows = np.flatnonzero(logits > SECOND_ROUND)
        logits = logits[rows]
        if len(self.second.leaves):
            logits = self.second.logits(np.r_[table[:, rows], rival_features(places[rows], logits)])
        confidence = np.zeros(len(places))
        confidence[rows] = sigmoid(self.slope * logits.astype(float) + self.intercept)
        return confidence

    def choose(self, found: Candidates, features: Features, threshold: float | None) -> TermSpans:
        least = max(self.threshold if threshold is None else threshold, LEAST_CONFIDENCE)
        return pick(found, self.confidence(found.places, features), least)


def pick(found: Candidates, confidence: np.ndarray, least: float) -> TermSpans:
    """The likeliest pairs that do not overlap."""
    rows = np.flatnonzero(confidence >= least)
    order = rows[np.argsort(-confidence[rows], kind="stable")]
    return replace(found.pairs, confidence=confidence)[without_overlap(found.places, order)]


@dataclass(frozen=True)
class Proposals:
    aligner: Aligner
    src: Proposer
    tgt: Proposer

    def candidates(self, src: Side, tgt: Side, links: Links | None = None) -> Candidates:
        links = links or self.aligner.align(Words.of(src), Words.of(tgt))
        tokens = read_tokens(src, self.aligner.src), read_tokens(tgt, self.aligner.tgt)
        spans = self.src.propose(tokens[0]), self.tgt.propose(tokens[1])
        return propose_pairs((src, tgt), tokens, spans, links)


@dataclass(frozen=True)
class JointExtractor:
    proposals: Proposals
    statistics: Statistics
    memory: Table
    scorer: Scorer

    def find(self, src: Side, tgt: Side, threshold: float | None = None) -> TermSpans:
        found = self.proposals.candidates(src, tgt)
        features = describe_pairs(found, self.statistics) | recall(self.memory, memory_keys(found))
        return self.scorer.choose(found, features, threshold)
