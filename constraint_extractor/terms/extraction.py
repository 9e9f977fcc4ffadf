"""What is made with a term model: terms, constraints and the glossary."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from ..align.links import Links
from ..corpus.cache import Cache
from ..corpus.shards import MIN_CACHED_LINES, Shard, shards_of
from ..matching.constraining import constrain
from ..matching.folding import fold
from ..records import Glossary, Sentence
from ..trust import LIKE_A_TERM, Trust
from ..workers import Batch, Workers
from .job import links_key
from .joint.extractor import JointExtractor
from .mining.extractor import SourceExtractor
from .mining.table import Mined
from .model import Extractor, TermModel
from .translated import Stretch, stretches


def extract(
    model: TermModel,
    pairs: Iterable[tuple[str, str]],
    threshold: float | None = None,
    *,
    workers: Workers | None = None,
    cache: Cache | None = None,
) -> Iterator[Sentence]:
    """The terms of each (source, target) pair. A higher `threshold` gives fewer and surer ones."""
    workers, cache = workers or Workers(), cache or Cache()
    under_way: deque[Stretch] = deque()

    def batched() -> Iterator[Batch]:
        for stretch in stretches(pairs):
            under_way.append(stretch)
            yield from stretch.batches

    shards = shards_of(batched(), model.settings.analysers, workers, cache)
    found = workers.map(partial(_extract, model.extractor, threshold, cache), shards, "extracting")
    for first in found:
        stretch = under_way.popleft()
        by_batch = [iter(first), *map(iter, islice(found, len(stretch.batches) - 1))]
        yield from (next(by_batch[number]) for number in stretch.batch_of)


def _extract(
    extractor: Extractor, threshold: float | None, cache: Cache, shard: Shard
) -> list[Sentence]:
    src, tgt = shard.load()
    if isinstance(extractor, JointExtractor) and len(src) >= MIN_CACHED_LINES:
        links = cache.recall(Links, links_key(extractor.proposals.aligner, shard))
        found = extractor.find(src, tgt, threshold, links)
    else:
        found = extractor.find(src, tgt, threshold)
    return list(found.sentences(src, tgt))


def extract_from_source(
    model: TermModel,
    lines: Iterable[str],
    trust: Trust | None = None,
    *,
    workers: Workers | None = None,
    cache: Cache | None = None,
) -> Iterator[Sentence]:
    """Constraints for text that has no translation yet, from the model's own glossary.

    A model that has seen no translations gives the source terms alone.
    """
    if isinstance(model.extractor, SourceExtractor):
        pairs = ((line, "") for line in lines)
        threshold = trust.confidence if trust else None
        found = extract(model, pairs, threshold, workers=workers, cache=cache)
        return (replace(sentence, tgt=None) for sentence in found)
    settings, mined, trust = model.settings, model.mined, trust or Trust()
    is_listed = _is_listed(mined, trust.frequency)
    entries = mined.entries(np.flatnonzero(is_listed), examples=False)
    glossary = Glossary(settings.src_lang, settings.tgt_lang, entries)
    return constrain(glossary, lines, settings.src_analyser, trust, workers=workers, cache=cache)


def mine_glossary(
    model: TermModel,
    *,
    min_frequency: int | None = None,
    min_confidence: float = 0.0,
    min_share: float = 0.05,
    min_length: int = 1,
    max_length: int | None = None,
    stop_terms: Collection[str] = (),
    known_terms: Collection[str] = (),
) -> Glossary:
    """The corpus's term pairs, ranked. Lengths count the source term's characters.

    By default a pair that was found once is listed only if it is sure enough to be enforced;
    candidates from the source alone are all listed.
    A pair is left out if either side is one of `stop_terms`, or its source one of `known_terms`.
    """
    mined = model.mined
    if model.settings.tgt_lang:
        enough = _is_listed(mined, min_frequency) & (mined.share >= min_share)
    else:
        enough = mined.frequency >= (min_frequency or 1)
    rows = np.flatnonzero(enough & (mined.confidence >= min_confidence))
    entries = [
        e for e in mined.entries(rows) if min_length <= len(e.src) <= (max_length or len(e.src))
    ]
    if stop_terms or known_terms:
        stop = set(map(fold, stop_terms))
        unwanted = stop | set(map(fold, known_terms))
        entries = [e for e in entries if fold(e.src) not in unwanted and fold(e.tgt) not in stop]
    return Glossary(model.settings.src_lang, model.settings.tgt_lang, entries)


def _is_listed(mined: Mined, min_frequency: int | None) -> np.ndarray:
    """By default, the pairs that recur; and of the others, the terms that are sure enough."""
    if min_frequency is not None:
        return mined.frequency >= min_frequency
    if not len(mined.accuracy):  # an older model
        return mined.frequency > 1
    is_term = (mined.confidence >= LIKE_A_TERM) & ~mined.everyday
    return (mined.frequency > 1) | (is_term & (mined.accuracy >= Trust.coverage))
