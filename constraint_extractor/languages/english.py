"""English without a download: Moses-style tokens, and a perceptron that imitates spaCy's POS.

`scripts/train_tagger.py` makes the weights.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
from numba import njit

from ..hashing import hash_strings, mix
from .english_forms import english_form
from .tokens import UNIVERSAL, Analysis, split_by, with_plain_apostrophes

WEIGHTS = Path(__file__).with_name("english-tagger.npy")  # int8 (ROWS, len(UNIVERSAL))
ROWS = 1 << 17
# A token's traits: the word in lower case, its outline (`Aa0`), its first three letters, and its
# last one to four.
_TRAITS = 7
_WORD, _OUTLINE_HASH, _LAST_TWO, _LAST_THREE = 0, 1, 4, 5
_FEATURES = 22  # its traits, and those of its context

_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_ABBREVIATION = "Mrs?|Ms|Dr|Prof|Rev|Gen|Col|Lt|Capt|Sr|St|Corp|Bros|vs?|Nos|[A-Z]"
_CLITIC = rf"'(?i:s|m|d|ll|re|ve)(?!{_LETTER})"  # `couldn't` and `O'Brien` stay whole
_TOKEN = re.compile(
    rf"""
      [A-Za-z]+(?=[ ])                              # most words, quickly
    | (?:{_ABBREVIATION})\.(?![\w.-])               # Dr.
    | (?:[A-Za-z]+\.){{2,}}(?![\w.-])               # U.S.
    | (?<=[^\W_]){_CLITIC}
    | (?: {_LETTER} | - | (?<=\d),(?=\d) | (?<!\.)\.(?={_LETTER})
        | (?<=[^\W\d_])(?!{_CLITIC})'(?=[^\W\d_])
      )+
      (?:\.(?=[ ][a-z])|(?<=No)\.(?=[ ]\d))?        # a stop that ends no sentence
    | \.+
    | [^\s\x00-\x1f]
    """,
    re.VERBOSE,
)
_OUTLINE = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", "a" * 26 + "A" * 26 + "0" * 10
)
_REPEAT = re.compile(r"([^\0])\1+")


def tokenize(line: str) -> tuple[list[int], list[str]]:
    """Where each token starts, and its text."""
    return split_by(_TOKEN, line)


def traits(sentences: list[list[str]]) -> tuple[np.ndarray, np.ndarray]:
    """The sentences' bounds, and the hashes (tokens, 7) that features are made of."""
    rows: defaultdict[str, int] = defaultdict(count().__next__)
    tokens = np.array([rows[word] for words in sentences for word in words], np.int64)
    words = list(map(with_plain_apostrophes, rows))
    lower = [word.lower() for word in words]
    outlines = _REPEAT.sub(r"\1", "\0".join([*words, ""]).translate(_OUTLINE)).split("\0")[:-1]
    endings = ([word[-n:] for word in lower] for n in (1, 2, 3, 4))
    columns = [lower, outlines, [word[:3] for word in lower], *endings]
    table = np.stack([hash_strings(column) for column in columns], axis=1)
    return np.cumsum([0, *map(len, sentences)]), table[tokens]


@njit(cache=True, nogil=True)
def best_tag(
    weights: np.ndarray, sentence: np.ndarray, tags: np.ndarray, t: int, rows: np.ndarray
) -> int:
    """The tag of token `t`, given the tags before it. `rows` receives its features.

    `weights` is (ROWS, tags), `sentence` (tokens, traits), `tags` (tokens) and `rows` (features).
    """
    last = len(sentence) - 1
    left, right = max(t - 1, 0), min(t + 1, last)
    word, outline, ending = sentence[t, _WORD], sentence[t, _OUTLINE_HASH], sentence[t, _LAST_TWO]
    word_before = sentence[left, _WORD] if t > 0 else 0
    word_after = sentence[right, _WORD] if t < last else 0
    outline_before, outline_after = sentence[left, _OUTLINE_HASH], sentence[right, _OUTLINE_HASH]
    tag_before = tags[t - 1] + 1 if t > 0 else 0
    tag_two_before = tags[t - 2] + 1 if t > 1 else 0
    context = (
        word_before,
        word_after,
        sentence[left, _LAST_THREE],
        sentence[right, _LAST_THREE],
        sentence[t - 2, _WORD] if t > 1 else 0,
        sentence[t + 2, _WORD] if t + 1 < last else 0,
        mix(tag_before, tag_two_before),
        mix(tag_before, word),
        mix(outline, word),
        mix(mix(tag_before, outline), outline_after),
        mix(outline, word_after),
        mix(tag_before, ending),
        mix(tag_before, word_after),
        mix(mix(outline_before, outline), ending),
        mix(word, outline_after),
    )
    for k in range(_FEATURES):
        feature = sentence[t, k] if k < _TRAITS else context[k - _TRAITS]
        rows[k] = mix(feature, k) & (ROWS - 1)
    best, best_score = 0, -np.inf
    for tag in range(weights.shape[1]):
        score = 0
        for k in range(_FEATURES):
            score += weights[rows[k], tag]
        if score > best_score:
            best, best_score = tag, score
    return best


@njit(cache=True, nogil=True)
def tag_all(weights: np.ndarray, bounds: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """(tokens) tags, from the (sentences + 1) `bounds` and the (tokens, 7) hashes of `traits`."""
    tags, rows = np.zeros(len(tokens), np.int64), np.empty(_FEATURES, np.int64)
    for start, end in zip(bounds[:-1], bounds[1:]):
        for t in range(end - start):
            tags[start + t] = best_tag(weights, tokens[start:end], tags[start:end], t, rows)
    return tags


@njit(cache=True)
def train_weights(
    bounds: np.ndarray, tokens: np.ndarray, gold: np.ndarray, order: np.ndarray
) -> np.ndarray:
    """The averaged perceptron, over the sentences in `order`."""
    weights = np.zeros((ROWS, len(UNIVERSAL)), np.int32)
    timed = np.zeros(weights.shape)  # each update times its step
    tags, rows = np.zeros(len(tokens), np.int64), np.empty(_FEATURES, np.int64)
    for step, n in enumerate(order):
        start, end = bounds[n], bounds[n + 1]
        for t in range(start, end):
            tags[t] = best_tag(weights, tokens[start:end], tags[start:end], t - start, rows)
            if tags[t] != gold[t]:
                for row in rows:
                    for tag, change in ((np.int64(gold[t]), 1), (tags[t], -1)):
                        weights[row, tag] += change
                        timed[row, tag] += change * step
    return weights - timed / len(order)


class English:
    """The analyser."""

    def __init__(self) -> None:
        self._weights = np.load(WEIGHTS)

    def __call__(self, lines: list[str]) -> Iterator[Analysis]:
        """Each line's tokens."""
        sentences = [tokenize(line) for line in lines]
        bounds, tokens = traits([words for _, words in sentences])
        tags = (UNIVERSAL[tag] for tag in tag_all(self._weights, bounds, tokens).tolist())
        for starts, words in sentences:
            yield starts, list(map(english_form, words, tags))
