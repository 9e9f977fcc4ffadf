"""The ways in which a term may fill a slot, in any language."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from types import ModuleType

from ..language import Language
from . import english, french, german, korean
from .slot import Edit, Rewrite, Slot, applied

MOST_REWRITES = 10
_WITH_GENDERS = {"de": german, "fr": french}
_UNINFLECTED = ("vi", "id", "ms")  # besides the languages without spaces
_WORD_BEFORE = re.compile(r"(\w+) $")
_FORMS_OF_THE_TERM, _FORMS_OF_A_NEIGHBOUR = 6, 4
_ENDING, _LONGEST_WORD = 2, 40  # letters


def reads_frames(language: Language) -> bool:
    """Whether a grammar's `frames` can be a source in this language."""
    return language.code == "en"


def grammar_of(language: Language) -> ModuleType | None:
    """The module with its `noun_of`, `genders_of` and `frames`, if its genders are known."""
    return _WITH_GENDERS.get(language.code)


def rewrites(slot: Slot, language: Language, forms: Sequence[str]) -> list[Rewrite]:
    """The likeliest first. If there is only one, it needs no model to choose it.

    There is none if the term is of another part of speech than the old words. `forms` are the
    term's. Edits that would change nothing are left out.
    """
    by_text: dict[str, Rewrite] = {}
    for rewrite in _all_rewrites(slot, language, forms):
        edits = tuple(edit for edit in rewrite if slot.text[edit.start : edit.end] != edit.text)
        by_text.setdefault(applied(slot.text, edits), edits)
    return list(by_text.values())[:MOST_REWRITES]


def is_safe(slot: Slot, language: Language) -> bool:
    """Whether a lone rewrite is known to be right, and is not merely the only one that we know."""
    has_grammar = language.code in ("en", "ko", *_WITH_GENDERS, *_UNINFLECTED)
    return has_grammar or not language.has_spaces or slot.old == slot.text.strip()


def _all_rewrites(slot: Slot, language: Language, forms: Sequence[str]) -> Iterable[Rewrite]:
    if language.has_particles:
        return [korean.rewrite(slot)]
    if not language.has_spaces or language.code in _UNINFLECTED:
        return [(slot.filled(slot.term),)]
    if language.code == "en":
        return english.rewrites(slot, tuple(forms))
    if language.code == "de" and german.noun_of(slot.term):
        return german.rewrites(slot)
    if language.code == "fr" and french.noun_of(slot.term):
        if french.stands_as_a_noun(slot) or french.is_verb(slot.old):
            return french.rewrites(slot)
        is_noun = french.is_surely_a_noun(french.noun_of(slot.term))
        if is_noun and not french.is_surely_a_noun(slot.old):
            return []  # the old word may well be an adjective or a participle
    elif language.code == "fr" and not french.is_verb(slot.old) and french.stands_as_a_noun(slot):
        return []
    by_forms = [(slot.filled(form),) for form in _like(slot.old, slot.term, forms, language)]
    if language.code == "fr":
        return (french.elided(slot, rewrite) for rewrite in by_forms)
    if language.code == "de" and language.morphology.may_be_verb(slot.term):
        by_forms = by_forms if german.may_give_way_to_a_verb(slot) else []
        return (each for rewrite in by_forms for each in german.separated(slot, rewrite))
    if language.code == "de":
        return by_forms
    return [*by_forms, *_with_other_neighbours(slot, by_forms[0], language)]


def _like(old: str, term: str, forms: Sequence[str], language: Language) -> list[str]:
    """The term's forms that end as the old word does; or if none does, its commonest."""
    forms = list(dict.fromkeys([*forms, *(language.forms(term) if " " not in term else ())]))
    backwards = old.lower()[::-1]
    shared = [len(os.path.commonprefix([form[::-1], backwards])) for form in forms]
    alike = [form for form, letters in zip(forms, shared) if letters >= _ENDING]
    return (alike if language.code in _WITH_GENDERS and alike else alike + forms)[
        :_FORMS_OF_THE_TERM
    ]


def _with_other_neighbours(slot: Slot, rewrite: Rewrite, language: Language) -> Iterator[Rewrite]:
    """With each other form of the word before it, which may be its article or its adjective."""
    word = _WORD_BEFORE.search(slot.text, max(slot.start - _LONGEST_WORD, 0), slot.start)
    if word and not word[1].isupper():
        lemma = language.lemma(word[1].lower())
        forms = sorted(language.forms(lemma), key=language.frequency, reverse=True)
        for form in forms[:_FORMS_OF_A_NEIGHBOUR]:
            yield Edit(*word.span(1), form.capitalize() if word[1].istitle() else form), *rewrite
