"""What each token of a Hugging Face tokeniser writes."""

import re
import threading
from collections.abc import Iterable
from typing import Any

from transformers.convert_slow_tokenizer import bytes_to_unicode

from ...errors import InputError
from ...search.backend import Tokens
from ...search.vocabulary import Vocabulary
from ..language_codes import has_spaces
from ..scorer import SpecialTokens

_BYTE_PIECE = re.compile(r"<0x([0-9A-F]{2})>")
# Language tokens and filler, which not every tokeniser calls special.
_CONTROL_PIECE = re.compile(r"__[a-z]{2,3}__|>>\w+<<|<2[a-z]{2,3}\w*>|madeupword\w+")
_LINE_BREAK = re.compile(rb"[\n\r]")
_BYTE_PIECE_COUNT = 1e-3  # beside 1 for other tokens: a term is spelt in bytes as a last resort
# Byte-level BPE shows each byte as a printable character.
_BYTES_OF_CHARACTERS = {ord(character): byte for byte, character in bytes_to_unicode().items()}
_PROBE = "a test"


class Tokenizer:
    """A tokeniser of transformers, which several threads may use."""

    def __init__(self, tokenizer: Any) -> None:
        self.own = tokenizer
        self._lock = threading.Lock()
        self._marian_target = getattr(tokenizer, "spm_target", None)
        self._added = {token.content for token in tokenizer.added_tokens_decoder.values()}
        marked = (
            token.content for token in tokenizer.added_tokens_decoder.values() if token.special
        )
        self._markers = {*marked, *tokenizer.all_special_tokens}
        # SentencePiece shows a space as ▁, byte-level BPE as Ġ, and ByT5 as itself.
        marks = "".join(self._pieces(_PROBE))
        self._space = next((mark for mark in "▁Ġ " if mark in marks), "")
        if not self._space:
            raise InputError(
                f"{type(tokenizer).__name__} is not supported: "
                "the tokeniser must be SentencePiece, byte-level BPE or plain bytes"
            )
        # SentencePiece gives a text's first token a space that the text lacks.
        self.begins_with_space = marks.startswith(self._space)

    def encode(self, text: str, framed: bool = True, markers: bool = False) -> Tokens:
        """`framed` adds the model's start, end and language tokens.

        A text such as `</s>` stays text, unless `markers` lets it be the special token.
        """
        as_text = not markers and self.holds_marker(text)
        with self._lock:
            return self.own.encode(
                text, add_special_tokens=framed, split_special_tokens=as_text, verbose=False
            )

    def holds_marker(self, text: str) -> bool:
        """Whether the text spells one of the special tokens."""
        return any(marker in text for marker in self._markers)

    def vocabulary(
        self, size: int, stops: Tokens, never: Iterable[int], language: str, space_at_start: bool
    ) -> tuple[Vocabulary, SpecialTokens]:
        """For a model with `size` logits, of which `stops` end a line and `never` are not used."""
        own = self.own
        known = min(size, len(own.decoder if self._marian_target else own))  # the rest are spare
        pieces = own.convert_ids_to_tokens(list(range(known))) + [None] * (size - known)
        special = {token for token, piece in enumerate(pieces) if self._is_special(piece)}
        special.update(stops)
        # The model may choose `unk`, as it does in `generate`; it writes nothing.
        unk = stops[0] if own.unk_token_id is None else own.unk_token_id
        texts: list[str | bytes] = [""] * size
        counts, breaks, closing = [0.0] * size, [], []
        for token, piece in enumerate(pieces):
            if token in special:
                continue
            text, *rest = _LINE_BREAK.split(self._written(piece), 1)
            if not rest:
                texts[token] = text
                counts[token] = _BYTE_PIECE_COUNT if _BYTE_PIECE.fullmatch(piece) else 1.0
            elif text.strip():
                texts[token] = text
                closing.append(token)
            else:
                breaks.append(token)
        vocabulary = Vocabulary(
            texts,
            counts,
            stops[0],
            unk,
            space_first=True,
            spaced=has_spaces(language, filter(None, pieces)),
            cut=self._cut,
            space_at_start=space_at_start,
        )
        hidden = (special - {unk}) | set(never)
        return vocabulary, SpecialTokens(stops[0], unk, [*hidden], [*stops[1:], *breaks], closing)

    def _is_special(self, piece: str | None) -> bool:
        return not piece or piece in self._markers or bool(_CONTROL_PIECE.fullmatch(piece))

    def _pieces(self, text: str) -> list[str]:
        with self._lock:
            if self._marian_target:
                return self._marian_target.encode(text, out_type=str)
            return self.own.tokenize(text, verbose=False)

    def _cut(self, term: str) -> list[bytes]:
        """A term's usual pieces inside a sentence."""
        pieces = self._pieces(term if self.begins_with_space else " " + term)
        return list(map(self._written, pieces))

    def _written(self, piece: str) -> bytes:
        if self._space == "▁":
            byte = _BYTE_PIECE.fullmatch(piece)
            return bytes.fromhex(byte[1]) if byte else piece.replace("▁", " ").encode()
        if piece in self._added:
            return piece.encode()
        if self._space == "Ġ":
            piece = piece.translate(_BYTES_OF_CHARACTERS)
        return piece.encode("latin-1", errors="replace")
