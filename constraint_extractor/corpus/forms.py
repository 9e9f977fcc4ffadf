"""What the models know about a distinct token, as numbers.

Words are known by 64-bit hashes, so shards need no shared vocabulary and can be made anywhere.
The hashes are stored in models: they must never change.
"""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import jaconv
import numpy as np
from numba import njit

from ..formats.arrays import pack_strings
from .tokens import universal_class

SHAPES = ("other", "lower", "title", "upper", "digit", "kanji", "hiragana", "katakana", "mixed")
_SHAPE = re.compile(
    r"([a-zß-öø-ÿāīūēōа-я][^A-Z0-9]*)|([A-ZÀ-ÞĀĪŪĒŌА-Я][^A-Z0-9]*)|([A-Z][^a-z0-9]+)|(\d[\d.,]*)"
    r"|([\u3400-\u9fff々\U00020000-\U0003ffff]+)|([ぁ-ゟ]+)|([ァ-ヿ]+)|(.*\w.*)",
    re.DOTALL,
)
_ENDING = re.compile(r"(?<=[a-z]{5})[a-z]+(?=\0)|(?<=[a-z]{3})(?<!s)s(?=\0)")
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
    """One row for each distinct (surface, tag, reading) of a shard."""

    surfaces: np.ndarray  # packed strings
    readings: np.ndarray  # packed strings
    length: np.ndarray  # in code points
    surface: np.ndarray  # hash of the text as written
    word: np.ndarray  # hash with case and width folded
    stem: np.ndarray  # hash of the word, a Latin one cut to five letters and its plural s
    tag: np.ndarray  # hash of the analyser's tag
    pos: np.ndarray  # index in UNIVERSAL
    shape: np.ndarray  # index in SHAPES
    sound: np.ndarray  # the readings in plain Latin letters, one after another
    sound_bounds: np.ndarray  # (forms + 1)


@njit(cache=True, nogil=True, inline="always")
def mix(a: Any, b: Any) -> Any:
    """A hash of two 64-bit numbers, in order."""
    h = (np.uint64(a) ^ (np.uint64(a) >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
    h = (h + np.uint64(b) + np.uint64(1)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.int64(h ^ (h >> np.uint64(32)))


@njit(cache=True, nogil=True)
def mix_arrays(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    mixed = np.empty(len(a), np.int64)
    for k in range(len(a)):
        mixed[k] = mix(a[k], b[k])
    return mixed


@njit(cache=True, nogil=True)
def _hash_packed(packed: np.ndarray) -> np.ndarray:
    hashes = np.zeros(np.sum(packed == 0), np.int64)
    k = 0
    for byte in packed:
        if byte:
            hashes[k] = mix(hashes[k], byte)
        else:
            k += 1
    return hashes


def hash_strings(strings: list[str]) -> np.ndarray:
    return _hash_packed(pack_strings(strings))


def _bytes(joined: str) -> np.ndarray:
    return np.frombuffer(joined.encode(), np.uint8).copy()


def describe(surfaces: list[str], tags: list[str], readings: list[str]) -> Forms:
    # All the strings go through each step as one, with a NUL after each.
    normal = unicodedata.normalize("NFKC", "\0".join([*surfaces, ""]))
    folded = normal.casefold()
    classes = {tag: universal_class(tag) for tag in set(tags)}
    shapes = map(_SHAPE.fullmatch, normal.split("\0")[:-1])
    shape = np.array([match.lastindex if match else 0 for match in shapes], np.uint8)
    pos = np.array([classes[tag] for tag in tags], np.uint8)
    pos[(pos == 0) & (shape == 0)] = universal_class("PUNCT")
    spoken = [s if s.isascii() else r or s for s, r in zip(normal.split("\0"), readings)]
    sound = _bytes(_romanise("\0".join([*spoken, ""])))
    ends = np.flatnonzero(sound == 0)
    return Forms(
        surfaces=pack_strings(surfaces),
        readings=pack_strings(readings),
        length=np.array([len(surface) for surface in surfaces], np.int32),
        surface=hash_strings(surfaces),
        word=_hash_packed(_bytes(folded)),
        stem=_hash_packed(_bytes(_ENDING.sub("", folded))),
        tag=hash_strings(tags),
        pos=pos,
        shape=shape,
        sound=sound[sound != 0],
        sound_bounds=np.r_[0, ends - np.arange(len(ends))].astype(np.int32),
    )


def _romanise(joined: str) -> str:
    if not joined.isascii():
        joined = jaconv.kana2alphabet(jaconv.kata2hira(joined).replace("っ", ""))
    joined = unicodedata.normalize("NFKD", joined).lower()
    for pattern, replacement in _SPELLINGS:
        joined = pattern.sub(replacement, joined)
    return joined
