"""What the models know about a distinct token, as numbers.

Words are known by 64-bit hashes, so shards need no shared vocabulary and can be made anywhere.
The hashes are stored in models: they must never change.
"""

import re
import unicodedata
from dataclasses import dataclass

import jaconv
import numpy as np

from ..formats.arrays import pack_strings
from ..languages.tokens import universal_class
from ..word_hashes import hash_words

SHAPES = ("other", "lower", "title", "upper", "digit", "kanji", "hiragana", "katakana", "mixed")
CAPITALISED_SHAPES = np.isin(SHAPES, ["title", "upper"])
_SHAPE = re.compile(  # a group for each shape but the first
    r"([a-zß-öø-ÿāīūēōа-я][^A-Z0-9]*)|([A-ZÀ-ÞĀĪŪĒŌА-Я][^A-Z0-9]*)|([A-Z][^a-z0-9]+)|(\d[\d.,]*)"
    r"|([\u3400-\u9fff々\U00020000-\U0003ffff]+)|([ぁ-ゟ]+)|([ァ-ヿ]+)|(\W*\w.*)",
    re.DOTALL,
)
_ENDING = re.compile(r"(?<![a-z])([a-z]{5})[a-z]+(?=\0)|(?<=[a-z]{3})(?<!s)s(?=\0)")
_LETTER = "[a-zß-ʯͰ-֏]"  # Latin, Greek, Cyrillic or Armenian, folded and without its accents
_ACCENT = re.compile(r"[\u0300-\u036f]")
_GLUED_MARKS = re.compile(rf"(?<={_LETTER})[.,;:!?)]+(?=\0)")  # in text cut only at spaces
_PLURAL = re.compile(r"s(?=\0)(?<=[a-z]{2}[a-rt-z]s)")
# A stem has five letters. A word of twelve or more may be a compound, and keeps eleven.
_STEM = re.compile(rf"(?<!{_LETTER})({_LETTER}{{11}}|{_LETTER}{{5}}){_LETTER}+(?=\0)")
# Long vowels and Hepburn's m are spelt in many ways: Tōkyō, Toukyou, Tokyo; Shimbashi, Shinbashi.
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"[^a-z0-9\0]", ""),
        (r"o[ou]+", "o"),
        (r"m(?=[bmp])", "n"),
        (r"t(?=ch)", ""),
        (r"([a-z])\1+", r"\1"),
    ]
]


@dataclass(frozen=True)
class Forms:
    """One row for each distinct (surface, tag, reading, lemma) of a shard."""

    surfaces: np.ndarray  # packed strings
    readings: np.ndarray  # packed strings
    lemmas: np.ndarray  # packed strings
    length: np.ndarray  # in code points
    surface: np.ndarray  # hash of the text as written
    word: np.ndarray  # hash with case and width folded
    stem: np.ndarray  # hash of the word, a Latin one cut to five letters and its plural s
    lemma_stem: np.ndarray  # hash of the lemma without accents, cut short in any alphabet
    tag: np.ndarray  # hash of the analyser's tag
    pos: np.ndarray  # index in UNIVERSAL
    shape: np.ndarray  # index in SHAPES
    sound: np.ndarray  # the readings in plain Latin letters, one after another
    sound_bounds: np.ndarray  # (forms + 1)


def describe(surfaces: list[str], tags: list[str], readings: list[str], lemmas: list[str]) -> Forms:
    """The forms with these fields, as numbers."""
    # All the strings go through each step as one, with a NUL after each.
    normal = unicodedata.normalize("NFKC", _joined(surfaces))
    folded, normal_words = normal.casefold(), normal.split("\0")[:-1]

    shapes = map(_SHAPE.fullmatch, normal_words)
    shape = np.array([match.lastindex if match else 0 for match in shapes], np.uint8)
    number_of_tag = {tag: number for number, tag in enumerate(set(tags))}
    tag_numbers = np.array([number_of_tag[tag] for tag in tags], np.intp)
    pos = np.array(list(map(universal_class, number_of_tag)), np.uint8)[tag_numbers]
    is_untagged_symbol = (pos == universal_class("X")) & (shape == SHAPES.index("other"))
    pos[is_untagged_symbol] = universal_class("PUNCT")

    spoken = [w if w.isascii() else reading or w for w, reading in zip(normal_words, readings)]
    sound = np.frombuffer(_romanise(_joined(spoken)).encode(), np.uint8)
    sound_ends = np.flatnonzero(sound == 0) - np.arange(len(surfaces))  # once the NULs are gone
    return Forms(
        surfaces=pack_strings(surfaces),
        readings=pack_strings(readings),
        lemmas=pack_strings(lemmas),
        length=np.array([len(surface) for surface in surfaces], np.int32),
        surface=hash_words(_joined(surfaces)),
        word=hash_words(folded),
        stem=hash_words(_ENDING.sub(r"\1", folded)),
        lemma_stem=hash_words(_stem_lemmas(_joined(lemmas))),
        tag=hash_words(_joined(list(number_of_tag)))[tag_numbers],
        pos=pos,
        shape=shape,
        sound=sound[sound != 0],
        sound_bounds=np.append(0, sound_ends).astype(np.int32),
    )


def _joined(strings: list[str]) -> str:
    return "\0".join([*strings, ""])


def _stem_lemmas(joined: str) -> str:
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", joined)).casefold()
    return _STEM.sub(r"\1", _PLURAL.sub("", _GLUED_MARKS.sub("", plain)))


def _romanise(joined: str) -> str:
    if not joined.isascii():
        joined = jaconv.kana2alphabet(jaconv.kata2hira(joined).replace("っ", ""))
    joined = unicodedata.normalize("NFKD", joined).lower()
    for pattern, replacement in _SPELLINGS:
        joined = pattern.sub(replacement, joined)
    return joined
