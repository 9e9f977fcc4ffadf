"""A batch's constraints as arrays, for the automaton."""

import sys
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..matching.letters import capitalised, is_word_character
from .constraints import Constraints, term_cost
from .vocabulary import Vocabulary

BANNED = -1  # in place of a pattern's term

# A pattern's flags.
INITIAL = 1  # it counts only at the start of the text
ANY_CASE = 2  # a word may start with a capital for its small letter
OPEN_END = 4  # letters may follow it, as in the first part of a compound
OPEN_START = 8  # it may start inside a word; it is recognised there, but never proposed

_NO_CHARACTER = -1
_LAST_LETTER = 0x3FFFF  # the planes above hold none
_LAST_CAPITAL = 0x1FFF  # of the alphabets in common use


class Patterns(NamedTuple):
    """Each spelling of a term, and each banned phrase, is a *pattern*."""

    line_terms: np.ndarray  # (lines + 1) bounds in the arrays by term
    line_patterns: np.ndarray  # (lines + 1) bounds in the arrays by pattern

    times: np.ndarray  # (terms) how often it must occur
    most: np.ndarray  # (terms) how often it may occur without a penalty
    cost: np.ndarray  # (terms) tokens that are enough to write it once
    ordered: np.ndarray  # (terms) it waits for the term before it

    term: np.ndarray  # (patterns) counted within the line, or BANNED
    flags: np.ndarray  # (patterns)
    first: np.ndarray  # (patterns + 1) bounds in the next three: its length and one more
    characters: np.ndarray  # code points
    border: np.ndarray  # for k characters matched: the next shorter match that is still alive
    offset: np.ndarray  # for k characters matched: their bytes

    first_byte: np.ndarray  # (patterns + 1) bounds in the next two, which are its `Spelling`
    next_token: np.ndarray
    tokens_left: np.ndarray


class Alphabet(NamedTuple):
    """What the automaton knows of the vocabulary and the language."""

    token_bytes: np.ndarray  # uint8
    token_bounds: np.ndarray  # (tokens + 1) bounds in `token_bytes`
    is_letter: np.ndarray  # by code point: it continues a word, if the language has spaces
    small: np.ndarray  # by code point, as far as it goes: the small letter for a capital
    spaced: bool
    opens_with_space: bool
    elides: bool  # a word may follow an apostrophe directly, as in French


def compile_patterns(batch: Sequence[Constraints], vocabulary: Vocabulary) -> Patterns:
    """The arrays for a batch. This may add literals to the vocabulary."""
    columns: dict[str, list[int]] = {name: [] for name in Patterns._fields}
    for bounds in ("line_terms", "line_patterns", "first", "first_byte"):
        columns[bounds].append(0)
    for constraints in batch:
        for term in constraints.required:
            columns["times"].append(term.times)
            columns["most"].append(term.times + term.spare)
            columns["cost"].append(term_cost(term, vocabulary))
            columns["ordered"].append(term.ordered)
        for number, text, flags in _patterns_of(constraints):
            columns["term"].append(number)
            columns["flags"].append(flags)
            on_word_starts = vocabulary.spaced and not flags & OPEN_START
            characters, border, offset = _tables(text, on_word_starts)
            columns["characters"] += characters
            columns["border"] += border
            columns["offset"] += offset
            columns["first"].append(len(columns["characters"]))
            if number != BANNED and not flags & OPEN_START:
                spelling = vocabulary.spell(text)
                columns["next_token"] += spelling.next_token
                columns["tokens_left"] += spelling.tokens_left
            columns["first_byte"].append(len(columns["next_token"]))
        columns["line_terms"].append(len(columns["times"]))
        columns["line_patterns"].append(len(columns["term"]))
    return Patterns(**{name: np.array(column, np.int32) for name, column in columns.items()})


def alphabet_of(vocabulary: Vocabulary, elides: bool) -> Alphabet:
    """To be made after the patterns, so that it has their literals."""
    return Alphabet(
        *vocabulary.packed(),
        _letters() if vocabulary.spaced else np.zeros(sys.maxunicode + 1, bool),
        _small_letters(),
        vocabulary.spaced,
        vocabulary.opens_with_space,
        elides,
    )


def _patterns_of(constraints: Constraints) -> Iterator[tuple[int, str, int]]:
    """Each pattern's term, text and flags. A term's patterns stand together."""
    for number, term in enumerate(constraints.required):
        flags = (ANY_CASE if term.any_case else 0) | (OPEN_END if term.open_end else 0)
        yield from _with_capitals(number, term.spellings, flags)
        if term.open_start:
            for text in dict.fromkeys(map(str.lower, term.spellings)):
                yield number, text, OPEN_START | OPEN_END
    yield from _with_capitals(BANNED, constraints.banned, 0)
    for text in constraints.banned_in_any_case:
        yield BANNED, text, ANY_CASE


def _with_capitals(number: int, texts: Sequence[str], flags: int) -> Iterator[tuple[int, str, int]]:
    """The texts, and their capitalised forms, with which a line may start."""
    plain = dict.fromkeys(texts)
    for text in plain:
        yield number, text, flags
    for text in dict.fromkeys(map(capitalised, plain)):
        if text not in plain:
            yield number, text, flags | INITIAL


@lru_cache(1 << 14)
def _tables(text: str, on_word_starts: bool) -> tuple[list[int], list[int], list[int]]:
    """A pattern's `characters`, `border` and `offset`."""
    offset = list(accumulate((len(character.encode()) for character in text), initial=0))
    return [*map(ord, text), _NO_CHARACTER], _borders(text, on_word_starts), offset


def _borders(text: str, on_word_starts: bool) -> list[int]:
    """Knuth-Morris-Pratt's failure links; if asked, without matches that start inside a word."""
    longest, borders = [0] * (len(text) + 1), [0] * (len(text) + 1)
    for k in range(2, len(text) + 1):
        size = longest[k - 1]
        while size and text[size] != text[k - 1]:
            size = longest[size]
        if text[size] == text[k - 1]:
            size += 1
        longest[k] = size
        while size and on_word_starts and is_word_character(text[k - size - 1]):
            size = longest[size]
        borders[k] = size
    return borders


@cache
def _letters() -> np.ndarray:
    table = np.zeros(sys.maxunicode + 1, bool)
    table[: _LAST_LETTER + 1] = list(map(is_word_character, map(chr, range(_LAST_LETTER + 1))))
    return table


@cache
def _small_letters() -> np.ndarray:
    return np.array([ord(chr(code).lower()[0]) for code in range(_LAST_CAPITAL + 1)], np.int32)
