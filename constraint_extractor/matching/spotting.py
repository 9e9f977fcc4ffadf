"""Finding a glossary's terms in a sentence."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from ..corpus.tokens import Analysis
from ..formats.records import Span
from .folding import WORD_CHARACTER, base_forms, fold, fold_width

_is_word = re.compile(WORD_CHARACTER).match


class Spot(NamedTuple):
    span: Span  # characters of the line
    term: str  # as the glossary spells it


class _Prefix(NamedTuple):
    """The beginning of some terms."""

    key: str
    is_term: bool
    followers: str  # the characters that can come next


class _Token(NamedTuple):
    prefixes: tuple[_Prefix, ...]  # of its spellings, those that begin a term
    spellings: tuple[str, ...]  # folded: as it is, then the words that it may be a form of
    initial: str
    opens_word: bool
    closes_word: bool


_END = _Token((), (), "\0", False, False)


class Spotter:
    """Terms match whole tokens, whatever their width or case, and inflected if `english`.

    The exception is an abbreviation: `IT` is not found in "it".
    """

    def __init__(self, terms: Iterable[str], english: bool) -> None:
        self._terms: dict[str, list[str]] = {}
        for term in terms:
            self._terms.setdefault(fold(term), []).append(term)
        self._keys = sorted(self._terms)
        self._english = english
        self._prefixes: dict[str, _Prefix] = {}
        self._tokens: dict[tuple[str, ...], _Token] = {}

    def spot(self, line: str, analysis: Analysis) -> list[Spot]:
        """The longest terms that do not overlap, in the order of the line."""
        found, spots = self.spot_all(line, analysis), []
        if len(found) < 2:
            return found
        taken = bytearray(len(line))
        for _, k in sorted([(start - end, k) for k, ((start, end), _) in enumerate(found)]):
            start, end = found[k].span
            if taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                spots.append(found[k])
        return sorted(spots)

    def spot_all(self, line: str, analysis: Analysis) -> list[Spot]:
        """Every match. Of those with one span, an uninflected one comes first."""
        starts, forms = analysis
        known, spots = self._tokens.get, []
        tokens = [known(form) or self._learn(form) for form in forms] + [_END]
        # Each is a first token, a last one, and what they spell. The list grows as it is walked.
        paths = [(k, k, prefix) for k, token in enumerate(tokens) for prefix in token[0]]
        for first, last, (key, is_term, followers) in paths:
            end, following = starts[last] + len(forms[last][0]), tokens[last + 1]
            if is_term and (term := self._choose(key, line[starts[first] : end])):
                spots.append(Spot((starts[first], end), term))
            apart = following.opens_word and tokens[last].closes_word and starts[last + 1] > end
            if (" " if apart else following.initial) in followers:
                for word in following.spellings:
                    if longer := self._prefix(key + " " * apart + word):
                        paths.append((first, last + 1, longer))
        return spots

    def _prefix(self, key: str) -> _Prefix | None:
        if key not in self._prefixes:
            keys, followers = self._keys, ""
            k = bisect_left(keys, key + "\0")
            while k < len(keys) and keys[k].startswith(key):
                followers += keys[k][len(key)]
                k = bisect_left(keys, key + followers[-1] + "\U0010ffff", k + 1)
            if not followers and key not in self._terms:
                return None
            self._prefixes[key] = _Prefix(key, key in self._terms, followers)
        return self._prefixes[key]

    def _learn(self, form: tuple[str, ...]) -> _Token:
        word = fold(form[0])
        spellings = (word, *base_forms(word, form[1] == "VERB")) if self._english else (word,)
        prefixes = tuple(filter(None, map(self._prefix, spellings))) if word else ()
        edges = bool(_is_word(word)), bool(_is_word(word[-1:]))
        return self._tokens.setdefault(form, _Token(prefixes, spellings, word[:1], *edges))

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
