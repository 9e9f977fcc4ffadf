"""English: a term takes the number or the tense of the word that it replaces; `a` or `an`."""

import re
from collections.abc import Iterator

from ..language import Language
from .slot import Edit, Rewrite, Slot, with_capitals_of

_ENGLISH = Language.of("en")
_ARTICLE = re.compile(r"\b(an?) [\"'“‘(]?$", re.IGNORECASE)
_VOWEL = re.compile(r"(?i:(?!uni[^mn]|us[aeu]|uti|eu|one\b|once)[aeiou]|hou?r|hon[eo])")
_SPOKEN_VOWEL = re.compile(r"[AEFHILMNORSX][A-Z0-9]{1,3}\b|8|11\b|18\b")  # `an SQL`, `an 8`
_BEFORE_A_NOUN = re.compile(r"\b(?:an?|the|his|its|their|your) $", re.IGNORECASE)
_VERB_PHRASE = re.compile(r"\w+ (?:an?|the) ")
_VERB_ENDINGS = ("ing", "ed")


def rewrites(slot: Slot, forms: tuple[str, ...]) -> Iterator[Rewrite]:
    """`forms` are the term's, itself first. A noun and a verb do not replace each other."""
    old = slot.old.partition(" of ")[0].split()[-1].lower()
    lemma = _ENGLISH.lemma(old, "VERB" if old.endswith(_VERB_ENDINGS) else "NOUN")
    has_verb_forms = any(form.split()[0].endswith("ing") for form in forms[1:])
    is_verb = lemma != old and old.endswith("ed")
    is_noun = _BEFORE_A_NOUN.search(slot.text, max(slot.start - len("their "), 0), slot.start)
    if (is_verb and not is_noun and not has_verb_forms and not slot.term.endswith("ed")) or (
        is_noun and _VERB_PHRASE.match(slot.term)
    ):
        return
    fitting: list[str] = []
    if _ENGLISH.is_plural(old) and not _ENGLISH.is_plural(slot.term.split()[-1].lower()):
        words = slot.term.split(" ")
        head = words.index("of") - 1 if "of" in words[1:] else len(words) - 1
        # A word of another language, such as `haiku`, has no plural in the table, and takes none.
        if _ENGLISH.morphology.is_common_word(words[head].lower()) or words[head].isupper():
            plurals = _ENGLISH.morphology.plurals(words[head])[:1]
            fitting = [" ".join([*words[:head], each, *words[head + 1 :]]) for each in plurals]
    elif lemma != old and old.endswith("ing"):
        fitting = [form for form in forms if form.split()[0].endswith("ing")]
    elif _ENGLISH.lemma(old, "VERB") != old and not old.endswith("s"):
        fitting = [form for form in forms[1:] if not form.split()[0].endswith(("ing", "s"))]
    for form in fitting or [slot.term]:
        edit = slot.filled(form)
        if article := _ARTICLE.search(slot.text, max(slot.start - len("an ("), 0), slot.start):
            is_vowel = _SPOKEN_VOWEL.match(form) or (_VOWEL.match(form) and not form[:2].isupper())
            new = with_capitals_of(article[1], "an" if is_vowel else "a")
            yield Edit(*article.span(1), new), edit
        else:
            yield (edit,)
