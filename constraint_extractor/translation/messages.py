"""A message with selectors as whole sentences, and the message that their translations make.

    You have {n, plural, one {# file} other {# files}}.

is translated as `You have 1 file.` and `You have 37 files.`, with a sentence for each plural
category of the target language. What those have in common goes outside the selector again.
"""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from ..errors import InputError
from ..languages.language import Language
from ..languages.locales import OTHER, example_of, plural_categories
from ..markup.recognising import Kind, Protected
from ..markup.segments import Segment
from ..markup.selectors import CHOICE, ORDINAL, SELECT, Selector, selectors_in
from .line import changed_outside
from .requests import Request

MOST_VARIANTS = 256  # of one message
_NUMBER_SIGN = re.compile(r"""(?<![&'"=/A-Za-z])#""")
_ARGUMENT = re.compile(r"\{\s*[\w.-]{1,60}\s*[,}]")
_LONE_APOSTROPHE = re.compile(r"(?<!')'(?!')")
_QUOTED_SYNTAX = re.compile(r"(?<!')'[{}#]")
_RISKY_APOSTROPHE = re.compile(r"(?<=[^\W\d_])'(?=[\w<{#%*])|'(?=[{#])|(?<=[}#])'")


class _Branch(NamedTuple):
    """A branch of a selector in the target language."""

    text: str  # of the source
    number: int | None = None  # one that selects it
    is_one_number: bool = False  # no other does


@dataclass(frozen=True)
class _Choice:
    """A selector, with the text before and after it moved into each branch."""

    selector: Selector
    branches: dict[str, _Branch]
    outcomes: dict[str, _Choice | int]  # an integer is the index of a variant
    has_text_before: bool
    has_text_after: bool


class Message:
    """A line, and the `variants` that are translated for it. Most lines are their only variant."""

    def __init__(self, request: Request, languages: tuple[Language, Language]) -> None:
        """Raises `InputError` if there are too many variants."""
        self._request, self._languages = request, languages
        self.variants: list[Request] = []
        text = request.segment.text
        self._has_arguments = request.tokens is None and bool(_ARGUMENT.search(text))
        # Java writes an apostrophe twice, since a single one begins a quotation.
        self._doubles = self._has_arguments and "''" in text and not _LONE_APOSTROPHE.search(text)
        if self._doubles or (self._has_arguments and any(selectors_in(text))):
            unescaped = text.replace("''", "'") if self._doubles else text
            self._root = self._expand(unescaped, request.segment.examples)
        else:
            self.variants, self._root = [request], 0

    def text(self, translations: Sequence[str], fixes_apostrophes: bool) -> str:
        """The message in the target language, from a translation of each variant."""
        text = self._assemble(self._root, translations)
        if self._doubles:
            return text.replace("'", "''")
        segment = self._request.segment
        if not (fixes_apostrophes and self._has_arguments) or _QUOTED_SYNTAX.search(segment.text):
            return text
        # In `l'erreur {0}`, Java would take all after the apostrophe for a quotation.
        kept = [term.tgt or "" for term in self._request.terms if not term.dictionary_form]
        kept += map(segment.text_of, segment.protected)
        with_apostrophes = (each for each in kept if "'" in each)
        return changed_outside(text, with_apostrophes, partial(_RISKY_APOSTROPHE.sub, "’"))

    def _expand(self, text: str, examples: tuple[tuple[str, int], ...]) -> _Choice | int:
        selector = next(selectors_in(text), None)
        if selector is None:
            return self._add_variant(text, examples)
        before, after = text[: selector.span[0]], text[selector.span[1] :]
        branches, outcomes = self._branches(selector), {}
        for key, branch in branches.items():
            own, inner = branch.text, examples
            if selector.kind == ORDINAL:  # `1st` is one word, so it has no placeholder
                own = _in_own_scope(own, _NUMBER_SIGN, str(branch.number))
            elif branch.number is not None:
                if selector.kind != CHOICE:
                    own = _in_own_scope(own, _NUMBER_SIGN, _marker(selector))
                uses = re.findall(rf"\{{\s*{re.escape(selector.argument)}\b[^{{}}]*\}}", own)
                inner = (*examples, *((use, branch.number) for use in uses))
            outcomes[key] = self._expand(before + own + after, inner)
        return _Choice(selector, branches, outcomes, bool(before), bool(after))

    def _add_variant(self, text: str, examples: tuple[tuple[str, int], ...]) -> int:
        if len(self.variants) == MOST_VARIANTS:
            raise InputError(f"its selectors make over {MOST_VARIANTS} sentences; split it")
        request, source = self._request, self._request.segment.text.lower()
        # A term whose source is only in another branch does not belong here.
        terms = tuple(
            replace(term, src_span=None)
            for term in request.terms
            if (word := (term.src or "").lower()) in text.lower() or word not in source
        )
        segment = replace(
            Segment.of(text), examples=examples, max_length=request.segment.max_length
        )
        self.variants.append(replace(request, segment=segment, terms=terms))
        return len(self.variants) - 1

    def _branches(self, selector: Selector) -> dict[str, _Branch]:
        """Those that the translation needs, each with the source's text for it."""
        given = selector.branches
        if selector.kind == SELECT:
            return {key: _Branch(text) for key, text in given.items()}
        if selector.kind == CHOICE:
            numbers = {key: 1 if key.strip() == "1#" else example_of([]) for key in given}
            return {key: _Branch(text, numbers[key]) for key, text in given.items()}
        exact = {key: int(key[1:]) - selector.offset for key in given if key[1:].isdecimal()}
        branches = {key: _Branch(given[key], max(n, 0), True) for key, n in exact.items()}
        src_categories, categories = (
            plural_categories(language, selector.kind == ORDINAL) for language in self._languages
        )
        general = given.get(OTHER, list(given.values())[-1])
        usual = {key: src_categories.get(key, []) for key in given if key not in exact}
        for key, all_numbers in (categories or usual).items():
            number = example_of(all_numbers)
            src_key = next((k for k, own in src_categories.items() if number in own), key)
            text = given.get(src_key, general)
            is_one_number = len(set(all_numbers) - set(exact.values())) <= 1 and bool(all_numbers)
            # Russian's form for 1 is also that for 21, so it must show the number.
            if not is_one_number and "#" in general and not re.search(r"[#{]", text):
                text = general
            branches[key] = _Branch(text, number, is_one_number)
        return branches

    def _assemble(self, node: _Choice | int, translations: Sequence[str]) -> str:
        if isinstance(node, int):
            return translations[node]
        selector, marker = node.selector, _marker(node.selector)
        texts = {key: self._assemble(each, translations) for key, each in node.outcomes.items()}
        if selector.kind == ORDINAL:
            texts = {
                key: _with_marker(text, node.branches[key], marker) for key, text in texts.items()
            }
        before, after = self._shared_ends(node, list(texts.values()))
        for key, text in texts.items():
            own = text[len(before) : len(text) - len(after)]
            own = _in_own_scope(own, re.compile(re.escape(marker)), "#")
            if marker in own and selector.offset:
                raise InputError("a plural with an offset shares a sentence with another plural")
            texts[key] = own.replace(marker, f"{{{selector.argument}, number}}")
        return before + selector.written(texts) + after

    def _shared_ends(self, node: _Choice, texts: list[str]) -> tuple[str, str]:
        """The whole words that all the texts begin with, and those that they end with."""
        marker, has_spaces = _marker(node.selector), self._languages[1].has_spaces
        cuts = [_cuts(text, has_spaces) for text in texts]
        before = after = ""
        if node.has_text_before:
            before = os.path.commonprefix([text.partition(marker)[0] for text in texts])
            while before and not all(len(before) in own for own in cuts):
                before = before[:-1]
        if node.has_text_after:
            rests = [text[len(before) :].rpartition(marker)[2][::-1] for text in texts]
            after = os.path.commonprefix(rests)[::-1]
            while after and not all(len(t) - len(after) in own for t, own in zip(texts, cuts)):
                after = after[1:]
        # With one branch, or with branches alike, something must stay inside.
        is_all = any(len(text) == len(before) + len(after) for text in texts)
        return ("", "") if is_all and len(set(texts)) == 1 else (before, after)


