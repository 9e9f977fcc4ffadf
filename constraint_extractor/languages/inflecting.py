"""Languages whose forms come from simplemma's tables, which list the lemma of each form."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping
from functools import cached_property, lru_cache

from simplemma.strategies import DefaultStrategy
from simplemma.strategies.dictionaries.dictionary_factory import (
    DEFAULT_DICTIONARY_FACTORY,
    SUPPORTED_LANGUAGES,
)

from .compounds import COMPOUNDING, Compounds
from .function_words import listed_function_words
from .morphology import CompoundPart, Morphology

_TABLE_NAMES = {"hr": "hbs", "bs": "hbs", "sr": "hbs", "fil": "tl"}
# A table gives one lemma for a form, and lacks new words. These endings make up for both.
_REGULAR_ENDINGS = {
    "de": "s es e en n er ern em ns",
    "nl": "s 's en n e",
    "sv": "s n t en et na er ar erna arna",
    "da": "s n t r e en et er ne erne",
    "nb": "s n t r e en et er ne ene",
    "fr": "s x e es",
    **dict.fromkeys(["es", "pt", "ca", "gl"], "s es"),
    "ru": "а у е ом ы и ов ам ами ах",
    "uk": "а у і ом и ів ам ами ах",
    "pl": "a u owi em i y ów om ami ach",
    "cs": "a u em y ů ům ech",
}
# Where only some of them can be trusted on a word that the table has under another lemma.
_SAFE_ENDINGS = {
    **dict.fromkeys(["de", "nl"], "s n en"),
    **dict.fromkeys(["sv", "da", "nb"], "s n t en et"),
    "fr": "s x",
}
# The tables give these a singular that means something else, or an adjective.
_PLURAL_ONLY = {"de": "daten kosten medien", "fr": "données", "ru": "данные"}
_SEPARABLE_PREFIXES = {
    "de": """ab an auf aus bei bereit dar durch ein fehl fern fest fort frei her heraus herunter hin
        hinzu hoch los mit nach statt teil um unter vor voraus weg weiter wieder zu zurück
        zusammen""",
    "nl": "aan af bij door in mee na om op over samen terug toe uit vast voor weg",
}
_INFINITIVE_ENDINGS = {
    **dict.fromkeys(["de", "nl"], "n"),
    "fr": "er|[iï]r|re",
    **dict.fromkeys(["es", "pt", "ca", "gl"], "[aeiíoô]r(?:se|-se)?|re"),
    "it": "re|rsi",
    "ru": "(?:ть|ти|чь)(?:ся|сь)?",
}
# The tables give `envoyée` the lemma `envoyé`, and only that the lemma `envoyer`.
_PARTICIPLES = {"fr": "(?:é|i|u|is|it|int|ert)$", "pt": "[aií]do$"}
# Where they lack that link, a French participle is known by its feminine and its infinitive.
_FRENCH_PARTICIPLE = re.compile(r"(\w{3,})ée?s?")
# A preposition inside a term may take an article: `cas de grippe` is met by `cas de la grippe`.
_WITH_ARTICLES = {"fr": ["de |d'|du |des |de la |de l'", "à |au |aux |à la |à l'"]}
# The nouns whose plural is their singular.
_UNCHANGED_IN_PLURAL = {"de": "(?:er|el|en|lein|s|x|^Ge.*e)$", "fr": "[sxz]$", "es": "[sx]$"}
_LATIN_ENDINGS = ("a", "um")  # in German their plural ends in `en`: `Faktura`, `Fakturen`
_BEFORE_A_LINKING_S = ("ung", "heit", "keit", "schaft", "ion", "tät", "ing")
_SHORTEST_STEM, _SHORTEST_LOANWORD, _LONGEST_FIRST_PART = 3, 4, 40  # letters


def has_table(code: str) -> bool:
    """Whether the language's lemmas are listed."""
    return _TABLE_NAMES.get(code, code) in SUPPORTED_LANGUAGES


