"""A translation as words, and which of them a part of the source accounts for.

That is found by *occlusion*: the model scores its translation again with the part of the source
covered, and the words that become unlikely are the part's translation. It needs no attention
weights and no aligner, so it works with every Backend.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from ..matching.letters import is_word_character
from ..records import Span
from .backend import Backend
from .beam import Hypothesis
from .vocabulary import Vocabulary

COVER = "..."  # what the model reads in place of an occluded part
_MOST_SKIPPED = 24  # bytes between two words of the tokens' text: spaces, and escapes
_LEAST_LIKENESS = 0.6  # of a word's letters, for it to pass as another spelling
_SHORTEST_ALIKE = 3  # letters
_MOST_DROP = 50.0  # nats, for one token


class Word(NamedTuple):
    """A word or a mark of punctuation, in the text and in the tokens."""

    start: int
    end: int
    first_token: int
    end_token: int


@dataclass(frozen=True)
class Draft:
    """A hypothesis with its text."""

    hypothesis: Hypothesis
    text: str
    vocabulary: Vocabulary

    @classmethod
    def of(cls, text: str, backend: Backend) -> "Draft":
        """A text that no search wrote. Its scores are zero."""
        vocabulary = backend.vocabulary
        tokens = [*vocabulary.tokens_of(backend.searched(text)), vocabulary.eos]
        return cls(Hypothesis(tokens, [0.0] * len(tokens), 0.0), text, vocabulary)

    @cached_property
    def words(self) -> list[Word]:
        """In a language without spaces, a word is what one token writes."""
        pieces = list(map(self.vocabulary.written, self.hypothesis.tokens))
        written, ends = b"".join(pieces), list(accumulate(map(len, pieces)))
        words: list[Word] = []
        position = 0
        for start, end in _word_spans(self.text, self.vocabulary.spaced):
            spelt = self.text[start:end].encode()
            found = written.find(spelt, position, position + len(spelt) + _MOST_SKIPPED)
            if found >= 0:  # otherwise detokenising has changed it
                position = found + len(spelt)
            first = bisect_right(ends, found if found >= 0 else position)
            last = max(bisect_left(ends, position), first)
            first, last = (min(token, len(pieces) - 2) for token in (first, last))
            if not self.vocabulary.spaced and words and first < words[-1].end_token:
                words[-1] = words[-1]._replace(end=end, end_token=last + 1)
            else:
                words.append(Word(start, end, first, last + 1))
        return words

    @cached_property
    def spellings(self) -> list[str]:
        """The text of each word."""
        return [self.text[word.start : word.end] for word in self.words]

    @property
    def token_cost(self) -> float:
        """The mean cost of its tokens, in nats: low if the model is sure of its words."""
        return -float(np.mean(self.hypothesis.token_scores))

    def words_in(self, span: Span) -> range:
        """The words that a span of the text touches."""
        first = bisect_right(self.words, span[0], key=lambda word: word.end)
        return range(first, bisect_left(self.words, span[1], key=lambda word: word.start))

    def drops(self, occluded_scores: np.ndarray) -> np.ndarray:
        """(words) how much less likely each word is, in nats, given its tokens' other scores."""
        by_token = np.asarray(self.hypothesis.token_scores) - occluded_scores
        sums = np.append(0.0, np.cumsum(np.clip(by_token, -_MOST_DROP, _MOST_DROP)))
        return np.array([sums[word.end_token] - sums[word.first_token] for word in self.words])


def best_run(values: np.ndarray) -> tuple[range, float]:
    """The consecutive items, at least one, with the largest sum; and that sum."""
    best, best_sum = range(0), -np.inf
    start, total = 0, 0.0
    for k, value in enumerate(values.tolist()):
        if total <= 0:
            start, total = k, 0.0
        total += value
        if total > best_sum:
            best, best_sum = range(start, k + 1), total
    return best, best_sum


def likeness(word: str, others: set[str]) -> float:
    """From 0 to 1, how nearly the word is one of the others."""
    best = 0.0
    for other in others:
        if min(len(word), len(other)) >= _SHORTEST_ALIKE and word[0] == other[0]:
            best = max(best, SequenceMatcher(None, word, other).ratio())
    return best if best >= _LEAST_LIKENESS else 0.0


def _word_spans(text: str, spaced: bool) -> Iterator[Span]:
    """Runs of letters, and every other character that is not a space."""

    def joins(character: str) -> bool:
        return is_word_character(character) and (spaced or character.isascii())

    position = 0
    for joined, characters in groupby(text, joins):
        end = position + len(list(characters))
        if joined:
            yield position, end
        else:
            yield from ((k, k + 1) for k in range(position, end) if not text[k].isspace())
        position = end
