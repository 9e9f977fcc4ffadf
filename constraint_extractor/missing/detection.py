"""Which target words tend to have no source word, and where they have none."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..align.corpus import Aligned
from ..align.links import Links
from ..corpus.side import Side
from ..formats.arrays import unpack_strings


@dataclass(frozen=True)
class Candidate:
    word: str  # lower-case
    score: float
    unlinked: int  # times that it had no link


@dataclass(frozen=True)
class LinkedPair:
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
        per_token = np.bincount(
            links.select(src.bounds, "grow-diag-final-and").tgt, minlength=len(tgt.tokens)
        )
        words = _lower_words(tgt)
        for counter, weights in ((linked, per_token), (unlinked, per_token == 0)):
            for word, count in zip(words, np.bincount(tgt.tokens, weights, len(words)).tolist()):
                counter[word] += int(count)
    total = unlinked.total()
    candidates = [
        Candidate(w, n / total * n / (n + linked[w]), n) for w, n in unlinked.items() if n
    ]
    return sorted(candidates, key=lambda c: (-c.score, c.word))[:top]


def mark_missing(
    src: Side, tgt: Side, links: Links, candidates: list[Candidate]
) -> Iterator[LinkedPair]:
    """Each pair of a shard with the candidates that have no link in the intersected alignment."""
    words = {candidate.word for candidate in candidates}
    for line, kept in enumerate(
        links.select(src.bounds, "intersection").by_line(src.bounds, tgt.bounds)
    ):
        target, linked = tgt.words(line), {j for _, j in kept}
        missing = [j for j, word in enumerate(target) if j not in linked and word.lower() in words]
        yield LinkedPair(src.words(line), target, kept, missing)


def _lower_words(side: Side) -> list[str]:
    return [word.lower() for word in unpack_strings(side.forms.surfaces)]
