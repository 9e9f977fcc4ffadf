"""What became of a translation that was given to be fixed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Change:
    """Some words that gave way to a term."""

    term: str  # in the source
    before: str
    after: str

    def __str__(self) -> str:
        return f"'{self.before}' → '{self.after}'"


@dataclass(frozen=True)
class Fixed:
    """If it has no `changes`, its text is the one that was given."""

    text: str
    changes: tuple[Change, ...] = ()
    problem: str = ""  # what is still wrong with its terms
