"""Spelling out the letters that a model wrote as `<unk>`, as t5-small does the Ö of `Öffnen`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

from ..engines.engine import Engine, Output
from ..languages.language import Language
from ..search.vocabulary import UNKNOWN

_WORD_WITH_GAPS = re.compile(rf"[^\W\d_]*(?:{UNKNOWN}[^\W\d_]*)+")
_BEFORE_A_SENTENCE = re.compile(r"(?:^|[.!?:«(])\W*$")
_FUNCTION_WORD = 6.0  # on the Zipf scale
_COMMON_WORDS = 50_000  # of the word list, in which a word's likeliest spelling is looked for
_LONGEST_GAP = 3  # letters that one `<unk>` stands for
_LEAST_CONTEXT = 2  # known letters beside a gap, for a guess to be made from them


class UnknownLetters:
    """Fills the gaps of one engine's outputs, from their sources or from a list of words."""

    def __init__(self, engine: Engine, language: Language) -> None:
        self._engine, self._language = engine, language

    def spelt_out(self, output: Output, source: str) -> Output:
        """A gap that nothing explains stays if it is in a word, and is dropped if it is alone."""
        if UNKNOWN not in output.text or UNKNOWN in source:
            return output
        letters: list[str] = []
        for word in _WORD_WITH_GAPS.finditer(output.text):
            is_first = _BEFORE_A_SENTENCE.search(output.text[: word.start()]) is not None
            letters += self._letters_for(word[0], source, is_first)
        text = _filled(output.text, iter(letters))
        for_pieces = iter(letters)
        pieces = [
            _filled(piece.decode(errors="replace"), for_pieces).encode()
            if UNKNOWN.encode() in piece
            else piece
            for piece in output.pieces
        ]
        return replace(output, text=" ".join(filter(None, text.split(" "))), pieces=pieces)

    def _letters_for(self, word: str, source: str, is_first: bool) -> list[str]:
        known = word.split(UNKNOWN)
        if not self._language.has_spaces or (self._engine.loses_whole_words and not any(known)):
            return [UNKNOWN] * (len(known) - 1)
        if not any(known):
            return [self._word_of_one_letter if is_first else ""] * (len(known) - 1)
        gap = rf"([^\W\d_]{{1,{_LONGEST_GAP}}}?)"
        pattern = rf"(?<![^\W\d_]){gap.join(map(re.escape, known))}(?![^\W\d_])"
        for match in re.finditer(pattern, source):
            if not any(all(map(self._engine.can_write, group)) for group in match.groups()):
                return list(match.groups())
        is_capital = word.isupper() and len(word) > _LEAST_CONTEXT
        return [
            self._likeliest(UNKNOWN.join(known[:k]), UNKNOWN.join(known[k:]), is_capital)
            for k in range(1, len(known))
        ]

    def _likeliest(self, before: str, after: str, is_capital: bool) -> str:
        """The letter of the commonest word that has the longest context in common with the gap."""
        cases = (str.upper,) if is_capital else (str,) if before else (str, str.upper)
        missing = [
            letter
            for case in cases
            for letter in map(case, self._letters)
            if len(letter) == 1 and not self._engine.can_write(letter)
        ]
        by_small = {letter.casefold(): letter for letter in reversed(missing)}
        gap = f"({'|'.join(map(re.escape, by_small))})"
        left, right = f"\n{before.casefold()}", f"{after.casefold()}\n"
        while missing and len((left + right).strip()) >= min(_LEAST_CONTEXT, len(before + after)):
            pattern = (re.escape(left) + gap + re.escape(right)).replace(UNKNOWN, ".")
            if match := re.search(pattern, self._words):
                return by_small[match[1]]
            left, right = (left[1:], right) if len(left) > len(right) else (left, right[:-1])
        # What a word ends with may be a mark that the model cannot write, and no letter at all.
        is_whole = not (before and after) and self._language.frequency(before + after) > 0
        return "" if is_whole else UNKNOWN

    @cached_property
    def _word_of_one_letter(self) -> str:
        """One that may open a sentence and that the model cannot write, such as `À`; or nothing."""
        words = (word for word in self._letters if self._language.frequency(word) >= _FUNCTION_WORD)
        return next(
            (word for word in map(str.upper, words) if not self._engine.can_write(word)), ""
        )

    @cached_property
    def _words(self) -> str:
        """A word a line, the commonest first."""
        return "\n".join(["", *islice(self._language.listed_words, _COMMON_WORDS), ""])

    @cached_property
    def _letters(self) -> list[str]:
        return [letter for letter, _ in Counter(self._words).most_common() if letter.isalpha()]


def _filled(text: str, letters: Iterator[str]) -> str:
    return re.sub(UNKNOWN, lambda _: next(letters, ""), text)
