"""Extraction with no labels: a text's terms are its uses of the corpus's, and what is like them."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ...align.aligner import Aligner
from ...align.words import Words
from ...corpus.side import Side
from ...languages.language import Language
from ...matching.overlap import without_overlap
from ..logistic import sigmoid
from ..spans import TermSpans
from .candidates import Candidates
from .keys import pair_keys
from .phrases import Phrases, term_phrases
from .projection import project
from .sums import USES, Columns, take
from .survey import UNSEEN_VOTES, Votes, observe_pairs, observe_source
from .termhood import USUAL_FREQUENCY, Termhood, describe
from .text import Text

THRESHOLD = 0.15
_LEAST_CONFIDENCE = 0.02
# What a use adds to its term's logit.
_INSIDE_A_COMPOUND, _NEW_PHRASE = -0.6, -0.8
_INCONSISTENT, _RARE_TRANSLATION = -1.3, -2.0  # if it is wholly so
_TARGET_IS_NO_NOUN, _TARGET_INSIDE_A_COMPOUND = -0.8, -0.4
_TARGET_FREQUENCY = -0.2  # for each step of the Zipf scale above the usual
_HEADING_BONUS = 0.4  # of usualness, for a translation that the term has had in a heading


def usualness(votes: Votes, best: Columns) -> np.ndarray:
    """Each pair's votes over those of its term's best translation; more if it was a heading."""
    pairs = votes.columns
    relative = pairs["weight"] / best["weight"][votes.term]
    return relative + np.float32(_HEADING_BONUS) * (pairs["heading"] > 0)


@dataclass(frozen=True)
class Lexicon:
    """What mining learnt about the candidates."""

    src_lang: str
    candidates: Candidates
    termhood: Termhood
    logits: np.ndarray  # (candidates + 1) NaN where the corpus says nothing
    tgt_lang: str = ""
    # The sorted `pair_keys` that the links gave, and the `usualness` of each.
    pairs: np.ndarray = field(default_factory=partial(np.zeros, 0, np.int64))
    usualness: np.ndarray = field(default_factory=partial(np.zeros, 0, np.float32))

    def term_logits(self, numbers: np.ndarray, features: np.ndarray) -> np.ndarray:
        """Those of the corpus; or for a new phrase, by what this one use shows."""
        known = self.logits[numbers]
        return np.where(np.isnan(known), self.termhood.logits(features) + _NEW_PHRASE, known)

    def usualness_of(self, numbers: np.ndarray, targets: Phrases) -> np.ndarray:
        """1 for a new phrase, and 0 for a new translation of a known one."""
        keys = pair_keys(numbers, targets.key)
        rows = np.searchsorted(self.pairs, keys)
        is_known = rows < len(self.pairs)
        is_known[is_known] = self.pairs[rows[is_known]] == keys[is_known]
        usualness = np.isnan(self.logits[numbers]).astype(np.float32)
        usualness[is_known] = self.usualness[rows[is_known]]
        return usualness

    def observe(self, src: Side) -> tuple[Phrases, np.ndarray, Columns]:
        """Every phrase of a text, its number among the candidates, and what its use shows."""
        phrases = term_phrases(Text(src, Language.of(self.src_lang)))
        numbers = self.candidates.numbers(phrases)
        columns = observe_source(phrases, numbers, self.candidates)
        return phrases, numbers, columns | {USES: np.ones(len(phrases))}


@dataclass(frozen=True)
class PairExtractor:
    """Finds terms with their translations."""

    lexicon: Lexicon
    aligner: Aligner
    threshold: float = THRESHOLD

    def find(self, src: Side, tgt: Side, threshold: float | None = None) -> TermSpans:
        """The likeliest pairs that do not overlap."""
        lexicon = self.lexicon
        phrases, numbers, source = lexicon.observe(src)
        links = self.aligner.align(Words.of(src), Words.of(tgt))
        projection = project(phrases, Text(tgt, Language.of(lexicon.tgt_lang)), links)
        pairs = observe_pairs(phrases, source, projection)
        rows, targets = projection.rows, projection.targets
        phrases, numbers, source = phrases[rows], numbers[rows], take(source, rows)
        pairs[USES] = source[USES]
        pairs["share"] = pairs["vote"] / (pairs["vote"] + UNSEEN_VOTES)
        logits = lexicon.term_logits(numbers, describe(source, pairs))
        logits = logits + _INSIDE_A_COMPOUND * ~source["free"]
        logits += _INCONSISTENT * (1 - projection.consistency)
        logits += _RARE_TRANSLATION * (1 - lexicon.usualness_of(numbers, targets))
        logits += _TARGET_IS_NO_NOUN * ~pairs["target noun"]
        logits += _TARGET_INSIDE_A_COMPOUND * ~targets.is_free
        logits += _TARGET_FREQUENCY * (pairs["target general frequency"] - USUAL_FREQUENCY)
        places = np.stack([phrases.start, phrases.end, targets.start, targets.end], axis=1)
        return _likeliest(places, logits, self.threshold if threshold is None else threshold)


@dataclass(frozen=True)
class SourceExtractor:
    """Finds terms in the source alone, for a model that has seen no translations."""

    lexicon: Lexicon

    def find(self, src: Side, tgt: Side | None = None, threshold: float | None = None) -> TermSpans:
        """The likeliest terms that do not overlap. The target is not read."""
        phrases, numbers, source = self.lexicon.observe(src)
        logits = self.lexicon.term_logits(numbers, describe(source))
        logits = logits + _INSIDE_A_COMPOUND * ~source["free"]
        unknown = np.zeros(len(phrases), np.int64)
        places = np.stack([phrases.start, phrases.end, unknown, unknown], axis=1)
        return _likeliest(places, logits, THRESHOLD if threshold is None else threshold)


def _likeliest(places: np.ndarray, logits: np.ndarray, threshold: float) -> TermSpans:
    confidence = sigmoid(logits.astype(float))
    rows = np.flatnonzero(confidence >= max(threshold, _LEAST_CONFIDENCE))
    chosen = without_overlap(places, rows[np.argsort(-confidence[rows], kind="stable")])
    chosen = chosen[np.argsort(places[chosen, 0])]
    return TermSpans(places[chosen, :2], places[chosen, 2:], confidence[chosen])
