"""Choosing among the results of a line's searches, by the model's scores for whole sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from .backend import Tokens
from .batching import BatchedModel
from .draft import Draft
from .strategy import Strategy

_BLEMISH_PENALTY = 5.0  # nats
_SEAM = re.compile(r"\w- |\b(\w+) \1\b|\b(\w{4,40})\w{0,2} \2\w{0,2}\b", re.IGNORECASE)


@dataclass
class Finalist:
    """A translation, with its tokens' scores given each source for which they are known."""

    draft: Draft
    scores: dict[int, np.ndarray]  # by the source's index in `Contest.sources`


@dataclass
class Contest:
    """The translations of one line that meet its terms."""

    sources: list[Tokens]  # the true source; then the hinted one, if it is used
    expected_length: int  # in characters: that of the edited draft
    expected_tokens: float
    draft: Draft  # the model's own translation
    finalists: dict[str, Finalist] = field(default_factory=dict)  # by their text

    def enter(self, draft: Draft, source: int | None = None) -> None:
        """Add a translation, whose scores may be those given one of the sources."""
        finalist = self.finalists.setdefault(draft.text, Finalist(draft, {}))
        if source is not None and not finalist.scores:
            finalist.draft = draft  # the tokens that the model chose
        if source is not None and finalist.draft.hypothesis.tokens == draft.hypothesis.tokens:
            finalist.scores[source] = np.array(draft.hypothesis.token_scores)


def ranked(
    model: BatchedModel, contests: Sequence[Contest], strategy: Strategy
) -> list[list[Draft]]:
    """Each contest's translations, best first, with the true source's token scores."""
    unscored = [
        (contest, finalist, source)
        for contest in contests
        for finalist in contest.finalists.values()
        for source in range(len(contest.sources))
        if source not in finalist.scores
    ]
    pairs = [(contest.sources[k], each.draft.hypothesis.tokens) for contest, each, k in unscored]
    for (_, finalist, source), scores in zip(unscored, model.score(pairs)):
        finalist.scores[source] = scores
    return [
        sorted(
            (_judged(finalist, contest, strategy) for finalist in contest.finalists.values()),
            key=lambda draft: -draft.hypothesis.score,
        )
        for contest in contests
    ]


def _judged(finalist: Finalist, contest: Contest, strategy: Strategy) -> Draft:
    """The translation with its merit, for each expected token, as its score.

    The model's score alone would favour whatever leaves something out.
    """
    draft, tokens = finalist.draft, contest.expected_tokens
    true, hinted = (finalist.scores[k].sum() for k in (0, len(contest.sources) - 1))
    merit = (1 - strategy.hint_weight) * true + strategy.hint_weight * hinted
    longer = (len(draft.text) / max(contest.expected_length, 1) - 1) * tokens
    # A model that is sure of its words is not to be paid for padding them.
    reward = min(strategy.length_reward * contest.draft.token_cost, strategy.most_length_reward)
    merit += longer * (reward if longer > 0 else strategy.shortness_penalty)
    merit -= _BLEMISH_PENALTY * _blemishes(draft.text, contest.draft.text)
    hypothesis = replace(
        draft.hypothesis, token_scores=finalist.scores[0].tolist(), score=float(merit) / tokens
    )
    return replace(draft, hypothesis=hypothesis)


def _blemishes(text: str, draft: str) -> int:
    """The marks of a forced term that the draft does not have, which a model hardly minds.

    They are a small first letter, a hyphen left hanging, and a word written twice in a row,
    perhaps with another ending.
    """
    small_start = draft[:1].isupper() and text[:1].islower()
    return small_start + max(len(_SEAM.findall(text)) - len(_SEAM.findall(draft)), 0)
