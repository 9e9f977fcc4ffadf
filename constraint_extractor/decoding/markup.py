"""From the translations of masked sources to translations with their markup."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..languages.language import Language
from ..matching.matcher import Rule, occurrences
from ..records import Span
from ..segments import Segment
from .batching import BatchedModel
from .beam import Hypothesis
from .draft import COVER, Draft
from .line import Line
from .masked import UNNUMBERED, Element, Masked
from .passage import Passage
from .projection import Projection, runs_of, written


def restore_markup(
    model: BatchedModel, jobs: Sequence[tuple[Line, Masked, Passage]], src_language: Language
) -> list[Draft]:
    """Each passage with the markup of its source. The tokens share the passage's score."""
    asked, pairs = [], []
    for k, (_, masked, passage) in enumerate(jobs):
        for part, (_, tokens) in zip(passage.parts, passage.places):
            for start, end in runs_of(masked, part.span):
                covered = {(start - part.span[0], end - part.span[0]): COVER}
                source = part.line.rewritten(covered, model.backend) or part.line.source
                asked.append((k, (start, end), tokens))
                pairs.append((source, part.draft.hypothesis.tokens))
    drops: list[dict[Span, np.ndarray]] = [{} for _ in jobs]
    for (k, run, tokens), part_scores in zip(asked, model.score(pairs)):
        draft = jobs[k][2].draft
        scores = np.array(draft.hypothesis.token_scores)
        scores[tokens] = part_scores
        drops[k][run] = draft.drops(scores)
    results = []
    for (line, masked, passage), each in zip(jobs, drops):
        draft = Draft.of(_restored(line, masked, passage, each, src_language), model.backend)
        results.append(_with_shared_score(draft, passage.draft.hypothesis))
    return results


def _with_shared_score(draft: Draft, scored: Hypothesis) -> Draft:
    tokens = draft.hypothesis.tokens
    shares = [sum(scored.token_scores) / len(tokens)] * len(tokens)
    return replace(draft, hypothesis=Hypothesis(tokens, shares, scored.score))


def _restored(
    line: Line,
    masked: Masked,
    passage: Passage,
    drops: dict[Span, np.ndarray],
    src_language: Language,
) -> str:
    terms, text = line.terms, passage.draft.text
    changes: dict[Span, str] = {}
    for name, original, _ in masked.stand_ins:
        first, *others = occurrences(text, name, terms.language, Rule.LETTER_FOR_LETTER)
        changes[first] = original
        for start, end in others:  # the model repeated it
            changes[start - text[:start].endswith(" "), end] = ""
    whole = [
        span
        for term, places in zip(terms.required, terms.places(text))
        if term.rule is Rule.LETTER_FOR_LETTER
        for span in places
    ]
    elements = _without_entities(masked.elements, text, whole, changes)
    projection = Projection(masked, passage, drops, whole, (src_language, terms.language))
    text = written(text, projection.insertions(elements), changes).strip()
    for tag in masked.tight_breaks:
        text = tag.join(re.split(f" ?{re.escape(tag)} ?", text))
    return _in_order(text, masked)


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
        place = _free_place(element.shown, text, [*whole, *changes]) if element.shown else None
        if place is None:
            children = _without_entities(element.children, text, whole, changes)
            others.append(replace(element, children=children))
        else:
            changes[place, place + 1] = element.opening
    return others


def _free_place(character: str, text: str, taken: list[Span]) -> int | None:
    """Where the text first has the character outside the `taken` spans."""
    places = (match.start() for match in re.finditer(re.escape(character), text))
    return next((k for k in places if not any(start <= k < end for start, end in taken)), None)
