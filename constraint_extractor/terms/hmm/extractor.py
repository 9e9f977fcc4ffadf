"""Extraction with the paper's models: tag each side, then pair the terms through the links."""

from dataclasses import dataclass

import numpy as np

from ...align.aligner import Aligner
from ...align.links import Links
from ...align.words import Words
from ...corpus.side import Side
from ..spans import TermSpans, pair_up
from .gamma import Projections, project, weigh
from .labels import OUTSIDE, spans_of
from .model import TermHmm


@dataclass(frozen=True)
class HmmExtractor:
    """An HMM for each language, and the aligner between them."""

    src: TermHmm
    tgt: TermHmm
    aligner: Aligner
    aligns_triples: bool  # the aligner knows (stem, POS, label), and not the stem alone
    cue_weights: np.ndarray  # (2, kinds, CUES, 3); no kinds if decoding ignores the other side

    def project(
        self, src: Side, tgt: Side, links: Links | None = None
    ) -> tuple[Links, Projections]:
        """Tag each side alone, link the two unless `links` are given, and carry the tags over."""
        labels = [self.src.tag(src), self.tgt.tag(tgt)]
        if links is None:
            src_labels, tgt_labels = labels if self.aligns_triples else (None, None)
            links = self.aligner.align(Words.of(src, src_labels), Words.of(tgt, tgt_labels))
        posteriors = [self.src.posteriors(src), self.tgt.posteriors(tgt)]
        return links, project((src, tgt), links, labels, posteriors)

    def gammas(self, projections: Projections) -> list[np.ndarray]:
        """The weights (tokens, 3) of the source's labels, and of the target's."""
        src_weights, tgt_weights = self.cue_weights
        return [weigh(projections.src.cues, src_weights), weigh(projections.tgt.cues, tgt_weights)]

    def find(self, src: Side, tgt: Side, threshold: float | None = None) -> TermSpans:
        """A term's confidence is the mean probability that its tokens are in a term."""
        links, projections = self.project(src, tgt)
        src_gamma, tgt_gamma = self.gammas(projections)
        src_spans, src_scores = _tagged_terms(self.src, src, src_gamma)
        tgt_spans, tgt_scores = _tagged_terms(self.tgt, tgt, tgt_gamma)
        i, j = pair_up(src_spans[:-1], tgt_spans[:-1], links).T
        confidence = np.nanmean([src_scores[i], tgt_scores[j]], axis=0)
        return TermSpans(src_spans[i], tgt_spans[j], confidence)[confidence >= (threshold or 0)]


def _tagged_terms(hmm: TermHmm, side: Side, gamma: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Their spans and scores. A last row, the one that `NO_PARTNER` takes, is for no term."""
    spans = spans_of(hmm.tag(side, gamma))
    in_term = 1 - hmm.posteriors(side, gamma)[:, OUTSIDE]
    running = np.append(0, np.cumsum(in_term, dtype=float))
    starts, ends = spans.T
    scores = (running[ends] - running[starts]) / (ends - starts)
    return np.vstack([spans, [0, 0]]), np.append(scores, np.nan)
