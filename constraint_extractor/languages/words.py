"""The analyser of any language that is written with spaces. It needs no model."""

from collections.abc import Iterator
from functools import lru_cache

import regex
from anyascii import anyascii

from .function_words import function_word_tags
from .language import Language
from .tokens import Analysis, Form, split_by, with_plain_apostrophes

_LETTER = r"[[\p{L}\p{M}\p{N}\u200c\u200d]--[\p{Han}\p{Hangul}]]"
# The words of French, Italian and Catalan that lose their last vowel, and lean on the next word.
_ELIDED = """[cdjlmnst] | (?:jus|lors|puis|quoi)?qu | (?:ness|ciasc|alc)?un
    | (?:d[ae]|[an]e|a|su|co)ll | que(?:ll|st) | tutt | anch | senz | dov | co[ms]"""
_TOKEN = regex.compile(
    rf"""
      [A-Za-zÀ-ÖØ-öø-ÿ]+(?=[ ])  # most words, quickly
    | (?i:{_ELIDED})'(?=[\p{{L}}\d«“])
    | {_LETTER}+(?:(?:[-‐']|(?<=\d)[.,](?=\d)|(?<=[lL])·(?=[lL])){_LETTER}+)*
    | \p{{Han}}+ | \p{{Hangul}}+
    | \.+
    | [^\s\x00-\x1f]
    """,
    regex.VERBOSE | regex.V1,
)
_LETTER_OR_FOREIGN_WORD = regex.compile(r"[\p{Latin}\d]+|(?![\s\x00-\x1f\u200b])\X")
_FAR_COMMONER = 0.5  # on the Zipf scale
_BEFORE_A_SENTENCE = frozenset(".!?:")


def split_words(line: str) -> tuple[list[int], list[str]]:
    """Where each token starts, and its text. Hyphens stay inside a word; `l'` is a word."""
    return split_by(_TOKEN, line)


def tag_by_shape(word: str) -> str:
    """NUM or PUNCT; or X, which stands for no tag, if the token has a letter."""
    if any(map(str.isalpha, word)):
        return "X"
    return "NUM" if word[0].isdigit() else "PUNCT"


def by_letters(lines: list[str]) -> Iterator[Analysis]:
    """The analyser that takes each letter, with its marks, for a token."""
    for line in lines:
        tokens = list(_LETTER_OR_FOREIGN_WORD.finditer(line))
        forms = [(token[0], tag_by_shape(token[0]), "", token[0]) for token in tokens]
        yield [token.start() for token in tokens], forms


class Words:
    """Function words are tagged from lists, and German nouns by their capitals."""

    def __init__(self, code: str) -> None:
        self._language = Language.of(code)
        self._tags = function_word_tags(code) or dict.fromkeys(self._language.function_words, "ADP")
        self._form = lru_cache(1 << 18)(self._describe)

    def __call__(self, lines: list[str]) -> Iterator[Analysis]:
        """Each line's tokens."""
        for line in lines:
            starts, words = split_words(line)
            opens_sentence = [True, *(word in _BEFORE_A_SENTENCE for word in words)]
            yield starts, list(map(self._form, words, opens_sentence))

    def _describe(self, word: str, opens_sentence: bool) -> Form:
        plain = with_plain_apostrophes(word)
        tag = self._tags.get(plain.lower())
        is_abbreviation = len(word) > 1 and word.isupper() and not plain.endswith("'")
        if tag is None or is_abbreviation:
            tag = tag_by_shape(word)
        lemma = self._language.lemma(word) if tag != "PUNCT" else word
        if self._language.morphology.capitalises_nouns and tag == "X" and word[0].isupper():
            if opens_sentence and self._may_be_no_noun(word):
                lemma = self._language.lemma(word.lower())
            else:
                tag = "NOUN"
        reading = "" if word.isascii() else anyascii(word)
        return word, tag, reading, lemma

    def _may_be_no_noun(self, word: str) -> bool:
        """`Klicken` is a verb too. `Schlüssel` is only in theory a form of `schlüsseln`."""
        language, lower = self._language, word.lower()
        if not language.morphology.is_common_word(lower):
            return False
        is_noun_too = language.morphology.is_common_word(word) and language.lemma(word) == word
        if not is_noun_too or language.lemma(lower) == lower:
            return True
        return language.frequency(word) < language.frequency(language.lemma(lower)) + _FAR_COMMONER
