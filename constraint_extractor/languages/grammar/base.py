"""What mining asks of a language's grammar."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple

from ..function_words import function_word_tags
from ..language import Language
from ..tokens import FIRST_FUNCTION_CLASS, UNIVERSAL

FUNCTION_CLASSES = frozenset(UNIVERSAL[FIRST_FUNCTION_CLASS:]) - {"PUNCT"}

Genders = Mapping[str, str]  # for a lower-case noun, the ending that its adjectives take


class Word(NamedTuple):
    """A token of a phrase."""

    surface: str
    lemma: str
    pos: str
    follows_space: bool


class Grammar:
    """A language of which only lemmas are known. Others override what more is known of them."""

    inner_words = ""  # the function words that a term may hold, as in "point of view"
    words_in_names = ""  # those that a name may hold: "Bank for International Settlements"
    vague_words = ""  # they say which thing is meant, not what kind: no term has them
    regular_ending = ""  # a pattern for what the lemmatiser may leave on a noun or an adjective
    bound_tags: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())  # of prefixes, and of suffixes
    gender_cues: ClassVar[dict[str, str]] = {}  # articles that show a noun's gender
    gerund_ending = ""  # of a verb form that is also a noun, and that a tagger often mistakes
    finite_ending = ""  # of a verb form that is no participle, and so describes no noun
    adverb_ending = ""  # of an adverb that may open a noun phrase: "widely held bank"
    # By the source's part of speech, the function words after a translation that belong to it.
    completions: ClassVar[dict[str, tuple[str, ...]]] = {}
    fixed_preposition = ""  # some words are never without it: "par défaut"
    declines_nouns = True  # so a word may be in one form that is not the dictionary's by chance
    capitalises_nouns = False
    modifiers_may_follow = True  # "feuille active"
    participles_agree = True  # with their noun

    def __init__(self, language: Language) -> None:
        self.language = language
        self._refined = lru_cache(1 << 18)(self._refine)

    def linking_words(self) -> list[str]:
        """The function words that a term may hold. With no list of them, its prepositions."""
        tags = function_word_tags(self.language.code)
        return self.inner_words.split() or [word for word, tag in tags.items() if tag == "ADP"]

    def refine(
        self, words: list[str], lemmas: list[str], classes: list[str]
    ) -> tuple[list[str], list[str]]:
        """The words' lemmas and Universal parts of speech, from what their analyser gave."""
        refined = list(map(self._refined, words, lemmas, classes))
        return [lemma for lemma, _ in refined], [pos for _, pos in refined]

    def dictionary_form(self, words: Sequence[Word], pos: str, genders: Genders) -> list[str]:
        """The words of a phrase as a dictionary would list it. `pos` is the phrase's, or ""."""
        if len(words) == 1:
            return [self._of_word(words[0], pos)]
        return self._of_phrase(words, genders)

    def _refine(self, word: str, lemma: str, pos: str) -> tuple[str, str]:
        return lemma, self._guess_pos(word, lemma) if pos == "X" else pos

    def _guess_pos(self, word: str, lemma: str) -> str:
        """The Universal part of speech of a word that its analyser left untagged, or X."""
        return "X"

    def _of_word(self, word: Word, pos: str) -> str:
        return word.lemma

    def _of_phrase(self, words: Sequence[Word], genders: Genders) -> list[str]:
        """Its words may have to agree, so none can be changed."""
        return [word.surface for word in words]

    def _is_listed(self, word: str) -> bool:
        return self.language.morphology.is_common_word(word)


def before_function_word(words: Sequence[Word]) -> int:
    """How many words the phrase has before its first preposition or the like."""
    joints = (k for k, word in enumerate(words) if k and word.pos in FUNCTION_CLASSES)
    return next(joints, len(words))
