"""Seed data from a glossary: the entries whose two sides both occur in a sentence pair."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..corpus.analysed import Analysed
from ..corpus.cache import Cache
from ..corpus.streaming import stream_analysed
from ..languages.analysers import default_analyser
from ..languages.language import Language
from ..records import Glossary, Sentence, Term
from ..workers import Workers
from .matcher import Matcher
from .matches import Matches, bounds_of, expand_ranges, longest_first
from .usage import Usage

# Where a pair repeats in a line, the k-th source is tried with the targets this near to the k-th.
_NEAR_REPEATS = 8


class Labeller:
    """Marks a glossary's pairs in analysed text."""

    def __init__(self, glossary: Glossary) -> None:
        sources: dict[tuple[str, str], int] = {}  # by text and part of speech
        targets: dict[str, int] = {}
        pairs = {
            (
                sources.setdefault((entry.src, entry.pos), len(sources)),
                targets.setdefault(tgt, len(targets)),
            )
            for entry in glossary.entries
            if entry.tgt and not entry.banned and not entry.rejected
            for tgt in (entry.tgt, *entry.variants)
        }
        self._src = Matcher(
            [text for text, _ in sources],
            Language.of(glossary.src_lang),
            parts_of_speech=[pos for _, pos in sources],
        )
        self._tgt = Matcher(targets, Language.of(glossary.tgt_lang))
        self.usage = Usage(len(set(self._src.terms)))
        # Source term `s` has the translations `_translations[_bounds[s]:_bounds[s + 1]]`.
        pair_sources, self._translations = np.array(sorted(pairs), np.int64).reshape(-1, 2).T
        self._bounds = pair_sources.searchsorted(np.arange(len(sources) + 1))

    def sentences(self, src: Analysed, tgt: Analysed) -> Iterator[Sentence]:
        """Each pair of lines with its terms, which are only a sample of those that it has."""
        sources, targets = self._candidates(src, tgt)
        chosen = longest_first((src.lines, sources), (tgt.lines, targets))
        self.usage.found.update(self._src.terms[k] for k in set(sources.term[chosen].tolist()))
        size = len(src.lines)
        by_line = sources.take(chosen).by_line(size), targets.take(chosen).by_line(size)
        for source, target, in_source, in_target in zip(src.lines, tgt.lines, *by_line):
            terms = [
                Term(source[a:b], target[c:d], (a, b), (c, d))
                for (a, b, _), (c, d, _) in zip(in_source, in_target)
            ]
            yield Sentence(source, target, tuple(terms), partial=True)

    def _candidates(self, src: Analysed, tgt: Analysed) -> tuple[Matches, Matches]:
        """Each source match with the matches of its translations in the same line."""
        sources = _of_whole_tokens(self._src.find_all(src), src)
        targets = _of_whole_tokens(self._tgt.find_all(tgt), tgt)
        terms = len(self._tgt.terms)

        # A row for each source match and each of its translations.
        source_rows, pairs = expand_ranges(
            self._bounds[sources.term], self._bounds[sources.term + 1]
        )
        wanted = sources.line[source_rows] * terms + self._translations[pairs]
        present = targets.line * terms + targets.term
        target_order = present.argsort(kind="stable")
        first, last = present[target_order].searchsorted([wanted, wanted + 1])

        repeat = _repeat_numbers(sources.line * len(self._src.terms) + sources.term)[source_rows]
        width = 2 * _NEAR_REPEATS
        first = np.clip(first + repeat - _NEAR_REPEATS, first, np.maximum(last - width, first))
        rows, places = expand_ranges(first, np.minimum(first + width, last))

        source_rows, target_rows = source_rows[rows], target_order[places]
        order = np.lexsort((target_rows, source_rows))
        return sources.take(source_rows[order]), targets.take(target_rows[order])


def _of_whole_tokens(matches: Matches, text: Analysed) -> Matches:
    """A term model learns from tokens, so a part of a compound is no label."""
    line_starts = bounds_of(text.lines)
    token_offsets = np.repeat(line_starts[:-1], np.diff(text.bounds))
    opens, closes = np.zeros((2, line_starts[-1] + 1), bool)
    opens[token_offsets + text.starts] = True
    closes[token_offsets + text.ends] = True
    offsets = line_starts[matches.line]
    return matches.take(opens[offsets + matches.start] & closes[offsets + matches.end])


def _repeat_numbers(keys: np.ndarray) -> np.ndarray:
    """For each key, how many equal ones come before it."""
    order = keys.argsort(kind="stable")
    numbers = np.empty(len(keys), np.int64)
    numbers[order] = np.arange(len(keys)) - keys[order].searchsorted(keys[order])
    return numbers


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
    labeller.usage.log()
