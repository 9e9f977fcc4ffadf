"""A translation as words, and which of them a part of the source accounts for.

That is found by *occlusion*: the model scores its translation again with the part of the source
covered, and the words that become unlikely are the part's translation. It needs no attention
weights and no aligner, so it works with every engine that scores.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from ..engines.engine import Engine, Output, ScoringEngine, Source
from ..errors import InputError
from ..matching.letters import is_word_character
from ..records import Span
from .line import Line

COVER = "..."  # what the model reads in place of an occluded part
_MOST_SKIPPED = 24  # bytes between two words of the tokens' text: spaces, and escapes
_MOST_DROP = 50.0  # nats, for one token


class Word(NamedTuple):
    """A word or a mark of punctuation, in the text and in the tokens."""

    start: int
    end: int
    first_token: int
    end_token: int


@dataclass(frozen=True)
class Draft:
    """An engine's output, as words."""

    output: Output
    has_spaces: bool

    @property
    def text(self) -> str:
        """The output's."""
        return self.output.text

    @cached_property
    def words(self) -> list[Word]:
        """In a language without spaces, a word is what one token writes."""
        spans, pieces = _word_spans(self.text, self.has_spaces), self.output.pieces
        if not pieces:
            return [Word(start, end, 0, 0) for start, end in spans]
        written, ends = b"".join(pieces), list(accumulate(map(len, pieces)))
        words: list[Word] = []
        position = 0
        for start, end in spans:
            spelt = self.text[start:end].encode()
            found = written.find(spelt, position, position + len(spelt) + _MOST_SKIPPED)
            if found >= 0:  # otherwise detokenising has changed it
                position = found + len(spelt)
            first = bisect_right(ends, found if found >= 0 else position)
            last = max(bisect_left(ends, position), first)
            first, last = (min(token, len(pieces) - 2) for token in (first, last))
            if not self.has_spaces and words and first < words[-1].end_token:
                words[-1] = words[-1]._replace(end=end, end_token=last + 1)
            else:
                words.append(Word(start, end, first, last + 1))
        return words

    @cached_property
    def spellings(self) -> list[str]:
        """The text of each word."""
        return [self.text[word.start : word.end] for word in self.words]

    def words_in(self, span: Span) -> range:
        """The words that a span of the text touches."""
        first = bisect_right(self.words, span[0], key=lambda word: word.end)
        return range(first, bisect_left(self.words, span[1], key=lambda word: word.start))

    def span_of(self, words: range) -> Span:
        """The characters of some words."""
        return self.words[words[0]].start, self.words[words[-1]].end

    def tokens_of(self, words: range) -> range:
        """The tokens of some words."""
        return range(self.words[words[0]].first_token, self.words[words[-1]].end_token)

    def by_character(self, by_token: np.ndarray) -> np.ndarray:
        """(characters) the tokens' values, each shared among the characters that it writes."""
        values = np.zeros(len(self.text))
        by_token = np.clip(by_token, -_MOST_DROP, _MOST_DROP)
        for start, end, first, last in self.words:
            pieces = self.output.pieces[first:last]
            sizes = [max(len(piece.strip().decode(errors="ignore")), 1) for piece in pieces]
            if sizes:
                spread = np.repeat(by_token[first:last] / sizes, sizes)
                places = np.linspace(start, end, len(spread), endpoint=False).astype(int)
                np.add.at(values, places, spread)
        return values

    def drops(self, scores: np.ndarray, occluded_scores: np.ndarray) -> np.ndarray:
        """(words) how much less likely each word is, in nats, by its tokens' second scores."""
        by_token = scores - occluded_scores
        sums = np.append(0.0, np.cumsum(np.clip(by_token, -_MOST_DROP, _MOST_DROP)))
        return np.array([sums[word.end_token] - sums[word.first_token] for word in self.words])


def occlude(
    engine: Engine, jobs: Sequence[tuple[Line, Draft, Sequence[Span]]]
) -> list[dict[Span, np.ndarray]]:
    """For each draft, its words' drops from covering each of some spans of its source.

    A span is left out if the engine does not score, or if it cannot read the covered source.
    """
    drops: list[dict[Span, np.ndarray]] = [{} for _ in jobs]
    if not isinstance(engine, ScoringEngine):
        return drops
    asked, pairs = [], []
    for k, (line, draft, spans) in enumerate(jobs):
        for span in spans if draft.output.tokens else ():
            source = line.rewritten({span: COVER})
            if fits(engine, source):
                asked.append((k, span))
                pairs.append((source, draft.output))
    own = {k: np.asarray(jobs[k][1].output.token_scores) for k, _ in asked}
    unscored = [k for k, scores in own.items() if not len(scores)]
    own.update(
        zip(unscored, engine.score([(jobs[k][0].source, jobs[k][1].output) for k in unscored]))
    )
    for (k, span), scores in zip(asked, engine.score(pairs)):
        drops[k][span] = jobs[k][1].drops(own[k], scores)
    return drops


def fits(engine: Engine, source: Source, translation: str = "") -> bool:
    """Whether a source, and a translation of it, are short enough for the engine."""
    try:
        engine.check_length(source)
        if translation:
            engine.check_output_length(source, translation)
    except InputError:
        return False
    return True


def _word_spans(text: str, has_spaces: bool) -> Iterator[Span]:
    """Runs of letters, and every other character that is not a space."""

    def joins(character: str) -> bool:
        return is_word_character(character) and (has_spaces or character.isascii())

    position = 0
    for joined, characters in groupby(text, joins):
        end = position + len(list(characters))
        if joined:
            yield position, end
        else:
            yield from ((k, k + 1) for k in range(position, end) if not text[k].isspace())
        position = end
