"""How a row is written: in dictionary form, with the capitals and hyphens that the corpus uses."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...corpus.keys import Tally
from ...languages.language import Language
from ...languages.phrases import Word, grammar_of
from ...matching.folding import spelling_key
from .recount import Spellings

_LEAST_VARIANT = 0.05  # share of a translation's uses
_LEAST_PLAIN = 0.02  # share of the uses that shows a dictionary form to be in use
_LOWER_CASE_ODDS = 4  # labels and headings put capitals on ordinary words
_FIXED_USES = 4  # of one form and no other, each for a source in dictionary form
_FIXED_MARGIN = 0.9  # Zipf, by which `media` is commoner than `medium`
_NOMINAL = ("NOUN", "PROPN", "X")
_ENDINGS = ("s", "es", "n", "en", "e")  # that a lemmatiser leaves on words that it lacks


class Spelling(NamedTuple):
    """One way in which the corpus writes a phrase."""

    words: tuple[Word, ...]
    uses: int
    inside: int  # uses that do not open a sentence
    plain: int  # uses where the source term is in its dictionary form

    @property
    def text(self) -> str:
        """As it stands in the corpus."""
        return self.join([word.surface for word in self.words])

    def join(self, texts: Sequence[str]) -> str:
        """Texts for its words, spaced as they are."""
        if len(texts) == 1:
            return texts[0]
        return "".join([f" {t}" if w.follows_space else t for w, t in zip(self.words, texts)])


class Speller:
    """Writes the phrases of one side."""

    def __init__(self, language: Language, seen: Spellings, counts: Tally) -> None:
        self._language = language
        self._grammar = grammar_of(language)
        self._genders = {
            noun: gender for (noun, gender), _ in sorted(seen.genders.items(), key=_by_count)
        }
        self._spellings: defaultdict[int, list[Spelling]] = defaultdict(list)
        keys, sums = counts
        for key, numbers in zip(keys.tolist(), zip(*sums.T.tolist())):
            row, words = seen.words[key]
            self._spellings[row].append(Spelling(words, *numbers))

    def attested(self, row: int) -> list[str]:
        """The phrase as the corpus writes it, the commonest way first."""
        return [each.text for each in sorted(self._spellings[row], key=lambda s: -s.uses)]

    def spell(self, row: int, pos: str, *, is_translation: bool, is_name: bool) -> list[str]:
        """The phrase in dictionary form, and then its other common spellings.

        A name, such as `United Nations`, is changed only to a form that the corpus has.
        """
        spellings = self._spellings[row]
        listed = [self._dictionary_form(spelling, pos) for spelling in spellings]
        if len(spellings) == 1 and listed[0] == spellings[0].text:
            return listed
        uses: Counter[str] = Counter()
        for spelling in spellings:
            uses[spelling.text.casefold()] += spelling.uses
        least = _LEAST_PLAIN * uses.total()
        if not any(uses[text.casefold()] >= least for text in listed):
            commonest = max(spellings, key=lambda spelling: spelling.uses)
            if is_name or self._is_fixed(commonest, spellings, pos, is_translation):
                listed = [spelling.text for spelling in spellings]
        return _by_use(list(zip(listed, spellings)), uses)

    def _dictionary_form(self, spelling: Spelling, pos: str) -> str:
        texts = self._grammar.dictionary_form(spelling.words, pos, self._genders)
        if not spelling.inside and self._owes_capital_to_its_place(spelling.words):
            texts[0] = texts[0].lower()
        return spelling.join(texts)

    def _owes_capital_to_its_place(self, words: tuple[Word, ...]) -> bool:
        first, *others = words
        if not first.surface.istitle() or first.pos == "PROPN":
            return False
        if self._grammar.capitalises_nouns:
            return first.pos in ("ADJ", "VERB")
        is_title = any(word.surface.istitle() for word in others)
        return not is_title and self._language.morphology.is_common_word(first.surface.lower())

    def _is_fixed(
        self, commonest: Spelling, spellings: list[Spelling], pos: str, is_translation: bool
    ) -> bool:
        """Whether a noun that is never in its dictionary form is a word of its own: `Daten`."""
        word = commonest.words[0]
        if pos not in ("NOUN", "") or word.pos not in _NOMINAL or len(commonest.words) > 1:
            return False
        has_one_form = len({spelling.text.casefold() for spelling in spellings}) == 1
        if is_translation and has_one_form and sum(s.plain for s in spellings) >= _FIXED_USES:
            return True
        frequency = self._language.frequency
        return frequency(word.surface) > max(frequency(word.lemma), 2) + _FIXED_MARGIN


def _by_count(item: tuple[tuple[str, str], int]) -> tuple[int, tuple[str, str]]:
    return item[1], item[0]


def _by_use(spelt: list[tuple[str, Spelling]], attested: Counter[str]) -> list[str]:
    """The likeliest of the texts, and its other spellings that are common inside sentences."""
    inside: Counter[str] = Counter()
    uses: Counter[str] = Counter()  # in any case
    for text, spelling in spelt:
        inside[text] += spelling.inside
        uses[text.casefold()] += spelling.uses

    def is_inflected(text: str) -> bool:
        """`Makros` beside `Makro`: the lemmatiser has left an ending on."""
        stems = (text.removesuffix(ending) for ending in _ENDINGS if text.endswith(ending))
        return any(attested[stem] >= _LEAST_VARIANT * uses[text] and stem in uses for stem in stems)

    def merit(text: str) -> tuple[bool, int, float, int, str]:
        folded = text.casefold()
        capitals = sum(word[:1].isupper() for word in text.split())
        likelihood = inside[text] / _LOWER_CASE_ODDS ** min(capitals, 2)
        is_plain = attested[folded] > 0 and not is_inflected(folded)
        return is_plain, uses[folded], likelihood, -capitals, text

    best, *others = sorted(inside, key=merit, reverse=True)
    least = max(_LEAST_VARIANT * inside.total(), 1)
    common = [text for text in others if inside[text] >= least]
    return [best, *(text for text in common if spelling_key(text) == spelling_key(best))]
