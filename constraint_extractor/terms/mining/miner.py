"""The steps of mining, in their order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...corpus.cache import Stored
from ...corpus.side import Side
from ...languages.language import Language
from ...workers import Workers
from ..job import Job
from ..logistic import sigmoid
from .candidates import Candidates, find_candidates
from .examples import Examples, Lesson
from .extractor import Lexicon, usualness
from .keys import pair_keys
from .recount import MOST_TRANSLATIONS, Shortlist, Sides, recount
from .resemblance import resemblance
from .rows import Findings, write_rows
from .sums import USES, Columns, take
from .survey import Votes, survey_pairs, survey_source
from .table import Mined
from .termhood import Termhood, describe, is_everyday

_FRAGMENT = 0.9  # share of a fragment's uses that are in one longer phrase
_LEAST_SINGLE = 0.06  # termhood of a phrase that is used once
_MOST_SINGLES = 50_000
_LEAST_TERM_USES = 0.02  # termhood times uses, of a phrase of several words
_KNOWN_LOGIT = 2.0  # the least that a known term has: a probability of 0.88
_LEAST_VOTES = 0.1  # of a term's best translation
# Another translation is counted too if it has these, or else this part of the best one's votes.
_RIVAL_VOTES, _RIVAL_SHARE, _RIVAL_CONSISTENCY = 0.6, 0.03, 0.55
_CLOSE_RIVAL = 0.3


@dataclass(frozen=True)
class Mining:
    """What comes of it."""

    lexicon: Lexicon
    mined: Mined
    known: int  # known terms that are among the candidates; -1 if none were given
    seed_is_sample: bool


@dataclass(frozen=True)
class _Judged:
    """Every candidate, with what the source and the examples say of it."""

    candidates: Candidates
    source: Columns
    lesson: Lesson
    logits: np.ndarray
    is_wanted: np.ndarray  # whether it gets a row. Examples add rows, and never take any away.

    @classmethod
    def of(
        cls,
        candidates: Candidates,
        source: Columns,
        best: Columns | None,
        examples: Examples,
        sides: Sequence[Stored[Side]],
        language: Language,
    ) -> _Judged:
        """`best` is of each candidate's best translation, if the corpus has a target."""
        features = describe(source, best)
        default = Termhood.default(has_translations=best is not None)
        termhood = sigmoid(default.logits(features))
        is_wanted = ~_is_fragment(source) & _is_worth_a_row(source, np.nan_to_num(termhood))
        is_listed = is_wanted & (source[USES] > 1) & ~np.isnan(termhood)
        lesson = examples.teach(default, features, candidates, is_listed, language)
        is_wanted |= lesson.is_known
        logits = lesson.termhood.logits(features)
        if lesson.is_known.any():
            merits = np.where(is_listed, termhood * np.sqrt(source[USES]), 0)
            logits += resemblance(candidates, sides, language, lesson.is_known, merits)
        return cls(candidates, source, lesson, logits, is_wanted)


def _is_fragment(source: Columns) -> np.ndarray:
    """A common noun is never one, as it names something by itself. `Hong` does not."""
    is_part_of_a_name = source["in a name"] >= _FRAGMENT
    is_bound_phrase = (source["words"] > 1) & (source["free"] == 0)
    is_modifier = (source["modifier"] > 0.5) & (source[USES] > 2)
    return (is_bound_phrase | is_modifier | is_part_of_a_name) & (source["nested"] >= _FRAGMENT)


def _is_worth_a_row(source: Columns, termhood: np.ndarray) -> np.ndarray:
    """A phrase that recurs is; but the rarer it is, the more it must be like a term."""
    uses = source[USES]
    is_single = (uses == 1) & (termhood >= _LEAST_SINGLE)
    if is_single.sum() > _MOST_SINGLES:
        is_single &= termhood > np.sort(termhood[is_single])[-_MOST_SINGLES - 1]
    is_doubtful = (source["words"] > 1) & (termhood * uses < _LEAST_TERM_USES)
    return is_single | ((uses > 1) & ~is_doubtful)


def mine_pairs(job: Job, languages: tuple[Language, Language], examples: Examples) -> Mining:
    """The terms of a parallel corpus, with their translations."""
    aligner, parts = job.align()
    parts = job.linked(aligner, parts)
    sides = [shard.src for shard in job.shards]
    candidates = find_candidates(sides, languages[0], job.workers)
    source, votes = survey_pairs(candidates, aligner.load(), parts, languages, job.workers)
    best = votes.best_of_each(len(candidates))
    judged = _Judged.of(candidates, source, best, examples, sides, languages[0])
    rows = _shortlisted(votes, best["weight"], judged.is_wanted)
    keys, usual, pairs = votes.keys, usualness(votes, best), take(votes.columns, rows)
    del votes, best

    shards = [(shard.src, shard.tgt) for shard in job.shards]
    mining = _finish(judged, keys[rows], pairs, shards, languages, examples, job.workers)
    lexicon = replace(mining.lexicon, tgt_lang=languages[1].tag, pairs=keys, usualness=usual)
    return replace(mining, lexicon=lexicon)


def mine_source(
    sides: Sequence[Stored[Side]], language: Language, examples: Examples, workers: Workers
) -> Mining:
    """The term candidates of a text that has no translation."""
    candidates = find_candidates(sides, language, workers)
    source = survey_source(candidates, sides, language, workers)
    judged = _Judged.of(candidates, source, None, examples, sides, language)
    terms = np.flatnonzero(judged.is_wanted)
    keys = pair_keys(terms, np.zeros(len(terms), np.int64))
    return _finish(judged, keys, None, [(side,) for side in sides], [language], examples, workers)


def _shortlisted(votes: Votes, best_votes: np.ndarray, is_wanted: np.ndarray) -> np.ndarray:
    """The rows of the pairs to count, by term and then by falling votes."""
    pairs = votes.columns
    is_rival = (pairs["weight"] >= _RIVAL_VOTES) & (pairs["share"] >= _RIVAL_SHARE)
    is_rival &= pairs["consistency"] >= _RIVAL_CONSISTENCY
    is_close = pairs["weight"] >= _CLOSE_RIVAL * best_votes[votes.term]
    is_listed = (is_rival | is_close) & (is_wanted & (best_votes >= _LEAST_VOTES))[votes.term]
    order, rank = votes.ranking
    return order[is_listed[order] & (rank < MOST_TRANSLATIONS)]


def _finish(
    judged: _Judged,
    keys: np.ndarray,
    pairs: Columns | None,
    shards: Sequence[Sides],
    languages: Sequence[Language],
    examples: Examples,
    workers: Workers,
) -> Mining:
    """Count the shortlisted `keys` and write their rows. The lexicon has no pairs yet."""
    shortlist, lesson = Shortlist.of(keys), judged.lesson
    counted = recount(judged.candidates, shortlist, shards, languages, workers)
    logits = np.where(lesson.is_known, np.maximum(judged.logits, _KNOWN_LOGIT), judged.logits)
    terms = shortlist.terms
    source, confidence = take(judged.source, terms), sigmoid(logits[terms])
    everyday = is_everyday(source) & ~lesson.is_known[terms]
    findings = Findings(
        shortlist, source, judged.logits[terms], confidence, everyday, counted, pairs
    )
    logits = np.append(logits, np.float32("nan"))
    lexicon = Lexicon(languages[0].tag, judged.candidates, lesson.termhood, logits)
    known = int(lesson.is_known.sum()) if examples.sample else -1
    mined = write_rows(findings, shards, languages)
    return Mining(lexicon, mined, known, lesson.seed_is_sample)
