"""Cutting a corpus of paragraphs into sentences, whose words are linked better."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from ..corpus.cache import Cache, digest
from ..documents.rows import Languages, find_cuts, paragraph_share
from ..workers import Batch, batches
from .translated import Screen

_LEAST_SHARE = 0.6  # of the text in paragraphs; with less, cutting them is not worth its time


@dataclass(frozen=True)
class Cuts:
    """Of one batch."""

    places: np.ndarray  # as `find_cuts` gives them


def in_sentences(
    batched: Iterable[Batch], languages: Languages, screen: Screen, cache: Cache
) -> Iterator[Batch]:
    """The batches, with those that consist of paragraphs cut up. The screen is told where."""
    done = 0
    for batch in batched:
        if paragraph_share(batch, languages) >= _LEAST_SHARE:
            places = _cuts(batch, languages, cache)
            screen.note_cuts((done + places[:, 0]).tolist())
            yield from batches(_pieces(batch, places))
        else:
            yield batch
        done += len(batch)


def _cuts(batch: Batch, languages: Languages, cache: Cache) -> np.ndarray:
    key = digest(*(language.tag for language in languages), "\0".join(chain.from_iterable(batch)))
    return cache.get(Cuts, key, lambda: Cuts(find_cuts(batch, languages))).load().places


def _pieces(batch: Batch, places: np.ndarray) -> Iterator[tuple[str, ...]]:
    cuts = defaultdict(list)
    for row, *offsets in places.tolist():
        cuts[row].append(offsets)
    for row, (src, tgt) in enumerate(batch):
        for start, end in pairwise([[0, 0], *cuts[row], [len(src), len(tgt)]]):
            yield src[start[0] : end[0]].strip(), tgt[start[1] : end[1]].strip()
