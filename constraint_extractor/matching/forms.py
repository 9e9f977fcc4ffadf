"""The spellings of a dictionary form, for a decoder that must know them before they are written."""

from functools import lru_cache
from heapq import nlargest
from itertools import islice, product

from ..languages.agreement import agrees_within, puts_noun_first
from ..languages.language import Language

MOST_FORMS = 24  # of one term
_MOST_INFLECTED_WORDS = 4  # a longer term is a fixed phrase, but for its first and last words
_MOST_FORMS_OF_A_WORD = 12  # in a phrase


@lru_cache(1 << 14)
def accepted_forms(term: str, language: Language) -> tuple[str, ...]:
    """The commonest forms that DICTIONARY_FORM accepts for a term, the term itself first.

    The Matcher accepts more than can be listed: added capitals, compounds, variant spellings and
    separated prefixes. Only plain faults of agreement are left out; a model knows the rest.
    """
    words = term.split(" ")
    choices = language.morphology.phrase_forms(words)
    if len(words) > _MOST_INFLECTED_WORDS:
        choices[1:-1] = [[word] for word in words[1:-1]]
    most = MOST_FORMS if len(words) == 1 else _MOST_FORMS_OF_A_WORD
    choices = [_commonest(forms, language, most) for forms in choices]

    def strangeness(ranks: tuple[int, ...]) -> tuple[int, int]:
        return sum(ranks), max(ranks)

    combinations = sorted(product(*(range(len(forms)) for forms in choices)), key=strangeness)
    most = MOST_FORMS * min(len(words), 2)
    phrases = (
        " ".join(forms[rank] for forms, rank in zip(choices, ranks)) for ranks in combinations
    )
    return tuple(islice((each for each in phrases if agrees_within(each, term, language)), most))


def plural_forms(noun: str, language: Language) -> list[str]:
    """The forms that may be a term's plural, the commonest first; none if they are not known."""
    head, _, rest = noun.partition(" ")
    plurals = language.morphology.plurals(head)
    if not rest:
        return sorted(plurals, key=language.frequency, reverse=True)
    if not puts_noun_first(language):
        return []
    return [form for form in accepted_forms(noun, language) if form.partition(" ")[0] in plurals]


def _commonest(forms: list[str], language: Language, most: int) -> list[str]:
    """The first form, then the others by their frequency in general language."""
    word, *others = forms
    if word.lower() in language.function_words:
        return [word]
    if len(others) > 1:
        others = nlargest(most - 1, others, key=language.frequency)
    return [word, *others]
