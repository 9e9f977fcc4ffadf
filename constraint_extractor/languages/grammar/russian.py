"""Russian noun phrases."""

import re
from collections.abc import Sequence
from typing import ClassVar

from .base import FUNCTION_CLASSES, Genders, Grammar, Word

_SHORTEST_STEM = 3  # letters


class Russian(Grammar):
    """Adjectives agree with the first noun, and the nouns after it stay in their cases."""

    inner_words = fixed_preposition = "по"
    vague_words = "другой такой следующий несколько любой некоторый различный соответствующий"
    regular_ending = r"(?<=\w{3})[аеиоуыяйь]+"
    _ADJECTIVE_ENDING = re.compile(r"(?:[ыи](?:й|е|х|м|ми)|[ое](?:й|е|го|му|м)|ая|яя|ую|юю)$")
    _ADJECTIVE_SUFFIXES = ("ов", "ск", "ющ", "ящ", "нн", "тн", "чн", "льн", "рн")
    _ADJECTIVAL_NOUNS: ClassVar = {
        "p": re.compile(r"(?:мета)?данны(?:е|х|ми?)"),
        "f": re.compile(r"(?:переменн|крив|запят|(?:направ|состав)ляющ)(?:ая|[оеу][йю]|[ыи]\w+)"),
        "n": re.compile(r"(?:содержим|множим|делим|слагаем)(?:о\w+|ым)"),
    }
    _ONLY_OF_ADJECTIVES = ("ый", "ые", "ых", "ым", "ыми", "ого", "ому", "ая", "ое")

    def _refine(self, word: str, lemma: str, pos: str) -> tuple[str, str]:
        """The table gives some adjectives a noun's lemma, and participles their verb's."""
        lower = word.lower()
        stem = self._ADJECTIVE_ENDING.sub("", lower)
        if pos == "X" and stem != lower and len(stem) >= _SHORTEST_STEM:
            for gender, forms in self._ADJECTIVAL_NOUNS.items():
                if forms.fullmatch(lower):
                    return self._adjective(lower, gender), "X"
            declines = any(self._is_listed(stem + ending) for ending in ("ыми", "ими", "ого"))
            is_noun = self._is_listed(stem + "ами") or self._is_listed(stem + "иями")
            looks_so = stem.endswith(self._ADJECTIVE_SUFFIXES) and not is_noun
            if declines or looks_so or lower.endswith(self._ONLY_OF_ADJECTIVES):
                return self._adjective(lower, "m"), "ADJ"
        return super()._refine(word, lemma, pos)

    def _guess_pos(self, word: str, lemma: str) -> str:
        past = re.sub(r"ть(ся)?$", lambda match: "лся" if match[1] else "л", lemma)
        is_verb = past != lemma and self.language.lemma(past) == lemma
        return "VERB" if is_verb or lemma.endswith(("йти", "ести", "чь")) else "X"

    def _of_phrase(self, words: Sequence[Word], genders: Genders) -> list[str]:
        texts = [word.surface for word in words]
        if any(word.pos == "VERB" for word in words):
            return [word.lemma if word.pos == "VERB" else word.surface for word in words]
        head = next((k for k, word in enumerate(words) if word.pos != "ADJ"), None)
        if head is None or words[head].pos in FUNCTION_CLASSES:
            return texts
        texts[head] = words[head].lemma
        gender = self._gender(texts[head].lower())
        return [*(self._adjective(text, gender) for text in texts[:head]), *texts[head:]]

    def _gender(self, noun: str) -> str:
        """m, f or n; or p, for a noun that has only a plural."""
        if noun.endswith(("о", "е", "ё", "мя", "ю")):
            return "n"
        if noun.endswith(("а", "я")) or (noun.endswith("ь") and self._is_listed(noun + "ю")):
            return "f"
        return "p" if noun.endswith(("ы", "и")) else "m"

    def _adjective(self, word: str, gender: str) -> str:
        """In the nominative."""
        stem = self._ADJECTIVE_ENDING.sub("", word)
        lower = stem.lower()
        is_soft = self._is_listed(lower + "его") or lower.endswith("щ")
        takes_i = is_soft or lower.endswith(tuple("гкхжшч"))
        masculine = "ий" if takes_i else "ый"
        is_stressed = self._is_listed(lower + "ой") and not self._is_listed(lower + masculine)
        endings = {
            "m": "ой"
            if is_stressed and self.language.lemma(lower + "ой") == lower + "ой"
            else masculine,
            "f": "яя" if self._is_listed(lower + "яя") and is_soft else "ая",
            "n": "ее" if is_soft else "ое",
            "p": "ие" if takes_i else "ые",
        }
        return stem + endings[gender] if stem != word else word
