"""From the translations of masked sources to translations with their markup."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..matching.matcher import Rule, occurrences
from ..records import Span
from ..segments import Segment
from .batching import BatchedModel
from .draft import Draft
from .line import Line
from .masking import UNNUMBERED, Element, Masked
from .projection import Projection, runs_of, written

_OCCLUDER = "X"


def restore_markup(model: BatchedModel, jobs: Sequence[tuple[Line, Masked, Draft]]) -> list[str]:
    """The text of each draft with the markup of its source."""
    pairs = []
    for line, masked, draft in jobs:
        for run in runs_of(masked):
            source = line.rewritten({run: _OCCLUDER}, model.backend) or line.source
            pairs.append((source, draft.hypothesis.tokens))
    scores = iter(model.score(pairs))
    texts = []
    for line, masked, draft in jobs:
        drops = [draft.drops(next(scores)) for _ in runs_of(masked)]
        shape = len(drops), len(draft.words)
        texts.append(_restored(line, masked, draft, np.reshape(drops, shape)))
    return texts


def _restored(line: Line, masked: Masked, draft: Draft, drops: np.ndarray) -> str:
    terms, text = line.terms, draft.text
    changes: dict[Span, str] = {}
    for name, original, _ in masked.stand_ins:
        first, *others = occurrences(text, name, terms.language, Rule.LETTER_FOR_LETTER)
        changes[first] = original
        for start, end in others:  # the model repeated it
            changes[start - text[:start].endswith(" "), end] = ""
    whole = [
        span
        for term in terms.required
        if term.rule is Rule.LETTER_FOR_LETTER
        for span in terms.places(term, text)
    ]
    elements = _without_entities(masked.elements, text, whole, changes)
    projection = Projection(masked, draft, drops, whole)
    return _in_order(written(text, projection.insertions(elements), changes).strip(), masked)


def _in_order(text: str, masked: Masked) -> str:
    """The text with the placeholders that are filled by their order in that of the source.

    The search has seen to that, but for those that were put back as tags are.
    """
    parts = Segment.of(text).protected if len(set(masked.in_order)) > 1 else ()
    spans = [(start, end) for start, end, *_ in parts if UNNUMBERED.fullmatch(text, start, end)]
    if len(spans) != len(masked.in_order):
        return text
    return written(text, [], dict(zip(spans, masked.in_order)))


def _without_entities(
    elements: list[Element], text: str, whole: list[Span], changes: dict[Span, str]
) -> list[Element]:
    """An entity whose character the translation has takes its place, as one of the `changes`."""
    others = []
    for element in elements:
        taken = [*whole, *changes]
        places = (k for k, character in enumerate(text) if character == element.shown)
        place = next((k for k in places if not any(a <= k < b for a, b in taken)), None)
        if place is None:
            children = _without_entities(element.children, text, whole, changes)
            others.append(replace(element, children=children))
        else:
            changes[place, place + 1] = element.opening
    return others
