"""Which target words tend to have no source word, and where they have none."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass

import numpy as np

from ..align.corpus import Aligned
from ..align.links import Links
from ..corpus.side import Side


@dataclass(frozen=True)
class Candidate:
    """A word that often has no source word."""

    word: str  # lower-case
    score: float
    unlinked: int  # times that it had no link


@dataclass(frozen=True)
class LinkedPair:
    """A pair as tokens, with the places where a candidate is missing."""

    src: list[str]
    tgt: list[str]
    links: list[tuple[int, int]]  # the intersected alignment
    missing: list[int]  # positions in `tgt`


def find_candidates(corpus: Aligned, top: int = 100) -> list[Candidate]:
    """The words with the highest S_u(w) = p(e=w | f=NULL) p(f=NULL | e=w).

    Both probabilities are counted from grow-diag-final-and links, a word with none being NULL's.
    """
    linked: Counter[str] = Counter()
    unlinked: Counter[str] = Counter()
    for src, tgt, links in corpus.shards():
        linked_tokens = links.select(src.bounds, "grow-diag-final-and").tgt
        # A line with no source says nothing about its words.
        is_unlinked = np.repeat(np.diff(src.bounds) > 0, np.diff(tgt.bounds))
        is_unlinked[linked_tokens] = False
        _count_words(tgt, tgt.tokens[linked_tokens], linked)
        _count_words(tgt, tgt.tokens[is_unlinked], unlinked)
    total = unlinked.total()
    candidates = [
        Candidate(word, count / total * count / (count + linked[word]), count)
        for word, count in unlinked.items()
    ]
    return sorted(candidates, key=lambda candidate: (-candidate.score, candidate.word))[:top]


def mark_missing(
    src: Side, tgt: Side, links: Links, candidates: Container[str]
) -> Iterator[LinkedPair]:
    """Each pair of a shard with the candidates that have no link in the intersected alignment."""
    by_line = links.select(src.bounds, "intersection").by_line(src.bounds, tgt.bounds)
    for line, kept in enumerate(by_line):
        words, linked = tgt.words(line), {j for _, j in kept}
        missing = [
            j for j, word in enumerate(words) if j not in linked and word.lower() in candidates
        ]
        yield LinkedPair(src.words(line), words, kept, missing)


def _count_words(side: Side, forms: np.ndarray, counter: Counter[str]) -> None:
    counts = np.bincount(forms)
    for form, count in zip(np.flatnonzero(counts).tolist(), counts[counts > 0].tolist()):
        counter[side.surfaces[form].lower()] += count
