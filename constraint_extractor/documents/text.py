"""The sentences of one language as numbers: their words, their lengths and how they end."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import chain, count, islice, pairwise

import numpy as np
import regex
import Stemmer
from anyascii import anyascii

from ..corpus.forms import describe
from ..languages.analysers import load_analyser
from ..languages.language import Language
from ..matching.matches import expand_ranges

_STEM_LETTERS = 6
_MOST_TOKENS = 300  # that are read of a sentence, since comparing two costs their product
# Their words are found, and read aloud, only by an analyser. Chinese does as well by characters.
_ANALYSED_SCRIPTS = ("Jpan", "Kore")
_TOKEN = regex.compile(
    r"""
      [[\p{L}\p{M}]--[\p{Han}\p{Line_Break=Complex_Context}]]+
    | \d{1,3}(?:[,.'’ ]\d{3})+(?!\d) | \d+
    | \p{L}\p{M}*
    | [^\s.。]
    """,
    regex.VERBOSE | regex.V1,
)
_SAME_MARKS = (
    dict.fromkeys("«»„“”「」『』《》", '"') | dict.fromkeys("–—", "-") | {"、": ",", "’": "'"}
)
_LAST_MARK = regex.compile(r"(?r)(.)[\p{Pe}\p{Pf}\p{Pi}\"'\s]*+", regex.DOTALL)
_FULL_STOP = regex.compile(r"[\p{Sentence_Terminal}…]")
_CONTINUATION = regex.compile(r"\p{Ll}+\b(?! ?\))|[,;)]")  # but `a)` begins an item of a list
_LEAST_FREQUENCY = 5e-5  # a rare word comes in bursts, so it is commoner nearby than on the whole


class Ending(IntEnum):
    """How a sentence ends."""

    FULL_STOP = 0
    QUESTION = 1
    EXCLAMATION = 2
    COLON = 3
    SEMICOLON_OR_COMMA = 4
    NO_MARK = 5
    FALSE_END = 6  # the next sentence begins as none does, perhaps after an abbreviation


_ENDINGS = {
    **dict.fromkeys("?？؟", Ending.QUESTION),
    **dict.fromkeys("!！", Ending.EXCLAMATION),
    **dict.fromkeys(":：", Ending.COLON),
    **dict.fromkeys(";；؛,，、،", Ending.SEMICOLON_OR_COMMA),
}


@dataclass(frozen=True)
class Sentences:
    """Sentence `n` has the tokens `bounds[n]:bounds[n + 1]`. A word is known by its stem."""

    language: Language
    bounds: np.ndarray  # (sentences + 1)
    words: np.ndarray  # (tokens) indices of `stems`
    stems: list[str]
    sounds: list[tuple[int, str]]  # each word with each of its readings, in plain Latin letters
    lengths: np.ndarray  # (sentences) in letters of English
    endings: np.ndarray  # (sentences) of `Ending`
    ends_paragraph: np.ndarray  # (sentences) 1 or 0

    @classmethod
    def of(cls, paragraphs: Sequence[Sequence[str]], language: Language) -> Sentences:
        """The sentences of these paragraphs. There is at least one, and no paragraph is empty."""
        sentences = list(chain.from_iterable(paragraphs))
        forms: defaultdict[tuple[str, str], int] = defaultdict(count().__next__)
        rows = [
            [forms[form] for form in islice(each, _MOST_TOKENS)]
            for each in _forms(sentences, language)
        ]
        words: defaultdict[str, int] = defaultdict(count().__next__)
        word_of_form = [words[stem] for stem in stems_of((lemma for lemma, _ in forms), language)]
        sounds = _romanised([reading for _, reading in forms])
        ends_paragraph = np.zeros(len(sentences), np.intp)
        ends_paragraph[np.cumsum(list(map(len, paragraphs))) - 1] = 1
        return cls(
            language,
            np.cumsum([0, *map(len, rows)]),
            np.array(word_of_form, np.intp)[list(chain.from_iterable(rows))],
            list(words),
            list(dict.fromkeys(zip(word_of_form, sounds))),
            np.array([language.length(sentence) + 1 for sentence in sentences]),
            np.array(list(map(_ending, sentences, [*sentences[1:], ""]))),
            ends_paragraph,
        )

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def sentence_of(self) -> np.ndarray:
        """(tokens) the sentence that each is in."""
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))

    @cached_property
    def frequencies(self) -> np.ndarray:
        """(words) each one's share of the tokens."""
        return np.bincount(self.words) / len(self.words) + _LEAST_FREQUENCY

    def tokens_in(self, starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each token of each range of sentences in turn: the range's index, and the token."""
        return expand_ranges(self.bounds[starts], self.bounds[stops])


def stems_of(words: Iterable[str], language: Language) -> list[str]:
    """What the forms of each word share. A number is its digits, and all quotes are one."""
    folded = [unicodedata.normalize("NFKC", word).casefold() or word for word in words]
    with suppress(KeyError):  # Snowball does not know the language
        folded = Stemmer.Stemmer(language.code, maxCacheSize=0).stemWords(folded)
    return [
        "".join(filter(str.isdigit, anyascii(word)))
        if word[:1].isdecimal()
        else _SAME_MARKS.get(word, word[:_STEM_LETTERS])
        for word in folded
    ]


def _forms(sentences: list[str], language: Language) -> Iterator[Iterable[tuple[str, str]]]:
    """The lemma and the reading of each sentence's tokens. Full stops say nothing."""
    if language.script in _ANALYSED_SCRIPTS:
        for _, forms in load_analyser(language.analyser)(sentences):
            yield [
                (lemma, surface if surface.isascii() else reading or surface)
                for surface, _, reading, lemma in forms
                if surface not in "。."
            ]
    else:
        for sentence in sentences:
            words = _TOKEN.findall(unicodedata.normalize("NFKC", sentence))
            yield zip(words, words)


def _romanised(readings: list[str]) -> list[str]:
    # Kana are left to `describe`, which spells them as English does.
    readings = [each if "ぁ" <= each[:1] <= "ヿ" else anyascii(each) for each in readings]
    readings = [each.replace("\0", "") for each in readings]
    forms = describe(readings, ["X"] * len(readings), readings, readings)
    letters = forms.sound.tobytes().decode()
    return [letters[start:end] for start, end in pairwise(forms.sound_bounds.tolist())]


def _ending(sentence: str, following: str) -> Ending:
    last = _LAST_MARK.match(sentence)
    mark = last[1] if last else ""
    ending = _ENDINGS.get(mark, Ending.FULL_STOP if _FULL_STOP.match(mark) else Ending.NO_MARK)
    is_false = ending <= Ending.EXCLAMATION and _CONTINUATION.match(following)
    return Ending.FALSE_END if is_false else ending
