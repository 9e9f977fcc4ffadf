"""Which differences between two spellings do not make them different terms."""

import re
import unicodedata
from functools import lru_cache

# Korean has spaces, but may write a compound with or without them.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff\uac00-\ud7a3"
WORD_CHARACTER = rf"[^\W{_UNSPACED}]"  # of a script that is written with spaces
_NEEDLESS_SPACE = re.compile(rf" (?:(?<!{WORD_CHARACTER} )|(?!{WORD_CHARACTER}))")
_PUNCTUATION = str.maketrans("‐’‘", "-''")
_ACCENT_OR_JOINT = re.compile(r"[\u0300-\u036f \-・']")
_LONG_FINAL_VOWEL = re.compile(r"(?<=[ァ-ヶー]{2}[ァ-ヶ])ー$")

_IRREGULAR = dict(
    pair.split(":")
    for pair in """children:child feet:foot teeth:tooth geese:goose mice:mouse oxen:ox
    criteria:criterion phenomena:phenomenon indices:index matrices:matrix
    vertices:vertex appendices:appendix axes:axis analyses:analysis
    hypotheses:hypothesis theses:thesis diagnoses:diagnosis syntheses:synthesis
    crises:crisis nuclei:nucleus radii:radius stimuli:stimulus fungi:fungus
    foci:focus bacteria:bacterium spectra:spectrum strata:stratum maxima:maximum
    minima:minimum larvae:larva formulae:formula antennae:antenna""".split()
)
_NOT_PLURAL = {"news", "means", "its", "his", "has", "was", "does", "this", "lens", "goods"}
_PLURALS = [("ies", "y"), ("s", ""), ("es", ""), ("ves", "f"), ("ves", "fe"), ("men", "man")]
_VERB_FORMS = [("ied", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""), ("ying", "ie")]


def fold_width(text: str) -> str:
    """NFKC, with a space kept only between two words of a spaced script."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        if "‐" in text or "’" in text or "‘" in text:
            text = text.translate(_PUNCTUATION)
    words = text.split()
    return _NEEDLESS_SPACE.sub("", " ".join(words)) if len(words) > 1 else "".join(words)


def fold(text: str) -> str:
    """The same for spellings that differ only in width, case or needless spaces."""
    return fold_width(text).casefold()


@lru_cache(1 << 16)
def base_forms(word: str, verb: bool = False) -> tuple[str, ...]:
    """What a lower-case English word may be an inflection of, the likeliest first."""
    if word in _IRREGULAR:
        return (_IRREGULAR[word],)
    if word in _NOT_PLURAL or word.endswith("ss"):
        return ()
    bases = []
    for ending, replacement in _PLURALS + _VERB_FORMS * verb:
        stem = word.removesuffix(ending)
        sibilant = stem.endswith(("s", "x", "z", "ch", "sh", "o"))
        if 1 < len(stem) < len(word) and (ending != "es" or sibilant):
            bases.append(stem + replacement)
            if ending in ("ed", "ing") and not replacement and stem[-1] == stem[-2]:
                bases.append(stem[:-1])
    return tuple(bases)


def spelling_key(text: str) -> str:
    """The same for spellings that differ in case, width, accents, hyphens or spaces."""
    shortened = _LONG_FINAL_VOWEL.sub("", fold(text))
    return _ACCENT_OR_JOINT.sub("", unicodedata.normalize("NFD", shortened))


def singulars(text: str) -> list[str]:
    """The phrase with its last word in each singular that it may have."""
    head, space, last = fold(text).rpartition(" ")
    return [head + space + base for base in base_forms(last)]
