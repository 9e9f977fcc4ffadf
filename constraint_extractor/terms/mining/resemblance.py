"""How much each candidate resembles the known terms, by its words and the words beside it.

Terms of one kind keep the same company: names of spells follow `cast`, and services end in
`service`. A candidate is a vector of such words, weighted by tf-idf, and is compared with the mean
of the known terms.
"""

from collections.abc import Sequence

import numpy as np

from ...corpus.cache import Stored
from ...corpus.side import Side
from ...hashing import mix_arrays
from ...languages.language import Language
from .candidates import Candidates
from .text import Text

_MOST_SHARDS = 3  # that are read
_LIKELY_TERMS = 600  # what these have in common says nothing about the known ones
_WEIGHT, _MOST_DEVIATIONS = 0.25, 3  # a logit for each standard deviation, up to so many


def resemblance(
    candidates: Candidates,
    sides: Sequence[Stored[Side]],
    language: Language,
    is_known: np.ndarray,
    merits: np.ndarray,
) -> np.ndarray:
    """What to add to each candidate's logit. Those with no `merits` are not compared."""
    chosen = sides[:: -(-len(sides) // _MOST_SHARDS)]
    found = [_words(candidates, Text(side.load(), language)) for side in chosen]
    terms, keys = map(np.concatenate, zip(*found))
    is_compared = ((merits > 0) | is_known)[terms]
    terms, keys = terms[is_compared], keys[is_compared]
    _, firsts = np.unique(mix_arrays(terms, keys), return_index=True)
    terms, words = terms[firsts], np.unique(keys[firsts], return_inverse=True)[1]
    if not is_known[terms].any():
        return np.zeros(len(candidates), np.float32)

    seen = np.unique(terms)
    weights = np.log(len(seen) / np.bincount(words))[words]
    weights /= np.sqrt(np.bincount(terms, weights**2) + 1)[terms]

    def mean_vector(members: np.ndarray) -> np.ndarray:
        return np.bincount(words, weights * np.isin(terms, members)) / len(members)

    likely = seen[np.argsort(-merits[seen])[:_LIKELY_TERMS]]
    direction = mean_vector(seen[is_known[seen]]) - mean_vector(likely)
    scores = np.bincount(terms, weights * direction[words], len(candidates))
    deviations = scores / (scores[seen].std() or 1)
    return _WEIGHT * np.clip(deviations, -_MOST_DEVIATIONS, _MOST_DEVIATIONS).astype(np.float32)


def _words(candidates: Candidates, text: Text) -> tuple[np.ndarray, np.ndarray]:
    """For each use of a candidate, its number beside each of four words' keys.

    They are the word before it, its first and last words, and the word after it.
    """
    phrases, numbers = candidates.find(text)
    lemmas = np.append(text.lemma_keys, 0)
    before = np.where(text.opens_line[phrases.start], 0, lemmas[phrases.start - 1])
    after = np.where(text.opens_line[phrases.end], 0, lemmas[phrases.end])
    columns = before, lemmas[phrases.start], lemmas[phrases.end - 1], after
    keys = [column + place for place, column in enumerate(columns)]
    return np.tile(numbers, len(columns)), np.concatenate(keys)
