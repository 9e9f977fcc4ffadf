"""Between the user's text and a fairseq dictionary's symbols, in both directions."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from constraint_extractor.engines.language_codes import has_spaces
from constraint_extractor.errors import InputError
from constraint_extractor.search.backend import Tokens
from constraint_extractor.search.vocabulary import Vocabulary

# How symbols make words.
PIECES = "pieces"  # SentencePiece: ▁ stands for the space before a word
BPE = "bpe"  # a joint, usually @@, ends each symbol but a word's last
WORDS = "words"
_STYLES = {"sentencepiece": PIECES, "subword_nmt": BPE, "fastbpe": BPE, "@@ ": BPE, "@@": BPE}
_LEAST_MARKED_SHARE = 0.005  # of a dictionary's symbols, for their marks to show its style
_BYTE = re.compile(r"<0x([0-9A-F]{2})>")
_BYTES = re.compile(r"(?:<0x[0-9A-F]{2}>)+")
_QUOTATION_MARK = re.compile("[\"„“`]|(?<!\\w)'|'(?!\\w)")
# A sign that the way back to text would alter travels as a private character of plane 16.
_PRIVATE_PLANE = 0x100000
_FIRST_KANA = 0x3040  # no later character is touched on the way back
_RESTORE = {_PRIVATE_PLANE + code: code for code in range(_FIRST_KANA) if not chr(code).isalnum()}


def _protect(text: str, characters: str) -> str:
    def private(match: re.Match[str]) -> str:
        code = _PRIVATE_PLANE + ord(match[0])
        return chr(code) if code in _RESTORE else match[0]

    return re.sub(characters, private, text)


def style_of(dictionary: Any, bpe: str | None, post_process: str | None, joint: str = "@@") -> str:
    """`PIECES`, `BPE` or `WORDS`: as the flags say, or else as the symbols show."""
    named = [name for name in (bpe, post_process) if name not in (None, "none")]
    if unknown := [name for name in named if name not in _STYLES]:
        raise InputError(
            f"the subword format '{unknown[0]}' is not supported; use sentencepiece or subword_nmt"
        )
    if len({_STYLES[name] for name in named}) > 1 or (len(named) > 1 and joint != "@@"):
        raise InputError(f"--bpe {bpe} and --post-process '{post_process}' contradict each other")
    if named:
        return _STYLES[named[0]]
    least = _LEAST_MARKED_SHARE * len(dictionary)
    if sum(symbol.startswith("▁") for symbol in dictionary.symbols) > least:
        return PIECES
    return BPE if sum(symbol.endswith(joint) for symbol in dictionary.symbols) > least else WORDS


@dataclass
class Subwords:
    """One language's symbols. `cut` gives a text's, between spaces, if there is a subword model."""

    dictionary: Any
    style: str
    joint: str = "@@"
    cut: Callable[[str], str] | None = None

    def __post_init__(self) -> None:
        self.has_bytes = self.style == PIECES and any(map(_BYTE.fullmatch, self.dictionary.symbols))

    def text_of(self, symbol: str) -> str:
        """What a symbol writes, with its space."""
        if self.style == PIECES:
            return symbol.replace("▁", " ")
        if self.style == BPE and symbol.endswith(self.joint):
            return symbol.removesuffix(self.joint)
        return symbol + " "

    def symbol_of(self, text: str) -> str:
        """The reverse of `text_of`."""
        if self.style == PIECES:
            return text.replace(" ", "▁")
        return text[:-1] if text.endswith(" ") else text + self.joint

    def join(self, symbols: str) -> str:
        """The text of symbols between spaces. Byte pieces stay as they are."""
        return "".join(map(self.text_of, symbols.split(" "))).strip()

    def join_if_cut(self, text: str) -> str:
        """The same for a text that may be whole already."""
        mark = {PIECES: "▁", BPE: self.joint + " "}.get(self.style)
        return self.join(text) if mark and mark in text else text

    def decode_bytes(self, text: str) -> str:
        """Turn each run of byte pieces, such as `<0xC3><0xA4>`, into its characters."""

        def decoded(match: re.Match[str]) -> str:
            written = bytes.fromhex(_BYTE.sub(r"\1", match[0]))
            return written.decode(errors="replace").replace("\n", " ")

        return _BYTES.sub(decoded, text) if self.has_bytes else text


class Target:
    """The target side: the search's vocabulary, terms as it must see them, and the way back.

    `tokenizer` is Moses's or the like, or None. `silent` tokens write nothing and spell no term.
    """

    def __init__(
        self, subwords: Subwords, language: str, tokenizer: Any, silent: Collection[int]
    ) -> None:
        self.subwords, self.tokenizer = subwords, tokenizer
        dictionary = subwords.dictionary
        texts = list(map(self._written, dictionary.symbols))
        counts = [count + 1 for count in dictionary.count]
        for token in (*range(dictionary.nspecial), *silent):
            counts[token] = 0
        self._unprinted = {dictionary.bos(), dictionary.eos(), *silent}
        for token in self._unprinted:
            texts[token] = ""
        self.vocabulary = Vocabulary(
            texts,
            counts,
            dictionary.eos(),
            dictionary.unk(),
            space_first=subwords.style == PIECES,
            whole_words=subwords.style == WORDS,
            spaced=has_spaces(language, dictionary.symbols),
            cut=self._usual_pieces,
        )
        self._literals: dict[int, int] = {}

    def _written(self, symbol: str) -> str | bytes:
        if self.subwords.has_bytes and (byte := _BYTE.fullmatch(symbol)):
            return bytes.fromhex(byte[1])
        return self.subwords.text_of(symbol)

    def _usual_pieces(self, term: str) -> list[str | bytes]:
        cut = self.subwords.cut
        return list(map(self._written, cut(term).split(" "))) if cut else []

    def searched(self, term: str) -> str:
        """The text that the tokens must write for the output to hold `term`."""
        if self.tokenizer:
            tokenized = self.tokenizer.encode(term)
            survives = self.tokenizer.decode(f"x {tokenized} x") == f"x {term} x"
            # A quotation mark's spacing depends on those before it.
            is_safe = survives and not _QUOTATION_MARK.search(term)
            term = tokenized if is_safe else _protect(term, r"[\W_]")
        if self.subwords.style == PIECES:
            return _protect(term, "▁|<(?=0x)")
        joint = self.subwords.joint
        if self.subwords.style == BPE and joint in term + joint[:-1]:
            return _protect(term, re.escape(joint[-1]))
        return term

    def dictionary_ids(self, tokens: Tokens) -> Tokens:
        """The search's literals are added to fairseq's dictionary, so that it can print them."""
        dictionary = self.subwords.dictionary
        for token in tokens:
            if token >= self.vocabulary.size and token not in self._literals:
                # Not add_symbol, which would take a word such as "</s>" for the special symbol.
                self._literals[token] = len(dictionary.symbols)
                dictionary.symbols.append(self._symbol(token))
                dictionary.count.append(0)
        return [self._literals.get(token, token) for token in tokens]

    def finish(self, joined: str) -> str:
        """The user's text from that of the tokens."""
        text = self.subwords.decode_bytes(joined)
        if self.tokenizer:
            text = self.tokenizer.decode(text)
        return text.translate(_RESTORE)

    def text(self, tokens: Tokens) -> str:
        """The user's text from the search's tokens."""
        symbols = (self._symbol(token) for token in tokens if token not in self._unprinted)
        return self.finish(self.subwords.join(" ".join(symbols)))

    def _symbol(self, token: int) -> str:
        if token < self.vocabulary.size:
            return self.subwords.dictionary.symbols[token]
        return self.subwords.symbol_of(str(self.vocabulary.texts[token]))
