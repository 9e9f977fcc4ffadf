"""The contexts of a term's occurrence, in the notation of a sheet, where `_` is the term.

in _    _ to         the dictionary form of the word before it, and of the word after it
<number> _           the class of such a word: a noun, an adjective or a number
minutes              the form that it has
<adjective>          how it is used: as an adjective, in a name, or inside a longer word
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..corpus.analysed import Analysed
from ..languages.tokens import UNIVERSAL, universal_class
from .matches import Matches, bounds_of

SEPARATOR = " | "
AFTER_A_MODIFIER, BEFORE_A_NUMBER = ("<number> _", "<noun> _", "<adjective> _"), "_ <number>"
AS_ADJECTIVE, IN_A_NAME, IN_A_WORD = "<adjective>", "<in a name>", "<in a word>"
NOMINAL = frozenset(["NOUN", "PROPN", "X"])
CONTENT = NOMINAL | {"VERB", "ADJ"}
_CLASS_NAMES = {"NUM": "<number>", "NOUN": "<noun>", "PROPN": "<noun>", "ADJ": "<adjective>"}


def read_contexts(cell: str) -> frozenset[str]:
    """The items of a sheet's cell, however a person has spaced or capitalised them."""
    items = cell.casefold().split(SEPARATOR.strip())
    return frozenset(" ".join(item.replace("_", " _ ").split()) for item in items)


class Word(NamedTuple):
    """A token."""

    surface: str
    lemma: str  # in lower case
    pos: str  # Universal


_EDGE = Word(".", "", "PUNCT")  # stands before a line, and after it


class Occurrence(NamedTuple):
    """A match, with the words of its line. It touches `words[first:past]`."""

    line: str
    start: int
    end: int
    words: list[Word]
    first: int
    past: int
    is_in_a_word: bool

    @property
    def text(self) -> str:
        """The match as it is written."""
        return self.line[self.start : self.end]

    @property
    def neighbours(self) -> tuple[Word, Word]:
        """The word before it, and the word after it."""
        return self.words[self.first - 1], self.words[self.past]

    @property
    def joined_neighbours(self) -> list[Word]:
        """Those that no space parts from it."""
        gaps = self.line[self.start - 1 : self.start], self.line[self.end : self.end + 1]
        return [word for word, gap in zip(self.neighbours, gaps) if not gap.isspace()]

    @property
    def is_one_word(self) -> bool:
        """Whether it is a token, or part of one."""
        return self.past - self.first == 1

    def contexts(self) -> list[str]:
        """All that describe it."""
        before, after = self.neighbours
        contexts = [self.text.casefold()] if self.text.isalpha() else []
        contexts += [f"{name} _" for name in _names(before)]
        contexts += [f"_ {name}" for name in _names(after)]
        if self.words[self.past - 1].pos == "ADJ":
            contexts.append(AS_ADJECTIVE)
        if self.is_in_a_word:
            contexts.append(IN_A_WORD)
        if self.text[0].isupper() and self._has_capitalised_neighbour():
            contexts.append(IN_A_NAME)
        return contexts

    def _has_capitalised_neighbour(self) -> bool:
        """In a line that is all in Title Case, capitals show no name."""
        if not any(word.surface[0].isupper() and word.pos in CONTENT for word in self.neighbours):
            return False
        return any(word.surface.islower() and word.pos in CONTENT for word in self.words)


def _names(word: Word) -> list[str]:
    """The ways in which a context may name a neighbour."""
    names = [_CLASS_NAMES[word.pos]] if word.pos in _CLASS_NAMES else []
    return [*names, word.lemma] if word.lemma.isalpha() and word.pos != "NUM" else names


def occurrences_of(text: Analysed, matches: Matches) -> Iterator[Occurrence]:
    """One for each match. It is quickest if those of a line are together."""
    forms = [
        Word(surface, lemma.casefold(), UNIVERSAL[universal_class(tag)])
        for surface, lemma, tag in zip(text.surfaces, text.lemmas, text.tags)
    ]
    line_starts = bounds_of(text.lines)
    token_offsets, offsets = (
        np.repeat(line_starts[:-1], np.diff(text.bounds)),
        line_starts[matches.line],
    )
    first = (token_offsets + text.ends).searchsorted(offsets + matches.start, side="right")
    past = (token_offsets + text.starts).searchsorted(offsets + matches.end)
    is_in_a_word = (text.starts[first] < matches.start) | (text.ends[past - 1] > matches.end)
    shift = 1 - text.bounds[matches.line]  # to a place among the line's words, after the edge
    places = zip((first + shift).tolist(), (past + shift).tolist(), is_in_a_word.tolist())

    current_line, words = -1, []
    for (line, start, end, _), place in zip(matches.rows(), places):
        if line != current_line:
            tokens = text.tokens[text.bounds[line] : text.bounds[line + 1]].tolist()
            current_line, words = line, [_EDGE, *(forms[form] for form in tokens), _EDGE]
        yield Occurrence(text.lines[line], start, end, words, *place)
