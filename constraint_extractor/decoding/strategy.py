"""The numbers that decide how a draft is revised."""

from typing import NamedTuple


class Strategy(NamedTuple):
    """Evidence and scores are in nats. `eval/tuning.py` compares other values on two models."""

    repeat_evidence: float = 3.0  # that a word is the model's own for a term that is there already
    lead: int = 4  # a revision may leave the draft so many tokens before its first fault
    stretch: float = 1.2  # times the draft's length: the most that a revision may have,
    slack: int = 4  # with this many tokens more, and those of the terms
    finalists: int = 2  # of each search's results, those that are compared
    hint_weight: float = 0.3  # in that comparison, of the score given the hinted source
    shortness_penalty: float = 1.5  # for each token's worth of text less than the edited draft has
    length_reward: float = 1.5  # for each more, in the mean costs of the draft's tokens
    most_length_reward: float = 1.25
    # With `fast`, an easy line is searched with a share of the beam and a narrower `Policy.window`.
    easy_beam_share: float = 0.6
    easy_window: float = 9.0
    unsure_cost: float = 0.7  # of a draft's mean token; above it, a line is easy
