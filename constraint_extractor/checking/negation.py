"""Whether a translation has lost its source's negation."""

from ..languages.cues import may_be_negative, negation_in
from ..languages.language import Language
from ..records import Span


def lost_negation(src: str, tgt: str, languages: tuple[Language, Language]) -> Span | None:
    """The source's word, if the translation has nothing at all that could stand for it."""
    found = negation_in(src, languages[0])
    return found.span() if found and not may_be_negative(tgt, languages[1]) else None
