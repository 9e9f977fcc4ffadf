"""Analysed text as the Matcher reads it: cut at hyphens, with each word's spellings and class."""

import re
from functools import lru_cache

import numpy as np

from ..corpus.analysed import MARKUP_TAG, Analysed
from ..languages.morphology import Morphology
from ..languages.tokens import APOSTROPHE, UNIVERSAL, universal_class
from ..markup.segments import Segment
from .folding import WORD_CHARACTER, fold
from .matches import bounds_of, expand_ranges
from .phrases import Tokens

_is_word = re.compile(WORD_CHARACTER).match
# A hyphen; an apostrophe, but for that of `won't`; a final stop; or the stop of two sentences with
# no space between them.
_JOINT = re.compile(
    rf"([-‐]|(?<=\w){APOSTROPHE.pattern}(?![tT]$)(?=\w)|(?<=\w)\.$|(?<=[a-z])\.(?=[A-Z][a-z]))"
)
_HYPHEN_TAG = "HYPH"  # inside a word, where it may stand for a term's space
_UNTAGGED = UNIVERSAL.index("X")


class Words:
    """Each array has a row for each word, or part of a hyphenated word, of all the lines."""

    def __init__(self, text: Analysed, morphology: Morphology) -> None:
        self.text = text = _cut_at_joints(text)
        self._morphology = morphology
        self.line = np.repeat(np.arange(len(text.lines)), np.diff(text.bounds))
        self.ends_line = np.append(self.line[1:] != self.line[:-1], True)
        described = [
            _describe(morphology, *form) for form in zip(text.surfaces, text.tags, text.lemmas)
        ]
        spellings, opens_word, closes_word, classes = zip(*described)
        self.spellings: tuple[tuple[str, ...], ...] = spellings  # of each form
        self._opens_word, self._closes_word = np.array(opens_word), np.array(closes_word)
        self.form_classes = np.array(classes)  # indices in UNIVERSAL

    def tokens(self) -> Tokens:
        """What `Phrases.find` takes."""
        text = self.text
        between_words = self._closes_word[text.tokens[:-1]] & self._opens_word[text.tokens[1:]]
        space_follows = np.append(between_words & (text.starts[1:] > text.ends[:-1]), False)
        return Tokens(self.spellings, text.tokens, self.ends_line, space_follows)

    def classes(self) -> np.ndarray:
        """Each word's index in UNIVERSAL; that of X where the tag cannot be trusted."""
        text, morphology = self.text, self._morphology
        classes = self.form_classes[text.tokens]
        if morphology.light_verbs:
            is_light = np.array([lemma in morphology.light_verbs for lemma in text.lemmas])
            classes[:-1][is_light[text.tokens[1:]]] = _UNTAGGED
        return classes

    def inner_spans(self, tokens: np.ndarray, spans: np.ndarray) -> np.ndarray:
        """(rows, 2) spans of the raw lines, from (rows, 2) spans of these tokens' surfaces."""
        return _raw_spans(self.text, tokens, spans)


@lru_cache(1 << 19)
def _describe(
    morphology: Morphology, surface: str, tag: str, lemma: str
) -> tuple[tuple[str, ...], bool, bool, int]:
    """A form's folded spellings; whether it opens a word, and closes one; and its class."""
    word, word_class = fold(surface), universal_class(tag)
    if tag == _HYPHEN_TAG:
        others = [" "]
    elif tag == MARKUP_TAG and len(surface) > 1:
        others = []
    else:
        bases = morphology.bases(surface, UNIVERSAL[word_class], lemma)
        others = [fold(base) for base in bases if base != surface]
    spellings = tuple(dict.fromkeys([word, *others])) if others else (word,)
    return spellings, bool(_is_word(word)), bool(_is_word(word[-1:])), word_class


@lru_cache(1 << 16)
def _pieces(surface: str, tag: str) -> list[tuple[str, str]]:
    """(text, tag) of the pieces of `safety-valve`, `Ankara'da` or `etc.`"""
    pieces = [piece for piece in _JOINT.split(surface) if piece]
    inner_hyphens = {k for k in range(1, len(pieces) - 1) if pieces[k] in "-‐"}
    return [
        (piece, _HYPHEN_TAG if k in inner_hyphens else tag if piece[-1].isalnum() else "PUNCT")
        for k, piece in enumerate(pieces)
    ]


def _cut_at_joints(text: Analysed) -> Analysed:
    """The text with each piece of a hyphenated word as a token of its own."""
    cut = {
        form: _pieces(surface, text.tags[form])
        for form, surface in enumerate(text.surfaces)
        if not surface.isalnum()
        and len(surface) > 1
        and text.tags[form] != MARKUP_TAG
        and any(map(str.isalpha, surface))
        and _JOINT.search(surface)
    }
    if not cut:
        return text
    # A form that is cut stands for a run of new forms; any other, for itself.
    first_forms = np.arange(len(text.surfaces))
    counts = np.ones(len(text.surfaces), np.int64)
    surfaces, tags = list(text.surfaces), list(text.tags)
    offsets = [0] * len(surfaces)  # of each form in the one that it is cut from
    for form, pieces in cut.items():
        first_forms[form], counts[form] = len(surfaces), len(pieces)
        offset = 0
        for piece, tag in pieces:
            surfaces.append(piece)
            tags.append(tag)
            offsets.append(offset)
            offset += len(piece)

    firsts, sizes = first_forms[text.tokens], counts[text.tokens]
    owners, forms = expand_ranges(firsts, firsts + sizes)
    starts, ends = text.starts[owners], text.ends[owners]
    rows = np.flatnonzero(forms >= len(text.surfaces))
    piece_starts = np.array(offsets)[forms[rows]]
    piece_ends = piece_starts + np.diff(bounds_of(surfaces))[forms[rows]]
    starts[rows], ends[rows] = _raw_spans(text, owners[rows], np.c_[piece_starts, piece_ends]).T

    bounds = np.append(0, sizes.cumsum())[text.bounds]
    added = surfaces[len(text.surfaces) :]
    readings, lemmas = text.readings + [""] * len(added), text.lemmas + added
    return Analysed(text.lines, bounds, forms, starts, ends, surfaces, tags, readings, lemmas)


def _raw_spans(text: Analysed, tokens: np.ndarray, spans: np.ndarray) -> np.ndarray:
    raw = text.starts[tokens, None] + spans
    lengths = np.diff(bounds_of(text.surfaces))[text.tokens[tokens]]
    holds_markup = text.ends[tokens] - text.starts[tokens] != lengths
    line, prose = -1, None
    for row in np.flatnonzero(holds_markup).tolist():
        token = tokens[row]
        if prose is None or not text.bounds[line] <= token < text.bounds[line + 1]:
            line = int(text.bounds.searchsorted(token, side="right")) - 1
            prose = Segment.of(text.lines[line]).prose()
        start, end = spans[row] + prose.position(text.starts[token])
        raw[row] = prose.raw_span(start, end)
    return raw
