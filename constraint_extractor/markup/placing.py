"""Where a source's tags go in the translation of its hidden text.

The tags cut the source into *runs*. Occluding a run shows which words translate it, and a pair of
tags goes around the consecutive words that its runs account for best.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..likeness import likeness
from ..records import Span
from .hidden import Element, Hidden, trimmed

_CLAIM_FLOOR = 1.0  # nats: a word that drops by much less is claimed by no run
_UNCLAIMED_COST = 0.1  # of having a word between tags, on a scale from -1 to 1
_LENGTH_WEIGHT = 0.7  # of the logarithm of how much longer or shorter than expected a span is
_POSITION_WEIGHT = 0.5  # of the distance between a span's place and its source's, as shares
_EDGE_BONUS = 0.6  # for punctuation at a span's edge where the source has it, and only there
_CERTAIN = 3.0  # the value of a placeholder, whose run is known
_FUNCTION_WORD_SHARE = 0.5  # of its drop: an article depends on words that it does not translate
_FUNCTION_EDGE_COST = 0.75  # for a function word at a span's edge, where the source has none
_LIKENESS_BONUS = 5.0  # nats, for a word that is spelt as one of a run's is
_MOST_CHOICES = 200  # of a span's first word and of its last, nearest to where they are expected
_WORD = re.compile(r"\w+")

Insertion = tuple[int, str]  # before which character of the text, and what


@dataclass(frozen=True)
class Target:
    """The translation of a hidden text, and what is known of its words."""

    text: str
    words: Sequence[Span]  # with the marks of punctuation
    drops: np.ndarray  # (runs, words) how much less likely each word is without each run
    placeholders: Sequence[Span]  # where it has each of the hidden text's
    repeats: Sequence[Span]  # where the model wrote one of those again
    whole: Sequence[Span]  # no tag goes inside one of these
    function_words: Container[str]
    has_spaces: bool


class TagPlacer:
    """Places the markup of one source in one of its translations."""

    def __init__(self, hidden: Hidden, target: Target, src_function_words: Container[str]) -> None:
        self.hidden, self.source = hidden, hidden.text
        self.target, self.text = target, target.text
        self.src_function_words = src_function_words
        self.starts, self.ends = np.array(target.words, int).reshape(-1, 2).T
        self.spellings = [self.text[start:end].lower() for start, end in target.words]
        self.is_mark = np.array([not word[0].isalnum() for word in self.spellings], bool)
        self.is_function = np.array([w in target.function_words for w in self.spellings], bool)
        self.runs = np.array(hidden.runs, int).reshape(-1, 2)
        self.claims = self._claims()
        self.may_cut = np.ones(len(self.starts) + 1, bool)  # before each word, and at the end
        for span in target.whole:
            touched = self._words_in(span)
            self.may_cut[touched.start + 1 : touched.stop] = False

    def _words_in(self, span: Span) -> range:
        return range(bisect_right(self.ends, span[0]), bisect_left(self.starts, span[1]))

    def _claims(self) -> np.ndarray:
        """(runs, words) the share of each word that each run accounts for."""
        strengths = np.maximum(self.target.drops, 0)
        strengths[:, self.is_function | self.is_mark] *= _FUNCTION_WORD_SHARE
        for row, (start, end) in enumerate(self.hidden.runs):
            run_words = set(_WORD.findall(self.source[start:end].lower()))
            for k in np.flatnonzero(~self.is_function):
                strengths[row, k] += _LIKENESS_BONUS * likeness(self.spellings[k], run_words)
        return strengths**2 / ((strengths**2).sum(axis=0) + _CLAIM_FLOOR)

    def _runs_in(self, span: Span) -> np.ndarray:
        return (self.runs[:, 0] >= span[0]) & (self.runs[:, 1] <= span[1])

    def insertions(self, elements: list[Element]) -> list[Insertion]:
        """The tags and access keys, in the order in which they are to stand."""
        all_words = range(len(self.starts))
        tags = list(self._inside(elements, (0, len(self.source)), all_words))
        return sorted([*tags, *self._access_keys()], key=lambda insertion: insertion[0])

    def _inside(self, elements: list[Element], parent: Span, words: range) -> Iterator[Insertion]:
        """The tags of some siblings, whose parent has this source span and these words."""
        parent = trimmed(self.source, parent)
        spans = [trimmed(self.source, (each.start, each.end)) for each in elements]
        pairs = [k for k, (start, end) in enumerate(spans) if start < end]
        placed = self._place_pairs({k: spans[k] for k in pairs}, parent, words)
        may_cut = self.may_cut.copy()
        for run in placed.values():
            may_cut[run.start + 1 : run.stop] = False
        least = words.start  # single marks keep their order
        for k, element in enumerate(elements):
            if k not in placed:
                least = self._cut_for(element.start, parent, words, least, may_cut)
                placed[k] = range(least, least)
        for k in sorted(placed, key=lambda k: (placed[k].start, placed[k].stop, k)):
            element, run = elements[k], placed[k]
            if run:
                yield int(self.starts[run.start]), element.opening
                yield from self._inside(element.children, spans[k], run)
                yield int(self.ends[run.stop - 1]), element.closing or ""
            else:
                yield self._alone(element, run.start, words)

    def _place_pairs(self, spans: dict[int, Span], parent: Span, words: range) -> dict[int, range]:
        """Words for each pair that can have some, the surest first, without overlap."""
        if len(spans) == 1 and parent in spans.values():
            return dict.fromkeys(spans, words) if words else {}
        free = np.zeros(len(self.starts), bool)
        free[words.start : words.stop] = True
        first_choices = {k: self._best_span(span, free) for k, span in spans.items()}
        placed: dict[int, range] = {}
        for k in sorted(spans, key=lambda k: -first_choices[k][1]):
            run, _ = first_choices[k]
            if not free[run.start : run.stop].all():
                run, _ = self._best_span(spans[k], free)
            if run:
                placed[k] = run
                free[run.start : run.stop] = False
        between = pairwise([parent[0], *(at for span in spans.values() for at in span), parent[1]])
        if placed and not any(self.source[a:b].strip() for a, b in list(between)[::2]):
            return _tiled(placed, words)
        return placed

    def _best_span(self, span: Span, free: np.ndarray) -> tuple[range, float]:
        """The free consecutive words that translate a span of the source best, and how well."""
        if not free.any():
            return range(0), -np.inf
        text, scale = self.text, len(self.text) / len(self.source)
        firsts = self._nearest(np.flatnonzero(free & self.may_cut[:-1]), span[0] * scale)[:, None]
        lasts = self._nearest(np.flatnonzero(free & self.may_cut[1:]), span[1] * scale)[None, :]
        sums = np.append(0, np.cumsum(self._values(span) - _UNCLAIMED_COST))
        scores = sums[lasts + 1] - sums[firsts]  # (firsts, lasts)

        lengths = np.maximum(self.ends[lasts] - self.starts[firsts], 1)
        scores -= _LENGTH_WEIGHT * np.abs(np.log(lengths / ((span[1] - span[0]) * scale)))
        middles = (self.starts[firsts] + self.ends[lasts]) / 2
        scores -= _POSITION_WEIGHT * np.abs(middles - sum(span) / 2 * scale) / len(text)
        for edges, character in ((firsts, self.source[span[0]]), (lasts, self.source[span[1] - 1])):
            scores += _EDGE_BONUS * (self.is_mark[edges] != character.isalnum())
        source_words = _WORD.findall(self.source[span[0] : span[1]].lower()) or [""]
        for edges, word in ((firsts, source_words[0]), (lasts, source_words[-1])):
            if word not in self.src_function_words:
                scores -= _FUNCTION_EDGE_COST * self.is_function[edges]

        taken = np.append(0, np.cumsum(~free))
        scores[(lasts < firsts) | (taken[lasts + 1] > taken[firsts])] = -np.inf
        if not np.isfinite(scores).any():
            return range(0), -np.inf
        row, column = np.unravel_index(scores.argmax(), scores.shape)
        return range(firsts[row, 0], lasts[0, column] + 1), scores[row, column]

    def _nearest(self, words: np.ndarray, position: float) -> np.ndarray:
        middle = int(np.searchsorted(self.starts[words], position))
        first = max(middle - _MOST_CHOICES // 2, 0)
        return words[first : first + _MOST_CHOICES]

    def _values(self, span: Span) -> np.ndarray:
        """(words) from -1 to 1: whether each translates the span, or the rest of the source."""
        inside = self._runs_in(span)
        values = self.claims[inside].sum(axis=0) - self.claims[~inside].sum(axis=0)
        for placeholder, place in zip(self.hidden.placeholders, self.target.placeholders):
            is_inside = span[0] <= placeholder.span[0] < span[1]
            values[self._words_in(place)] = _CERTAIN if is_inside else -_CERTAIN
        return values

    def _cut_for(
        self, position: int, parent: Span, words: range, least: int, may_cut: np.ndarray
    ) -> int:
        """Before which word, from `least` on, a single mark at this place of the source goes."""
        if position <= parent[0] or not words:
            return least
        if position >= parent[1]:
            return words.stop
        cuts = np.arange(least, words.stop + 1)
        scores = np.append(0, np.cumsum(self._values((0, position))))[cuts]
        places = np.append(self.starts, len(self.text))[cuts] / len(self.text)
        scores -= _POSITION_WEIGHT * np.abs(places - position / len(self.source))
        after_mark = not self.source[:position].rstrip()[-1:].isalnum()
        scores += _EDGE_BONUS * (np.append(False, self.is_mark)[cuts] == after_mark)
        scores[~may_cut[cuts]] = -np.inf
        return int(cuts[scores.argmax()])

    def _alone(self, element: Element, cut: int, words: range) -> Insertion:
        """A mark with no words in it, before word `cut`, spaced as it is in the source."""
        mark = _markup_of(element)
        if not words:
            return 0, mark
        before, after = " " * element.space_before, " " * element.space_after
        if cut == words.start:
            return int(self.starts[cut]), mark + after
        end = int(self.ends[cut - 1])
        if cut == words.stop:
            return end, before + mark
        if end == self.starts[cut]:  # the translation has no space here
            return end, before * self.target.has_spaces + mark
        if before and not after:
            return int(self.starts[cut]), mark
        return end, before + mark

    def _access_keys(self) -> Iterator[Insertion]:
        """Each goes before its own letter if the translation has it, best at a word's start."""
        text = self.text
        closed = {k for start, end in self.target.whole for k in range(start, end)}
        letters = [k for k, c in enumerate(text) if c.lower() != c.upper() and k not in closed]
        for mark, letter in self.hidden.access_keys:
            if not letters:
                yield len(text.rstrip(".…:：")), f"({mark}{letter.upper()})"
                continue
            place = min(
                letters,
                key=lambda k: (text[k].lower() != letter.lower(), text[k - 1 : k].isalpha()),
            )
            letters.remove(place)
            yield place, mark


def _tiled(placed: dict[int, range], words: range) -> dict[int, range]:
    """The pairs made wider, until they leave none of the words out."""
    order = sorted(placed, key=lambda k: placed[k].start)
    bounds = [words.start, *(placed[k].start for k in order[1:]), words.stop]
    return {k: range(*run) for k, run in zip(order, pairwise(bounds))}


def _markup_of(element: Element) -> str:
    """Its tags, with all those inside it."""
    return element.opening + "".join(map(_markup_of, element.children)) + (element.closing or "")
