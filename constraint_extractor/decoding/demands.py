"""What one translation must and must not hold, and the same as arrays for the automaton."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..formats.constraints import MAX_TERM, MAX_TERMS
from ..matching.holding import capitalised, holds, is_word_character
from ..records import Sentence
from .vocabulary import Vocabulary

BANNED = -1  # in place of a pattern's group


@dataclass(frozen=True)
class Demands:
    terms: tuple[tuple[str, ...], ...] = ()  # each term's spellings, any one of which will do
    banned: tuple[str, ...] = ()
    ordered: bool = False

    def __bool__(self) -> bool:
        return bool(self.terms or self.banned)

    @classmethod
    def of(cls, sentence: Sentence, spaced: bool, ordered: bool = False) -> "Demands":
        """Without the spellings that hold a banned phrase. Raises if that leaves a term none."""
        terms = [tuple(dict.fromkeys((t.tgt, *t.alternatives))) for t in sentence.terms if t.tgt]
        phrases = [*(text for term in terms for text in term), *sentence.banned]
        if len(phrases) > MAX_TERMS or any(len(text) > MAX_TERM for text in phrases):
            raise InputError(f"a line may have {MAX_TERMS} terms of {MAX_TERM} characters each")
        allowed = []
        for term in terms:
            allowed.append(
                tuple(t for t in term if not any(holds(t, b, spaced) for b in sentence.banned))
            )
            if not allowed[-1]:
                raise InputError(f"the term '{term[0]}' is both required and banned")
        return cls(tuple(allowed), tuple(dict.fromkeys(sentence.banned)), ordered)

    def respelled(self, change: Callable[[str], str]) -> "Demands":
        terms = tuple(tuple(map(change, term)) for term in self.terms)
        return Demands(terms, tuple(map(change, self.banned)), self.ordered)

    def bare_text(self, spaced: bool) -> str:
        """The terms alone, joined so that no banned phrase arises."""
        for joint in (" ", ", ", " / ", " ; ", " · "):
            text = joint.join(term[0] for term in self.terms)
            if not any(holds(text, phrase, spaced) for phrase in self.banned):
                return text
        raise InputError("every way to join the terms holds a banned phrase")


class Patterns(NamedTuple):
    """The demands of a batch. A *group* is a term; its *patterns* are its spellings."""

    line_groups: np.ndarray  # (lines + 1) bounds
    line_patterns: np.ndarray  # (lines + 1) bounds
    ordered: np.ndarray  # (lines)
    times: np.ndarray  # (groups) how often the term must occur
    cost: np.ndarray  # (groups) tokens that are enough to write it once, from any state
    group: np.ndarray  # (patterns) counted within the line, or BANNED
    initial: np.ndarray  # (patterns) it counts only at the start of the text
    first: np.ndarray  # (patterns + 1) bounds in the next four, each pattern's length plus 2
    characters: np.ndarray
    border: np.ndarray  # for k characters matched: the next shorter match that is still alive
    following: np.ndarray  # see Vocabulary.spell
    left: np.ndarray
    codes: np.ndarray  # see Vocabulary.codes
    code_bounds: np.ndarray
    word_characters: np.ndarray  # see Vocabulary
    spaced: bool
    space_first: bool


def compile_patterns(batch: Sequence[Demands], vocabulary: Vocabulary) -> Patterns:
    line_groups, line_patterns, first = [0], [0], [0]
    times, cost, group, initial = [], [], [], []
    characters: list[int] = []
    border, following, left = [], [], []
    for demands in batch:
        counted = Counter(map(frozenset, demands.terms))
        distinct = {frozenset(term): term for term in demands.terms}.values()
        groups = (
            [(t, 1) for t in demands.terms]
            if demands.ordered
            else [(t, counted[frozenset(t)]) for t in distinct]
        )
        for number, (spellings, count) in [*enumerate(groups), (BANNED, (demands.banned, 0))]:
            capitals = [
                text for text in dict.fromkeys(map(capitalised, spellings)) if text not in spellings
            ]
            for text in (*spellings, *capitals):
                tokens, steps = vocabulary.spell(text) if count else ([0] * (len(text) + 2),) * 2
                group.append(number)
                initial.append(text in capitals)
                characters += [*map(ord, text), -1, -1]
                border += _borders(text, vocabulary.spaced)
                following += tokens
                left += steps
                first.append(len(characters))
            if count:
                times.append(count)
                cost.append(min(max(s[0], s[1] + 1) for _, s in map(vocabulary.spell, spellings)))
        line_groups.append(len(times))
        line_patterns.append(len(group))
    ordered = [demands.ordered for demands in batch]
    columns = (
        line_groups,
        line_patterns,
        ordered,
        times,
        cost,
        group,
        initial,
        first,
        characters,
        border,
        following,
        left,
    )
    codes, bounds = vocabulary.codes()
    return Patterns._make(
        [
            *(np.array(c, np.int32) for c in columns),
            codes,
            bounds,
            vocabulary.word_characters,
            vocabulary.spaced,
            vocabulary.space_first,
        ]
    )


def _borders(text: str, spaced: bool) -> list[int]:
    """Knuth-Morris-Pratt's failure links, skipping the matches that would start inside a word."""
    longest, borders = [0] * (len(text) + 2), [0] * (len(text) + 2)
    for k in range(2, len(text) + 1):
        size = longest[k - 1]
        while size and text[size] != text[k - 1]:
            size = longest[size]
        longest[k] = size = size + (text[size] == text[k - 1])
        while size and spaced and is_word_character(text[k - size - 1]):
            size = longest[size]
        borders[k] = size
    return borders