def with_selectors_protected(segment: Segment) -> Segment:
    """The segment with each selector as one part."""
    selectors = selectors_in(segment.text)
    return segment.with_parts(Protected(*each.span, Kind.PLACEHOLDER) for each in selectors)


def _marker(selector: Selector) -> str:
    """What stands for a plural's `#` while it is translated. It says whose number that is."""
    return f"{{{selector.argument},number,#}}"


def _in_own_scope(text: str, pattern: re.Pattern[str], new: str) -> str:
    """The text with a pattern replaced, but not inside a plural, which has its own `#`."""
    change = partial(pattern.sub, lambda _: new)
    pieces, position = [], 0
    for selector in selectors_in(text):
        inner = text[selector.span[0] : selector.span[1]]
        if selector.kind == SELECT:
            branches = selector.branches.items()
            inner = selector.written({key: _in_own_scope(t, pattern, new) for key, t in branches})
        pieces += [change(text[position : selector.span[0]]), inner]
        position = selector.span[1]
    return "".join(pieces) + change(text[position:])


def _with_marker(text: str, branch: _Branch, marker: str) -> str:
    """The translation of an ordinal's branch, with the marker in place of its number."""
    if not _NUMBER_SIGN.search(branch.text):
        return text
    marked = re.sub(rf"(?<!\d){branch.number}(?!\d)", lambda _: marker, text)
    if marked == text and not branch.is_one_number:
        raise InputError("the model wrote the number of an ordinal as a word")
    return marked


def _cuts(text: str, has_spaces: bool) -> set[int]:
    """The places that are inside no word, no protected part and no pair of tags."""
    cuts = {
        k
        for k in range(len(text) + 1)
        if not (0 < k < len(text) and text[k - 1 : k + 1].isalnum())
        or not (has_spaces or text[k - 1 : k + 1].isascii())
    }
    parts = with_selectors_protected(Segment.of(text)).protected
    for part in parts:
        end = part.end if part.partner is None else max(part.end, parts[part.partner].end)
        cuts.difference_update(range(part.start + 1, end))
    return cuts
