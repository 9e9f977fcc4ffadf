"""How the tokens of one side of a shard lie: in lines and sentences, with or without spaces."""

from functools import cached_property

import numpy as np

from ...corpus.side import Side
from ...languages.language import Language

_STOPS = frozenset(".!?。．！？")


def running_total(values: np.ndarray) -> np.ndarray:
    """(tokens + 1): the sum over the tokens `start:end` is `total[end] - total[start]`."""
    return np.concatenate([[0], np.cumsum(values, dtype=np.result_type(values, np.int64))])


def on_both_sides(flags: np.ndarray) -> np.ndarray:
    """(tokens + 1) whether the tokens on both sides of each gap have the flag."""
    return np.append(False, flags) & np.append(flags, False)


class Layout:
    """Arrays have a row for each token. Those marked (tokens + 1) speak of the gap before it."""

    def __init__(self, side: Side, language: Language) -> None:
        self.side = side
        self.language = language

    def __len__(self) -> int:
        return len(self.side.tokens)

    def _of_tokens(self, of_forms: list, kind: type = bool) -> np.ndarray:
        return np.array(of_forms, kind)[self.side.tokens]

    def is_written(self, *texts: str) -> np.ndarray:
        """Whether it is just one of these texts."""
        wanted = frozenset(texts)
        return self._of_tokens([word in wanted for word in self.side.surfaces])

    @cached_property
    def line(self) -> np.ndarray:
        """The line that the token is in."""
        return np.repeat(np.arange(len(self.side)), np.diff(self.side.bounds))

    @cached_property
    def opens_line(self) -> np.ndarray:
        """(tokens + 1) true past the last token too."""
        opens = np.zeros(len(self) + 1, bool)
        opens[self.side.bounds] = True
        return opens

    @cached_property
    def opens_sentence(self) -> np.ndarray:
        """Whether its place would give any word a capital."""
        opens = self.opens_line.copy()
        opens[1:] |= self.is_stop | self.is_written(":")
        return opens[:-1]

    @cached_property
    def is_stop(self) -> np.ndarray:
        """Whether it ends a sentence."""
        return self._of_tokens([word in _STOPS for word in self.side.surfaces])

    @cached_property
    def follows_space(self) -> np.ndarray:
        """(tokens + 1) a wider gap holds a tag, and is a space if the language has spaces."""
        gap = np.zeros(len(self) + 1, np.int32)
        gap[1:-1] = self.side.starts[1:] - self.side.ends[:-1]
        return (gap == 1) | ((gap > 1) & self.language.has_spaces) | self.opens_line

    @cached_property
    def may_cut(self) -> np.ndarray:
        """(tokens + 1) false inside a Latin word, as between Sudachi's `EC` and `2`."""
        is_latin = self._of_tokens(
            [word.isascii() and (word.isalnum() or word == "-") for word in self.side.surfaces]
        )
        return ~on_both_sides(is_latin) | self.follows_space

    @cached_property
    def is_piece(self) -> np.ndarray:
        """Whether it is only a piece of a Latin word."""
        return ~self.may_cut[:-1] | ~self.may_cut[1:]

    @cached_property
    def opens_with_a_digit(self) -> np.ndarray:
        """Whether its first character is one."""
        return self._of_tokens([word[:1].isdigit() for word in self.side.surfaces])

    @cached_property
    def is_letter(self) -> np.ndarray:
        """Whether it is one letter of an alphabet, which is no word by itself."""
        return self._of_tokens(
            [len(word) == 1 and word.upper() != word.lower() for word in self.side.surfaces]
        )

    @cached_property
    def _word_numbers(self) -> np.ndarray:
        """For each form, a number that is the same whatever its case and its tag."""
        return np.unique(self.side.forms.word, return_inverse=True)[1]
