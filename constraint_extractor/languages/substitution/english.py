"""English: a term takes the number or the tense of the word that it replaces; `a` or `an`."""

import re
from collections.abc import Iterator

from ..analysers import load_analyser
from ..language import Language
from .slot import Edit, Rewrite, Slot, applied, with_capitals_of

_ENGLISH = Language.of("en")
_ARTICLE = re.compile(r"\b(an?) [\"'“‘(]?$", re.IGNORECASE)
_VOWEL = re.compile(r"(?i:(?!uni[^mn]|us[aeu]|uti|eu|one\b|once)[aeiou]|hou?r|hon[eo])")
_SPOKEN_VOWEL = re.compile(r"[AEFHILMNORSX][A-Z0-9]{1,3}\b|8|11\b|18\b")  # `an SQL`, `an 8`
_VERB_PHRASE = re.compile(r"\w+ (?:an?|the) ")
_OBJECT = re.compile(r" (?:an?|the) ")
_BEFORE_A_PLURAL = re.compile(r"\b(?:these|those|many|several|both) $", re.IGNORECASE)
_VERB_ENDINGS = ("ing", "ed")
_NOUNS = frozenset({"NOUN", "PROPN", "ADJ", "NUM", "X"})  # a noun may stand as an adjective does
_CONTEXT = 100  # characters on each side that are tagged


def rewrites(slot: Slot, forms: tuple[str, ...]) -> Iterator[Rewrite]:
    """`forms` are the term's, itself first. A noun and a verb do not replace each other."""
    was_noun = _is_a_noun(slot.text, slot.start, slot.end)
    if _VERB_PHRASE.match(slot.term) and (was_noun or _OBJECT.match(slot.text, slot.end)):
        return  # it would stand for a noun, or have two objects
    for rewrite in _in_its_forms(slot, forms):
        text = applied(slot.text, rewrite)
        end = slot.end + len(text) - len(slot.text)
        if _is_a_noun(text, end - len(rewrite[-1].text), end) == was_noun:
            yield rewrite


def _is_a_noun(text: str, start: int, end: int) -> bool:
    """Whether the words are tagged as a noun phrase. A verb with its object is none."""
    offset = max(start - _CONTEXT, 0)
    ((starts, words),) = load_analyser(_ENGLISH.analyser)([text[offset : end + _CONTEXT]])
    tags = [
        tag
        for at, (surface, tag, _, _) in zip(starts, words)
        if start < offset + at + len(surface) and offset + at < end
    ]
    has_object = _VERB_PHRASE.match(text, start, end) and tags[0] == "VERB"
    return not has_object and not _NOUNS.isdisjoint(tags)


def _in_its_forms(slot: Slot, forms: tuple[str, ...]) -> Iterator[Rewrite]:
    old = slot.old.partition(" of ")[0].split()[0 if _VERB_PHRASE.match(slot.old) else -1].lower()
    lemma = _ENGLISH.lemma(old, "VERB" if old.endswith(_VERB_ENDINGS) else "NOUN")
    fitting: list[str] = []
    was_plural = _ENGLISH.is_plural(old) or _BEFORE_A_PLURAL.search(slot.text, 0, slot.start)
    if was_plural and not _ENGLISH.is_plural(slot.term.split()[-1].lower()):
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
