"""What one search must and must not write, as the strings that its tokens spell."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from .vocabulary import Vocabulary


@dataclass(frozen=True)
class Requirement:
    """A term that the text must hold."""

    spellings: tuple[str, ...]  # any one of them will do
    times: int = 1  # how often it must occur
    any_case: bool = False  # its words may start with capitals
    open_start: bool = False  # letters may come before it, as in a compound
    open_end: bool = False  # letters may follow it: the rest of a compound, or a particle
    ordered: bool = False  # it starts after the end of the term before it
    spare: int = 0  # how much more often it may occur without a penalty


@dataclass(frozen=True)
class Constraints:
    """A line's terms and bans."""

    required: tuple[Requirement, ...] = ()
    banned: tuple[str, ...] = ()
    banned_in_any_case: tuple[str, ...] = ()

    def respelled(self, change: Callable[[str], str]) -> Constraints:
        """The same with every phrase changed."""
        required = (
            replace(term, spellings=tuple(map(change, term.spellings))) for term in self.required
        )
        return Constraints(
            tuple(required),
            tuple(map(change, self.banned)),
            tuple(map(change, self.banned_in_any_case)),
        )

    def tokens_needed(self, vocabulary: Vocabulary) -> int:
        """Enough tokens to write the terms alone."""
        return sum(term.times * term_cost(term, vocabulary) for term in self.required)


def term_cost(term: Requirement, vocabulary: Vocabulary) -> int:
    """Enough tokens to write the term once, after any text."""
    return min(vocabulary.spell(text).cost for text in term.spellings)
