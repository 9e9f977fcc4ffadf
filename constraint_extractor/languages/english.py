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
from .tokens import UNIVERSAL, Analysis

WEIGHTS = Path(__file__).with_name("english-tagger.npy")  # int8 (ROWS, len(UNIVERSAL))
ROWS = 1 << 17
_FEATURES = 22

_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_ABBREVIATION = "Mrs?|Ms|Dr|Prof|Rev|Gen|Col|Lt|Capt|Sr|St|Corp|Bros|vs?|Nos|[A-Z]"
_TOKEN = re.compile(
    rf"""
      [A-Za-z]+(?=[ ])                              # most words, quickly
    | (?:{_ABBREVIATION})\.(?![\w.-])               # Dr.
    | (?:[A-Za-z]+\.){{2,}}(?![\w.-])               # U.S.
    | (?:(?<=[^\W_])'(?=[^\W\d_]))?                 # 's
      (?:{_LETTER}|-|(?<=\d),(?=\d)|(?<!\.)\.(?={_LETTER}))+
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
    matches = list(_TOKEN.finditer(line))
    return [match.start() for match in matches], [match[0] for match in matches]


def traits(sentences: list[list[str]]) -> tuple[np.ndarray, np.ndarray]:
    """The sentences' bounds, and the hashes (tokens, 7) that features are made of."""
    rows: defaultdict[str, int] = defaultdict(count().__next__)
    tokens = np.array([rows[word] for words in sentences for word in words], np.int64)
    lower = [word.lower() for word in rows]
    outlines = _REPEAT.sub(r"\1", "\0".join([*rows, ""]).translate(_OUTLINE)).split("\0")[:-1]
    endings = ([word[-n:] for word in lower] for n in (1, 2, 3, 4))
    columns = [lower, outlines, [word[:3] for word in lower], *endings]
    table = np.stack([hash_strings(column) for column in columns], axis=1)
    return np.cumsum([0, *map(len, sentences)]), table[tokens]


@njit(cache=True, nogil=True)
def best_tag(
    weights: np.ndarray, sentence: np.ndarray, tags: np.ndarray, t: int, rows: np.ndarray
) -> int:
    """The tag of token `t`, given the tags before it. `rows` receives its features."""
    last = len(sentence) - 1
    word, outline = sentence[t, 0], sentence[t, 1]
    left, right = sentence[max(t - 1, 0)], sentence[min(t + 1, last)]
    before, after = left[0] * (t > 0), right[0] * (t < last)
    tag1 = tags[t - 1] + 1 if t > 0 else 0
    tag2 = tags[t - 2] + 1 if t > 1 else 0
    rows[:7] = sentence[t]
    rows[7], rows[8], rows[9], rows[10] = before, after, left[5], right[5]
    rows[11] = sentence[t - 2, 0] if t > 1 else 0
    rows[12] = sentence[t + 2, 0] if t + 1 < last else 0
    rows[13], rows[14], rows[15] = mix(tag1, tag2), mix(tag1, word), mix(outline, word)
    rows[16], rows[17] = mix(mix(tag1, outline), right[1]), mix(outline, after)
    rows[18], rows[19] = mix(tag1, sentence[t, 4]), mix(tag1, after)
    rows[20], rows[21] = mix(mix(left[1], outline), sentence[t, 4]), mix(word, right[1])
    for k in range(_FEATURES):
        rows[k] = mix(rows[k], k) & (ROWS - 1)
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
        sentences = [tokenize(line) for line in lines]
        bounds, tokens = traits([words for _, words in sentences])
        tags = (UNIVERSAL[tag] for tag in tag_all(self._weights, bounds, tokens).tolist())
        for starts, words in sentences:
            yield starts, list(map(english_form, words, tags))
