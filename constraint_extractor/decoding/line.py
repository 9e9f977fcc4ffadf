"""A source with its terms."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import InputError
from ..records import Span, Term
from .backend import Backend, Tokens
from .line_terms import LineTerms


@dataclass(frozen=True)
class Line:
    """What is translated."""

    source: Tokens
    text: str | None  # what `source` encodes, if that is known
    terms: LineTerms

    def rewritten(self, changes: dict[Span, str], backend: Backend) -> Tokens | None:
        """The source with other text in some spans. Of two that overlap, the later is changed.

        None if that is too long for the model.
        """
        text = self.text or ""
        limit = len(text)
        for (start, end), new in sorted(changes.items(), reverse=True):
            if end <= limit:
                before, after = text[:start], text[end:]
                if not new and before[-1:] in ("", " "):
                    after = after.removeprefix(" ")
                text, limit = before + new + after, start
        return _encoded(backend, text)

    def part(self, span: Span, backend: Backend) -> "Line":
        """A span of the text as a line of its own, with the terms that are known to be in it."""
        text = (self.text or "")[span[0] : span[1]]
        return Line(backend.encode(text), text, self.terms.within(span))

    def with_terms_shown(self, backend: Backend) -> Tokens | None:
        """The source for a Backend that reads terms; None if that is too long for the model."""
        return _encoded(backend, self.text or "", self.terms.shown())


def _encoded(backend: Backend, text: str, terms: Sequence[Term] = ()) -> Tokens | None:
    source = backend.encode(text, terms)
    try:
        backend.room(source)
    except InputError:
        return None
    return source
