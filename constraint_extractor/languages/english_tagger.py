"""The English tagger: a logistic regression for each word in turn, from left to right.

`scripts/train_tagger.py` trains it. Where it cannot tell a noun from a verb, as in the label
"Check valve", it gives X.
"""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
from numba import njit

from ..hashing import hash_strings, mix
from .function_words import listed_function_words
from .tokens import UNIVERSAL, with_plain_apostrophes

FILE = Path(__file__).with_name("english-tagger.npz")
ROWS = 1 << 17  # of weights, into which the features are hashed
# A token's traits: the word in lower case; its outline, such as `Aa0`; its ambiguity class; the
# next function word or sign; the next word that is surely a verb or opens a clause; its first three
# letters; and its last one to four.
TRAITS = 10
WORD, _OUTLINE, _CLASS, _NEXT_STOP, _NEXT_CLAUSE_WORD, _LAST_TWO, _LAST_THREE = 0, 1, 2, 3, 4, 7, 8
FEATURES = TRAITS + 29
_UNDECIDED, _NOUN, _NAME, _VERB = map(UNIVERSAL.index, ("X", "NOUN", "PROPN", "VERB"))
SCALE = 16  # a stored weight is so many times the true one
_LEAST_MARGIN = SCALE * math.log(5)  # a noun must be five times as likely as a verb, or the reverse
# The lowest bits of an ambiguity class. The word may be a noun or a verb; it is known as a noun
# and not as a verb; it is nearly always a verb.
_NOUN_OR_VERB, _NO_VERB, _MOSTLY_VERB = 1, 2, 4
_FLAGS = _NOUN_OR_VERB | _NO_VERB | _MOSTLY_VERB
_CLAUSE_WORDS = frozenset(
    """is are was were has have had does do did will would can could may might must shall should
    to that which who if when where whether because and or , : ; (""".split()
)
_PUNCTUATION = UNIVERSAL.index("PUNCT")
_SENTENCE_ENDS = frozenset(".!?")
_OUTLINES = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", "a" * 26 + "A" * 26 + "0" * 10
)
_REPEAT = re.compile(r"([^\0])(?:\1|(?<=0)[.,]0)+")  # a number such as 1,200.5 is one run


@dataclass(frozen=True)
class Tagger:
    """A word's ambiguity class stands for the tags that it may have, and how often it is a verb."""

    words: np.ndarray  # (words) the sorted `word_keys` of its lexicon
    classes: np.ndarray  # (words)
    weights: np.ndarray  # (ROWS, len(UNIVERSAL)) int8

    @classmethod
    def load(cls) -> Tagger:
        """The one that ships in the package."""
        with np.load(FILE) as arrays:
            return cls(**arrays)

    def tag(self, lines: list[list[str]]) -> np.ndarray:
        """(tokens) the index in UNIVERSAL of each word of all the lines."""
        return tag_all(self.weights, *self.traits(lines))

    def traits(self, lines: list[list[str]]) -> tuple[np.ndarray, np.ndarray]:
        """The (sentences + 1) bounds of the lines' sentences, and the (tokens, TRAITS) traits."""
        rows: defaultdict[str, int] = defaultdict(count().__next__)
        tokens = np.array([rows[word] for words in lines for word in words], np.int64)
        words = list(map(with_plain_apostrophes, rows))
        lower = [word.lower() for word in words]
        outlines = _REPEAT.sub(r"\1", "\0".join([*words, ""]).translate(_OUTLINES)).split("\0")[:-1]
        endings = ([word[-n:] for word in lower] for n in (1, 2, 3, 4))
        columns = [lower, outlines, [word[:3] for word in lower], *endings]
        word, outline, *affixes = map(hash_strings, columns)

        function_words = listed_function_words("en")
        is_stop = np.array([w in function_words or not w[-1].isalnum() for w in lower], bool)
        # A function word or a sign is a class of its own.
        classes = np.where(is_stop, word & ~_FLAGS, self._classes_of(lower))
        is_clause_word = np.array([w in _CLAUSE_WORDS for w in lower], bool)
        is_clause_word |= (classes & _MOSTLY_VERB) > 0
        stop, clause_word = classes * is_stop, classes * is_clause_word
        table = np.stack([word, outline, classes, stop, clause_word, *affixes], axis=1)[tokens]

        ends_sentence = np.array([w in _SENTENCE_ENDS for w in words], bool)[tokens]
        bounds = np.union1d(np.cumsum([0, *map(len, lines)]), np.flatnonzero(ends_sentence) + 1)
        _look_ahead(bounds, table[:, _NEXT_STOP])
        _look_ahead(bounds, table[:, _NEXT_CLAUSE_WORD])
        return bounds, table

    def _classes_of(self, words: list[str]) -> np.ndarray:
        """0 for a word that the lexicon lacks."""
        keys = word_keys(words)
        rows = self.words.searchsorted(keys) % len(self.words)
        return np.where(self.words[rows] == keys, self.classes[rows], 0)


