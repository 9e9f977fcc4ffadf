"""The demo's corpus: model-written sentence frames, filled with model-written terms.

It shows the chain at work and says nothing about quality on real text.
"""

import random
from pathlib import Path

from ..formats.annotations.lookup import with_spans
from ..records import Sentence, Term


def _rows(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def make_sample(size: int = 1000) -> list[Sentence]:
    """Different labelled sentences.

    Most terms are rare in the first nine tenths, as real ones are.
    """
    generator, frames, terms = random.Random(0), _rows("frames.tsv"), _rows("terms.tsv")
    skewed = [1 / rank for rank in range(1, len(terms) + 1)]
    sentences: dict[Sentence, None] = {}
    while len(sentences) < size:
        chosen = generator.choices(terms, skewed if len(sentences) < 0.9 * size else None, k=2)
        if chosen[0] != chosen[1]:
            sentences[_fill(generator.choice(frames), chosen)] = None
    return list(sentences)


def _fill(frame: list[str], terms: list[list[str]]) -> Sentence:
    src, tgt = (text.format(*words) for text, words in zip(frame, zip(*terms)))
    used = [Term(ja, en) for k, (ja, en) in enumerate(terms) if f"{{{k}}}" in frame[0]]
    return with_spans(Sentence(src, tgt, tuple(used)))[0]
