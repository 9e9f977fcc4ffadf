"""Noun phrases in the Romance languages, whose head comes first."""

import re
from collections.abc import Sequence

from .base import Genders, Grammar, Word, before_function_word

_KNOWN_WORD = 3.0  # Zipf
_NO_PLURAL = 1.3  # Zipf: a noun's plural is seldom rarer than this beside its singular


class Romance(Grammar):
    """A noun and its adjectives take an s in the plural."""

    regular_ending = r"(?<=\w{3})s|(?<=[A-Z]{2})s"
    fixed_preposition = "por"
    declines_nouns = False

    def _refine(self, word: str, lemma: str, pos: str) -> tuple[str, str]:
        """The table takes `vannes` for a form of `vanner`, though it has the noun `vanne`."""
        singular = word[:-1].lower()
        is_plural = word.endswith("es") and lemma == singular + "r" and self._is_listed(singular)
        if pos == "X" and is_plural and self.language.lemma(singular) == singular:
            return singular, pos
        return super()._refine(word, lemma, pos)

    def _guess_pos(self, word: str, lemma: str) -> str:
        is_verb = lemma.endswith(("ar", "er", "ir")) and self._is_listed(lemma[:-1] + "mos")
        return "VERB" if is_verb and self.language.lemma(lemma[:-1] + "mos") == lemma else "X"

    def dictionary_form(self, words: Sequence[Word], pos: str, genders: Genders) -> list[str]:
        """A noun's translation starts with a noun, though `savons` is also a form of `savoir`."""
        first, *others = words
        if pos == "NOUN" and first.pos == "VERB" and first.surface.endswith("s"):
            singular = first.surface[:-1]
            if self.language.frequency(singular) >= _KNOWN_WORD:
                words = [first._replace(lemma=singular, pos="X"), *others]
        return super().dictionary_form(words, pos, genders)

    def _of_word(self, word: Word, pos: str) -> str:
        """The noun `vues` is `vue`, though its lemma is that of a verb."""
        return self._singular(word) if pos in ("NOUN", "PROPN") else word.lemma

    def _of_phrase(self, words: Sequence[Word], genders: Genders) -> list[str]:
        texts = [word.surface for word in words]
        if words[0].pos == "VERB":
            return [words[0].lemma, *texts[1:]]
        if words[0].lemma.endswith("s"):
            return texts  # `données importées` has no singular
        size = before_function_word(words)
        return [*map(self._singular, words[:size]), *texts[size:]]

    def _singular(self, word: Word) -> str:
        surface = word.surface
        if surface.lower() == word.lemma.lower() or not surface.endswith(("s", "x")):
            return surface
        is_regular = self._is_listed(surface[:-1].lower()) and not surface.endswith("aux")
        if is_regular or surface.endswith("ments"):
            return surface[:-1]
        return word.lemma if len(word.lemma) <= len(surface) else surface  # `toux`, not `toussé`


class French(Romance):
    """Verbs are told by their endings."""

    inner_words = "de d' d’ du des à en la l' l’"
    fixed_preposition = "par"
    vague_words = "autre même plusieurs certain différent suivant tel plus moins"

    def _of_word(self, word: Word, pos: str) -> str:
        """The table takes most participles for adjectives."""
        infinitive = re.sub(r"ée?s?$", "er", word.lemma)
        if pos == "VERB" and self._is_listed(infinitive):
            return infinitive
        return super()._of_word(word, pos)

    def _guess_pos(self, word: str, lemma: str) -> str:
        """Participles are left untagged: many are nouns, as `mise` is."""
        lower = word.lower()
        if lower.endswith("ment") and lower == lemma and self._is_listed(lower[:-4]):
            is_noun = self.language.lemma(lower + "s") == lower and self._is_listed(lower + "s")
            return "X" if is_noun else "ADV"
        if not lemma.endswith(("er", "ir", "re")):
            return "X"
        if lower != lemma and lower.endswith("e") and not lower.endswith(("ée", "ive")):
            frequency = self.language.frequency  # `renvoie` is a verb, but `mise` has a plural
            return "VERB" if frequency(lower + "s") < frequency(lower) - _NO_PLURAL else "X"
        if lower != lemma:
            return "VERB" if lower.endswith(("ez", "ent", "ons", "ait", "ra", "ront", "t")) else "X"
        second_persons = (lemma[:-2] + ending for ending in ("ez", "issez", "sez"))
        is_verb = any(
            self._is_listed(f) and self.language.lemma(f) == lemma for f in second_persons
        )
        return "VERB" if is_verb else "X"


class Spanish(Romance):
    """Only its linking words are its own."""

    inner_words = "de del la en"


class Portuguese(Romance):
    """Only its linking words are its own."""

    inner_words = "de do da dos das em"


class Italian(Grammar):
    """Its plurals change a vowel, so its phrases are left as the corpus has them."""

    inner_words = "di d' del della dei delle dell' a da"
