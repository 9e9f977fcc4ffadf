"""Is it a term? A logistic model on features that know no language. It ranks, and bars nothing."""

from dataclasses import dataclass

import numpy as np

from ..logistic import fit_logistic
from .sums import USES, Columns

# Set by hand, for a source alone and for one with translations. A term is a noun phrase that stands
# by itself, made of words that this corpus uses more than the language at large does; and it has
# one translation, of which the same is true. A steady translation shows that a phrase is a unit,
# so its own frequency then matters less.
WEIGHTS_ALONE = {
    "bias": -1.5,
    "log uses of a phrase": 0.65,
    "log uses of a word": 0.1,
    "phrase": 0.0,
    "used once": -0.3,
    "keyness": 0.3,
    "general frequency": -0.5,
    "nested": -1.3,
    "never free": -1.0,
    "capitalised": 1.3,
    "ever a heading": 0.5,
    "extra words": -0.3,
    "links": -1.5,
    "participles": -1.0,
    "no noun phrase": -2.5,
    "common modifier": -0.7,
    "verb": -2.0,
    "modifier": -0.7,
}
WEIGHTS_WITH_TRANSLATIONS = WEIGHTS_ALONE | {
    "bias": -2.5,
    "log uses of a phrase": 0.3,
    "log uses of a word": 0.0,
    "phrase": -0.3,
    "keyness": 0.65,
    "general frequency": -0.05,
    "nested": -1.8,
    "common modifier": -1.0,
    "share of votes": 1.2,
    "consistency": 1.0,
    "target general frequency": -0.2,
    "target is no noun": -1.5,
    "target function words": -0.7,
}
USUAL_FREQUENCY = 4.0  # Zipf
_USUAL_SHARE, _USUAL_CONSISTENCY = 0.6, 0.8
_BIAS, *_OF_FREQUENCY = map(
    list(WEIGHTS_ALONE).index, ("bias", "log uses of a phrase", "log uses of a word", "used once")
)
# How hard the weights above pull when examples change them. A sample may be lopsided.
_PULL, _SAMPLE_PULL, _NO_PULL = 8.0, 20.0, 0.1
_MOST_UNKNOWN = 50_000  # candidates that known terms are set against


def describe(source: Columns, best: Columns | None = None) -> np.ndarray:
    """(features, terms), in the order of the weights. `best` is of each one's best translation."""
    uses, words = source[USES], source["words"]
    is_phrase = np.clip(words - 1, 0, 1)
    features = {
        "bias": np.ones(len(uses)),
        "log uses of a phrase": np.log(uses) * is_phrase * (1 - source["no noun phrase"]),
        "log uses of a word": np.log(uses) * (1 - is_phrase),
        "phrase": is_phrase,
        "used once": uses <= 1,
        "keyness": source["keyness"],
        "general frequency": source["general frequency"] - USUAL_FREQUENCY,
        "nested": source["nested"],
        "never free": source["free"] == 0,
        "capitalised": source["capitalised"],
        "ever a heading": source["heading"] > 0,
        "extra words": np.maximum(words - 2, 0),
    }
    if best is not None:
        features |= {
            "share of votes": best["share"] - _USUAL_SHARE,
            "consistency": best["consistency"] - _USUAL_CONSISTENCY,
            "target general frequency": best["target general frequency"] - USUAL_FREQUENCY,
            "target is no noun": 1 - best["target noun"],
            "target function words": best["target function words"],
        }
    names = WEIGHTS_ALONE if best is None else WEIGHTS_WITH_TRANSLATIONS
    return np.array([(source | features)[name] for name in names], np.float32)


@dataclass(frozen=True)
class Termhood:
    """The weights of the features."""

    weights: np.ndarray

    @classmethod
    def default(cls, features: np.ndarray) -> Termhood:
        """The weights for a table that `describe` gave."""
        is_alone = len(features) == len(WEIGHTS_ALONE)
        weights = WEIGHTS_ALONE if is_alone else WEIGHTS_WITH_TRANSLATIONS
        return cls(np.array(list(weights.values())))

    def logits(self, features: np.ndarray) -> np.ndarray:
        """For each term of such a table."""
        return (self.weights.astype(np.float32) @ features).astype(np.float32)

    def fitted(self, features: np.ndarray, is_term: np.ndarray) -> Termhood:
        """Moved towards examples, each of which is or is not a term."""
        pulls = np.full(len(features), _PULL)
        pulls[_BIAS] = _NO_PULL
        return Termhood(fit_logistic(features, is_term, self.weights, pulls))

    def fitted_to_sample(self, features: np.ndarray, is_known: np.ndarray) -> Termhood:
        """Moved towards what sets known terms apart from other candidates that are as frequent.

        People know the frequent terms first, so that teaches nothing. Nor does the size of the
        sample say how many terms there are, so the mean logit stays.
        """
        if not is_known.any():
            return self
        unknown = np.flatnonzero(~is_known)
        rows = np.r_[np.flatnonzero(is_known), unknown[:: len(unknown) // _MOST_UNKNOWN + 1]]
        pulls = np.full(len(features), _SAMPLE_PULL)
        pulls[[_BIAS, *_OF_FREQUENCY]] = _NO_PULL
        change = fit_logistic(features[:, rows], is_known[rows], self.weights, pulls) - self.weights
        change[_OF_FREQUENCY] = 0
        change[_BIAS] -= change @ features[:, rows].mean(axis=1)
        return Termhood(self.weights + change)
