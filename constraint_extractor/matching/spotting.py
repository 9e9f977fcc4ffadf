"""Finding a glossary's terms in a sentence."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..corpus.tokens import Analysis
from ..formats.records import Span
from .folding import WORD_CHARACTER, base_forms, fold, fold_width

_is_word = re.compile(WORD_CHARACTER).match


class Spot(NamedTuple):
    span: Span  # characters of the line
    term: str  # as the glossary spells it


class _Token(NamedTuple):
    spellings: tuple[str, ...]  # folded: as it is, then the words that it may be a form of
    opens_word: bool
    closes_word: bool
    opens_term: bool


class Spotter:
    """Terms match whole tokens, whatever their width or case, and inflected if `english`.

    The exception is an abbreviation: `IT` is not found in "it".
    """

    def __init__(self, terms: Iterable[str], english: bool) -> None:
        self._terms: dict[str, list[str]] = {}
        for term in terms:
            self._terms.setdefault(fold(term), []).append(term)
        self._keys = [*sorted(self._terms), "\U0010ffff"]
        self._english = english
        self._tokens: dict[tuple[str, ...], _Token] = {}

    def spot(self, line: str, analysis: Analysis) -> list[Spot]:
        """The longest terms that do not overlap, in the order of the line."""
        taken, spots = bytearray(len(line)), []
        for spot in sorted(self.spot_all(line, analysis), key=lambda s: s.span[0] - s.span[1]):
            start, end = spot.span
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                spots.append(spot)
        return sorted(spots)

    def spot_all(self, line: str, analysis: Analysis) -> Iterator[Spot]:
        """Every match. Of those with one span, an uninflected one comes first."""
        starts, forms = analysis
        tokens = [self._tokens.get(form) or self._learn(form) for form in forms]
        for first in [k for k, token in enumerate(tokens) if token.opens_term]:
            keys = tokens[first].spellings
            for last in range(first, len(tokens)):
                end = starts[last] + len(forms[last][0])
                for key in keys:
                    if key in self._terms and (
                        term := self._choose(key, line[starts[first] : end])
                    ):
                        yield Spot((starts[first], end), term)
                if last + 1 == len(tokens):
                    break
                following = tokens[last + 1]
                apart = tokens[last].closes_word and following.opens_word and starts[last + 1] > end
                longer = [key + " " * apart + word for key in keys for word in following.spellings]
                if not (keys := tuple(filter(self._opens_term, longer))):
                    break

    def _opens_term(self, key: str) -> bool:
        return self._keys[min(bisect_left(self._keys, key), len(self._terms))].startswith(key)

    def _learn(self, form: tuple[str, ...]) -> _Token:
        word = fold(form[0])
        spellings = (word, *base_forms(word, form[1] == "VERB")) if self._english else (word,)
        opens_term = bool(word) and any(map(self._opens_term, spellings))
        token = _Token(spellings, bool(_is_word(word)), bool(_is_word(word[-1:])), opens_term)
        return self._tokens.setdefault(form, token)

    def _choose(self, key: str, text: str) -> str | None:
        """Of the terms that fold to `key`, the one whose case fits the text."""
        terms = self._terms[key]
        if text in terms:
            return text
        text = fold_width(text)
        fitting = (term for term in terms if text.startswith(fold_width(term)))
        return next(fitting, None) or next(
            (t for t in terms if not t.isupper() or len(t) > 5), None
        )
