"""From a user's sentence and terms to a request: glossary, appended terms, encoding."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from torch import Tensor

from constraint_extractor.decoding.demands import Demands
from constraint_extractor.errors import InputError
from constraint_extractor.formats.augmented import append_terms
from constraint_extractor.formats.constraints import parse_line
from constraint_extractor.formats.files import MAX_LINE
from constraint_extractor.records import Sentence

from .generator import Request
from .text import Target


@dataclass(frozen=True)
class Intake:
    source_dictionary: Any
    encode_source: Callable[[str], str]
    target: Target
    ordered: bool
    separator: str | None
    enforce: bool
    spot: Callable[[str], Sentence] | None  # the glossary's terms in a source

    def request(self, number: int, line: str | Sentence, source: Tensor | None = None) -> Request:
        """`line` is a sentence or a `fairseq` line; `source`, if given, is its tokens."""
        try:
            sentence = parse_line(line) if isinstance(line, str) else line
            return self._request(number, sentence, source)
        except InputError as error:
            return Request(number, self.encode(""), Demands(), problem=str(error))

    def encode(self, text: str) -> Tensor:
        return self.source_dictionary.encode_line(
            self.encode_source(text), add_if_not_exist=False
        ).long()

    def _request(self, number: int, sentence: Sentence, source: Tensor | None) -> Request:
        text, target = sentence.src or "", self.target
        if len(text) > MAX_LINE:
            raise InputError(f"it is over {MAX_LINE:,} characters long")
        if self.spot:
            sentence = _merged(sentence, self.spot(text))
        demands = Demands.of(sentence, target.vocabulary.spaced, self.ordered).respelled(
            target.plain_term
        )
        if self.separator and text:
            source = self.encode(
                append_terms(text, (term[0] for term in demands.terms), self.separator)
            )
        source = self.encode(text) if source is None else source
        searched = demands.respelled(target.searched_term) if self.enforce else Demands()
        return Request(number, source, searched, empty=not text)


def _merged(own: Sentence, spotted: Sentence) -> Sentence:
    """The line's own terms and bans, and the glossary's where they add something."""
    given = {text for term in own.terms for text in (term.tgt, *term.alternatives)}
    terms = [term for term in spotted.terms if not given & {term.tgt, *term.alternatives}]
    return replace(own, terms=(*own.terms, *terms), banned=(*own.banned, *spotted.banned))


def batches(
    requests: Sequence[Request], size: int | None, tokens: int | None
) -> list[list[Request]]:
    """Requests of like length together, longest first, within the limits that are set."""
    groups: list[list[Request]] = []
    for request in sorted(requests, key=lambda request: -len(request.source)):
        last = groups[-1] if groups else []
        if (
            not last
            or len(last) == size
            or (tokens and (len(last) + 1) * len(last[0].source) > tokens)
        ):
            groups.append([])
        groups[-1].append(request)
    return groups
