"""What labelled sentences and known terms teach about the candidates."""

from dataclasses import dataclass

import numpy as np

from ...languages.language import Language
from ..spans import Labelled
from .candidates import Candidates
from .phrases import PhraseKeys, Phrases
from .termhood import Termhood
from .text import Text

# A seed that a short glossary has labelled shows two things that one by people does not.
_CLOSED_LIST = 0.05  # under this share of its marks are of a term that is marked only once
_LIKELY_LOGIT = -1.5
_MOSTLY_UNMARKED = 0.5  # under this share of the uses of likely terms is marked


@dataclass(frozen=True)
class Lesson:
    """What was learnt."""

    termhood: Termhood
    is_known: np.ndarray  # (candidates) whether the sample has it
    seed_is_sample: bool  # the labelled sentences were taken as part of the sample


@dataclass(frozen=True)
class Examples:
    """Terms to learn from. Either kind may be absent."""

    labelled: Labelled | None = None  # whatever is not marked in these is no term
    sample: Labelled | None = None  # whatever is not marked in these is unknown

    @property
    def key(self) -> tuple[str | None, ...]:
        """For the cache."""
        return tuple(data.key if data else None for data in (self.labelled, self.sample))

    def teach(
        self,
        default: Termhood,
        features: np.ndarray,
        candidates: Candidates,
        is_listed: np.ndarray,
        language: Language,
    ) -> Lesson:
        """`features` has a column for each candidate, with NaN if it has no translation.

        Known terms are compared with the others in the sheet, which `is_listed` marks.
        """
        is_described = ~np.isnan(features).any(axis=0)
        is_known: np.ndarray = np.zeros(len(candidates), bool)
        if self.sample:
            is_known = np.asarray(_counts(_marked(self.sample, language), candidates) > 0)
        if self.labelled:
            marked = _marked(self.labelled, language)
            marks = _counts(marked, candidates)
            phrases, _ = candidates.find(marked.text)
            is_likely = default.logits(features) > _LIKELY_LOGIT
            if not _is_sample(marked, phrases, is_likely, candidates):
                rows = np.flatnonzero((_counts(phrases, candidates) > 0) & is_described)
                is_term = (marks > 0) | is_known
                return Lesson(default.fitted(features[:, rows], is_term[rows]), is_known, False)
            is_known |= marks > 0
        compared = is_described & (is_listed | is_known)
        termhood = default.fitted_to_sample(features[:, compared], is_known[compared])
        return Lesson(termhood, is_known, self.labelled is not None)


def _marked(data: Labelled, language: Language) -> Phrases:
    text = Text(data.shard.src.load(), language)
    start, end = data.terms.src[data.terms.src[:, 1] > 0].T
    return PhraseKeys(text, is_translation=False).phrases(start, end)


def _counts(phrases: Phrases, candidates: Candidates) -> np.ndarray:
    """How many of the phrases are each candidate."""
    return np.bincount(candidates.numbers(phrases), minlength=len(candidates) + 1)[:-1]


def _is_sample(
    marked: Phrases, phrases: Phrases, is_likely: np.ndarray, candidates: Candidates
) -> bool:
    """Whether a seed that does not say so marks only the terms of a list."""
    _, marks = np.unique(marked.key, return_counts=True)
    likely = phrases[is_likely[candidates.numbers(phrases)] & phrases.is_free]
    is_marked = np.isin(likely.end, marked.end)
    is_closed = np.sum(marks == 1) < _CLOSED_LIST * len(marked)
    return bool(is_closed and is_marked.sum() < _MOSTLY_UNMARKED * len(likely))
