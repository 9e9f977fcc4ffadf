"""What a line's draft tells the second search."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

NONE = -1  # no token, or no term


class OwnWord(NamedTuple):
    """Tokens of the draft that a term is to replace: the model's own word for it."""

    term: int  # its index in `Constraints.required`, or NONE for a banned phrase
    start: int  # the word's first token that holds a letter
    end: int


@dataclass(frozen=True)
class Guide:
    """A draft, and what is wrong with it. The default is no guide at all."""

    draft: Sequence[int] = ()  # with its stop token
    own_words: Sequence[OwnWord] = ()
    kept: int = 0  # the search starts with so many of the draft's tokens


class Guides(NamedTuple):
    """A batch's guides as arrays, padded with NONE."""

    draft: np.ndarray  # (lines, tokens) with NONE in place of the own words too
    kept: np.ndarray  # (lines) the search sets it to 0 when a line leaves its draft
    own_term: np.ndarray  # (lines, words)
    own_token: np.ndarray  # (lines, words) its first token
    own_after: np.ndarray  # (lines, words) the draft's token after it


def compile_guides(batch: Sequence[Guide]) -> Guides:
    """The arrays for a batch."""
    longest = max(len(guide.draft) for guide in batch)
    most_words = max(len(guide.own_words) for guide in batch)
    draft = np.full((len(batch), longest), NONE)
    terms, tokens, after = (np.full((len(batch), most_words), NONE) for _ in range(3))
    for line, guide in enumerate(batch):
        draft[line, : len(guide.draft)] = guide.draft
        for k, word in enumerate(guide.own_words):
            draft[line, word.start : word.end] = NONE
            terms[line, k] = word.term
            tokens[line, k] = guide.draft[word.start]
            after[line, k] = guide.draft[word.end]
    return Guides(draft, np.array([guide.kept for guide in batch]), terms, tokens, after)
