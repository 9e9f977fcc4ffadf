"""How much of each side of a pair the other side accounts for, beside what is usual.

Some words go unlinked in any translation, as Japanese particles and English pronouns do: they are
the missing words of the second paper. So a word counts only as far as it usually has a link.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..corpus.side import Side
from ..languages.language import Language
from .links import Links

ENDS_A_CLAUSE, ENDS_A_SENTENCE = 1, 2
_PRIOR_USES = 1.5  # each word is smoothed with so many uses of words that are as common
_LENGTH_PRIOR_USES = 6.0
_LENGTH_ROUNDS = 4
_LEAST_RATE, _MOST_RATE = 0.02, 0.97
_FREQUENCY_BANDS = 12  # by powers of two
_CHANCE_LINK = 0.12  # of its usual rate: how often a word with no translation has a link anyway
_SMOOTHING = 20.0  # letters that are added to a length, since short texts vary more
_USUAL_SPREAD, _PRIOR_LINES = 1.3, 30  # of the shortfall, until a text's own lines show it


class Tokens(NamedTuple):
    """One side of a corpus, with a row for each token."""

    bounds: np.ndarray  # (lines + 1)
    word: np.ndarray  # a hash of its stem
    length: np.ndarray  # in letters of English; 0 for punctuation
    linked: np.ndarray  # from 0 to 1
    starts: np.ndarray  # in its line
    ends: np.ndarray
    mark: np.ndarray  # ENDS_A_CLAUSE, ENDS_A_SENTENCE or 0

    @property
    def line(self) -> np.ndarray:
        """The line of each token."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))

    def by_line(self, values: np.ndarray) -> np.ndarray:
        """The sum of the tokens' values in each line."""
        sums = np.append(0.0, np.cumsum(values, dtype=float))
        return sums[self.bounds[1:]] - sums[self.bounds[:-1]]


class Lengths(NamedTuple):
    """With a value for each line, in letters of English."""

    expected: np.ndarray
    written: np.ndarray
    scale: np.ndarray  # how a length varies with its size
    spread: np.ndarray  # the same, for this text's translators
    shortfall: np.ndarray  # in spreads


@dataclass(frozen=True)
class Coverage:
    """A corpus's tokens, and what is usual for their words."""

    src: Tokens
    tgt: Tokens
    src_rate: np.ndarray  # how often a token's word is linked elsewhere
    tgt_rate: np.ndarray
    worth: np.ndarray  # how many letters a source token usually gives its translation

    @classmethod
    def of(cls, shards: Iterable[tuple[Tokens, Tokens]]) -> Coverage:
        """From what `tokens_of` gives for each shard in turn."""
        src, tgt = map(_joined, zip(*shards))
        words = np.unique(src.word, return_inverse=True)[1]
        tgt_words = np.unique(tgt.word, return_inverse=True)[1]
        rates = _usual_rates(src, words), _usual_rates(tgt, tgt_words)
        return cls(src, tgt, *rates, _usual_worth(src, words, tgt.by_line(tgt.length)))

    @cached_property
    def src_surprise(self) -> np.ndarray:
        """For each token, in nats, how much likelier its links are if it has no translation."""
        return _surprise(self.src, self.src_rate)

    @cached_property
    def tgt_surprise(self) -> np.ndarray:
        """The same for the other side."""
        return _surprise(self.tgt, self.tgt_rate)

    @cached_property
    def lengths(self) -> Lengths:
        """What is usual is taken from the text itself, as far as it has lines to tell by."""
        expected, written = self.src.by_line(self.worth), self.tgt.by_line(self.tgt.length)
        scale = np.sqrt(expected + _SMOOTHING)
        shortfall = (expected - written) / scale
        trust = len(scale) / (len(scale) + _PRIOR_LINES)
        low, middle, high = np.quantile(shortfall, [0.16, 0.5, 0.84])
        spread = max(trust * (high - low) / 2 + (1 - trust) * _USUAL_SPREAD, _USUAL_SPREAD / 2)
        shortfall = (shortfall - trust * middle) / spread
        return Lengths(expected, written, scale, spread * scale, shortfall)


def tokens_of(
    src: Side, tgt: Side, links: Links | None, languages: tuple[Language, Language]
) -> tuple[Tokens, Tokens]:
    """With no `links`, no token is linked."""
    links = links or Links.of_directions([], [])
    agreed = np.sqrt(links.forward * links.backward)
    return _tokens(src, links.src, agreed, languages[0]), _tokens(
        tgt, links.tgt, agreed, languages[1]
    )


def _tokens(side: Side, ends: np.ndarray, strength: np.ndarray, language: Language) -> Tokens:
    linked = np.minimum(np.bincount(ends, strength, len(side.tokens)), 1).astype(np.float32)
    lengths = np.array(list(map(language.length, side.surfaces)), np.float32)
    marks = np.array(list(map(_mark, side.surfaces)), np.int8)
    forms = side.tokens
    words = side.forms.lemma_stem[forms]
    return Tokens(side.bounds, words, lengths[forms], linked, side.starts, side.ends, marks[forms])


def _mark(token: str) -> int:
    if token in ".!?。！？．؟।":
        return ENDS_A_SENTENCE
    return ENDS_A_CLAUSE if token in ",;:，、；：،؛—–()（）" else 0


def _joined(parts: Sequence[Tokens]) -> Tokens:
    sizes = np.concatenate([np.diff(part.bounds) for part in parts])
    columns = (np.concatenate(column) for column in list(zip(*parts))[1:])
    return Tokens(np.append(0, sizes.cumsum()), *columns)


def _surprise(tokens: Tokens, rates: np.ndarray) -> np.ndarray:
    if_linked = np.log(_CHANCE_LINK)
    if_unlinked = np.log1p(-_CHANCE_LINK * rates) - np.log1p(-rates)
    return (tokens.linked * if_linked + (1 - tokens.linked) * if_unlinked).astype(np.float64)


def _usual_rates(tokens: Tokens, words: np.ndarray) -> np.ndarray:
    """Each token is left out of its own word's rate."""
    uses = np.bincount(words)[words]
    band = np.minimum(np.log2(np.maximum(uses, 1)).astype(int), _FREQUENCY_BANDS)
    band = 2 * band + (tokens.length > 0)
    of_band = (np.bincount(band, tokens.linked) / np.maximum(np.bincount(band), 1))[band]
    elsewhere = np.bincount(words, tokens.linked)[words] - tokens.linked
    rates = (elsewhere + _PRIOR_USES * of_band) / (uses - 1 + _PRIOR_USES)
    return np.clip(rates, _LEAST_RATE, _MOST_RATE).astype(np.float32)


def _usual_worth(src: Tokens, words: np.ndarray, tgt_lengths: np.ndarray) -> np.ndarray:
    """By EM: a translation's letters are shared among its source's words, by what each is worth."""
    line, uses = src.line, np.bincount(words)
    first_guess = src.length + 0.01
    factors = np.ones(len(uses))
    for _ in range(_LENGTH_ROUNDS):
        expected = src.by_line(first_guess * factors[words])
        ratios = tgt_lengths / np.maximum(expected, 1)
        # A line that is far too short or too long must not teach its words that length.
        shares = factors[words] * np.clip(ratios, 0.5, 2)[line]
        factors = (np.bincount(words, shares) + _LENGTH_PRIOR_USES) / (uses + _LENGTH_PRIOR_USES)
    return (first_guess * factors[words]).astype(np.float32)
