"""Training text for a term-aware translation model, after LeCA (Chen et al. 2020).

Most phrases are appended in dictionary form, so that the model learns to inflect them. Those that
it would write anyway teach it nothing, so rare words and a term's rarer translations are favoured.
"""

import random
from collections.abc import Iterable, Iterator
from heapq import nlargest

import numpy as np

from ..corpus.cache import Cache
from ..corpus.shards import stream_corpus
from ..corpus.side import Side
from ..formats.annotations.augmented import BARE_SHARE, SEPARATOR, append_terms
from ..formats.arrays import unpack_strings
from ..languages.tokens import FIRST_FUNCTION_CLASS, UNIVERSAL
from ..matching.folding import fold
from ..records import Span
from ..workers import Workers
from .extraction import mine_glossary
from .model import TermModel

MAX_WORDS = 14  # of the random phrases of one line
_DICTIONARY_FORM_SHARE = 0.7  # of the phrases; a bare term must still be copied letter for letter
_RANDOM_PHRASES_SHARE = 0.5  # of the lines with terms, those that get random phrases too
_LEAST_KEPT = 0.3  # the chance that a term's usual translation is appended
_LEAST_LEARNT = 5  # uses of a pair, from which a model knows it
_RARITY_POWER = 0.25  # a word's weight is its count to the minus this
_VERB, _NAME = UNIVERSAL.index("VERB"), UNIVERSAL.index("PROPN")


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
    generator = random.Random(seed)
    analysers = model.settings.analysers if model else ("tokenized", tgt_analyser)
    usual = _usual_translations(model) if model else {}
    for shard in stream_corpus(pairs, analysers, workers or Workers(), cache or Cache()):
        src, tgt = shard.load()
        sources, targets = _Phrases(src), _Phrases(tgt)
        terms = _terms_by_line(model, src, tgt)
        for line, source in enumerate(src.lines):
            if generator.random() < bare_share:
                yield append_terms(source, (), separator)
                continue
            spans = []
            for src_span, tgt_span in terms[line]:
                pair = (
                    sources.dictionary_form(line, src_span),
                    targets.dictionary_form(line, tgt_span),
                )
                predictability = usual.get((fold(pair[0]), fold(pair[1])), 0.0)
                if generator.random() < max(1 - predictability, _LEAST_KEPT):
                    spans.append(tgt_span)
            if not spans or generator.random() < _RANDOM_PHRASES_SHARE:
                spans += targets.random_spans(line, spans, generator)
            generator.shuffle(spans)
            phrases = [
                targets.dictionary_form(line, span)
                if generator.random() < _DICTIONARY_FORM_SHARE
                else targets.as_written(line, span)
                for span in spans
            ]
            yield append_terms(source, phrases, separator)


def _usual_translations(model: TermModel) -> dict[tuple[str, str], float]:
    """For each pair that a model would learn, the share of its source term's uses that it has."""
    entries = mine_glossary(model, min_frequency=_LEAST_LEARNT).entries
    return {(fold(entry.src), fold(entry.tgt)): entry.coverage or 0.0 for entry in entries}


def _terms_by_line(model: TermModel | None, src: Side, tgt: Side) -> list[list[tuple[Span, Span]]]:
    """Each line's term pairs, as ranges of tokens."""
    terms: list[list[tuple[Span, Span]]] = [[] for _ in src.lines]
    if model:
        found = model.extractor.find(src, tgt).pairs
        lines = src.line_of(found.src[:, 0]).tolist()
        for line, (a, b), (c, d) in zip(lines, found.src.tolist(), found.tgt.tolist()):
            terms[line].append(((a, b), (c, d)))
    return terms


class _Phrases:
    """The phrases of one side of a shard. A span is a range of the shard's tokens."""

    def __init__(self, side: Side) -> None:
        self._lines, self._bounds = side.lines, side.bounds.tolist()
        self._starts, self._ends = side.starts.tolist(), side.ends.tolist()
        self._forms, self._classes = side.tokens.tolist(), side.forms.pos.tolist()
        self._surfaces, self._lemmas = side.surfaces, unpack_strings(side.forms.lemmas)
        counts = np.bincount(side.tokens, minlength=len(self._surfaces))
        self._exponents = (counts**_RARITY_POWER).tolist()

    def as_written(self, line: int, span: Span) -> str:
        return self._lines[line][self._starts[span[0]] : self._ends[span[1] - 1]]

    def dictionary_form(self, line: int, span: Span) -> str:
        """With its last word, and a verb that opens it, as lemmas. Names stay as they are."""
        text, (first, end) = self._lines[line], span
        pieces, position = [], self._starts[first]
        for token in dict.fromkeys((first, end - 1)):
            form = self._forms[token]
            word_class = self._classes[form]
            is_last_word = token == end - 1 and word_class != _NAME
            if word_class == _VERB or (is_last_word and word_class < FIRST_FUNCTION_CLASS):
                pieces += [text[position : self._starts[token]], self._lemmas[form]]
                position = self._ends[token]
        return "".join(pieces) + text[position : self._ends[end - 1]]

    def random_spans(self, line: int, taken: list[Span], generator: random.Random) -> list[Span]:
        """Up to a third of the words, the rarer the likelier; neighbours join into one phrase."""
        in_terms = {token for span in taken for token in range(*span)}
        free = [
            token
            for token in range(self._bounds[line], self._bounds[line + 1])
            if token not in in_terms and self._surfaces[self._forms[token]][0].isalnum()
        ]
        if not free:
            return []
        size = generator.randint(1, max(1, min(MAX_WORDS, len(free) // 3)))

        def lot(token: int) -> float:
            """Weighted sampling without replacement (Efraimidis and Spirakis 2006)."""
            return generator.random() ** self._exponents[self._forms[token]]

        picked = set(nlargest(size, free, key=lot))
        spans: list[Span] = []
        for token in sorted(picked):
            start = spans.pop()[0] if token - 1 in picked else token
            spans.append((start, token + 1))
        return spans
