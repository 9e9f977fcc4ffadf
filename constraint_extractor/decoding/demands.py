"""For the fairseq plugin, until it uses the Decoder."""

from collections.abc import Callable
from dataclasses import dataclass

from ..errors import InputError
from ..formats.constraints import MAX_TERM, MAX_TERMS
from ..matching.holding import holds
from ..records import Sentence

BANNED = -1  # in place of a pattern's group


@dataclass(frozen=True)
class Demands:
    terms: tuple[tuple[str, ...], ...] = ()  # each term's spellings, any one of which will do
    banned: tuple[str, ...] = ()
    ordered: bool = False

    def __bool__(self) -> bool:
        return bool(self.terms or self.banned)

    @classmethod
    def of(cls, sentence: Sentence, spaced: bool, ordered: bool = False) -> "Demands":
        """Without the spellings that hold a banned phrase. Raises if that leaves a term none."""
        terms = [tuple(dict.fromkeys((t.tgt, *t.alternatives))) for t in sentence.terms if t.tgt]
        phrases = [*(text for term in terms for text in term), *sentence.banned]
        if len(phrases) > MAX_TERMS or any(len(text) > MAX_TERM for text in phrases):
            raise InputError(f"a line may have {MAX_TERMS} terms of {MAX_TERM} characters each")
        allowed = []
        for term in terms:
            allowed.append(
                tuple(t for t in term if not any(holds(t, b, spaced) for b in sentence.banned))
            )
            if not allowed[-1]:
                raise InputError(f"the term '{term[0]}' is both required and banned")
        return cls(tuple(allowed), tuple(dict.fromkeys(sentence.banned)), ordered)

    def respelled(self, change: Callable[[str], str]) -> "Demands":
        terms = tuple(tuple(map(change, term)) for term in self.terms)
        return Demands(terms, tuple(map(change, self.banned)), self.ordered)

    def bare_text(self, spaced: bool) -> str:
        """The terms alone, joined so that no banned phrase arises."""
        for joint in (" ", ", ", " / ", " ; ", " · "):
            text = joint.join(term[0] for term in self.terms)
            if not any(holds(text, phrase, spaced) for phrase in self.banned):
                return text
        raise InputError("every way to join the terms holds a banned phrase")
