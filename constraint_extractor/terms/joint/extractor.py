"""Extraction with the pair model."""

from dataclasses import dataclass

import numpy as np

from ...align.aligner import Aligner
from ...align.links import Links
from ...align.words import Words
from ...corpus.side import Side
from ...formats.arrays import unpack_strings
from ...matching.overlap import without_overlap
from ..logistic import sigmoid
from ..spans import TermSpans
from .candidates import Candidates, propose_pairs
from .features import Features, describe_pairs
from .memory import memory_keys, recall
from .proposer import Proposer
from .rivals import rival_features
from .statistics import Statistics, Table
from .tokens import read_tokens
from .trees import Trees

SECOND_ROUND = -4.5  # the first logit from which a pair goes on
LEAST_CONFIDENCE = 0.02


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
        """The probability that each pair is a term; 0 if the first round drops it."""
        columns = [features[name] for name in unpack_strings(self.names)]
        logits = self.first.logits(columns)
        rows = np.flatnonzero(logits > SECOND_ROUND)
        logits = logits[rows]
        if len(self.second.leaves):
            columns = [column.take(rows) for column in columns]
            logits = self.second.logits([*columns, *rival_features(places[rows], logits)])
        confidence = np.zeros(len(places))
        confidence[rows] = sigmoid(self.slope * logits.astype(float) + self.intercept)
        return confidence

    def choose(self, found: Candidates, features: Features, threshold: float | None) -> TermSpans:
        """The likeliest pairs that do not overlap, down to `threshold` or else to its own."""
        least = max(self.threshold if threshold is None else threshold, LEAST_CONFIDENCE)
        confidence = self.confidence(found.places, features)
        rows = np.flatnonzero(confidence >= least)
        best_first = np.argsort(-confidence[rows], kind="stable")
        chosen = rows[without_overlap(found.places[rows], best_first)]
        return TermSpans.of(found.places[chosen], confidence[chosen])


@dataclass(frozen=True)
class Proposals:
    """What proposes candidates: the word links, and each side's likely spans."""

    aligner: Aligner
    src: Proposer
    tgt: Proposer

    def candidates(self, src: Side, tgt: Side, links: Links | None = None) -> Candidates:
        """A shard's pairs of spans, through `links` if they are at hand."""
        links = links or self.aligner.align(Words.of(src), Words.of(tgt))
        tokens = read_tokens(src, self.aligner.src), read_tokens(tgt, self.aligner.tgt)
        spans = self.src.propose(tokens[0]), self.tgt.propose(tokens[1])
        return propose_pairs((src, tgt), tokens, spans, links)


@dataclass(frozen=True)
class JointExtractor:
    """The trained pair model."""

    proposals: Proposals
    statistics: Statistics
    memory: Table
    scorer: Scorer

    def find(
        self, src: Side, tgt: Side, threshold: float | None = None, links: Links | None = None
    ) -> TermSpans:
        """The term pairs of a shard. A higher `threshold` gives fewer and surer ones."""
        found = self.proposals.candidates(src, tgt, links)
        features = describe_pairs(found, self.statistics) | recall(self.memory, memory_keys(found))
        return self.scorer.choose(found, features, threshold)
