"""Extraction with the paper's models: tag each side, then pair the terms through the links."""

from dataclasses import dataclass

import numpy as np

from ...align.aligner import Aligner
from ...align.links import Links
from ...align.words import Words
from ...corpus.side import Side
from ..spans import TermSpans, pair_up
from .gamma import ShardViews, look_across, weigh
from .lattice import OUTSIDE, spans_of
from .model import TermHmm


@dataclass(frozen=True)
class HmmExtractor:
    src: TermHmm
    tgt: TermHmm
    aligner: Aligner
    aligns_triples: bool
    cue_weights: np.ndarray  # (2, kinds, CUES, 3); no kinds if decoding ignores the other side

    def look(self, src: Side, tgt: Side, links: Links | None = None) -> tuple[Links, ShardViews]:
        labels = [self.src.tag(src), self.tgt.tag(tgt)]
        if links is None:
            sides = zip((src, tgt), labels if self.aligns_triples else (None, None))
            links = self.aligner.align(*(Words.of(*side) for side in sides))
        posteriors = [self.src.expect(src)[1], self.tgt.expect(tgt)[1]]
        return links, look_across((src, tgt), links, labels, posteriors)

    def gammas(self, views: ShardViews) -> list[np.ndarray]:
        return [
            weigh(v.cues, weights) for v, weights in zip((views.src, views.tgt), self.cue_weights)
        ]

    def find(self, src: Side, tgt: Side, threshold: float | None = None) -> TermSpans:
        """A term's confidence is the mean probability that its tokens are in a term."""
        links, views = self.look(src, tgt)
        spans, scores = [], []
        for hmm, side, gamma in zip((self.src, self.tgt), (src, tgt), self.gammas(views)):
            spans.append(spans_of(hmm.tag(side, gamma)))
            running = np.r_[0, np.cumsum(1 - hmm.expect(side, gamma)[1][:, OUTSIDE], dtype=float)]
            scores.append(np.diff(running[spans[-1]])[:, 0] / np.diff(spans[-1])[:, 0])
        i, j = pair_up(spans[0], spans[1], links).T  # -1 for no partner: the row appended here
        src_spans, tgt_spans = (np.r_[each, [[0, 0]]] for each in spans)
        confidence = np.nanmean([np.r_[scores[0], np.nan][i], np.r_[scores[1], np.nan][j]], axis=0)
        return TermSpans(src_spans[i], tgt_spans[j], confidence)[confidence >= (threshold or 0)]
