"""Whether a word has a capital in the middle of a sentence."""

from functools import lru_cache

from .inflecting import dictionary_of
from .language import Language

_RARER_GENITIVE = 2.0  # on the Zipf scale: `Lebens` is nearer to `Leben`, `Speicherns` is not


@lru_cache(1 << 16)
def usual_case(word: str, language: Language, may_be_noun: bool = True) -> str | None:
    """The word in lower case or with a capital; None if the dictionary does not have it."""
    lower, capitalised = word.lower(), word.capitalize()
    dictionary = dictionary_of(language.code)
    if lower in language.function_words:
        return lower
    if lower not in dictionary:
        return capitalised if capitalised in dictionary else None
    if capitalised not in dictionary:
        return lower
    if not language.morphology.capitalises_nouns:
        return lower if dictionary[lower].islower() else capitalised
    return capitalised if may_be_noun and not _is_infinitive(lower, language) else lower


def _is_infinitive(word: str, language: Language) -> bool:
    """Any German infinitive can be a noun. One that often is has a common genitive."""
    is_verb = language.morphology.may_be_verb(word) and dictionary_of(language.code)[word] == word
    return is_verb and language.frequency(word + "s") < language.frequency(word) - _RARER_GENITIVE
