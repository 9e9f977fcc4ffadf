"""How alike two spans sound, whatever the order of their words.

Shared pairs of letters catch romanised words; shared pairs of consonants catch katakana loans.
"""

import numpy as np

from ...simd import exact_kernel
from .tokens import Tokens

_ASCII = 128
_LETTERS, _CONSONANTS = range(2)  # the two kinds of bigram
_SHARED = 2  # the row of the counts after the two sides'
# The consonants that Japanese borrows as one become one; vowels and glides become 0.
_AS_CONSONANT = np.arange(_ASCII, dtype=np.uint8)
_AS_CONSONANT[list(b"lvcqxjf")] = list(b"rbkkkzh")
_AS_CONSONANT[list(b"aeiouyw")] = 0


def compare_sounds(src: Tokens, tgt: Tokens, places: np.ndarray) -> dict[str, np.ndarray]:
    """The features of each (source start, source end, target start, target end) row."""
    counts = np.empty((3, 2, len(places)), np.int32)
    last_seen = np.full((2, _ASCII * _ASCII), -1, np.int32)
    _count_bigrams((src, tgt), places, last_seen, counts)
    (src_letters, src_consonants), (tgt_letters, tgt_consonants), (letters, consonants) = counts
    shares = {
        "sound: src covered": letters / (src_letters + 1),
        "sound: tgt covered": letters / (tgt_letters + 1),
        "sound: consonants": 2 * consonants / (src_consonants + tgt_consonants + 1),
    }
    return {name: share.astype(np.float32) for name, share in shares.items()}


@exact_kernel
def _count_bigrams(
    sides: tuple[Tokens, Tokens], places: np.ndarray, last_seen: np.ndarray, counts: np.ndarray
) -> None:
    """Fill `counts` (source, target or shared; kind of bigram; pairs).

    `last_seen` (kinds, bigrams) holds the pair in whose source a bigram waits for its match.
    """
    src, tgt = sides
    for pair in range(len(places)):
        for side in range(2):
            sound = tgt.sound if side else src.sound
            sound_start = tgt.sound_start if side else src.sound_start
            sound_end = tgt.sound_end if side else src.sound_end
            mark = -1 if side else pair
            letters = consonants = shared_letters = shared_consonants = 0
            last_letter = last_consonant = 0
            for t in range(
                np.uint64(places[pair, 2 * side]), np.uint64(places[pair, 2 * side + 1])
            ):
                for k in range(np.uint64(sound_start[t]), np.uint64(sound_end[t])):
                    letter, consonant = sound[k], _AS_CONSONANT[sound[k]]
                    # What is no bigram still has a cell, so that nothing here branches.
                    cell = np.uint64(last_letter * _ASCII + letter)
                    is_bigram = last_letter > 0
                    letters += is_bigram
                    shared_letters += is_bigram & (last_seen[_LETTERS, cell] == pair)
                    last_seen[_LETTERS, cell] = mark

                    cell = np.uint64(last_consonant * _ASCII + consonant)
                    is_bigram = (last_consonant > 0) & (consonant > 0)
                    consonants += is_bigram
                    shared_consonants += is_bigram & (last_seen[_CONSONANTS, cell] == pair)
                    last_seen[_CONSONANTS, cell] = mark
                    last_letter = letter
                    last_consonant = consonant if consonant else last_consonant
            counts[side, _LETTERS, pair], counts[side, _CONSONANTS, pair] = letters, consonants
            counts[_SHARED, _LETTERS, pair] = shared_letters
            counts[_SHARED, _CONSONANTS, pair] = shared_consonants
