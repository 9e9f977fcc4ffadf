"""English without a download: Moses-style tokens, and the tagger's parts of speech."""

import re
from collections.abc import Iterator

from .english_forms import english_form
from .english_tagger import Tagger
from .tokens import UNIVERSAL, Analysis, split_by

_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_ABBREVIATION = "Mrs?|Ms|Dr|Prof|Rev|Gen|Col|Lt|Capt|Sr|St|Corp|Bros|vs?|Nos|[A-Z]"
_CLITIC = rf"'(?i:s|m|d|ll|re|ve)(?!{_LETTER})"  # `couldn't` and `O'Brien` stay whole
# The stop of two sentences with no space between them: `closures.School`, but not `os.Path.join`.
_LOST_SPACE = r"(?<=[a-z\d])\.[A-Z][a-z]+(?![\w(]|\.\w)"
_TOKEN = re.compile(
    rf"""
      [A-Za-z]+(?=[ ])                              # most words, quickly
    | (?:{_ABBREVIATION})\.(?![\w.-])               # Dr.
    | (?:[A-Za-z]+\.){{2,}}(?![\w.-])               # U.S.
    | (?<=[^\W_]){_CLITIC}
    | (?: {_LETTER} | - | (?<=\d),(?=\d) | (?<!\.)(?!{_LOST_SPACE})\.(?={_LETTER})
        | (?<=[^\W\d_])(?!{_CLITIC})'(?=[^\W\d_])
      )+
      (?:\.(?=[ ][a-z])|(?<=No)\.(?=[ ]\d))?        # a stop that ends no sentence
    | \.+
    | [^\s\x00-\x1f]
    """,
    re.VERBOSE,
)


def tokenize(line: str) -> tuple[list[int], list[str]]:
    """Where each token starts, and its text."""
    return split_by(_TOKEN, line)


class English:
    """The analyser."""

    def __init__(self) -> None:
        self._tagger = Tagger.load()

    def __call__(self, lines: list[str]) -> Iterator[Analysis]:
        """Each line's tokens."""
        sentences = [tokenize(line) for line in lines]
        classes = self._tagger.tag([words for _, words in sentences])
        tags = (UNIVERSAL[tag] for tag in classes.tolist())
        for starts, words in sentences:
            yield starts, list(map(english_form, words, tags))
