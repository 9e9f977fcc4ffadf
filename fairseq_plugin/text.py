"""Between the user's text and a fairseq dictionary's symbols, in both directions."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from constraint_extractor.decoding.vocabulary import Vocabulary
from constraint_extractor.errors import InputError
from constraint_extractor.formats.languages import Wanted, has_spaces, looks_japanese

_BYTE = re.compile(r"<0x([0-9A-F]{2})>")
_BYTES = re.compile(r"(?:<0x[0-9A-F]{2}>)+")
# A character that the way back to text would alter travels as a private one of plane 16.
_PLANE = 0x100000
_RESTORE = {
    _PLANE + code: code for code in range(0x10000) if not chr(code).isalnum() and code < 0x3040
}
_STYLES = {
    "sentencepiece": "pieces",
    "subword_nmt": "bpe",
    "fastbpe": "bpe",
    "@@ ": "bpe",
    "@@": "bpe",
}


def _protect(text: str, characters: str) -> str:
    return re.sub(
        characters,
        lambda match: (
            chr(_PLANE + ord(match[0])) if _PLANE + ord(match[0]) in _RESTORE else match[0]
        ),
        text,
    )


def style_of(dictionary: Any, bpe: str | None, post_process: str | None, joint: str = "@@") -> str:
    """How symbols make words: SentencePiece's "pieces", "bpe" with a joint, or whole "words"."""
    named = [name for name in (bpe, post_process) if name not in (None, "none")]
    if unknown := [name for name in named if name not in _STYLES]:
        raise InputError(
            f"the subword format '{unknown[0]}' is not supported; use sentencepiece or subword_nmt"
        )
    if len({_STYLES[name] for name in named}) > 1 or (len(named) > 1 and joint != "@@"):
        raise InputError(f"--bpe {bpe} and --post-process '{post_process}' contradict each other")
    if named:
        return _STYLES[named[0]]
    marked = {
        "pieces": sum(s.startswith("▁") for s in dictionary.symbols),
        "bpe": sum(s.endswith(joint) for s in dictionary.symbols),
    }
    return next(
        (style for style, count in marked.items() if count > len(dictionary) / 200), "words"
    )


@dataclass
class Subwords:
    """One language's symbols."""

    dictionary: Any
    style: str
    joint: str = "@@"

    def __post_init__(self) -> None:
        self.has_bytes = self.style == "pieces" and any(
            map(_BYTE.fullmatch, self.dictionary.symbols)
        )

    def text_of(self, symbol: str) -> str:
        if self.style == "pieces":
            return symbol.replace("▁", " ")
        return (
            symbol.removesuffix(self.joint)
            if self.style == "bpe" and symbol.endswith(self.joint)
            else symbol + " "
        )

    def symbol_of(self, text: str) -> str:
        if self.style == "pieces":
            return text.replace(" ", "▁")
        return text[:-1] if text.endswith(" ") else text + self.joint

    def join(self, symbols: str) -> str:
        return "".join(map(self.text_of, symbols.split(" "))).strip()

    def decode_bytes(self, text: str) -> str:
        def decoded(match: re.Match[str]) -> str:
            return (
                bytes.fromhex(_BYTE.sub(r"\1", match[0]))
                .decode(errors="replace")
                .replace("\n", " ")
            )

        return _BYTES.sub(decoded, text) if self.has_bytes else text


class Target:
    """The target side: the search's vocabulary, terms as it must see them, and the way back."""

    def __init__(
        self,
        subwords: Subwords,
        language: str,
        cut: Callable[[str], str] | None,
        tokenizer: Any,
        encoded_terms: bool,
    ) -> None:
        self.subwords, self.tokenizer, self.encoded_terms = subwords, tokenizer, encoded_terms
        dictionary = subwords.dictionary
        texts: list[str | bytes] = [
            bytes.fromhex(match[1])
            if subwords.has_bytes and (match := _BYTE.fullmatch(symbol))
            else subwords.text_of(symbol)
            for symbol in dictionary.symbols
        ]
        texts[dictionary.bos()] = ""  # fairseq does not print it
        counts = [0] * dictionary.nspecial + [
            count + 1 for count in dictionary.count[dictionary.nspecial :]
        ]
        known = Wanted().is_code(language) or not has_spaces(language)
        self.vocabulary = Vocabulary(
            texts,
            counts,
            dictionary.eos(),
            dictionary.unk(),
            space_first=subwords.style == "pieces",
            whole_words=subwords.style == "words",
            spaced=has_spaces(language) if known else not looks_japanese(dictionary.symbols),
            cut=cut and (lambda term: list(map(subwords.text_of, cut(term).split(" ")))),
        )
        self._literals: dict[int, int] = {}

    def plain_term(self, term: str) -> str:
        """Without `--bpe` the input is already cut into subwords, and so may a term be."""
        marker = {"pieces": "▁", "bpe": self.subwords.joint + " "}.get(self.subwords.style)
        return (
            self.subwords.join(term) if self.encoded_terms and marker and marker in term else term
        )

    def searched_term(self, term: str) -> str:
        """The text that the tokens must write for the output to hold `term`."""
        if self.tokenizer:
            tokenized = self.tokenizer.encode(term)
            survives = self.tokenizer.decode(f"x {tokenized} x") == f"x {term} x"
            # A quotation mark's spacing depends on those before it.
            term = (
                tokenized
                if survives and not re.search("[\"„“`]|(?<!\\w)'|'(?!\\w)", term)
                else _protect(term, r"[\W_]")
            )
        if self.subwords.style == "pieces":
            return _protect(term, "▁|<(?=0x)")
        joint = self.subwords.joint
        return (
            _protect(term, re.escape(joint[-1]))
            if self.subwords.style == "bpe" and joint in term + joint[:-1]
            else term
        )

    def dictionary_ids(self, tokens: list[int]) -> list[int]:
        """The search's literals are added to fairseq's dictionary, so that it can print them."""
        dictionary = self.subwords.dictionary
        for token in tokens:
            if token >= self.vocabulary.size and token not in self._literals:
                # Not add_symbol, which would take a word such as "</s>" for the special symbol.
                self._literals[token] = len(dictionary.symbols)
                dictionary.symbols.append(
                    self.subwords.symbol_of(str(self.vocabulary.texts[token]))
                )
                dictionary.count.append(0)
        return [self._literals.get(token, token) for token in tokens]

    def finish(self, joined: str) -> str:
        """The user's text from that of the tokens."""
        text = self.subwords.decode_bytes(joined)
        return (self.tokenizer.decode(text) if self.tokenizer else text).translate(_RESTORE)

    def text(self, tokens: list[int]) -> str:
        symbols, dictionary = self.subwords.dictionary.symbols, self.subwords.dictionary
        printed = (
            symbols[k]
            for k in self.dictionary_ids(tokens)
            if k not in (dictionary.bos(), dictionary.eos())
        )
        return self.finish(self.subwords.join(" ".join(printed)))
