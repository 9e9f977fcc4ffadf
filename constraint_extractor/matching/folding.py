"""Which differences between two spellings do not make them different terms."""

import re
import unicodedata

from ..languages.scripts import LONG_FINAL_VOWEL
from ..languages.tokens import with_plain_apostrophes

# Korean has spaces, but may write a compound with or without them.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff\uac00-\ud7a3"
WORD_CHARACTER = rf"[^\W{_UNSPACED}]"  # of a script that is written with spaces
_NEEDLESS_SPACE = re.compile(rf" (?:(?<!{WORD_CHARACTER} )|(?!{WORD_CHARACTER}))")
_ACCENT_OR_JOINT = re.compile(r"[\u0300-\u036f \-・']")


def fold_width(text: str) -> str:
    """NFKC, with a space kept only between two words of a spaced script."""
    text = with_plain_apostrophes(text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("‐", "-")
    words = text.split()
    return _NEEDLESS_SPACE.sub("", " ".join(words)) if len(words) > 1 else "".join(words)


def fold(text: str) -> str:
    """The same for spellings that differ only in width, case or needless spaces."""
    return fold_width(text).casefold()


def spelling_key(text: str) -> str:
    """The same for spellings that differ in case, width, accents, hyphens or spaces."""
    shortened = LONG_FINAL_VOWEL.sub("", fold(text))
    return _ACCENT_OR_JOINT.sub("", unicodedata.normalize("NFD", shortened))
