"""What the pair model reads about each token."""

from typing import NamedTuple

import numpy as np

from ...align.side_model import SideModel
from ...corpus.forms import Forms
from ...corpus.side import Side
from ...hashing import hash_strings, mix_arrays
from ...languages.tokens import FIRST_FUNCTION_CLASS, UNIVERSAL

# A token's role: the kinds from FUNCTION on cannot be inside a noun compound.
NOMINAL, CONTENT, FUNCTION, BRACKET, QUOTE, PUNCTUATION, EDGE = range(7)
_NOMINAL_CLASSES = [UNIVERSAL.index(name) for name in ("X", "NOUN", "PROPN", "ADJ", "NUM", "SYM")]
_UNTAGGED = UNIVERSAL.index("X")
_BRACKETS, _QUOTES = list("()[]〔〕【】"), list("\"'“”‘’«»„「」『』")
# A word with more than this share of the corpus, and this count, may be a feature by itself.
_COMMON_SHARE, _COMMON_COUNT = 1e-4, 20
# An untagged word with more than this share, and fewer letters, is taken for a function word.
_FUNCTION_SHARE, _FUNCTION_LETTERS = 3e-3, 5
_RARITY_BAND, _RARITY_BANDS = 2, 32  # the width of a band, in nats, and their number
_ENDING_BYTES = 3  # one Japanese character, or three Latin letters


class Tokens(NamedTuple):
    """One side of a shard. But for `bounds` and `sound`, each array has a row for each token."""

    bounds: np.ndarray  # (lines + 1)
    word: np.ndarray
    tag: np.ndarray
    common: np.ndarray  # the word if it is common, else its tag, shape and band of rarity
    ending: np.ndarray  # its last bytes
    pos: np.ndarray
    shape: np.ndarray
    role: np.ndarray
    rarity: np.ndarray  # -log of the word's share of the corpus
    length: np.ndarray
    sound_start: np.ndarray  # in `sound`
    sound_end: np.ndarray
    sound: np.ndarray

    def before(self, values: np.ndarray, absent: int) -> np.ndarray:
        """For each token, the value of the one before it in its line."""
        shifted = np.roll(values, 1)
        shifted[self.bounds[self.bounds < len(values)]] = absent
        return shifted

    def after(self, values: np.ndarray, absent: int) -> np.ndarray:
        """For each token, the value of the one after it in its line."""
        shifted = np.roll(values, -1)
        shifted[self.bounds[self.bounds > 0] - 1] = absent
        return shifted


def read_tokens(side: Side, model: SideModel) -> Tokens:
    """The side's tokens, with their frequencies in the corpus that `model` was trained on."""
    forms = side.forms
    counts = model.occurrences_of(forms)
    share = (counts + 1) / (model.occurrences.sum() + 1)
    rarity = -np.log(share).astype(np.float32)
    band = (rarity // _RARITY_BAND).astype(np.int64)
    kind = mix_arrays(forms.tag, forms.shape.astype(np.int64) * _RARITY_BANDS + band)
    is_common = (share > _COMMON_SHARE) & (counts > _COMMON_COUNT)
    by_form = {
        "word": forms.word,
        "tag": forms.tag,
        "common": np.where(is_common, mix_arrays(forms.word, forms.tag), kind),
        "ending": _endings(forms.surfaces),
        "pos": forms.pos,
        "shape": forms.shape,
        "role": _roles(forms, share),
        "rarity": rarity,
        "length": forms.length,
        "sound_start": forms.sound_bounds[:-1],
        "sound_end": forms.sound_bounds[1:],
    }
    rows = side.tokens.astype(np.intp)
    by_token = {name: column.take(rows) for name, column in by_form.items()}
    return Tokens(bounds=side.bounds, sound=forms.sound, **by_token)


def _roles(forms: Forms, share: np.ndarray) -> np.ndarray:
    role = np.where(np.isin(forms.pos, _NOMINAL_CLASSES), NOMINAL, CONTENT).astype(np.uint8)
    is_short_and_common = (share > _FUNCTION_SHARE) & (forms.length < _FUNCTION_LETTERS)
    role[(forms.pos == _UNTAGGED) & is_short_and_common] = FUNCTION
    role[forms.pos >= FIRST_FUNCTION_CLASS] = FUNCTION
    role[forms.pos == UNIVERSAL.index("PUNCT")] = PUNCTUATION
    role[np.isin(forms.word, hash_strings(_BRACKETS))] = BRACKET
    role[np.isin(forms.word, hash_strings(_QUOTES))] = QUOTE
    return role


def _endings(packed: np.ndarray) -> np.ndarray:
    """The last bytes of each of the packed strings, as a number."""
    ends = np.flatnonzero(packed == 0)
    lengths = np.diff(ends, prepend=-1) - 1
    endings = np.zeros(len(ends), np.int64)
    for back in range(_ENDING_BYTES):
        byte = packed.take(ends - 1 - back, mode="clip").astype(np.int64)
        endings |= np.where(back < lengths, byte << 8 * back, 0)
    return endings
