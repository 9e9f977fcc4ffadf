"""The target vocabulary as text: what each token writes, and how to write any string."""

import math
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..matching.holding import is_word_character

_LITERAL_COST = 50.0
_LAST_LETTER = 0x3FFFF  # the planes above hold none


@dataclass
class Vocabulary:
    """Token `k` writes `texts[k]`, spaces included; a byte piece writes one byte of UTF-8.

    What the model's tokens cannot spell gets a *literal*: a new token past the model's own,
    which the model is shown as `unk`.
    """

    texts: list[str | bytes]
    counts: Sequence[float]  # how frequent each token is; 0 for one that must not spell a term
    eos: int
    unk: int
    space_first: bool  # a word's space comes before it, as in SentencePiece, not after it
    whole_words: bool = False  # no token can end inside a word
    spaced: bool = True  # the language is written with spaces
    cut: Callable[[str], Sequence[str | bytes]] | None = None  # a term's usual pieces, as texts
    stops: Sequence[int] = ()  # tokens besides `eos` that end a line, after writing their text
    space_at_start: bool = True  # with `space_first`: the first word of a line has a space too
    size: int = field(init=False)  # of the model's own vocabulary

    def __post_init__(self) -> None:
        self.size, total = len(self.texts), sum(self.counts) + 1
        self._pieces = {
            text: (k, math.log(total / count))
            for k, (text, count) in enumerate(zip(self.texts, self.counts))
            if count and text and isinstance(text, str)
        }
        self._longest = max(map(len, self._pieces), default=1)
        self._lock = threading.Lock()  # searches may run side by side
        self._literals: dict[str, int] = {}
        self._spelled: dict[str, tuple[list[int], list[int]]] = {}
        # By code point, for all that a token can write; none if the language has no spaces.
        self.word_characters = np.zeros(sys.maxunicode + 1, bool)
        self._codes, self._bounds = np.zeros(0, np.int32), np.zeros(1, np.int64)

    def codes(self) -> tuple[np.ndarray, np.ndarray]:
        """All texts as code points, a byte being `-1 - byte`; and the bounds of each token."""
        with self._lock:
            return self._updated_codes()

    def _updated_codes(self) -> tuple[np.ndarray, np.ndarray]:
        if new := self.texts[len(self._bounds) - 1 :]:
            codes = [ord(c) if isinstance(c, str) else -1 - c for text in new for c in text]
            if self.spaced:
                possible = range(_LAST_LETTER + 1) if min(codes, default=0) < 0 else set(codes)
                self.word_characters[[c for c in possible if is_word_character(chr(c))]] = True
            self._codes = np.r_[self._codes, codes].astype(np.int32)
            self._bounds = np.r_[self._bounds, self._bounds[-1] + np.cumsum([len(t) for t in new])]
        return self._codes, self._bounds

    def spell(self, term: str) -> tuple[list[int], list[int]]:
        """For each position in ` term `: the token to write next, and how many are left."""
        with self._lock:
            if term not in self._spelled:
                if len(self._spelled) > 50_000:
                    self._spelled.clear()
                self._spelled[term] = self._spell(f" {term} ", self._usual_pieces(term))
            return self._spelled[term]

    def tokens_of(self, text: str) -> list[int]:
        """Tokens that write `text` as a whole line."""
        following, _ = self.spell(text)
        tokens, position = [], 0 if self.space_first else 1
        while text and position <= len(text):
            tokens.append(following[position])
            position += len(self.texts[tokens[-1]])
        return tokens

    def text_of(self, tokens: Sequence[int]) -> str:
        """What the tokens write. `eos` writes nothing."""
        texts = (self.texts[token] for token in tokens if token != self.eos)
        written = b"".join(text if isinstance(text, bytes) else text.encode() for text in texts)
        return written.decode(errors="replace").strip()

    def _usual_pieces(self, term: str) -> dict[int, str]:
        pieces, position = {}, 0 if self.space_first else 1
        for piece in self.cut(term) if self.cut else ():
            if isinstance(piece, bytes) or not f" {term} ".startswith(piece, position):
                break
            if piece in self._pieces:
                pieces[position] = piece
            position += len(piece)
        return pieces

    def _spell(self, text: str, usual: dict[int, str]) -> tuple[list[int], list[int]]:
        """The usual pieces where they are known; elsewhere the likeliest by their counts."""
        size = len(text)
        following, left, costs = [0] * size, [0] * (size + 1), [0.0] * (size + 1)
        for start in range(size - 1, -1, -1):
            end = text.index(" ", start) + 1 if self.whole_words else start + 1
            best, token = costs[end] + _LITERAL_COST, -1
            ends = range(start + 1, min(size, start + self._longest) + 1)
            for stop in [start + len(usual[start])] if start in usual else ends:
                known = self._pieces.get(text[start:stop])
                if known and (start in usual or costs[stop] + known[1] < best):
                    best, token, end = costs[stop] + known[1], known[0], stop
            following[start] = token if token >= 0 else self._literal(text[start:end])
            costs[start], left[start] = best, left[end] + 1
        return following, left[:size]

    def _literal(self, text: str) -> int:
        if text not in self._literals:
            self._literals[text] = len(self.texts)
            self.texts.append(text)
        return self._literals[text]
