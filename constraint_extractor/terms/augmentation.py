"""Training text for a term-aware translation model, after LeCA (Chen et al. 2020)."""

import random
from collections.abc import Iterable, Iterator

from ..formats.augmented import SEPARATOR, append_terms
from ..formats.records import Sentence, Span

MAX_WORDS = 14
BARE_SHARE = 0.3


def augment_sentences(
    sentences: Iterable[tuple[Sentence, list[Span]]],
    separator: str = SEPARATOR,
    bare_share: float = BARE_SHARE,
    seed: int = 0,
) -> Iterator[str]:
    """Each source with phrases of its target appended. The spans are the target's tokens.

    A line is left bare, or gets its terms, or its terms and random phrases; in random order.
    """
    generator = random.Random(seed)
    for sentence, tokens in sentences:
        target = sentence.tgt or ""
        spans = []
        if generator.random() >= bare_share:
            spans = [term.tgt_span for term in sentence.terms if term.tgt_span]
            if not spans or generator.random() < 0.5:
                spans += _random_phrases(target, tokens, spans, generator)
            generator.shuffle(spans)
        yield append_terms(sentence.src or "", (target[a:b] for a, b in spans), separator)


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
