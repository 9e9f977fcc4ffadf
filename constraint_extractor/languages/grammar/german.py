"""German noun phrases."""

import re
from collections.abc import Sequence
from typing import ClassVar

from .base import Genders, Grammar, Word, before_function_word

_SHORTEST_NOUN = 3  # letters, at the end of a compound
_RARER_FORM = 0.8  # Zipf: two forms of one word seldom differ by more


class German(Grammar):
    """Adjectives agree with the gender of their noun, which the corpus shows by its articles."""

    inner_words = "und"
    vague_words = "ander verschieden folgend entsprechend mehrere viel weit weiter jeweilig solch"
    regular_ending = r"(?<=\w{3})(?:en|es|e)|(?<=\w{2})s"
    gender_cues: ClassVar = {
        **dict.fromkeys(["den", "einen", "diesen", "keinen", "jeden"], "er"),
        **dict.fromkeys(["eine", "einer", "zur", "jede"], "e"),
        **dict.fromkeys(["das", "ins", "dieses", "jedes"], "es"),
    }
    declines_nouns = False  # or hardly
    capitalises_nouns = True
    modifiers_may_follow = False
    _ADJECTIVE_ENDING = re.compile(r"(?<=\w{3})e[mnrs]?$")
    _NEVER_BARE = re.compile(
        r"(?:[^e]st|^(?:ober|unter|inner|äußer|link|letzt|zweit|dritt|mehrer))$"
    )
    _FEMININE = re.compile(r"(?:e|ung|heit|keit|schaft|ion|tät|ik|ur|enz|anz|ei)$")
    _NEUTER = re.compile(r"(?:chen|lein|um|ment|ma|ing|nis|o|at|ett|amm)$")

    def _refine(self, word: str, lemma: str, pos: str) -> tuple[str, str]:
        """An adjective's lemma is its own stem: `ausgewählt`, not `auswählen`."""
        if pos not in ("NOUN", "X"):
            return lemma, pos
        if "ss" in word and "ß" not in word:
            lemma = lemma.replace("ß", "ss")  # the table has the spelling of before 1996
        lower = word.lower()
        if "-" in word and word.rpartition("-")[2][:1].isupper():
            return self._noun(word, lemma), "NOUN"  # even if it starts as `nova-Dienst` does
        if pos == "NOUN" and not lemma.islower():
            return self._noun(word, lemma), pos
        stem = self._ADJECTIVE_ENDING.sub("", lower)
        is_verb = lemma.endswith(("en", "ln", "rn")) and self._is_listed(lemma[:-1] + "nd")
        is_participle = lemma != lower and stem.endswith(("t", "nd", "en"))
        is_inflected = stem != lower and not self._is_listed(lower + "em")
        declines = self._is_listed(stem + "em") or not self._is_listed(lower)
        if is_inflected and declines and (is_participle or not is_verb):
            return stem + "e" if self._NEVER_BARE.search(stem) else stem, "ADJ"
        if pos == "NOUN":
            return word, pos
        return lemma, "VERB" if is_verb else "ADJ"

    def _noun(self, word: str, lemma: str) -> str:
        if word == lemma + "e" and self.language.lemma(word + "n") == word:
            return word  # `Spalte` is a noun, though it is also the plural of `Spalt`
        last = lemma.rpartition("-")[2]
        if lemma != word or not last.endswith(("s", "ern")) or self._is_listed(last):
            return lemma
        # A loanword that the table lacks, such as `Tools`, is inflected if its stem is as common.
        frequency = self.language.frequency
        return lemma[:-1] if frequency(last[:-1]) > max(frequency(last) - _RARER_FORM, 0) else lemma

    def _of_word(self, word: Word, pos: str) -> str:
        """An adjective that opens a label is tagged as a noun."""
        if pos == "ADJ" and word.pos == "NOUN" and self._is_declined_adjective(word):
            return self._refine(word.surface.lower(), word.surface.lower(), "X")[0]
        if self._is_listed(word.lemma):
            return word.lemma
        if word.pos == "ADJ":  # its stem may be no word: `hoh`, `ungerad`
            lemma = self.language.lemma(word.surface.lower())
            return lemma if lemma[:-2] in word.lemma and self._is_listed(lemma) else word.lemma
        # The lemmatiser takes the `e` of a loanword for an ending: `Subvolume`.
        is_loanword = word.surface == word.lemma + "e" and not self._is_listed(word.surface)
        return word.surface if is_loanword and word.lemma.endswith(("um", "ag")) else word.lemma

    def _of_phrase(self, words: Sequence[Word], genders: Genders) -> list[str]:
        """`virtuellen Servern` is `virtueller Server`. In `Text einfügen` only the verb changes."""
        texts = [word.surface for word in words]
        head = before_function_word(words) - 1
        if words[-1].pos == "VERB":
            texts[-1] = words[-1].lemma
        elif words[head].pos in ("NOUN", "PROPN"):
            texts[head] = words[head].lemma
            ending = self._gender(texts[head].lower(), genders)
            for k in range(head):
                if self._is_declined_adjective(words[k]):
                    texts[k] = self._ADJECTIVE_ENDING.sub(ending, texts[k])
        return texts

    def _is_declined_adjective(self, word: Word) -> bool:
        """Of a word before a noun. In a label such as `Neue Vorlage` it is tagged as a noun too."""
        lower = word.surface.lower()
        if word.pos == "ADJ":
            return lower != word.lemma or bool(self._NEVER_BARE.search(lower[:-1]))
        stem = self._ADJECTIVE_ENDING.sub("", lower)
        return stem != lower and self._is_listed(stem + "em")

    def _gender(self, noun: str, genders: Genders) -> str:
        """As the corpus shows it for the noun or for its last part, or else by its ending."""
        if noun.endswith(("daten", "kosten")):
            return "e"  # they have only a plural
        for start in range(max(len(noun) - _SHORTEST_NOUN, 0) + 1):
            if noun[start:] in genders:
                return genders[noun[start:]]
        if self._FEMININE.search(noun):
            return "e"
        return "es" if self._NEUTER.search(noun) else "er"
