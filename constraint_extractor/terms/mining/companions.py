"""Words that belong to a translation, although the word links alone would leave them out."""

import numpy as np

from ...align.links import Links
from ...hashing import mix_arrays
from .layout import running_total
from .text import Role, Text

_FIRM, _POSSIBLE = 0.5, 0.3  # strengths of a link
_LEAST_USES, _LEAST_SHARE = 3, 0.6  # of a linked pair of words, with one unlinked neighbour


def bound_function_words(src: Text, tgt: Text, links: Links) -> np.ndarray:
    """(target tokens) whether it is a function word that translates a part of a source word.

    That word is linked to the next token too: `self-isolation` to both halves of 自我 隔离.
    """
    is_content = src.is_content[links.src] & (links.strength >= _POSSIBLE)
    source, target = links.src[is_content], links.tgt[is_content]
    is_firm = links.strength[is_content] >= _FIRM
    has_next = (source[1:] == source[:-1]) & (target[1:] == target[:-1] + 1)
    is_bound = np.zeros(len(tgt), bool)
    is_bound[target[:-1][has_next & is_firm[:-1] & tgt.is_content[target[1:]]]] = True
    return is_bound & (tgt.role == Role.FUNCTION) & ~tgt.is_article


def with_unlinked_neighbours(src: Text, tgt: Text, links: Links) -> Links:
    """The links, and one for each unlinked word that usually stands beside the same linked pair.

    Where `proxyholder` is linked to `fondé`, it is followed by `de pouvoir`, which nothing claims.
    """
    strength = links.strength
    is_unlinked = np.bincount(links.tgt, strength, len(tgt)) < _POSSIBLE
    has_no_link = src.is_content & (np.bincount(links.src, strength, len(src)) < _FIRM)
    has_rival = np.append(has_no_link, False)[np.stack(_neighbours(src))].any(axis=0)
    may_claim = src.is_nominal & ~has_rival  # an unlinked word beside it has the better claim
    is_firm = (strength >= _FIRM) & may_claim[links.src] & tgt.is_content[links.tgt]
    source, target = links.src[is_firm], links.tgt[is_firm]
    pairs = mix_arrays(src.lemma_keys[source], tgt.lemma_keys[target])
    pair_uses = _uses(pairs)
    columns = [(links.src, links.tgt, links.forward, links.backward)]
    for neighbours in _neighbours(tgt):
        rows = np.flatnonzero(np.append(is_unlinked & tgt.is_nominal, False)[neighbours[target]])
        beside = neighbours[target[rows]]
        uses = _uses(mix_arrays(pairs[rows], tgt.lemma_keys[beside]))
        is_usual = uses >= np.maximum(_LEAST_SHARE * pair_uses[rows], _LEAST_USES)
        posterior = np.full(is_usual.sum(), _FIRM)
        columns.append((source[rows[is_usual]], beside[is_usual], posterior, posterior))
    return Links.of(*map(np.concatenate, zip(*columns)))


def _neighbours(text: Text) -> tuple[np.ndarray, np.ndarray]:
    """The word before each word and the one after, past linking words; `len(text)` for none."""
    words = np.flatnonzero(text.is_content)
    first, second = words[:-1], words[1:]
    barriers = running_total(text.role >= Role.FUNCTION)
    are_joined = (barriers[first] == barriers[second]) & (text.line[first] == text.line[second])
    before, after = np.full((2, len(text)), len(text))
    before[second[are_joined]] = first[are_joined]
    after[first[are_joined]] = second[are_joined]
    return before, after


def _uses(keys: np.ndarray) -> np.ndarray:
    """How often each key occurs."""
    _, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[places]
