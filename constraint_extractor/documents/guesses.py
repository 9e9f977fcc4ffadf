"""The word links that are known before anything is aligned.

They are the numbers, marks and names that both texts have, the words that sound alike, and the
everyday words of `everyday_words.tsv`. That list is model-written.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from ..languages.language import Language
from .lexicon import WordLinks
from .text import Sentences, stems_of

# The chance that a word is translated by one with which it has this in common.
_NUMBER = 0.85
_MEANING = 0.8
_SOUND = 0.7
_MARK = 0.5
_HAN_CHARACTERS = 0.4
_FIRST_LETTERS = {5: 0.4, 4: 0.2}  # by how many they are
_CONSONANTS = 0.2  # in two scripts, as テンプレート and `template` have
_SHORT_SOUND = 0.15
_SHORT = 3  # letters
_MOST_LINKS = 30  # of the words that have one thing in common; more of them say nothing

# Borrowed words are spelt in many ways: Photo and foto, Expedition and expedición.
_RESPELLINGS = (
    ("ph", "f"),
    ("th", "t"),
    ("s?ch|sh|qu|[cqz]", "k"),
    ("y", "i"),
    ("ou", "u"),
    (r"([a-z])\1+", r"\1"),
)
# What is left of an English word in katakana.
_TO_CONSONANTS = (
    ("(?<=[aeiou])r(?![aeiou])", ""),
    ("ph|f", "h"),
    ("th|t(?=ion)|c(?=[eiy])|[jz]", "s"),
    ("x", "ks"),
    ("[cq]", "k"),
    ("l", "r"),
    ("v", "b"),
    ("[aeiouyw]", ""),
)
_COMPARED_CONSONANTS = 4
_HAN = re.compile(r"[\u3400-\u9fff]")
_KATAKANA = re.compile(r"[ァ-ヶ]")

_Trait = tuple[float, str, str | int]  # its chance, its kind and its value


def first_guesses(src: Sentences, tgt: Sentences) -> WordLinks:
    """A link for every two words with a trait in common, with the chance of the best such trait."""
    by_consonants = src.language.script != tgt.language.script
    src_words, tgt_words = (_words_by_trait(text, by_consonants) for text in (src, tgt))
    chances: dict[tuple[int, int], tuple[float, float]] = {}
    for trait in sorted(src_words.keys() & tgt_words.keys()):
        sources, targets = src_words[trait], tgt_words[trait]
        if len(sources) * len(targets) > _MOST_LINKS:
            continue
        # The words that have the trait share its chance, by how common they are.
        src_total, tgt_total = sum(sources.values()), sum(targets.values())
        for source, target in product(sources, targets):
            shares = targets[target] / tgt_total, sources[source] / src_total
            chances[source, target] = trait[0] * shares[0], trait[0] * shares[1]
    links = sorted(chances)
    words = np.array(links, np.intp).reshape(-1, 2)
    return WordLinks.of(*words.T, *np.reshape([chances[link] for link in links], (-1, 2)).T)


def _words_by_trait(text: Sentences, by_consonants: bool) -> dict[_Trait, dict[int, float]]:
    """For each trait, the words that have it, with their frequencies."""
    words: defaultdict[_Trait, dict[int, float]] = defaultdict(dict)
    frequencies = text.frequencies.tolist()
    for word, trait in (*_written_traits(text), *_spoken_traits(text, by_consonants)):
        words[trait][word] = frequencies[word]
    return words


def _written_traits(text: Sentences) -> Iterator[tuple[int, _Trait]]:
    meanings = _meanings(text.language)
    for word, stem in enumerate(text.stems):
        if stem.isdigit():
            yield word, (_NUMBER, "number", stem)
        elif len(stem) == 1 and not stem.isalpha():
            yield word, (_MARK, "mark", stem)
        elif _HAN.match(stem):
            yield word, (_HAN_CHARACTERS, "characters", stem)
        for meaning in meanings.get(stem, ()):
            yield word, (_MEANING, "meaning", meaning)


def _spoken_traits(text: Sentences, by_consonants: bool) -> Iterator[tuple[int, _Trait]]:
    sounds = [sound for _, sound in text.sounds]
    spellings, skeletons = _rewritten(sounds, _RESPELLINGS), _rewritten(sounds, _TO_CONSONANTS)
    for (word, sound), spelling, skeleton in zip(text.sounds, spellings, skeletons):
        if not sound.isalpha() or not text.stems[word][:1].isalpha():
            continue
        yield word, (_SOUND if len(sound) > _SHORT else _SHORT_SOUND, "sound", sound)
        for letters, chance in _FIRST_LETTERS.items():
            if len(spelling) >= letters:
                yield word, (chance, "start", spelling[:letters])
        may_be_borrowed = text.language.has_spaces or _KATAKANA.match(text.stems[word])
        if by_consonants and may_be_borrowed and len(skeleton) >= _SHORT:
            yield word, (_CONSONANTS, "consonants", skeleton[:_COMPARED_CONSONANTS])


def _rewritten(sounds: list[str], rules: tuple[tuple[str, str], ...]) -> list[str]:
    joined = "\n".join(sounds)
    for pattern, replacement in rules:
        joined = re.sub(pattern, replacement, joined)
    return joined.split("\n")


@cache
def _meanings(language: Language) -> dict[str, list[int]]:
    """For the stem of each everyday word, the rows of the list that it is in."""
    lines = Path(__file__).with_name("everyday_words.tsv").read_text("utf-8").splitlines()
    codes, *rows = (line.split("\t") for line in lines)
    if language.code not in codes:
        return {}
    column = codes.index(language.code)
    entries = [(number, word) for number, row in enumerate(rows) for word in row[column].split()]
    meanings = defaultdict(list)
    for (number, _), stem in zip(entries, stems_of((word for _, word in entries), language)):
        meanings[stem].append(number)
    return meanings
