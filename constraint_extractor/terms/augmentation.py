"""Training text for a term-aware translation model, after LeCA (Chen et al. 2020)."""

import random
from collections.abc import Iterable, Iterator

from ..corpus.cache import Cache
from ..corpus.shards import stream_corpus
from ..formats.augmented import BARE_SHARE, SEPARATOR, append_terms
from ..records import Sentence, Span
from ..workers import Workers
from .model import TermModel

MAX_WORDS = 14


def augment(
    pairs: Iterable[tuple[str, str]],
    model: TermModel | None = None,
    tgt_analyser: str = "english",
    *,
    separator: str = SEPARATOR,
    bare_share: float = BARE_SHARE,
    seed: int = 0,
    workers: Workers | None = None,
    cache: Cache | None = None,
) -> Iterator[str]:
    """Each source with phrases of its target appended, in random order.

    A line is left bare, or gets the model's terms, or those and random phrases.
    """
    generator, workers = random.Random(seed), workers or Workers()
    analysers = model.settings.analysers if model else ("tokenized", tgt_analyser)
    for shard in stream_corpus(pairs, analysers, workers, cache or Cache()):
        src, tgt = shard.load()
        found = (
            model.extractor.find(src, tgt).sentences(src, tgt)
            if model
            else map(Sentence, src.lines, tgt.lines)
        )
        for line, sentence in enumerate(found):
            target, spans = tgt.lines[line], []
            if generator.random() >= bare_share:
                spans = [term.tgt_span for term in sentence.terms if term.tgt_span]
                if not spans or generator.random() < 0.5:
                    spans += _random_phrases(target, tgt.spans(line), spans, generator)
                generator.shuffle(spans)
            yield append_terms(src.lines[line], (target[a:b] for a, b in spans), separator)


def _random_phrases(
    target: str, tokens: list[Span], taken: list[Span], generator: random.Random
) -> list[Span]:
    """Up to a third of the words, picked at random; neighbours join into one phrase."""
    free = [
        k
        for k, (start, end) in enumerate(tokens)
        if target[start].isalnum() and not any(a < end and start < b for a, b in taken)
    ]
    if not free:
        return []
    size = generator.randint(1, max(1, min(MAX_WORDS, len(free) // 3)))
    picked = set(generator.sample(free, size))
    phrases: list[Span] = []
    for k in sorted(picked):
        start = phrases.pop()[0] if k - 1 in picked else tokens[k][0]
        phrases.append((start, tokens[k][1]))
    return phrases
