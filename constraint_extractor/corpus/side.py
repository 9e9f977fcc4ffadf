"""Analysed lines of one language."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import InputError
from ..formats.arrays import pack_strings, unpack_strings
from ..languages.tokens import UNIVERSAL
from ..records import Span
from .analysed import Analysed
from .forms import Forms, describe


@dataclass(frozen=True)
class Side:
    """Line `n` has the tokens `bounds[n]:bounds[n + 1]`; token `t` is `forms` row `tokens[t]`."""

    text: np.ndarray  # packed strings: the raw lines
    bounds: np.ndarray  # (lines + 1)
    tokens: np.ndarray  # (tokens)
    starts: np.ndarray  # (tokens) offset in the raw line, in code points
    ends: np.ndarray  # (tokens)
    forms: Forms

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def lines(self) -> list[str]:
        """The raw lines."""
        return unpack_strings(self.text)

    @cached_property
    def surfaces(self) -> list[str]:
        """The text of each form."""
        return unpack_strings(self.forms.surfaces)

    def line_of(self, tokens: np.ndarray) -> np.ndarray:
        """The line that each token is in."""
        return np.searchsorted(self.bounds, tokens, side="right") - 1

    def spans(self, line: int) -> list[Span]:
        """Where the line's tokens lie in its raw text."""
        window = slice(self.bounds[line], self.bounds[line + 1])
        return list(zip(self.starts[window].tolist(), self.ends[window].tolist()))

    def words(self, line: int) -> list[str]:
        """The line's tokens, without any tags or access keys."""
        forms = self.tokens[self.bounds[line] : self.bounds[line + 1]]
        return [self.surfaces[form] for form in forms.tolist()]

    def analysed(self) -> Analysed:
        """With Universal POS for tags."""
        tags = [UNIVERSAL[pos] for pos in self.forms.pos.tolist()]
        readings, lemmas = map(unpack_strings, (self.forms.readings, self.forms.lemmas))
        places = self.bounds, self.tokens, self.starts, self.ends
        return Analysed(self.lines, *places, self.surfaces, tags, readings, lemmas)

    def cover(self, line: int, span: Span) -> Span:
        """The range of tokens that a range of the line's characters touches."""
        first, last = self.bounds[line : line + 2].tolist()
        return (
            first + int(np.searchsorted(self.ends[first:last], span[0], side="right")),
            first + int(np.searchsorted(self.starts[first:last], span[1])),
        )


def analyse(analyser: str, lines: list[str]) -> Side:
    """The lines as the named analyser cuts them, with all that models know of each token."""
    if any("\0" in line for line in lines):
        raise InputError("the text holds a NUL character")
    return side_of(Analysed.of(analyser, lines))


def side_of(text: Analysed) -> Side:
    """The same for lines that have been cut."""
    forms = describe(text.surfaces, text.tags, text.readings, text.lemmas)
    return Side(pack_strings(text.lines), text.bounds, text.tokens, text.starts, text.ends, forms)
