"""Is it a term? A logistic model on features that know no language. It orders the sheet."""

from dataclasses import dataclass

import numpy as np

from ..logistic import fit_logistic
from .sums import USES, Columns

# Each feature's weight for a source alone, and for one with translations. They are set by hand.
# A term is a noun phrase that stands by itself, made of words that this corpus uses more than the
# language at large does; and it has one translation, of which the same is true.
# Models store their weights in this order, so a new feature goes at the end.
WEIGHTS = {
    "bias": (-1.5, -2.5),
    "log uses of a phrase": (0.8, 0.3),
    "log uses of a word": (0.1, 0.0),
    "phrase": (0.0, 0.3),
    "used once": (-0.3, -0.3),
    "keyness": (0.3, 0.65),
    "general frequency": (-0.5, -0.05),
    "nested": (-1.3, -2.0),
    "never free": (-1.0, -1.0),
    "capitalised": (1.6, 0.6),
    "ever a heading": (0.0, 0.0),  # older models weigh it
    "extra words": (-0.3, 0.0),
    "links": (-1.5, -1.5),
    "participles": (-1.0, -1.0),
    "no noun phrase": (-2.5, -2.5),
    "common modifier": (-0.3, -0.3),
    "verb": (-2.0, -1.5),
    "modifier": (-0.7, -1.0),
    "share of votes": (0.0, 0.8),
    "consistency": (0.0, 1.0),
    "target general frequency": (0.0, -0.3),
    "target is no noun": (0.0, -1.2),
    "target function words": (0.0, -0.7),
    "log marked targets": (0.0, 1.5),
    "log quoted uses": (0.0, 0.3),
    "log headings": (0.0, 0.5),
    "abbreviated": (1.0, 1.0),
    "acronym": (0.0, -1.5),
    "date or country": (0.0, -3.0),
    "number": (-3.0, -3.0),
    "everyday word": (-0.5, -0.5),
    "cohesion": (0.0, 0.5),
    "opens with an adjective": (0.0, 0.4),
}
_OF_A_TRANSLATION = (
    *("share of votes", "consistency", "target general frequency", "target is no noun"),
    *("target function words", "log marked targets"),
)
USUAL_FREQUENCY = 4.0  # Zipf
_LEAST_COHESION = -1.5  # in a large corpus, the words of any phrase are far commoner than it
_COMMON_WORD, _COMMON_VERB = 4.5, 4.0  # Zipf
_KEY_WORD = 0.8  # keyness: six times as common here as in general
_MOSTLY = 0.7  # of a word's uses
_USUAL_SHARE, _USUAL_CONSISTENCY = 0.6, 0.8
_BIAS, *_OF_FREQUENCY = map(
    list(WEIGHTS).index, ("bias", "log uses of a phrase", "log uses of a word")
)
# How hard the weights above pull when examples change them. A sample may be lopsided.
_PULL, _SAMPLE_PULL, _NO_PULL = 8.0, 35.0, 0.1
_LEAST_SCALE = 0.15  # added to a feature's deviation, lest a rare feature get a huge weight
_MOST_UNKNOWN = 50_000  # candidates that known terms are set against


def describe(source: Columns, best: Columns | None = None) -> np.ndarray:
    """(features, terms), in the order of the weights. `best` is of each one's best translation."""
    uses, words = source[USES], source["words"]
    is_phrase = np.clip(words - 1, 0, 1)
    commonness = source["general frequency"] - USUAL_FREQUENCY
    features = {
        "bias": np.ones(len(uses)),
        "log uses of a phrase": np.log(uses) * is_phrase * (1 - source["no noun phrase"]),
        "log uses of a word": np.log(uses) * (1 - is_phrase),
        "phrase": is_phrase,
        "used once": uses <= 1,
        "keyness": source["keyness"],
        "general frequency": commonness,
        "nested": source["nested"],
        "never free": source["free"] == 0,
        "capitalised": source["capitalised"],
        "ever a heading": source["heading"] > 0,
        "extra words": np.maximum(words - 2, 0),
        "log quoted uses": np.log1p(source["quoted"] * uses),
        "log headings": np.log1p(source["heading"] * uses),
        "cohesion": np.maximum(source["cohesion"], _LEAST_COHESION),
        "abbreviated": source["abbreviated"] > 0,
        "everyday word": np.maximum(commonness, 0) * (1 - is_phrase),
    }
    if best is None:
        features |= dict.fromkeys(_OF_A_TRANSLATION, np.zeros(len(uses)))
    else:
        features |= {
            "share of votes": best["share"] - _USUAL_SHARE,
            "consistency": best["consistency"] - _USUAL_CONSISTENCY,
            "target general frequency": best["target general frequency"] - USUAL_FREQUENCY,
            "target is no noun": 1 - best["target noun"],
            "target function words": best["target function words"],
            "log marked targets": np.log1p(best["target marked"] * best[USES]),
        }
    return np.array([(source | features)[name] for name in WEIGHTS], np.float32)


def is_everyday(source: Columns) -> np.ndarray:
    """Whether each is everyday language, in which a translator needs a free hand.

    Those are dates, countries and numbers; common verbs; and common words that this corpus does
    not use far more than the language at large does.
    """
    is_word, frequency = source["words"] < 1.5, source["general frequency"]
    is_common = (frequency >= _COMMON_WORD) & (source["keyness"] < _KEY_WORD)
    is_common |= (frequency >= _COMMON_VERB) & (source["verb"] > _MOSTLY)
    return (is_word & is_common) | (source["date or country"] + source["number"] > 0.5)


@dataclass(frozen=True)
class Termhood:
    """The weights of the features."""

    weights: np.ndarray

    @classmethod
    def default(cls, *, has_translations: bool) -> Termhood:
        """The weights that no examples have changed."""
        return cls(np.array([both[has_translations] for both in WEIGHTS.values()]))

    def logits(self, features: np.ndarray) -> np.ndarray:
        """For each term of a table that `describe` gave. An older model has fewer weights."""
        return self.weights.astype(np.float32) @ features[: len(self.weights)]

    def fitted(self, features: np.ndarray, is_term: np.ndarray) -> Termhood:
        """Moved towards examples, each of which is or is not a term."""
        pulls = np.full(len(features), _PULL)
        pulls[_BIAS] = _NO_PULL
        return Termhood(fit_logistic(features, is_term, self.weights, pulls))

    def fitted_to_sample(self, features: np.ndarray, is_known: np.ndarray) -> Termhood:
        """Moved towards what sets known terms apart from the others that these weights like.

        People know the frequent and the obvious terms first, so the fit is free to use frequency
        and our own logit, and keeps nothing of either. Nor does the size of the sample say how many
        terms there are, so the mean logit stays.
        """
        if not is_known.any():
            return self
        unknown = np.flatnonzero(~is_known)
        rows = np.r_[np.flatnonzero(is_known), unknown[:: len(unknown) // _MOST_UNKNOWN + 1]]
        table = features[:, rows]
        means, scales = table.mean(axis=1), table.std(axis=1) + _LEAST_SCALE
        standard = (table - means[:, None]) / scales[:, None]
        given = np.stack([table[_BIAS], self.logits(table), table[_OF_FREQUENCY].sum(axis=0)])
        pulls = np.r_[np.full(len(table), _SAMPLE_PULL), np.full(len(given), _NO_PULL)]
        fit = fit_logistic(
            np.vstack([standard, given]), is_known[rows], np.zeros(len(pulls)), pulls
        )
        change = fit[: len(table)] / scales
        change[_BIAS] = -change @ means
        return Termhood(self.weights + change)
