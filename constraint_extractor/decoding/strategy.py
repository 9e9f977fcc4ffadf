"""The numbers that decide how a draft is revised."""

from typing import NamedTuple


class Strategy(NamedTuple):
    """Evidence and scores are in nats. `eval/tuning.py` compares other values on two models."""

    least_evidence: float = 2.0  # that a word is the model's own for a missing term
    repeat_evidence: float = 3.0  # the same, where the term is there once already
    beam_share: float = 1.0  # of the draft's beam, that of the second search
    stretch: float = 1.2  # times the draft's length: the most that a revision may have,
    slack: int = 4  # with this many tokens more, and those of the terms
    least_copy_score: float = -2.5  # for each token of a term that a model copies from its source
    finalists: int = 2  # of each search's results, those that are compared
    hint_weight: float = 0.4  # in that comparison, of the score given the hinted source
    length_reward: float = 0.5  # for each token's worth of text
    shortness_penalty: float = 1.0  # for each token's worth less than the edited draft has
