"""Capitals that are only a way of typing a glossary, as in `Safety Valve` and `SAFETY VALVE`.

Capitals count where they set a row apart from the rest of its column, as those of `Windows` do
among rows in lower case.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto

import regex

from ...languages.casing import usual_case
from ...languages.language import Language
from .concepts import Listed, Listing
from .headings import Holds, read_heading
from .statuses import read_flag

_WORD = regex.compile(r"[\p{LC}\p{M}\p{N}]+")
_LEAST_ROWS = 2  # one row has no others to be compared with
_MOST_IN_LOWER_CASE = 0.25  # the share of the rows of a column that is typed with capitals
_LEAST_ORDINARY = 0.5  # the share of its rows that have no name; with fewer it lists names
_LONGEST_ABBREVIATION = 4  # letters
_NOT_NOUNS = ("VERB", "ADJ", "ADV")


class Style(Enum):
    """How a column is typed."""

    FIRST_WORD = auto()  # Safety valve
    EACH_WORD = auto()  # Safety Valve
    CAPITALS = auto()  # SAFETY VALVE


def as_in_running_text(listing: Listing) -> Listing:
    """The listing without the capitals that a whole column has."""
    rows = list(listing.rows)
    judged = [k for k, row in enumerate(rows) if not _has_capitals_for_a_reason(row)]
    src, tgt = map(Language.of, listing.languages)
    for side, languages in (("src", (src, tgt)), ("tgt", (tgt, src))):
        cells = {k: _Cell(listing.rows[k], side, *languages) for k in judged}
        if style := _style_of([cell for cell in cells.values() if cell.is_cased]):
            for k, cell in cells.items():
                entry = rows[k].entry._replace(**{side: cell.retyped(style)})  # type: ignore[arg-type]
                rows[k] = rows[k]._replace(entry=entry)
    return listing._replace(rows=rows)


def _has_capitals_for_a_reason(row: Listed) -> bool:
    """A name, a term that stays as it is, or one that is marked as case-sensitive."""
    notes = row.annotation.notes if row.annotation else ()
    is_marked = any(
        read_heading(h).holds is Holds.CASE_SENSITIVE and read_flag(t) for h, t in notes
    )
    return is_marked or row.entry.pos == "PROPN" or row.entry.src == row.entry.tgt


class _Cell:
    """One side of a row."""

    def __init__(self, row: Listed, side: str, language: Language, other: Language) -> None:
        self._entry, self._is_source = row.entry, side == "src"
        self._language, self._other_language = language, other
        self.text, self._other_text = row.entry[:2] if self._is_source else row.entry[1::-1]
        self.is_mined = row.entry.is_mined
        self.is_cased = self.text[:1].upper() != self.text[:1].lower()

    @property
    def words(self) -> list[str]:
        return _WORD.findall(self.text)

    @property
    def is_ordinary(self) -> bool:
        """Whether it is made of words that no name or abbreviation accounts for."""
        words = self.words
        if self.text.isupper() and max(map(len, words)) <= _LONGEST_ABBREVIATION:
            return False
        longer = (word for word in words if len(word) > 1)
        return not any(self._is_name(word) or self._is_mixed(word) for word in longer)

    def retyped(self, style: Style) -> str:
        """The text as a sentence would have it. A mined row has that already."""
        words = self.words
        if self.is_mined or not words:
            return self.text
        if style is Style.CAPITALS and self.text.isupper():
            is_typed: Callable[[str], bool] = self._is_word_in_capitals
        elif style is not Style.FIRST_WORD:
            is_typed = str.istitle
        elif self._has_inner_capitals:
            return self.text
        else:
            is_typed = words[0].__eq__
        return _WORD.sub(lambda m: self._usual(m[0]) if is_typed(m[0]) else m[0], self.text)

    @property
    def _has_inner_capitals(self) -> bool:
        """Among rows such as `Safety valve`, they set `World Health Organization` apart."""
        return not self.words[0].istitle() or any(
            word.istitle() and self._usual(word) != word for word in self.words[1:]
        )

    def later_capitals(self) -> list[bool]:
        """For each content word after the first that needs no capital, whether it has one."""
        later = (
            word for word in self.words[1:] if word.lower() not in self._language.function_words
        )
        return [word.istitle() for word in later if self._usual(word).islower()]

    def _is_mixed(self, word: str) -> bool:
        return not (word.islower() or word.istitle() or self.text.isupper() or word.isdigit())

    def _is_word_in_capitals(self, word: str) -> bool:
        """False for what may be an abbreviation: `DNS`, or `IT` by itself."""
        if not word.isalpha() or len(word) > _LONGEST_ABBREVIATION:
            return word.isalpha()
        if word.lower() in self._language.function_words:
            return word != self.text
        return usual_case(word, self._language) is not None and word not in self._other_text

    def _is_name(self, word: str) -> bool:
        """A word that the dictionary lacks is one if the other side has it too, or has a name."""
        usual = usual_case(word, self._language)
        if usual is not None:
            return usual.istitle() and not self._language.morphology.capitalises_nouns
        others = _WORD.findall(self._other_text)
        if not others or word.lower() in map(str.lower, others):
            return word[0].isupper()
        if self._other_language.morphology.capitalises_nouns:
            return False
        return any((usual_case(each, self._other_language) or "").istitle() for each in others)

    def _usual(self, word: str) -> str:
        """A text may add a capital to a source term, so there lower case is the safer."""
        if len(word) == 1:  # the `C` of `Vitamin C` stays, and the `D` of `D'Achat` does not
            is_elided = f"{word}'" in self.text.replace("’", "'")
            is_inner_word = word.lower() in self._language.function_words and word != self.words[-1]
            return word.lower() if is_elided or is_inner_word else word
        if self._language.morphology.capitalises_nouns:
            may_be_noun = word == self.words[-1] and self._entry.pos not in _NOT_NOUNS
            usual = usual_case(word, self._language, may_be_noun)
            return usual or (word.lower() if self._is_source else word.capitalize())
        return word.capitalize() if self._is_name(word) else word.lower()


def _style_of(cells: Sequence[_Cell]) -> Style | None:
    """None if the column is typed as running text is, or is a list of names."""
    in_lower_case = sum(cell.text[0].islower() for cell in cells)
    if len(cells) < _LEAST_ROWS or in_lower_case > _MOST_IN_LOWER_CASE * len(cells):
        return None
    capitalised = [cell for cell in cells if cell.text[0].isupper() and not cell.is_mined]
    if len(capitalised) < _LEAST_ORDINARY * len(cells):
        return None
    ordinary = [cell for cell in capitalised if cell.is_ordinary]
    if not ordinary or len(ordinary) < _LEAST_ORDINARY * len(cells):
        return None
    if 2 * sum(cell.text.isupper() for cell in ordinary) > len(ordinary):
        return Style.CAPITALS
    later = [has_capital for cell in ordinary for has_capital in cell.later_capitals()]
    return Style.EACH_WORD if 2 * sum(later) >= len(later) else Style.FIRST_WORD
