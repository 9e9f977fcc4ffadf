"""The target vocabulary as text: what each token writes, and how to write any string."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

NO_TOKEN = -1
UNKNOWN = "\ufffd"  # stands in a text where the model wrote `unk`
_LITERAL_COST = 50.0  # nats: more than any piece, so that a literal is the last resort
_MOST_REMEMBERED = 50_000  # spellings
_UNREACHABLE = 1_000  # tokens, from inside a character that the vocabulary cannot finish


class Spelling(NamedTuple):
    """How to go on from each byte of a term with a space on either side, ` term `."""

    next_token: list[int]
    tokens_left: list[int]

    @property
    def cost(self) -> int:
        """Tokens that are enough to write the term, whether or not a space comes before it."""
        return max(self.tokens_left[0], self.tokens_left[1] + 1)


@dataclass
class Vocabulary:
    """Token `k` writes `texts[k]`, spaces included. Bytes are UTF-8, and may cut characters.

    What the model's tokens cannot spell gets a *literal*: a new token past the model's own,
    which the model is shown as `unk`.
    """

    texts: list[str | bytes]
    counts: Sequence[float]  # how frequent each token is; 0 for one that must not spell a term
    eos: int
    unk: int  # any special token, if the model has no such thing
    space_first: bool  # a word's space comes before it, as in SentencePiece, not after it
    whole_words: bool = False  # no token can end inside a word
    spaced: bool = True  # the language is written with spaces
    cut: Callable[[str], Sequence[str | bytes]] | None = None  # a term's usual pieces, as texts
    space_at_start: bool = True  # with `space_first`: the first word of a line has a space too
    size: int = field(init=False)  # of the model's own vocabulary

    def __post_init__(self) -> None:
        self.size = len(self.texts)
        self._written = [_as_bytes(text) for text in self.texts]
        self._written[self.eos] = b""
        counts = np.asarray(self.counts, np.float64)
        usable = np.flatnonzero(counts)
        usable = usable[np.argsort(counts[usable], kind="stable")]  # the commonest twin wins
        self._pieces = {self._written[token]: token for token in usable.tolist()}
        self._pieces.pop(b"", None)
        self._costs = np.log((counts.sum() + 1) / np.where(counts > 0, counts, 1)).tolist()
        self._longest = max(map(len, self._pieces), default=1)
        self._lock = threading.Lock()  # searches may run side by side
        self._literals: dict[bytes, int] = {}
        self._spellings: dict[str, Spelling] = {}
        self._packed: tuple[np.ndarray, np.ndarray] = np.zeros(0, np.uint8), np.zeros(1, np.int64)

    @property
    def opens_with_space(self) -> bool:
        """Whether the first token of a line usually begins with a space."""
        return self.space_first and self.space_at_start

    def written(self, token: int) -> bytes:
        """The UTF-8 that a token writes."""
        return self._written[token]

    def text_of(self, tokens: Sequence[int]) -> str:
        """What the tokens write."""
        return b"".join(map(self.written, tokens)).decode(errors="replace").strip()

    def shown(self, tokens: np.ndarray) -> np.ndarray:
        """The tokens as the model sees them: `unk` for a literal."""
        if not self._literals:
            return tokens
        return np.where(tokens < self.size, tokens, self.unk)

    def with_unknown_marked(self, tokens: list[int]) -> list[int]:
        """The tokens with a literal for each `unk`, which writes UNKNOWN."""
        if self.unk == self.eos or self.unk not in tokens:
            return tokens
        space = b" " if self._written[self.unk].endswith(b" ") else b""
        with self._lock:
            literal = self._literal(UNKNOWN.encode() + space)
        return [literal if token == self.unk else token for token in tokens]

    def can_write(self, character: str) -> bool:
        """Whether the model has a token that holds the character, or tokens for its bytes."""
        as_bytes = (bytes([byte]) in self._pieces for byte in character.encode(errors="replace"))
        return character in self._characters or all(as_bytes)

    @cached_property
    def _characters(self) -> set[str]:
        return set(b" ".join(self._pieces).decode(errors="ignore"))

    def packed(self) -> tuple[np.ndarray, np.ndarray]:
        """All the tokens' bytes in one array, and (tokens + 1) bounds in it."""
        with self._lock:
            data, bounds = self._packed
            if new := self._written[len(bounds) - 1 :]:
                if len(bounds) == 1 and self.unk != self.eos:  # it must interrupt a term
                    new[self.unk] = new[self.unk] or UNKNOWN.encode()
                data = np.append(data, np.frombuffer(b"".join(new), np.uint8))
                bounds = np.append(bounds, bounds[-1] + np.cumsum(list(map(len, new))))
                self._packed = data, bounds
            return self._packed

    def spell(self, term: str) -> Spelling:
        """The term's usual pieces where they are known; elsewhere the likeliest by their counts."""
        with self._lock:
            if term not in self._spellings:
                if len(self._spellings) > _MOST_REMEMBERED:
                    self._spellings.clear()
                self._spellings[term] = self._spell(term)
            return self._spellings[term]

    def tokens_of(self, text: str) -> list[int]:
        """Tokens that write `text` as a whole line, without the `eos`."""
        usual = list(self._usual_tokens(text, f" {text} ".encode()).values())
        if b"".join(map(self.written, usual)) == b" " * self.opens_with_space + text.encode():
            return usual if text else []
        with self._lock:
            next_token = self._spell(text).next_token
        closing_space = len(next_token) - 1
        tokens: list[int] = []
        position = 0 if self.opens_with_space else 1
        while text and position < closing_space:
            tokens.append(next_token[position])
            position += len(self._written[tokens[-1]])
        return tokens

    def _usual_tokens(self, term: str, text: bytes) -> dict[int, int]:
        """The tokens of the model's own tokeniser, by the place in `text` where each starts."""
        pieces = [_as_bytes(piece) for piece in self.cut(term)] if self.cut else []
        position = 0 if pieces and pieces[0].startswith(b" ") else 1
        tokens = {}
        for piece in pieces:
            if not text.startswith(piece, position):
                break
            if piece in self._pieces:
                tokens[position] = self._pieces[piece]
            position += len(piece)
        return tokens

    def _spell(self, term: str) -> Spelling:
        """The cheapest way to the end from every byte, worked out from the end backwards."""
        text = f" {term} ".encode()
        usual, size = self._usual_tokens(term, text), len(text)
        next_token = [NO_TOKEN] * size
        tokens_left = [_UNREACHABLE] * size + [0]
        costs = [math.inf] * size + [0.0]
        for start in reversed(range(size)):
            if start in usual and costs[start + len(self._written[usual[start]])] < math.inf:
                choices = [usual[start]]
            else:
                choices = self._tokens_at(text, start)
            for token in choices:
                cost = self._costs[token] + costs[start + len(self._written[token])]
                if cost < costs[start]:
                    costs[start], next_token[start] = cost, token
            if costs[start] == math.inf and not _inside_character(text[start]):
                end = self._literal_end(text, start)
                costs[start] = _LITERAL_COST + costs[end]
                next_token[start] = self._literal(text[start:end])
            if next_token[start] != NO_TOKEN:
                tokens_left[start] = 1 + tokens_left[start + len(self._written[next_token[start]])]
        return Spelling(next_token, tokens_left[:size])

    def _tokens_at(self, text: bytes, start: int) -> list[int]:
        ends = range(start + 1, min(len(text), start + self._longest) + 1)
        found = (self._pieces.get(text[start:end]) for end in ends)
        return [token for token in found if token is not None]

    def _literal_end(self, text: bytes, start: int) -> int:
        """A literal is one character; or the rest of the word, if tokens are whole words."""
        if self.whole_words:
            return text.index(b" ", start) + 1
        end = start + 1
        while end < len(text) and _inside_character(text[end]):
            end += 1
        return end

    def _literal(self, text: bytes) -> int:
        if text not in self._literals:
            self._literals[text] = len(self.texts)
            self.texts.append(text.decode())
            self._written.append(text)
        return self._literals[text]


def _as_bytes(text: str | bytes) -> bytes:
    return text if isinstance(text, bytes) else text.encode()


def _inside_character(byte: int) -> bool:
    return 0x80 <= byte < 0xC0
