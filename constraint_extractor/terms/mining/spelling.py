"""How a row is written: in dictionary form, with the capitals and hyphens that the corpus uses."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...corpus.keys import Tally
from ...languages.grammar import grammar_of
from ...languages.grammar.base import Word
from ...languages.language import Language
from ...matching.folding import spelling_key
from .layout import running_total
from .recount import Spellings

_LEAST_VARIANT = 0.05  # share of a translation's uses
_LEAST_PLAIN = 0.02  # share of the uses that shows a dictionary form to be in use
_LOWER_CASE_ODDS = 4  # labels and headings put capitals on ordinary words
_FIXED_USES = 4  # of one form and no other, each for a source in dictionary form
_FIXED_USES_OF_A_PHRASE = 2  # the same for several words, which are seldom plural by chance
_ALWAYS_PLURAL = 8  # uses of a phrase, if none of them is singular
_FIXED_MARGIN = 0.9  # Zipf, by which `media` is commoner than `medium`
_RARE = 2.0  # Zipf, below which the general list says little
_COMMON = 4.5  # Zipf, from which a word that is tagged as a name is probably none
_NOMINAL = ("NOUN", "PROPN", "X")
_ENDINGS = ("s", "es", "n", "en", "e")  # that a lemmatiser leaves on words that it lacks


class Spelling(NamedTuple):
    """One way in which the corpus writes a phrase."""

    uses: int
    inside: int  # uses that do not open a sentence
    plain: int  # uses where the source term shows that it is singular
    text: str
    words: tuple[Word, ...]


def join_words(words: Sequence[Word], texts: Sequence[str]) -> str:
    """Texts for the words, spaced as they are."""
    if len(texts) == 1:
        return texts[0]
    return "".join([f" {text}" if word.follows_space else text for word, text in zip(words, texts)])


class Speller:
    """Writes the phrases of one side. A phrase is known by its row in the shortlist."""

    def __init__(self, language: Language, seen: Spellings, counts: Tally, size: int) -> None:
        """The shortlist has at most `size` rows for this side."""
        self._language = language
        self._grammar = grammar_of(language)
        # The commonest gender of a noun comes last, and so stays.
        self._genders = dict(sorted(seen.genders, key=lambda pair: (seen.genders[pair], pair)))
        grammar = self._grammar
        self.inflects_only_for_number = not (grammar.declines_nouns or grammar.capitalises_nouns)
        keys, sums = counts
        rows, words = zip(*map(seen.words.__getitem__, keys.tolist())) if len(keys) else ((), ())
        order = np.lexsort((-sums[:, 0], rows))
        self._words = [words[k] for k in order.tolist()]
        self._counts = sums[order].T.tolist()
        self._bounds = running_total(np.bincount(np.array(rows, int), minlength=size)).tolist()

    def attested(self, row: int) -> list[Spelling]:
        """The phrase as the corpus writes it, the commonest way first."""
        uses, inside, plain = self._counts
        spellings = []
        for k in range(self._bounds[row], self._bounds[row + 1]):
            words = self._words[k]
            text = join_words(words, [word.surface for word in words])
            spellings.append(Spelling(uses[k], inside[k], plain[k], text, words))
        return spellings

    def spell(
        self, spellings: list[Spelling], pos: str, *, is_translation: bool, is_name: bool
    ) -> list[str]:
        """An `attested` phrase in dictionary form, and then its other common spellings.

        A name, such as `United Nations`, is changed only to a form that the corpus has.
        """
        listed = [self._dictionary_form(spelling, pos) for spelling in spellings]
        if listed.count(spellings[0].text) == len(listed):
            return listed[:1]
        attested: Counter[str] = Counter()  # in any case
        for spelling in spellings:
            attested[spelling.text.casefold()] += spelling.uses
        least = _LEAST_PLAIN * attested.total()
        is_attested = any(attested[text.casefold()] >= least for text in listed)
        if not is_attested and (is_name or self._is_fixed(spellings, pos, is_translation)):
            listed = [spelling.text for spelling in spellings]
        if listed.count(listed[0]) == len(listed):
            return listed[:1]
        return _by_use(listed, spellings, attested)

    def is_inflected(self, text: str, spellings: list[Spelling], pos: str) -> bool:
        """Whether `spell` gave this text in place of a dictionary form, as it does for plurals."""
        inflected = (each for each in spellings if not each.plain and each.text == text)
        forms = (self._dictionary_form(each, pos) for each in inflected)
        return any(form.casefold() != text.casefold() for form in forms)

    def _dictionary_form(self, spelling: Spelling, pos: str) -> str:
        is_plain = all(word.surface == word.lemma for word in spelling.words)
        if is_plain and spelling.inside and pos == "NOUN" and self.inflects_only_for_number:
            return spelling.text  # most are, and this is quick
        texts = self._grammar.dictionary_form(spelling.words, pos, self._genders)
        if not spelling.inside and self._owes_capital_to_its_place(spelling.words):
            texts[0] = texts[0].lower()
        return join_words(spelling.words, texts)

    def _owes_capital_to_its_place(self, words: tuple[Word, ...]) -> bool:
        """Of a phrase that has been seen only at the start of a sentence."""
        first, *others = words
        if not first.surface.istitle():
            return False
        if first.pos == "PROPN" and self._language.frequency(first.surface) < _COMMON:
            return False
        if self._grammar.capitalises_nouns:
            return first.pos in ("ADJ", "VERB")
        is_title = any(word.surface.istitle() for word in others)
        return not is_title and self._language.morphology.is_common_word(first.surface.lower())

    def _is_fixed(self, spellings: list[Spelling], pos: str, is_translation: bool) -> bool:
        """Whether a noun that is never in its dictionary form is a word of its own."""
        words = spellings[0].words
        last = words[-1]
        has_one_form = len({spelling.text.casefold() for spelling in spellings}) == 1
        for_plain_sources = sum(spelling.plain for spelling in spellings) if is_translation else 0
        if len(words) > 1:
            is_title = words[0].surface.istitle() and last.surface.istitle()
            if is_title and spellings[0].inside > 0 and not self._grammar.capitalises_nouns:
                return True
            is_steady = sum(spelling.uses for spelling in spellings) >= _ALWAYS_PLURAL
            is_steady |= for_plain_sources >= _FIXED_USES_OF_A_PHRASE
            return is_steady and pos in ("NOUN", "") and self.inflects_only_for_number
        if pos not in ("NOUN", "") or last.pos not in _NOMINAL or self._grammar.declines_nouns:
            return False
        if has_one_form and for_plain_sources >= _FIXED_USES:
            return True
        frequency = self._language.frequency
        return frequency(last.surface) > max(frequency(last.lemma), _RARE) + _FIXED_MARGIN


def _by_use(texts: list[str], spellings: list[Spelling], attested: Counter[str]) -> list[str]:
    """The likeliest of the spellings' texts, and its variants that are common inside sentences."""
    inside: dict[str, int] = defaultdict(int)
    uses: dict[str, int] = defaultdict(int)  # in any case
    for text, spelling in zip(texts, spellings):
        inside[text] += spelling.inside
        uses[text.casefold()] += spelling.uses
    # `Makros` beside `Makro`: the lemmatiser has left an ending on.
    inflected = {
        text + ending
        for text in uses
        for ending in _ENDINGS
        if " " not in text
        if text + ending in uses and attested[text] >= _LEAST_VARIANT * uses[text + ending]
    }

    def merit(text: str) -> tuple[bool, int, float, int, str]:
        folded = text.casefold()
        capitals = sum([word[:1].isupper() for word in text.split()])
        likelihood = inside[text] / _LOWER_CASE_ODDS ** min(capitals, 2)
        is_plain = folded in attested and folded not in inflected
        return is_plain, uses[folded], likelihood, -capitals, text

    best, *others = sorted(inside, key=merit, reverse=True)
    least = max(_LEAST_VARIANT * sum(inside.values()), 1)
    common = [text for text in others if inside[text] >= least]
    return [best, *(text for text in common if spelling_key(text) == spelling_key(best))]
