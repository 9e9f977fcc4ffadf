"""The whole missing-word analysis of a corpus, a test set and some systems."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from pathlib import Path

from ..align.corpus import Aligned, align_corpus
from ..corpus.analysed import Analysed
from ..corpus.cache import Cache
from ..engines.fairseq.attention import attention_maps
from ..errors import InputError
from ..formats.files import in_step
from ..languages.assuming import ASSUMED_ANALYSERS, NAME_ANALYSERS, assuming_japanese_english
from ..workers import Workers
from .attention import PICTURE_WORDS, PICTURES, AttentionAnalysis, compare_attention
from .detection import Candidate, LinkedPair, find_candidates, mark_missing
from .errors import ErrorAnalysis, analyse_errors

_FEWEST_PICTURE_WORDS = 6
_SEARCHED_FOR_PICTURES = 10_000  # lines at the corpus's end, if there is no test set


@dataclass(frozen=True)
class MissingWords:
    """The findings. As a dictionary, they are the JSON that the report reads."""

    candidates: list[Candidate]
    systems: dict[str, ErrorAnalysis]
    alignments: list[LinkedPair]  # a few short pairs to draw
    attention: AttentionAnalysis | None


def missing_words(
    pairs: Iterable[tuple[str, str]],
    analysers: tuple[str, str] | None = None,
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
    if not analysers:
        pairs, analysers = assuming_japanese_english(pairs, NAME_ANALYSERS), ASSUMED_ANALYSERS
    systems = systems or {}
    if (systems or attention_models) and not test:
        raise InputError(
            "systems and attention are analysed on a test set; give --test-src and --ref"
        )
    for _ in in_step(("the test set", test), *systems.items()):
        pass  # it refuses a system with too few or too many lines
    corpus = align_corpus(chain(pairs, test), analysers, workers=workers, cache=cache)
    candidates = find_candidates(corpus, top)
    words = {candidate.word for candidate in candidates}

    tested = list(_last_pairs(corpus, words, len(test)))
    references = [[word.lower() for word in pair.tgt] for pair in tested]
    errors = {
        name: analyse_errors(_lower_tokens(analysers[1], lines), references, words, tgt_lang)
        for name, lines in systems.items()
    }
    attention = _attention(tested, *attention_models) if attention_models else None
    to_draw = filter(_suits_a_picture, tested or _last_pairs(corpus, words, _SEARCHED_FOR_PICTURES))
    found = MissingWords(candidates, errors, list(islice(to_draw, PICTURES)), attention)
    return found, _marked_pairs(corpus, words)


def _marked_pairs(corpus: Aligned, candidates: set[str]) -> Iterator[LinkedPair]:
    for src, tgt, links in corpus.shards():
        yield from mark_missing(src, tgt, links, candidates)


def _last_pairs(corpus: Aligned, candidates: set[str], count: int) -> Iterator[LinkedPair]:
    """The last so many pairs. Only the shards that hold them are linked."""
    first_part, lines = len(corpus.parts), 0
    while first_part and lines < count:
        first_part -= 1
        lines += len(corpus.parts[first_part].shard.src.load())
    end = replace(corpus, parts=corpus.parts[first_part:])
    return islice(_marked_pairs(end, candidates), max(lines - count, 0), None)


def _lower_tokens(analyser: str, lines: Sequence[str]) -> list[list[str]]:
    text = Analysed.of(analyser, list(lines))
    lower = [surface.lower() for surface in text.surfaces]
    tokens = [lower[form] for form in text.tokens.tolist()]
    return [tokens[start:end] for start, end in pairwise(text.bounds.tolist())]


def _attention(pairs: list[LinkedPair], forward: Path, backward: Path) -> AttentionAnalysis:
    texts = [(pair.src, pair.tgt) for pair in pairs]
    left_to_right = attention_maps(forward, texts, reverse=False)
    right_to_left = attention_maps(backward, texts, reverse=True)
    return compare_attention(pairs, left_to_right, right_to_left)


def _suits_a_picture(pair: LinkedPair) -> bool:
    longer = max(len(pair.src), len(pair.tgt))
    return bool(pair.missing) and _FEWEST_PICTURE_WORDS <= longer <= PICTURE_WORDS
