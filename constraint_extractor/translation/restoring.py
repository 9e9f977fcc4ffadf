"""Giving a line's chosen candidates back what was kept from the engine."""

from collections.abc import Sequence

import numpy as np

from ..engines.engine import Engine
from ..languages.language import Language
from ..markup.placing import Target
from ..markup.restoring import restore
from ..records import Span
from .draft import Draft, occlude
from .line import Line, changed_outside
from .ranking import Candidate


def restored(
    engine: Engine, jobs: Sequence[tuple[Line, Candidate]], languages: tuple[Language, Language]
) -> list[str]:
    """The text of each candidate, with its line's markup and capitals."""
    drafts = [Draft(candidate.output, engine.has_spaces) for _, candidate in jobs]
    runs = [line.hidden.runs if line.hidden else [] for line, _ in jobs]
    drops = occlude(engine, [(line, d, own) for (line, _), d, own in zip(jobs, drafts, runs)])
    texts = []
    for (line, candidate), draft, own_drops in zip(jobs, drafts, drops):
        text = draft.text
        if line.hidden:
            target = _target(line, candidate, draft, own_drops, languages[1])
            text = restore(line.hidden, target, languages[0].function_words)
        texts.append(_in_capitals(text, line) if line.is_in_capitals else text)
    return texts


def _target(
    line: Line,
    candidate: Candidate,
    draft: Draft,
    drops: dict[Span, np.ndarray],
    language: Language,
) -> Target:
    use, terms = candidate.verdict.use, line.sentence.terms
    runs = line.hidden.runs if line.hidden else []
    nothing = np.zeros(len(draft.words))
    return Target(
        draft.text,
        [(word.start, word.end) for word in draft.words],
        np.reshape([drops.get(run, nothing) for run in runs], (len(runs), len(nothing))),
        list(filter(None, use.spans[line.first_placeholder :])),
        candidate.verdict.repeated_placeholders,
        [span for term, span in zip(terms, use.spans) if span and not term.dictionary_form],
        language.function_words,
        draft.has_spaces,
    )


def _in_capitals(text: str, line: Line) -> str:
    """All but the markup, and the terms that must stand letter for letter."""
    kept = [term.tgt for term in line.sentence.terms if term.tgt and not term.dictionary_form]
    kept += line.hidden.originals if line.hidden else []
    return changed_outside(text, kept, str.upper)
