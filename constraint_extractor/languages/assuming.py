"""For functions whose languages are Japanese and English unless they are told otherwise."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from ..errors import InputError
from .scripts import guess

ASSUMED_ANALYSERS = ("sudachi", "english")
NAME_ANALYSERS = 'by their analysers, such as Language.of("de").analyser'
_SAMPLED = 200  # lines


class Assumed(str):
    """A language that is only a default, and that nobody has named."""


ASSUMED_SOURCE, ASSUMED_TARGET = Assumed("ja"), Assumed("en")


def assuming_japanese_english[Row: Sequence[str]](
    rows: Iterable[Row], remedy: str
) -> Iterator[Row]:
    """The rows of a source and perhaps a target, once their first ones are seen to be that."""
    rest = iter(rows)
    head = list(islice(rest, _SAMPLED))
    translated = [row for row in head if len(set(row)) == len(row)]
    for assumed, lines in zip((ASSUMED_SOURCE, ASSUMED_TARGET), zip(*translated)):
        if guess(lines) not in (assumed, None):
            raise InputError(f"the text is not Japanese to English; name its languages {remedy}")
    return chain(head, rest)
