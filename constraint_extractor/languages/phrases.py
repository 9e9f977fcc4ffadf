"""How each language builds a noun phrase, and the form in which a dictionary would list one."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import ClassVar, NamedTuple

from .function_words import function_word_tags
from .language import Language
from .tokens import FIRST_FUNCTION_CLASS, UNIVERSAL

_FUNCTION_CLASSES = frozenset(UNIVERSAL[FIRST_FUNCTION_CLASS:]) - {"PUNCT"}
_SHORTEST_NOUN = 3  # letters, at the end of a compound
_RARER_FORM = 0.8  # Zipf: two forms of one word seldom differ by more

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
    vague_words = ""  # they say which thing is meant, not what kind: no term has them
    regular_ending = ""  # a pattern for what the lemmatiser may leave on a noun or an adjective
    bound_tags: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())  # of prefixes, and of suffixes
    gender_cues: ClassVar[dict[str, str]] = {}  # articles that show a noun's gender
    gerund_ending = ""  # of a verb form that is also a noun, and that a tagger often mistakes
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


def _before_function_word(words: Sequence[Word]) -> int:
    """How many words the phrase has before its first preposition or the like."""
    joints = (k for k, word in enumerate(words) if k and word.pos in _FUNCTION_CLASSES)
    return next(joints, len(words))


class _HeadLast(Grammar):
    """Only the last word inflects."""

    modifiers_may_follow = False
    participles_agree = False
    declines_nouns = False

    def refine(
        self, words: list[str], lemmas: list[str], classes: list[str]
    ) -> tuple[list[str], list[str]]:
        """These languages have taggers."""
        return lemmas, classes

    def _of_phrase(self, words: Sequence[Word], genders: Genders) -> list[str]:
        return [*(word.surface for word in words[:-1]), words[-1].lemma]


class _English(_HeadLast):
    inner_words = "of and"
    vague_words = """other such same many several more most few own following certain various much
        less least only further respective corresponding different"""
    regular_ending = r"(?<=[A-Z]{2})s"
    gerund_ending = "ing"

    def _of_phrase(self, words: Sequence[Word], genders: Genders) -> list[str]:
        """`points of view`, `headers and footers`; but `floating IP` and `turned off` stay."""
        texts = [word.surface for word in words]
        size = _before_function_word(words)
        heads = [size - 1, -1] if size < len(words) and texts[size] == "and" else [size - 1]
        for head in heads:
            if words[head].pos != "VERB" or texts[head].endswith("s"):
                texts[head] = words[head].lemma
        return texts


class _Japanese(_HeadLast):
    inner_words = "の"
    completions: ClassVar = {"VERB": ("に", "する"), "ADV": ("に",)}  # 有効にする, 常に
    bound_tags = (
        ("接頭辞",),
        tuple(
            f"接尾辞-{kind}"
            for kind in ("名詞的-一般", "名詞的-サ変可能", "名詞的-助数詞", "形状詞的")
        ),
    )


class _Chinese(_HeadLast):
    inner_words = "的"


class _Korean(_HeadLast):
    inner_words = "의"
    completions: ClassVar = {"VERB": ("기",), "NOUN": ("기",)}  # 바꾸기

    def dictionary_form(self, words: Sequence[Word], pos: str, genders: Genders) -> list[str]:
        """The noun 모음 stays, though it is also a form of the verb 모으다."""
        last = words[-1]
        if pos == "NOUN" and not last.lemma.startswith(last.surface):
            return [word.surface for word in words]
        return super().dictionary_form(words, pos, genders)


class _German(Grammar):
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
    _FEMININE = re.compile(r"(?:e|ung|heit|keit|schaft|ion|tät|ik|ur|enz|anz|ei|daten|kosten)$")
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

    def _of_phrase(self, words: Sequence[Word], genders: Genders) -> list[str]:
        """`virtuellen Servern` is `virtueller Server`. In `Text einfügen` only the verb changes."""
        texts = [word.surface for word in words]
        head = _before_function_word(words) - 1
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
        for start in range(max(len(noun) - _SHORTEST_NOUN, 0) + 1):
            if noun[start:] in genders:
                return genders[noun[start:]]
        if self._FEMININE.search(noun):
            return "e"
        return "es" if self._NEUTER.search(noun) else "er"


class _Romance(Grammar):
    """A noun and its adjectives take an s in the plural."""

    regular_ending = r"(?<=\w{3})s|(?<=[A-Z]{2})s"
    fixed_preposition = "por"
    declines_nouns = False

    def _guess_pos(self, word: str, lemma: str) -> str:
        is_verb = lemma.endswith(("ar", "er", "ir")) and self._is_listed(lemma[:-1] + "mos")
        return "VERB" if is_verb and self.language.lemma(lemma[:-1] + "mos") == lemma else "X"

    def _of_word(self, word: Word, pos: str) -> str:
        """The noun `vues` is `vue`, though its lemma is that of a verb."""
        return self._singular(word) if pos in ("NOUN", "PROPN") else word.lemma

    def _of_phrase(self, words: Sequence[Word], genders: Genders) -> list[str]:
        texts = [word.surface for word in words]
        if words[0].pos == "VERB":
            return [words[0].lemma, *texts[1:]]
        size = _before_function_word(words)
        return [*map(self._singular, words[:size]), *texts[size:]]

    def _singular(self, word: Word) -> str:
        surface = word.surface
        if surface.lower() == word.lemma.lower() or not surface.endswith(("s", "x")):
            return surface
        is_regular = self._is_listed(surface[:-1].lower()) and not surface.endswith("aux")
        return surface[:-1] if is_regular else word.lemma


class _French(_Romance):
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
        if lower != lemma:
            return "VERB" if lower.endswith(("ez", "ent", "ons", "ait", "ra", "ront", "t")) else "X"
        second_persons = (lemma[:-2] + ending for ending in ("ez", "issez", "sez"))
        is_verb = any(
            self._is_listed(f) and self.language.lemma(f) == lemma for f in second_persons
        )
        return "VERB" if is_verb else "X"


class _Spanish(_Romance):
    inner_words = "de del la en"


class _Portuguese(_Romance):
    inner_words = "de do da dos das em"


class _Italian(Grammar):
    inner_words = "di d' del della dei delle dell' a da"


class _Russian(Grammar):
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
        if pos == "X" and stem != lower and len(stem) >= _SHORTEST_NOUN:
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
        if head is None or words[head].pos in _FUNCTION_CLASSES:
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


_GRAMMARS = {
    **{"en": _English, "de": _German, "ru": _Russian},
    **{"fr": _French, "es": _Spanish, "pt": _Portuguese, "it": _Italian},
    **{"ja": _Japanese, "zh": _Chinese, "yue": _Chinese, "ko": _Korean},
}


@cache
def grammar_of(language: Language) -> Grammar:
    """What is known of the language's noun phrases."""
    return _GRAMMARS.get(language.code, Grammar)(language)
