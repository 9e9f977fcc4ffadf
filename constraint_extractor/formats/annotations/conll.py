"""CoNLL BIO: a token and its label on each line, and an empty line to end each record.

Our records hold both languages, each after a comment `# src = ...` or `# tgt = ...` with its text.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...errors import InputError
from ...languages.language import Language
from ...languages.scripts import OTHER, guess
from ...records import Sentence, Span, Term

_TEXT = re.compile(r"# (src|tgt|text) =(?: (.*))?", re.DOTALL)
_LABEL = re.compile(r"([BIESLU])(-.*)?|O")
_Token = tuple[int, str, str]  # line, word, the label's letter


def record_lines(
    sentence: Sentence, tokens: dict[str, Sequence[tuple[Span, str]]]
) -> Iterator[str]:
    """`tokens` holds the (span, POS) pairs of "src", of "tgt", or of both."""
    for side, words in tokens.items():
        text = getattr(sentence, side)
        spans = [span for term in sentence.terms if (span := getattr(term, f"{side}_span"))]
        yield f"# {side} = {text}".replace("\r", " ")
        for (start, end), pos in words:
            first = next((a for a, b in spans if a < end and start < b), None)
            label = "O" if first is None else "B-TERM" if start <= first else "I-TERM"
            yield f"{text[start:end]}\t{pos}\t{label}"
    yield ""


def parse_records(lines: Iterable[str], default_side: str = "src") -> Iterator[Sentence]:
    """Terms come with one side each. Tokens after no comment belong to `default_side`."""
    texts: dict[str, str | None] = {}
    tokens: dict[str, list[_Token]] = {}
    side = default_side
    for number, line in enumerate([*lines, ""], 1):
        fields = line.rstrip().split("\t") if "\t" in line else line.strip(" ").split(" ")
        if comment := _TEXT.fullmatch(line):
            side = default_side if comment[1] == "text" else comment[1]
            texts[side], tokens[side] = comment[2] or "", []
        elif not line.strip():
            if tokens:
                yield _sentence(texts, tokens)
            texts, tokens, side = {}, {}, default_side
        elif fields[0] == "-DOCSTART-":
            continue
        elif len(fields) > 1 and fields[0] and _LABEL.fullmatch(fields[-1]):
            tokens.setdefault(side, []).append((number, fields[0], fields[-1][0]))
        elif not line.startswith("#"):
            raise InputError("a CoNLL line has a token first and B, I or O last", line=number)


def _joined(words: list[str]) -> str:
    has_spaces = Language.of(guess(["".join(words)]) or OTHER).has_spaces
    return (" " if has_spaces else "").join(words)


def _sentence(texts: dict[str, str | None], tokens: dict[str, list[_Token]]) -> Sentence:
    terms = []
    for side, rows in tokens.items():
        words = [word for _, word, _ in rows]
        text = texts[side] = texts.get(side) or _joined(words)
        spans: list[Span] = []
        end, open_term = 0, False
        for number, word, label in rows:
            if (start := text.find(word, end)) < 0:
                raise InputError(f"the token '{word}' is not in the record's text", line=number)
            end = start + len(word)
            if label != "O":
                spans.append((spans.pop()[0] if open_term and label in "IEL" else start, end))
            open_term = label in "BI"
        for a, b in spans:
            terms.append(
                Term(text[a:b], None, (a, b))
                if side == "src"
                else Term(None, text[a:b], None, (a, b))
            )
    return Sentence(texts.get("src"), texts.get("tgt"), tuple(terms))
