"""Lines cut into tokens, for work that needs no model's view of them, and so no numba."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from ..languages.analysers import is_tokenized, load_analyser
from ..languages.tokens import Analysis, Form
from ..markup.recognising import STANDS_FOR_A_WORD, Kind, may_hold_markup
from ..markup.segments import Prose, Segment

MARKUP_TAG = "PUNCT"  # of the one token that a placeholder, an address or a piece of code makes
_Token = tuple[int, int, Form]  # with its start and end in the raw line


class Analysed(NamedTuple):
    """Line `n` has the tokens `bounds[n]:bounds[n + 1]`; token `t` is form `tokens[t]`.

    A tag or an access key is no token, and is left out of the surface of one that it stands in.
    """

    lines: list[str]
    bounds: np.ndarray  # (lines + 1)
    tokens: np.ndarray  # (tokens)
    starts: np.ndarray  # (tokens) offset in the line, in code points
    ends: np.ndarray  # (tokens)
    surfaces: list[str]  # of each distinct form
    tags: list[str]
    readings: list[str]
    lemmas: list[str]

    @classmethod
    def of(cls, analyser: str, lines: list[str]) -> Analysed:
        """The lines as the named analyser cuts them."""
        marked_up = _marked_up(lines)
        keeps_tokens = is_tokenized(analyser)
        prose = {} if keeps_tokens else {n: segment.prose() for n, segment in marked_up.items()}
        texts = [prose[n].text if n in prose else line for n, line in enumerate(lines)]

        rows: defaultdict[Form, int] = defaultdict(count().__next__)
        bounds = [0]
        tokens: list[int] = []
        starts: list[int] = []
        ends_in_markup: dict[int, int] = {}  # by token
        for number, (offsets, forms) in enumerate(load_analyser(analyser)(texts)):
            if number in marked_up:
                if keeps_tokens:
                    placed = list(_retagged(marked_up[number], (offsets, forms)))
                else:
                    placed = _put_back(marked_up[number], prose[number], (offsets, forms))
                offsets, forms = [token[0] for token in placed], [token[2] for token in placed]
                ends_in_markup.update(enumerate((token[1] for token in placed), len(tokens)))
            tokens += map(rows.__getitem__, forms)
            starts += offsets
            bounds.append(len(tokens))

        surfaces, tags, readings, lemmas = ([form[k] for form in rows] for k in range(4))
        line_bounds, token_forms, token_starts = (
            np.array(values, np.int32) for values in (bounds, tokens, starts)
        )
        ends = token_starts + np.array(list(map(len, surfaces)), np.int32)[token_forms]
        ends[list(ends_in_markup)] = list(ends_in_markup.values())
        return cls(
            lines, line_bounds, token_forms, token_starts, ends, surfaces, tags, readings, lemmas
        )

    def line_tokens(self, line: int) -> list[tuple[int, int, int]]:
        """The start, the end and the form of each token of a line."""
        window = slice(self.bounds[line], self.bounds[line + 1])
        columns = (column[window].tolist() for column in (self.starts, self.ends, self.tokens))
        return list(zip(*columns))


def _marked_up(lines: list[str]) -> dict[int, Segment]:
    """The lines that have protected parts other than numbers, by their numbers."""
    segments = ((n, Segment.of(line)) for n, line in enumerate(lines) if may_hold_markup(line))
    return {
        number: segment
        for number, segment in segments
        if any(part.kind is not Kind.NUMBER for part in segment.protected)
    }


def _put_back(segment: Segment, prose: Prose, analysis: Analysis) -> list[_Token]:
    """The prose's tokens in their places, and a token for each part that stands for a word."""
    tokens = [
        (*prose.raw_span(start, start + len(form[0])), form) for start, form in zip(*analysis)
    ]
    for part in segment.protected:
        if part.kind in STANDS_FOR_A_WORD:
            surface = "_".join(segment.text[part.start : part.end].split())
            tokens.append((part.start, part.end, (surface, MARKUP_TAG, "", surface)))
    return sorted(tokens)


def _retagged(segment: Segment, analysis: Analysis) -> Iterator[_Token]:
    """Tokenised text keeps its tokens. Those that begin in a protected part are tagged as it."""
    protected = bytearray(len(segment.text))
    for part in segment.protected:
        if part.kind not in (Kind.NUMBER, Kind.ACCESS_KEY):
            protected[part.start : part.end] = b"\1" * (part.end - part.start)
    for start, (surface, tag, reading, lemma) in zip(*analysis):
        form = surface, MARKUP_TAG if protected[start] else tag, reading, lemma
        yield start, start + len(surface), form
