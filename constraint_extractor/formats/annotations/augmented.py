"""The input of a term-aware translation model: `source ‖ term ‖ term`."""

from collections.abc import Iterable

SEPARATOR = "‖"
BARE_SHARE = 0.3  # of the training lines, those that get no terms


def append_terms(source: str, terms: Iterable[str], separator: str = SEPARATOR) -> str:
    """A separator inside the text becomes a space, or the model would copy what follows it."""
    return f" {separator} ".join(part.replace(separator, " ") for part in (source, *terms))
