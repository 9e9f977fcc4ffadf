"""The forms of English words: by rule, and from simplemma's table where they are irregular."""

import re
from collections.abc import Sequence
from functools import lru_cache

from .function_words import listed_function_words
from .inflecting import InflectingMorphology, is_plural_abbreviation
from .language import Language
from .tokens import Form, with_plain_apostrophes

_IRREGULAR_PLURALS = dict(
    pair.split(":")
    for pair in """children:child feet:foot teeth:tooth geese:goose mice:mouse oxen:ox
    criteria:criterion phenomena:phenomenon indices:index matrices:matrix
    vertices:vertex appendices:appendix axes:axis analyses:analysis
    hypotheses:hypothesis theses:thesis diagnoses:diagnosis syntheses:synthesis
    crises:crisis nuclei:nucleus radii:radius stimuli:stimulus fungi:fungus
    foci:focus bacteria:bacterium spectra:spectrum strata:stratum maxima:maximum
    minima:minimum larvae:larva formulae:formula antennae:antenna parentheses:parenthesis""".split()
)
_NOT_PLURAL = frozenset(
    """news means its his has was does this lens goods series species always perhaps as is us yes
    thus plus minus alias bias canvas gas""".split()
)
# The table has these as the lemmas of `fixed`, `developed` and so on.
_OLD_SPELLINGS = frozenset(
    """aire annexe attache cancell canne coate crafte crosse deposite develope drenche fixe growe
    guarde labell masse mende mimick mixe modell panick playe preferr prefixe proclaime signall
    singe suffixe sweare swinge thanke thinke traffick travell unfolde""".split()
)
# (ending, what it replaced)
_PLURAL_ENDINGS = [("ies", "y"), ("s", ""), ("es", ""), ("ves", "f"), ("ves", "fe"), ("men", "man")]
_PAST_ENDINGS = [("ied", "y"), ("ed", "e"), ("ed", "")]
_GERUND_ENDINGS = [("ing", "e"), ("ing", ""), ("ying", "ie")]
_TAKES_ES = ("s", "x", "z", "ch", "sh")
_SINGULAR_ENDINGS = ("ss", "us", "is", "ics")
_NOUNS, _VERBS = ("NOUN", "PROPN"), ("VERB", "AUX")
_MIXED_PLURAL = re.compile(r"[A-Z][a-z]+[A-Z]s$")  # an abbreviation such as `CoVs`
_VOWELS = "aeiou"


class EnglishMorphology(InflectingMorphology):
    """The tag decides between a noun and a verb: the noun `building` is no form of `build`."""

    has_bare_imperatives = True

    def __init__(self) -> None:
        super().__init__("en")

    def lemma(self, word: str, pos: str = "") -> str:
        """A noun's singular or a verb's infinitive, with the word's own capitals."""
        lower = word.lower()
        if word.isupper() or not word[-1:].isalpha():
            return word
        if is_plural_abbreviation(word) or _MIXED_PLURAL.search(word):
            return word[:-1]
        if pos == "PROPN" and not any(base in self.table for base in _uninflected(lower, "NOUN")):
            return word  # Kubernetes
        if pos in _VERBS or (pos in ("", "X") and not lower.endswith("ing")):
            base = self.table.get(lower) or self._singular(lower)
        elif pos in (*_NOUNS, "", "X"):
            base = self._singular(lower)
        else:
            return word
        base = base.lower()
        return _with_capitals_of(word, base[:-1] if base in _OLD_SPELLINGS else base)

    def _singular(self, word: str) -> str:
        candidates = _uninflected(word, "NOUN")
        if word in _IRREGULAR_PLURALS:
            return candidates[0]
        if not candidates:
            return word
        if listed := self.table.get(word):
            return listed if listed.lower() in candidates else word
        if known := [candidate for candidate in candidates if candidate in self.table]:
            return known[0]
        is_plural = word.endswith("s") and not word.endswith(_SINGULAR_ENDINGS)
        return candidates[0] if is_plural else word

    def bases(self, word: str, pos: str, lemma: str) -> list[str]:
        """By rule; and for a verb by the table too, so that `took` is a form of `take`."""
        lower = word.lower()
        bases = list(_uninflected(lower, pos))
        if pos in _VERBS or (pos in ("ADJ", "X") and not lower.endswith("ing")):
            bases.append(self.table.get(lower, lower))
        return bases

    def variants(self, term: str) -> list[str]:
        """None: the term `settings` is not met by `setting`, nor `found` by `find`."""
        return []

    def forms(self, word: str) -> list[str]:
        """Its plural, and the verb forms and comparatives that the table has."""
        lower = word.lower()
        listed = [form for form in self._listed_forms(lower) if form.isalpha()]
        regular = [form for form in _regular_verb_forms(lower) if form in self.table]
        forms = [*_plurals(lower), *listed, *regular]
        return list(dict.fromkeys([word, *(_with_capitals_of(word, form) for form in forms)]))

    def plurals(self, noun: str) -> list[str]:
        """By rule. A word that is no noun, or has no plural, may get one too."""
        return [_with_capitals_of(noun, plural) for plural in _plurals(noun.lower())]

    def phrase_forms(self, words: Sequence[str]) -> list[list[str]]:
        """Only the head inflects: `safety valves`, `bills of lading`, `took the tonsure`."""
        if len(words) == 1:
            return [self.forms(words[0])]
        function_words = listed_function_words("en")
        joints = [k for k, word in enumerate(words) if k and word in function_words]
        forms = [[word] for word in words]
        noun = joints[0] - 1 if joints else len(words) - 1
        plurals = _plurals(words[noun].lower())
        forms[noun] += [_with_capitals_of(words[noun], plural) for plural in plurals]
        if joints[:1] == [1] and words[1] != "of":
            forms[0] = self.forms(words[0])
        return forms


