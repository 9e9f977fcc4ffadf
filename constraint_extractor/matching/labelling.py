"""Seed data from a glossary: the entries whose two sides both occur in a sentence pair."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from ..corpus.analysed import Analysed
from ..corpus.cache import Cache
from ..corpus.streaming import stream_analysed
from ..formats.languages import primary
from ..languages.analysers import default_analyser
from ..records import Glossary, Sentence, Term
from ..workers import Workers
from .folding import fold
from .spotting import Spots, Spotter, longest_first, spread


class _Column:
    """One language's terms. Those that fold alike have one number."""

    def __init__(self, terms: list[str], language: str) -> None:
        self.spotter = Spotter(dict.fromkeys(terms), primary(language) == "en")
        known: dict[str, int] = {}
        numbers = {term: known.setdefault(fold(term), len(known)) for term in self.spotter.terms}
        self.of_spotted = np.array(list(numbers.values()), int)
        self.of_pairs = np.array([numbers[term] for term in terms], int)


class Labeller:
    def __init__(self, glossary: Glossary) -> None:
        entries = [entry for entry in glossary.entries if not entry.banned]
        pairs = [(entry.src, tgt) for entry in entries for tgt in (entry.tgt, *entry.variants)]
        self._src = _Column([src for src, _ in pairs], glossary.src_lang)
        self._tgt = _Column([tgt for _, tgt in pairs], glossary.tgt_lang)
        self._pairs = np.unique(self._src.of_pairs << 32 | self._tgt.of_pairs)

    def sentences(self, src: Analysed, tgt: Analysed) -> Iterator[Sentence]:
        sources, targets = self._matches(src, tgt)
        chosen = longest_first((src, sources), (tgt, targets))
        sources, targets = sources.take(chosen), targets.take(chosen)
        rows = zip(sources.rows(), targets.rows())
        for source, target, size in zip(src.lines, tgt.lines, sources.line_sizes(src)):
            terms = [
                Term(source[a:b], target[c:d], (a, b), (c, d))
                for (_, a, b, _), (_, c, d, _) in islice(rows, size)
            ]
            yield Sentence(source, target, tuple(terms))

    def _matches(self, src: Analysed, tgt: Analysed) -> tuple[Spots, Spots]:
        """Each source spot with each spot of one of its translations in the same line."""
        sources, targets = self._src.spotter.spot_all(src), self._tgt.spotter.spot_all(tgt)
        numbers = self._src.of_spotted[sources.term]
        owners, pairs = spread(*self._pairs.searchsorted([numbers << 32, numbers + 1 << 32]))
        wanted = sources.line[owners] << 32 | self._pairs[pairs] & 0xFFFFFFFF
        present = targets.line << 32 | self._tgt.of_spotted[targets.term]
        order = present.argsort(kind="stable")
        asked, places = spread(*present[order].searchsorted([wanted, wanted + 1]))
        rows = np.stack((order[places], owners[asked]))
        rows = rows[:, np.lexsort(rows)]
        return sources.take(rows[1]), targets.take(rows[0])


def label(
    glossary: Glossary,
    pairs: Iterable[tuple[str, str]],
    analysers: tuple[str, str] | None = None,
    *,
    workers: Workers | None = None,
    cache: Cache | None = None,
) -> Iterator[Sentence]:
    """Each pair with the glossary's terms in it, the longest first."""
    analysers = analysers or (
        default_analyser(glossary.src_lang),
        default_analyser(glossary.tgt_lang),
    )
    labeller = Labeller(glossary)
    sides = stream_analysed(pairs, analysers, workers or Workers(), cache or Cache())
    for src, tgt in zip(sides, sides):
        yield from labeller.sentences(src, tgt)