class InflectingMorphology(Morphology):
    """Forms by the table, and by regular endings."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._table_name = _TABLE_NAMES.get(code, code)
        self._endings = _REGULAR_ENDINGS.get(code, "").split()
        self._safe_endings = _SAFE_ENDINGS.get(code, "").split() or self._endings
        self._plural_only = tuple(_PLURAL_ONLY.get(code, "").split())
        self.separable_prefixes = frozenset(_SEPARABLE_PREFIXES.get(code, "").split())
        self.capitalises_nouns = code in ("de", "lb")
        self.has_compounds = code in COMPOUNDING
        self._remembered_lemma = lru_cache(1 << 16)(self.lemma)  # the words of terms recur

    @cached_property
    def table(self) -> Mapping[str, str]:
        """The lemma of each form."""
        return dictionary_of(self._code)

    @cached_property
    def _forms_by_lemma(self) -> dict[str, list[str]]:
        forms: defaultdict[str, list[str]] = defaultdict(list)
        for form, lemma in self.table.items():
            forms[lemma].append(form)
        return dict(forms)

    @cached_property
    def _guesser(self) -> DefaultStrategy:
        return DefaultStrategy()

    @cached_property
    def _compounds(self) -> Compounds:
        return Compounds(COMPOUNDING[self._code], _Lexicon(self._listed_lemmas, self._stems))

    def lemma(self, word: str, pos: str = "") -> str:
        """By the table; or for a word that it lacks, by its last part or its ending."""
        if not word[-1:].isalpha() or word.isupper():
            return word
        if is_plural_abbreviation(word) or (
            self.capitalises_nouns and self._is_english_plural(word)
        ):
            return word[:-1]
        if word.lower().endswith(self._plural_only) or self._is_noun_lemma(word):
            return word
        if self.has_compounds and word.isalpha() and not self._listed_lemmas(word):
            lemma = next(iter(self._lemmas_of_compound(word)), word)
        else:
            lemma = self._guesser.get_lemma(word, self._table_name) or word
        # The German table has some lemmas in the spelling of before 1996.
        return lemma.replace("ß", "ss") if "ss" in word and "ß" not in word else lemma

    def _is_noun_lemma(self, word: str) -> bool:
        """The table takes `Quelle` for a form of `Quell`, but it is the lemma of `Quellen`."""
        if not word[0].isupper() or word.endswith("n"):  # `Spalten` is a noun too, but seldom
            return False
        forms = (word + ending for ending in self._safe_endings)
        return any(self.table.get(form) == word for form in forms)

    def bases(self, word: str, pos: str, lemma: str) -> list[str]:
        """The table's lemmas for the word with and without its capital, and its regular stems."""
        lemmas = self._listed_lemmas(word)
        if not lemmas and self.has_compounds:
            lemmas = self._lemmas_of_compound(word)
        if self._code == "de" and word.endswith("en") and not self._listed_lemmas(word):
            lemmas += [word[:-2] + ending for ending in _LATIN_ENDINGS]
        verbs = [self.table[each] for each in lemmas if self._is_participle(each)]
        if self._code == "fr" and (participle := _FRENCH_PARTICIPLE.fullmatch(word.lower())):
            forms = participle[1] + "ée", participle[1] + "er"
            verbs += forms[1:] if all(form in self.table for form in forms) else ()
        return [lemma, *lemmas, *verbs, *self._stems(word)]

    def _is_participle(self, word: str) -> bool:
        endings, lemma = _PARTICIPLES.get(self._code), self.table.get(word, word)
        return bool(endings and re.search(endings, word) and lemma != word)

    def _lemmas_of_compound(self, word: str) -> list[str]:
        """By the longest last part that the table has."""
        for start in range(_SHORTEST_STEM, min(len(word) - _SHORTEST_STEM, _LONGEST_FIRST_PART)):
            last_part = word[start:].capitalize() if word[0].isupper() else word[start:]
            if self._is_noun_lemma(last_part):
                return [word]
            lemmas = self._listed_lemmas(last_part)
            if word[0].isupper() and self.capitalises_nouns:
                lemmas = [lemma for lemma in lemmas if lemma[0].isupper()]
            # A lemma that is longer than its form is a chance likeness, as `Processingen` is.
            if lemmas := [lemma for lemma in lemmas if len(lemma) <= len(last_part)]:
                return [word[:start] + lemma.lower() for lemma in lemmas]
        return []

    def variants(self, term: str) -> list[str]:
        """Each word as its lemma: in a phrase such as `база данных` they need not be."""
        words = term.split()
        lemmas = list(map(self._remembered_lemma, words))
        if len(words) == 1 and not _differs_in_ending(term, lemmas[0]):
            return []  # `Daten` is not met by `Datum`
        return [" ".join(lemmas), *self._with_other_articles(term)]

    def _with_other_articles(self, term: str) -> Iterator[str]:
        """The term with each other form of one of its prepositions."""
        plain = term.replace("’", "'")
        for joints in (each.split("|") for each in _WITH_ARTICLES.get(self._code, ())):
            longest_first = "|".join(sorted(joints, key=len, reverse=True))
            for found in re.finditer(f"(?<= )(?:{longest_first})", plain):
                yield from (plain[: found.start()] + each + plain[found.end() :] for each in joints)

    def forms(self, word: str) -> list[str]:
        """Those in the table. A compound takes the forms of its last part."""
        lemmas = dict.fromkeys([word, *self.variants(word)])
        found = [form for lemma in lemmas for form in self._listed_forms(lemma)]
        found += [
            form for each in found if self._is_participle(each) for form in self._listed_forms(each)
        ]
        if not found and self.has_compounds:
            found = self._forms_of_compound(word)
        if not found and word not in self.table:
            found = [word + ending for ending in self._endings]
        return list(dict.fromkeys([word, *found]))

    def plurals(self, noun: str) -> list[str]:
        """All its other forms, since the table does not say which is which."""
        unchanged = _UNCHANGED_IN_PLURAL.get(self._code)
        if unchanged is None:
            return []
        if re.search(unchanged, noun):
            # The feminine `Mutter` and `Regel` have no genitive in `s`, and a plural in `n`.
            forms = self.forms(noun) if self._code == "de" else []
            return forms[1:] if noun + "n" in forms and noun + "s" not in forms else []
        if listed := self.forms(noun)[1:]:
            return listed
        if self._code == "de" and noun.endswith(_LATIN_ENDINGS):
            return [re.sub(f"(?:{'|'.join(_LATIN_ENDINGS)})$", "en", noun)]
        return []

    def may_be_verb(self, term: str) -> bool:
        """A verb is listed as an infinitive: in German at the end, and elsewhere at the start."""
        endings, words = _INFINITIVE_ENDINGS.get(self._code), term.split()
        if endings is None or not words:
            return True
        if self.separable_prefixes:
            is_noun = self.capitalises_nouns and words[-1][0].isupper()
            return not is_noun and words[-1].endswith(endings)
        function_words = listed_function_words(self._code)
        verb = next((word for word in words if word not in function_words), words[0]).lower()
        # The French `fichier` ends as a verb does, but it has a plural and no future.
        is_noun = self._code == "fr" and verb + "s" in self.table
        is_noun = is_noun and (verb.endswith("re") or verb + "ai" not in self.table)
        return not is_noun and re.search(f"(?:{endings})$", verb) is not None

    def _listed_forms(self, lemma: str) -> list[str]:
        """In the lemma's own case."""
        if lemma in self._forms_by_lemma or not lemma[:1].isupper():
            forms = self._forms_by_lemma.get(lemma, [])
        else:
            forms = self._forms_by_lemma.get(lemma[0].lower() + lemma[1:], [])
        case = str.upper if lemma[:1].isupper() else str.lower
        return [case(form[0]) + form[1:] for form in forms]

    def _forms_of_compound(self, word: str) -> list[str]:
        for start in range(_SHORTEST_STEM, len(word) - _SHORTEST_STEM):
            last_part = word[start:]
            if forms := self._listed_forms(last_part.capitalize()):
                return [
                    word[: start + 1] + form[1:]
                    for form in forms
                    if form[0].upper() == last_part[0].upper()
                ]
        return []

    def compound_parts(self, compound: str, words: Container[str]) -> Iterator[CompoundPart]:
        """`speicher` in `speicherressourcen`, but not `art` in `karte`."""
        return self._compounds.parts(compound, words) if self.has_compounds else iter(())

    def joints(self, compound: str) -> list[int]:
        """By the table's words."""
        is_cut = self.has_compounds and compound.isalpha()
        return self._compounds.joints(compound.lower()) if is_cut else []

    def recompounded(self, compound: str, noun: str) -> list[str]:
        """`Textart` and `Arttyp`, for `Texttyp` and `Art`."""
        found = []
        for cut in self.joints(compound)[:1] if noun.isalpha() else ():
            link = "s" if noun.endswith(_BEFORE_A_LINKING_S) else "n" if noun.endswith("e") else ""
            found += [compound[:cut] + noun.lower(), noun + link + compound[cut:]]
        return found

    def is_common_word(self, word: str) -> bool:
        """Whether the table has the word in just this case."""
        return word in self.table

    def _listed_lemmas(self, word: str) -> list[str]:
        """`Teilen` may be the noun `Teil` or the verb `teilen`."""
        lower = word.lower()
        return list(filter(None, map(self.table.get, (word, lower, lower.capitalize()))))

    def _stems(self, word: str) -> list[str]:
        """The word without each regular ending that it has."""
        lower = word.lower()
        if is_plural_abbreviation(word):
            return [word[:-1]]
        endings = [
            ending
            for ending in self._endings
            if lower.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM
        ]
        if endings and (lemmas := self._listed_lemmas(word)):
            # A word that is a lemma itself, such as `Garten` or `cours`, is no plural.
            if all(lemma.lower() == lower for lemma in lemmas):
                return [word[:-1]] if self._is_english_plural(word) else []
            endings = [ending for ending in endings if ending in self._safe_endings]
        return [word[: -len(ending)] for ending in endings]

    def _is_english_plural(self, word: str) -> bool:
        """Whether it is the plural of a loanword, although the table has it as a name: `Jobs`."""
        singular = word[:-1]
        if not word.endswith("s") or singular not in self.table:
            return False
        return dictionary_of("en").get(word.lower()) == singular.lower()


