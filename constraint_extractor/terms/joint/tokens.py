"""What the pair model's kernels read about each token."""

from typing import NamedTuple

import numpy as np
from numba import njit

from ...align.side_model import SideModel
from ...corpus.side import Side
from ...hashing import hash_strings, mix_arrays
from ...languages.tokens import FIRST_FUNCTION_CLASS, UNIVERSAL

# A token's role: the kinds from FUNCTION on cannot be inside a noun compound.
NOMINAL, CONTENT, FUNCTION, BRACKET, QUOTE, PUNCTUATION, EDGE = range(7)
_NOMINAL_CLASSES = [UNIVERSAL.index(name) for name in ("X", "NOUN", "PROPN", "ADJ", "NUM", "SYM")]
_COMMON = 1e-4  # of the corpus's tokens: a word this frequent may be a feature by itself
_FUNCTION = 3e-3  # an untagged word this frequent is taken for a function word


class Tokens(NamedTuple):
    bounds: np.ndarray  # (lines + 1); the next arrays have a row for each token
    word: np.ndarray
    tag: np.ndarray
    common: np.ndarray  # the word if it is common, else its tag, shape and frequency band
    ending: np.ndarray  # the last three bytes: one Japanese character, or three Latin letters
    pos: np.ndarray
    shape: np.ndarray
    role: np.ndarray
    rarity: np.ndarray  # -log of the word's share of the corpus
    length: np.ndarray
    sound_start: np.ndarray
    sound_end: np.ndarray
    sound: np.ndarray


def read_tokens(side: Side, language: SideModel) -> Tokens:
    forms = side.forms
    counts = language.occurrences_of(forms)
    share = (counts + 1) / (language.occurrences.sum() + 1)
    rarity = -np.log(share).astype(np.float32)
    kind = mix_arrays(forms.tag, forms.shape * np.int64(32) + (rarity // 2).astype(np.int64))
    common = np.where((share > _COMMON) & (counts > 20), mix_arrays(forms.word, forms.tag), kind)
    role = np.where(np.isin(forms.pos, _NOMINAL_CLASSES), NOMINAL, CONTENT).astype(np.uint8)
    untagged_function = (forms.pos == 0) & (share > _FUNCTION) & (forms.length < 5)
    role[(forms.pos >= FIRST_FUNCTION_CLASS) | untagged_function] = FUNCTION
    role[forms.pos == UNIVERSAL.index("PUNCT")] = PUNCTUATION
    role[np.isin(forms.word, hash_strings(list("()[]〔〕【】")))] = BRACKET
    role[np.isin(forms.word, hash_strings(list("\"'“”‘’«»„「」『』")))] = QUOTE
    columns = (
        *(forms.word, forms.tag, common, _endings(forms.surfaces), forms.pos, forms.shape, role),
        *(rarity, forms.length, forms.sound_bounds[:-1], forms.sound_bounds[1:]),
    )
    return Tokens._make([side.bounds, *(column[side.tokens] for column in columns), forms.sound])


@njit(cache=True, nogil=True)
def _endings(packed: np.ndarray) -> np.ndarray:
    endings, form = np.zeros(np.sum(packed == 0), np.int64), 0
    for byte in packed:
        if byte:
            endings[form] = (endings[form] << 8 | byte) & 0xFFFFFF
        else:
            form += 1
    return endings
