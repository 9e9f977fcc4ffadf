"""Plain faults of agreement around a noun, which a small model hardly minds.

A rule here speaks only where it is nearly sure, since it decides between translations.
"""

import re
from collections.abc import Iterable
from functools import partial
from itertools import takewhile

from .language import Language

_PLURAL_IN_S = ("fr", "es", "pt")
_NOUN_COMES_FIRST = ("fr", "es")
_SINGULAR_ARTICLES = {
    "fr": "le la l un une du au ce cet cette son sa chaque",
    "es": "el la un una del al este esta cada",
    "pt": "o um uma do da ao este esta cada",
}
_PLURAL_ARTICLES = {
    "fr": "les des aux ces ses leurs",
    "es": "los las unos unas",
    "pt": "os as dos das",
}
# French drops the vowel of these before another vowel. Before `h` and `y` it depends on the word.
_ELIDED = {"le": "l", "la": "l", "de": "d", "que": "qu"}
_VOWEL = re.compile("(?!onz|oui|oua)[aàâeéèêiîoôuœ]")
_CONSONANT = re.compile("[bcçdfgjklmnpqrstvwxz]")
_FEMININE_ENDING = re.compile(r"(?:e|ung|heit|keit|schaft|ion|tät|ik|ur|enz|anz)$")
_NOT_FEMININE = frozenset(
    "den dem das des einen einem eines diesen diesem dieses jeden jedem jedes ihren ihrem ihres "
    "im am vom zum beim ins".split()
)
_FEMININE = frozenset("eine einer zur jede".split())


def puts_noun_first(language: Language) -> bool:
    """Whether a term of several words is known to begin with the noun that takes its plural."""
    return language.code in _NOUN_COMES_FIRST


def agrees_within(phrase: str, term: str, language: Language) -> bool:
    """False if a form of a term has a plural beside a singular, as `capitaux propre` has."""
    if language.code not in _PLURAL_IN_S:
        return True
    return len(_numbers(phrase, language)) == 1 or len(_numbers(term, language)) != 1


def clashes(article: str, phrase: str, language: Language) -> bool:
    """Whether a word cannot be the article of a noun, or of a phrase that begins with its noun."""
    article = article.lower()
    if language.code == "fr" and _is_wrongly_elided(article, phrase):
        return True
    if language.code in _PLURAL_IN_S:
        noun = phrase.partition(" ")[0].lower()
        if not noun.endswith(("s", "x")):
            return article in _PLURAL_ARTICLES[language.code].split()
        is_plural = language.lemma(noun) != noun
        return is_plural and article in _SINGULAR_ARTICLES[language.code].split()
    if language.code == "de" and phrase.istitle() and phrase.isalpha():
        forms = language.forms(phrase) if language.lemma(phrase) == phrase else []
        # A feminine noun has no genitive in `s`.
        has_genitive = any(phrase + ending in forms for ending in ("s", "es", "ns"))
        if _FEMININE_ENDING.search(phrase):
            return bool(forms) and not has_genitive and article in _NOT_FEMININE
        return has_genitive and not phrase.endswith(tuple("aiouy")) and article in _FEMININE
    return False


def with_elision(text: str, phrases: Iterable[str], language: Language) -> list[str]:
    """The text with the word before each phrase elided or restored. An `l'` gives two texts."""
    if language.code != "fr":
        return [text]
    starts = "|".join(map(re.escape, phrases))
    word_before = re.compile(rf"\b(?i:(l[ea]|de|que) |(l|d|qu)['’])(?=({starts}))")
    apostrophe = "’" if "’" in text else "'"

    def mended(match: re.Match[str], vowel_of_article: str) -> str:
        whole, elided, phrase = match.groups()
        if not _is_wrongly_elided((whole or elided).lower(), phrase):
            return match[0]
        if whole:
            return whole[:-1] + apostrophe
        return elided + (vowel_of_article if elided.lower() == "l" else "e") + " "

    texts = (word_before.sub(partial(mended, vowel_of_article=vowel), text) for vowel in "ea")
    return list(dict.fromkeys(texts))


def _is_wrongly_elided(article: str, phrase: str) -> bool:
    if article in _ELIDED:
        return bool(_VOWEL.match(phrase))
    return article in _ELIDED.values() and bool(_CONSONANT.match(phrase))


def _numbers(phrase: str, language: Language) -> set[bool]:
    """Whether each of a noun and its adjectives looks like a plural."""
    words = takewhile(lambda word: word not in language.function_words, re.split("[ '’]", phrase))
    return {word.endswith(("s", "x")) for word in words if word != "d"}