class _Lexicon:
    """The table as `Compounds` asks it. The same parts recur in many compounds."""

    def __init__(
        self, lemmas: Callable[[str], list[str]], stems: Callable[[str], list[str]]
    ) -> None:
        self._lemmas = lru_cache(1 << 18)(lambda word: [text.lower() for text in lemmas(word)])
        self._stems = lru_cache(1 << 18)(lambda word: [t.lower() for t in stems(word.capitalize())])

    def lemmas(self, word: str) -> list[str]:
        return self._lemmas(word)

    def stems(self, word: str) -> list[str]:
        return self._stems(word)

    def is_word(self, word: str) -> bool:
        is_long = len(word) >= _SHORTEST_LOANWORD
        return bool(self._lemmas(word)) or (is_long and word in dictionary_of("en"))


def is_plural_abbreviation(word: str) -> bool:
    """As `APIs` is, in many languages."""
    return len(word) > 2 and word.endswith("s") and word[:-1].isupper()


def dictionary_of(code: str) -> Mapping[str, str]:
    """The lemma of each form, in its own case; empty if the language has no table."""
    name = _TABLE_NAMES.get(code, code)
    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(name) if name in SUPPORTED_LANGUAGES else {}


def _differs_in_ending(word: str, lemma: str) -> bool:
    """Whether the word is the lemma, less at most a letter, with an ending. Accents may differ."""
    word, lemma = (
        "".join(c for c in unicodedata.normalize("NFD", text.lower()) if c.isalpha())
        for text in (word, lemma)
    )
    return word.startswith(lemma[:-1])
