"""The n-grams that outputs share with their references, counted for all sentences at once."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np


class SharedNgrams(NamedTuple):
    """Text 0 is the output, and the others are the references."""

    totals: np.ndarray  # (texts, sentences, orders)
    with_each: np.ndarray  # (references, sentences, orders): the output's, clipped by a reference
    with_any: np.ndarray  # (sentences, orders): clipped by the reference that has the most


def shared_characters(texts: Sequence[Sequence[str]], orders: int) -> SharedNgrams:
    """For the outputs and then each set of references, as strings."""
    joined = "".join(chain.from_iterable(texts)).encode("utf-32-le", "surrogatepass")
    return _count(np.frombuffer(joined, np.uint32).astype(np.int64), texts, orders)


def shared_words(texts: Sequence[Sequence[list[str]]], orders: int) -> SharedNgrams:
    """The same for lists of words."""
    words = [word for text in texts for sentence in text for word in sentence]
    numbers = {word: k for k, word in enumerate(words)}
    return _count(np.array([numbers[word] for word in words], np.int64), texts, orders)


def _count(symbols: np.ndarray, texts: Sequence[Sequence[Sequence]], orders: int) -> SharedNgrams:
    """`symbols` are those of all the sentences of all the texts, end to end."""
    lengths = np.array([list(map(len, text)) for text in texts], np.int64)
    sentences = lengths.shape[1]
    totals = np.maximum(lengths[:, :, None] - np.arange(orders), 0)
    with_each = np.zeros((len(texts) - 1, sentences, orders))
    with_any = np.zeros((sentences, orders))

    # These have a row for each n-gram that may still be shared.
    row = np.repeat(np.arange(lengths.size), lengths.ravel())
    text, sentence = np.divmod(row, sentences)
    start, sentence_end = np.arange(len(symbols)), lengths.cumsum()[row]
    kind = sentence  # equal for equal n-grams of one sentence's texts
    alphabet = int(symbols.max(initial=0)) + 1
    for order in range(orders):
        kinds, kind = np.unique(kind * alphabet + symbols[start + order], return_inverse=True)
        counts = np.bincount(text * len(kinds) + kind, minlength=len(texts) * len(kinds))
        counts = counts.reshape(len(texts), len(kinds))
        clipped = np.minimum(counts[0], counts[1:])  # (references, kinds)
        most = clipped.max(axis=0)
        owner = np.zeros(len(kinds), np.int64)
        owner[kind] = sentence
        for reference, shared in enumerate(clipped):
            with_each[reference, :, order] = np.bincount(owner, shared, sentences)
        with_any[:, order] = np.bincount(owner, most, sentences)

        # Only an n-gram that is shared can be the start of a longer one that is.
        goes_on = (most[kind] > 0) & (start + order + 1 < sentence_end)
        text, sentence, kind = text[goes_on], sentence[goes_on], kind[goes_on]
        start, sentence_end = start[goes_on], sentence_end[goes_on]
    return SharedNgrams(totals, with_each, with_any)
