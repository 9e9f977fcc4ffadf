"""Keeping from the engine what it would spoil: markup, code, and characters that it lacks."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import replace

import regex

from ..checking.terms import spellings
from ..engines.engine import Engine, Source
from ..languages.language import Language
from ..markup import printf
from ..markup.hidden import Hidden
from ..markup.hiding import hide
from ..markup.non_words import at_usual_width, is_sign, non_words_protected
from ..markup.recognising import Kind
from ..records import Sentence, Term
from .line import Line
from .requests import Request
from .settings import PipelineSettings

_WORD = re.compile(r"[^\W\d_]{2,}")
_LEAST_WORDS_IN_CAPITALS = 2
_ORDINARY_WORD = 3.5  # on the Zipf scale; most abbreviations are rarer


class Protector:
    """Prepares sentences for one engine and one pair of languages."""

    def __init__(
        self, engine: Engine, settings: PipelineSettings, languages: tuple[Language, Language]
    ) -> None:
        self._engine, self._settings, self._languages = engine, settings, languages
        source = languages[0]
        self._own_letter = regex.compile(r"\p{L}")
        if source.is_named:
            letters = source.joining_letters or rf"\p{{Script={source.script}}}"
            with suppress(regex.error):  # a few codes name a style of writing, and no script
                self._own_letter = regex.compile(f"[{letters}]")
        self._lost: dict[str, bool] = {}

    def with_non_words(self, request: Request) -> Request:
        """The line with more protected parts. A term that is only a part of one is dropped."""
        if not self._settings.check or request.tokens is not None:
            return request
        spans = [term.src_span for term in request.terms if term.src_span]
        letters = self._languages[0].joining_letters
        segment = non_words_protected(request.segment, self._is_lost, letters, spans)
        if segment.protected == request.segment.protected:
            return request
        code = [part for part in segment.protected if part.kind is Kind.CODE]
        terms = tuple(
            term
            for term in request.terms
            if not (span := term.src_span)
            or not any(part.start <= span[0] and span[1] <= part.end for part in code)
        )
        return replace(request, segment=segment, terms=terms)

    def line(self, request: Request) -> Line:
        """One sentence as the engine is to see it. Raises `InputError` if that is too long."""
        text, terms, hidden = request.segment.text, request.terms, None
        if request.tokens is not None:
            text, terms = "", tuple(replace(term, src_span=None) for term in terms)
        elif request.segment.protected and not self._engine.reads_markup:
            hidden, terms = self._hide(request)
            text = hidden.text
        is_in_capitals = (
            self._settings.check and not self._engine.reads_markup and self._is_in_capitals(text)
        )
        if is_in_capitals:
            text = self._in_lower_case(text, hidden)
        if self._settings.check:
            text = self._without_unknown_accents(text)
        source = Source(text, tokens=request.tokens)
        sentence = Sentence(text, None, terms, request.banned, request.banned_forms)
        if not self._settings.enforce:
            source, sentence = Line(source, sentence).with_terms_shown(), Sentence(text, None)
        self._engine.check_length(source)

        chains = [range(len(sentence.terms))] if self._settings.ordered else []
        in_order: list[int] = []
        placeholders: list[Term] = []
        for name, original, span in hidden.placeholders if hidden else ():
            if printf.is_filled_in_order(original):
                in_order.append(len(sentence.terms) + len(placeholders))
            placeholders.append(Term(name, name, span))
        return Line(
            source,
            replace(sentence, terms=(*sentence.terms, *placeholders)),
            hidden,
            tuple(tuple(chain) for chain in (*chains, in_order) if len(chain) > 1),
            request.segment.max_length,
            is_in_capitals,
        )

    def _hide(self, request: Request) -> tuple[Hidden, tuple[Term, ...]]:
        """The terms move with the text. One that is itself a protected part is met already."""
        segment = request.segment
        names = [name for term in request.terms for name in spellings(term)]
        hidden = hide(segment, names, request.banned, lambda: self._engine.copied_names)
        terms = tuple(
            replace(term, src_span=term.src_span and hidden.span_of(term.src_span))
            for term in request.terms
            if term.tgt not in hidden.originals
        )
        return hidden, terms

    def _is_lost(self, character: str) -> bool:
        """Whether the character would not come through the engine."""
        if character not in self._lost:
            self._lost[character] = not self._comes_through(character)
        return self._lost[character]

    def _comes_through(self, character: str) -> bool:
        usual = at_usual_width(character)
        if is_sign(character):
            # Tokenisers turn `²` into `2` and `™` into `TM`, even if the model could write them.
            if unicodedata.normalize("NFKC", character) != usual:
                return False
        elif not character.isalpha():
            return True
        elif self._own_letter.match(usual):  # it is to be translated, not copied
            return self._engine.can_read(character)
        return self._engine.can_read(character) and all(map(self._engine.can_write, usual))

    def _without_unknown_accents(self, text: str) -> str:
        """With `naive` for `naïve`, if the engine cannot read the `ï`."""
        if text.isascii():
            return text
        unknown = (c for c in set(text) if c.isalpha() and not self._engine.can_read(c))
        bases = {ord(c): unicodedata.normalize("NFD", c)[0] for c in unknown}
        return text.translate({code: base for code, base in bases.items() if base.isascii()})

    def _is_in_capitals(self, text: str) -> bool:
        """Whether it is ordinary words in capitals, which models tend to leave as they are."""
        if not text.isupper():
            return False
        words = _WORD.findall(text)
        ordinary = sum(self._languages[0].frequency(word) >= _ORDINARY_WORD for word in words)
        return ordinary >= max(_LEAST_WORDS_IN_CAPITALS, len(words) / 2)

    def _in_lower_case(self, text: str, hidden: Hidden | None) -> str:
        """With a capital at its start. Placeholders and abbreviations keep theirs."""
        names = {placeholder.name for placeholder in hidden.placeholders} if hidden else set()

        def lowered(word: re.Match[str]) -> str:
            lower = word[0].lower()
            is_word = self._languages[0].frequency(lower) >= _ORDINARY_WORD or len(lower) > 4
            is_changed = is_word and word[0] not in names and len(lower) == len(word[0])
            return lower if is_changed else word[0]

        return text[0] + re.sub(r"(?<!\w)[^\W\d_]+(?!\w)", lowered, text)[1:]