@lru_cache(1 << 18)
def english_form(word: str, tag: str) -> Form:
    """What an analyser gives for a tagged word."""
    plain = with_plain_apostrophes(word)
    if plain.lower().endswith("n't"):
        return word, "AUX", "", plain
    pos = "NOUN" if tag == "X" else tag  # so that `ground` is not taken for a form of `grind`
    return word, tag, "", Language.of("en").lemma(plain if plain[0] == "'" else word, pos)


@lru_cache(1 << 16)
def _uninflected(word: str, pos: str) -> tuple[str, ...]:
    """What a lower-case word may be a regular form of, the likeliest first."""
    if word in _IRREGULAR_PLURALS:
        return (_IRREGULAR_PLURALS[word],)
    if word in _NOT_PLURAL or word.endswith("ss"):
        return ()
    endings = list(_PLURAL_ENDINGS)
    if pos != "NOUN" and not word.endswith("eed"):
        endings += _PAST_ENDINGS
    if pos in _VERBS:
        endings += [("ed", "e"), *_GERUND_ENDINGS]
    bases = []
    for ending, replaced in endings:
        stem = word.removesuffix(ending)
        if not 1 < len(stem) < len(word):
            continue
        if ending == "es" and not stem.endswith((*_TAKES_ES, "o")):
            continue
        bases.append(stem + replaced)
        if ending in ("ed", "ing") and not replaced and stem[-1] == stem[-2]:
            bases.append(stem[:-1])
    return tuple(bases)


def _plurals(word: str) -> list[str]:
    """Of a lower-case noun; none if it is not a word, or looks like a plural already."""
    irregular = [plural for plural, singular in _IRREGULAR_PLURALS.items() if singular == word]
    if len(word) < 2 or not word[-1].isalpha() or word in _NOT_PLURAL:
        return irregular
    if word.endswith("s") and not word.endswith(_SINGULAR_ENDINGS[:2]):
        return irregular
    if word.endswith(_TAKES_ES):
        return [*irregular, word + "es"]
    if word.endswith("y") and word[-2] not in _VOWELS:
        return [*irregular, word[:-1] + "ies"]
    if word.endswith("man"):
        irregular.append(word[:-3] + "men")
    return [*irregular, word + "s"]


def _regular_verb_forms(word: str) -> list[str]:
    stem = word.removesuffix("e")
    return [stem + "ed", stem + "ing"]


def _with_capitals_of(word: str, form: str) -> str:
    """A lower-case form, with the word's own letters for as far as the two are the same."""
    shared = 0
    while shared < min(len(word), len(form)) and word[shared].lower() == form[shared]:
        shared += 1
    if shared == 0 and word[:1].isupper():
        return form.capitalize()
    return word[:shared] + form[shared:]
