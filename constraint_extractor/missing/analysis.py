"""The whole missing-word analysis of a corpus, a test set and some systems."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from ..align.corpus import Aligned, align_corpus
from ..corpus.cache import Cache
from ..errors import InputError
from ..formats.files import in_step
from ..languages.analysers import load_analyser
from ..mt.attention import attention_maps
from ..workers import Workers
from .attention import AttentionAnalysis, compare_attention
from .detection import Candidate, LinkedPair, find_candidates, mark_missing
from .errors import ErrorAnalysis, analyse_errors

_PICTURES = 6


@dataclass(frozen=True)
class MissingWords:
    candidates: list[Candidate]
    systems: dict[str, ErrorAnalysis]
    alignments: list[LinkedPair]  # a few short pairs to draw
    attention: AttentionAnalysis | None


def missing_words(
    pairs: Iterable[tuple[str, str]],
    analysers: tuple[str, str] = ("sudachi", "english"),
    tgt_lang: str = "en",
    *,
    test: Sequence[tuple[str, str]] = (),
    systems: Mapping[str, Sequence[str]] | None = None,
    attention_models: tuple[Path, Path] | None = None,
    top: int = 100,
    workers: Workers | None = None,
    cache: Cache | None = None,
) -> tuple[MissingWords, Iterator[LinkedPair]]:
    """The findings, and every pair with its missing words: the corpus's, then the test set's.

    `systems` are translations of the test set. `attention_models` write left to right and right
    to left.
    """
    workers, systems = workers or Workers(), systems or {}
    if (systems or attention_models) and not test:
        raise InputError(
            "systems and attention are analysed on a test set; give --test-src and --ref"
        )
    deque(in_step(("the test set", test), *systems.items()), 0)
    corpus = align_corpus(chain(pairs, test), analysers, workers=workers, cache=cache)
    candidates = find_candidates(corpus, top)

    def marked(aligned: Aligned) -> Iterator[LinkedPair]:
        return chain.from_iterable(mark_missing(*shard, candidates) for shard in aligned.shards())

    last_parts = replace(corpus, parts=_last_parts(corpus, len(test) or 1))
    tested = list(marked(last_parts))[-len(test) :]
    references = [[w.lower() for w in pair.tgt] for pair in tested]
    words = {c.word for c in candidates}
    errors = {}
    for name, lines in systems.items():
        outputs = [
            [form[0].lower() for form in forms]
            for _, forms in load_analyser(analysers[1])(list(lines))
        ]
        errors[name] = analyse_errors(outputs, references, words, tgt_lang)
    attention = None
    if attention_models:
        texts = [(pair.src, pair.tgt) for pair in tested]
        maps = (
            attention_maps(folder, texts, reverse)
            for folder, reverse in zip(attention_models, (False, True))
        )
        attention = compare_attention(tested, *maps)
    short = (
        pair for pair in tested if pair.missing and 5 < max(len(pair.src), len(pair.tgt)) <= 20
    )
    return MissingWords(candidates, errors, list(islice(short, _PICTURES)), attention), marked(
        corpus
    )


def _last_parts(corpus: Aligned, lines: int) -> list:
    """Enough of the last shards to hold so many lines."""
    first = len(corpus.parts)
    while first and lines > 0:
        first -= 1
        lines -= len(corpus.parts[first].shard.src.load())
    return corpus.parts[first:]
