"""Every number that steers the search and the ranker. Scores are in nats.

`python -m eval.tuning` tries other values for the search, and `python -m eval.ranker` fits the
ranker's.
"""

from typing import NamedTuple


class SearchWeights(NamedTuple):
    """How a constrained search spends its beam."""

    # Every hypothesis must pay for a term's spelling, so only this share of that cost counts.
    spelling_share: float = 0.3
    # A hypothesis gains this for each term that it has begun,
    term_bonus: float = 3.0
    # and loses this for each better hypothesis that has begun as many.
    bank_penalty: float = 3.0
    # A token costs this if it repeats two tokens, and twice this if it repeats three.
    repeat_penalty: float = 1.0
    # A token costs this if the draft does not have it, or not as often.
    novelty_penalty: float = 0.4
    # A hypothesis loses this for writing a term more often than its source and its draft do.
    surplus_penalty: float = 5.0
    # A hypothesis loses this while it ends in a banned phrase that a longer word may still save.
    near_ban_penalty: float = 4.0
    # A candidate is dropped if it is this far behind the best,
    window: float = 12.0
    # or this far for each token behind a finished hypothesis.
    patience: float = 0.2
    # The search may leave the draft this many tokens before the first word that has to change.
    lead: float = 4.0
    # With `--fast`, a draft's hypothesis with n better ones may trail by this, divided by n.
    fast_window: float = 2.0
    # With `--fast`, the search has this share of the beam if the place of each term is known.
    fast_beam_share: float = 0.6


class Features(NamedTuple):
    """What the ranker knows of a candidate. Its score is their sum, each times its weight."""

    model: float  # the log-probability given the source
    hinted: float  # the same, given the source with the terms put in
    shorter: float  # tokens' worth of text by which it is shorter than the edited draft
    lost_words: float  # content words of the draft that it lacks, though no term replaces them
    blemishes: float  # doubled terms and words, own words that are left, wrong forms and articles


RANKER_WEIGHTS = Features(model=0.56, hinted=0.44, shorter=-1.69, lost_words=-0.78, blemishes=-6.98)

# A word of the draft is the model's own for a term if it drops by more than this without the term.
OWN_WORD_COST = 2.0
# It gains this if it is spelt just like a word of the term, and twice this if no drop is known.
OWN_WORD_LIKENESS = 3.0
# Only this share of a function word's drop counts, since an article depends on its noun.
FUNCTION_WORD_SHARE = 0.25
# So many results of each search become candidates, and at most so many edits of the draft.
RESULTS_OF_A_SEARCH = 2
MOST_EDITS = 4
