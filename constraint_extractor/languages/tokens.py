"""What an analyser gives for a line, and the Universal POS class behind each tagset."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Protocol

# surface (a slice of the line), tag, reading ("" if the analyser has none), lemma
Form = tuple[str, str, str, str]
# where each token starts in the line, and its form
Analysis = tuple[list[int], list[Form]]

UNIVERSAL = (
    *("X", "NOUN", "PROPN", "ADJ", "NUM", "VERB", "ADV", "INTJ", "SYM"),
    *("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ", "PUNCT"),
)
FIRST_FUNCTION_CLASS = UNIVERSAL.index("ADP")

APOSTROPHE = re.compile("['’ʼ‘´`′＇]")  # all that people type for one

_SUDACHI_CLASSES = {
    "名詞-固有名詞": "PROPN",
    "名詞-数詞": "NUM",
    "名詞": "NOUN",
    "接頭辞": "NOUN",
    "接尾辞": "NOUN",
    "記号": "SYM",
    "形状詞-助動詞語幹": "AUX",
    "形状詞": "ADJ",
    "形容詞": "ADJ",
    "動詞": "VERB",
    "副詞": "ADV",
    "感動詞": "INTJ",
    "助詞": "ADP",
    "助動詞": "AUX",
    "接続詞": "CCONJ",
    "連体詞": "DET",
    "代名詞": "PRON",
    "補助記号": "PUNCT",
}


class Analyser(Protocol):
    """Cuts each line into tokens."""

    def __call__(self, lines: list[str]) -> Iterable[Analysis]:
        """Each line's tokens."""


@cache
def universal_class(tag: str) -> int:
    """The index in `UNIVERSAL` of a Sudachi or Universal Dependencies tag."""
    name = next((c for start, c in _SUDACHI_CLASSES.items() if tag.startswith(start)), tag)
    return UNIVERSAL.index(name) if name in UNIVERSAL else 0


def with_plain_apostrophes(text: str) -> str:
    """The text with `'` for each kind of apostrophe. Its length does not change."""
    return APOSTROPHE.sub("'", text)


def split_by(token: re.Pattern[str], line: str) -> tuple[list[int], list[str]]:
    """Where each match starts, and its text. The pattern's `'` stands for any apostrophe."""
    spans = [match.span() for match in token.finditer(with_plain_apostrophes(line))]
    return [start for start, _ in spans], [line[start:end] for start, end in spans]


def locate(line: str, words: Iterable[str]) -> Iterator[int]:
    """Where each word starts, given that the words are the line's pieces in order."""
    position = 0
    for word in words:
        position = line.index(word, position)
        yield position
        position += len(word)