def word_keys(words: list[str]) -> np.ndarray:
    """How the lexicon knows its lower-case words: by half of their hashes."""
    return hash_strings(words).astype(np.int32)


@njit(cache=True, nogil=True)
def _look_ahead(bounds: np.ndarray, values: np.ndarray) -> None:
    """Replace each of the (tokens) values with the next one in its sentence that is not 0."""
    for start, end in zip(bounds[:-1], bounds[1:]):
        following = 0
        for t in range(end - 1, start - 1, -1):
            own = values[t]
            values[t] = following
            following = own or following


@njit(cache=True, nogil=True)
def score_tags(
    weights: np.ndarray,  # (ROWS, tags)
    sentence: np.ndarray,  # (tokens, TRAITS)
    tags: np.ndarray,  # (tokens) known before `t`
    t: int,
    rows: np.ndarray,  # out: (FEATURES) the token's rows of `weights`
    scores: np.ndarray,  # out: (tags)
) -> None:
    """Score each tag for token `t`."""
    last = len(sentence) - 1
    left, right = max(t - 1, 0), min(t + 1, last)
    word, outline, ending = sentence[t, WORD], sentence[t, _OUTLINE], sentence[t, _LAST_TWO]
    word_class, next_stop = sentence[t, _CLASS], sentence[t, _NEXT_STOP]
    word_before = sentence[left, WORD] if t > 0 else 0
    word_after = sentence[right, WORD] if t < last else 0
    class_before = sentence[left, _CLASS] if t > 0 else -1
    class_after = sentence[right, _CLASS] if t < last else -1
    class_two_after = sentence[t + 2, _CLASS] if t + 1 < last else -1
    outline_before, outline_after = sentence[left, _OUTLINE], sentence[right, _OUTLINE]
    tag_before = tags[t - 1] + 1 if t > 0 else 0
    tag_two_before = tags[t - 2] + 1 if t > 1 else 0
    opens = np.int64(t == 0)
    context = (
        word_before,
        word_after,
        sentence[left, _LAST_THREE],
        sentence[right, _LAST_THREE],
        sentence[t - 2, WORD] if t > 1 else 0,
        sentence[t + 2, WORD] if t + 1 < last else 0,
        mix(tag_before, tag_two_before),
        mix(tag_before, word),
        mix(outline, word),
        mix(mix(tag_before, outline), outline_after),
        mix(outline, word_after),
        mix(tag_before, ending),
        mix(tag_before, word_after),
        mix(mix(outline_before, outline), ending),
        mix(word, outline_after),
        mix(word, word_after),
        mix(tag_before, word_class),
        mix(outline, word_class),
        mix(class_before, word_class),
        mix(word_class, class_after),
        mix(tag_before, class_after),
        mix(mix(tag_before, tag_two_before), word_class),
        mix(class_after, class_two_after),
        mix(opens, class_two_after),
        mix(tag_before, next_stop),
        mix(tag_before, sentence[t, _NEXT_CLAUSE_WORD]),
        mix(mix(opens, word_class), outline_after),
        mix(mix(opens, word_class), class_after),
        mix(opens, sentence[last, _OUTLINE]),
    )
    scores[:] = 0
    for k in range(FEATURES):
        feature = sentence[t, k] if k < TRAITS else context[k - TRAITS]
        rows[k] = mix(feature, k) & (ROWS - 1)
    for row in rows:
        for tag in range(len(scores)):
            scores[tag] += weights[row, tag]


@njit(cache=True, nogil=True)
def tag_all(weights: np.ndarray, bounds: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """(tokens) tags from left to right, for what `Tagger.traits` gives."""
    tags, is_undecided = np.zeros(len(tokens), np.int64), np.zeros(len(tokens), np.bool_)
    rows, scores = np.empty(FEATURES, np.int64), np.empty(weights.shape[1], np.float32)
    for start, end in zip(bounds[:-1], bounds[1:]):
        for t in range(start, end):
            score_tags(weights, tokens[start:end], tags[start:end], t - start, rows, scores)
            tags[t] = scores.argmax()
            if tokens[t, _CLASS] & _NOUN_OR_VERB and tags[t] in (_NOUN, _NAME, _VERB):
                margin = abs(scores[_VERB] - max(scores[_NOUN], scores[_NAME]))
                is_undecided[t] = margin < _LEAST_MARGIN
            elif tokens[t, _CLASS] & _NO_VERB:
                is_undecided[t] = tags[t] == _VERB
        if (tags[start + 1 : end] == _PUNCTUATION).all():  # nothing shows what "Print…" is
            is_undecided[start] = tokens[start, _CLASS] & _NOUN_OR_VERB
    tags[is_undecided] = _UNDECIDED
    return tags
