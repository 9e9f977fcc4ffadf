"""One sentence as the engine sees it, with what its translation must hold."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from ..engines.engine import Source
from ..markup.hidden import Hidden
from ..records import Sentence, Span, Term


@dataclass(frozen=True)
class Line:
    """A sentence whose markup is hidden."""

    source: Source
    # Its text, bans and terms. The last terms are the placeholders, one for each of `hidden`'s.
    sentence: Sentence
    hidden: Hidden | None = None
    chains: tuple[tuple[int, ...], ...] = ()  # the indices of terms that must come in this order
    max_length: int | None = None  # characters
    is_in_capitals: bool = False  # the engine reads it in lower case

    @property
    def first_placeholder(self) -> int:
        """Its index among the terms."""
        return len(self.sentence.terms) - len(self.hidden.placeholders if self.hidden else ())

    def rewritten(self, changes: dict[Span, str]) -> Source:
        """The source with other text in some spans. Of two that overlap, the later is changed."""
        return Source(replaced(self.source.text, changes), self.source.terms)

    def with_terms_shown(self) -> Source:
        """The source for an engine that reads terms."""
        shown = tuple(Term(term.src, term.tgt) for term in self.sentence.terms)
        return replace(self.source, terms=shown) if self.source.text else self.source


def changed_outside(text: str, kept: Iterable[str], change: Callable[[str], str]) -> str:
    """The text with a change made everywhere but in the `kept` strings."""
    pattern = "|".join(map(re.escape, sorted(set(filter(None, kept)), key=len, reverse=True)))
    pieces = re.split(f"({pattern})", text) if pattern else [text]
    pieces[::2] = map(change, pieces[::2])
    return "".join(pieces)


def replaced(text: str, changes: dict[Span, str]) -> str:
    """The text with other text in some spans. Of two that overlap, the later is changed."""
    limit = len(text)
    for (start, end), new in sorted(changes.items(), reverse=True):
        if end <= limit:
            before, after = text[:start], text[end:]
            if not new and before[-1:] in ("", " "):
                after = after.removeprefix(" ")
            text, limit = before + new + after, start
    return text
