"""Putting each term in its place, in the form that the grammar allows and the model prefers."""

from collections.abc import Sequence
from typing import NamedTuple

from ...engines.engine import ScoringEngine, Source
from ...languages.language import Language
from ...languages.splitting import sentences_of
from ...languages.substitution.choices import is_safe, rewrites
from ...languages.substitution.slot import Edit, Rewrite, Slot, applied
from ...markup.segments import Segment
from ...matching.forms import accepted_forms
from ...records import Span
from ..draft import fits
from ..genders import Genders
from ..line import replaced
from .passage import Passage, Task
from .results import Change

_PREFERENCE = 0.5  # nats, for each place by which the grammar puts a rewrite earlier


class _Options(NamedTuple):
    passage: Passage
    task: Task
    slot: Slot
    rewrites: list[tuple[Rewrite, list[Edit]]]  # each with its edits of the text with its markup


class Rewriter:
    """With no model, only a term that can go in in just one way does."""

    def __init__(self, engine: ScoringEngine | None, languages: tuple[Language, Language]) -> None:
        self._engine, self._languages = engine, languages
        self._genders = Genders(engine, languages)

    def rewrite(self, passages: Sequence[Passage]) -> None:
        """Do the passages' tasks, from the last to the first: one of each passage at a time."""
        self._genders.learn(task.term for passage in passages for task in passage.tasks)
        for passage in passages:
            passage.tasks.sort(key=lambda task: task.span)
        while passages := [each for each in passages if each.tasks and not each.problem]:
            asked = [self._options(passage, passage.tasks.pop()) for passage in passages]
            for options, scores in zip(asked, self._scores(asked)):
                self._choose(options, scores)

    def _options(self, passage: Passage, task: Task) -> _Options:
        view, term, (source, language) = passage.view, task.term, self._languages
        name = term.tgt or ""
        head = task.source[slice(*task.term_span)].rpartition(" ")[2] if task.term_span else ""
        is_plural = (
            source.is_plural(head)
            if head and source.morphology.plurals(source.lemma(head, "NOUN"))
            else None
        )
        slot = Slot(view.text, *view.span_of(task.span), name, is_plural, self._genders.of(term))
        if not slot.old.strip():
            return _Options(passage, task, slot, [])
        found = rewrites(slot, language, accepted_forms(name, language))
        if found and not term.dictionary_form:  # it must stand letter for letter
            kept = [each for each in found if Edit(slot.start, slot.end, name) in each]
            found = kept or [(Edit(slot.start, slot.end, name),)]
        possible = []
        for rewrite in found:
            edits = [raw for edit in rewrite if (raw := view.raw_edit(edit))]
            if len(edits) == len(rewrite):
                possible.append((rewrite, edits))
        return _Options(passage, task, slot, possible)

    def _scores(self, asked: list[_Options]) -> list[list[float]]:
        """Those of each one's rewrites; none if it has only one, or if the model cannot say."""
        engine = self._engine
        if engine is None:
            return [[] for _ in asked]
        pairs = [self._pairs(each, engine) if len(each.rewrites) > 1 else [] for each in asked]
        flat = [(source, engine.output_of(text)) for own in pairs for source, text in own]
        scores = iter(engine.score(flat))
        return [[float(next(scores).sum()) for _ in own] for own in pairs]

    def _pairs(self, options: _Options, engine: ScoringEngine) -> list[tuple[Source, str]]:
        """A model that copies is shown the term in the source, so that it judges only grammar."""
        task, slot = options.task, options.slot
        text = task.source
        if task.term_span and engine.copies_unknown_words:
            text = replaced(text, {task.term_span: slot.term})
        start, end = 0, len(slot.text)
        if task.source != options.passage.sentence.src:
            start, end = _sentence_of(slot, self._languages[1])
        after = len(slot.text) - end
        rewritten = (applied(slot.text, rewrite) for rewrite, _ in options.rewrites)
        pairs = [(Source(text), each[start : len(each) - after]) for each in rewritten]
        return pairs if all(fits(engine, *pair) for pair in pairs) else []

    def _choose(self, options: _Options, scores: list[float]) -> None:
        passage, task, slot, found = options
        if not found:
            passage.problem = f"'{slot.term}' does not fit in place of '{slot.old}'"
            return
        is_certain = len(found) == 1 and (self._engine or is_safe(slot, self._languages[1]))
        if not scores and not is_certain:
            passage.problem = (
                f"'{slot.old}' should be a form of '{slot.term}', which a model must choose"
            )
            return
        best = max(range(len(scores)), key=lambda k: scores[k] - _PREFERENCE * k, default=0)
        rewrite, edits = found[best]
        if rewrite:
            passage.changes.insert(0, _change(task, slot, rewrite))
            passage.apply(edits)


def _sentence_of(slot: Slot, language: Language) -> Span:
    spans = sentences_of(Segment(slot.text), language, True, [(slot.start, slot.end)])
    return next((span for span in spans if span[0] <= slot.start < span[1]), (0, len(slot.text)))


def _change(task: Task, slot: Slot, rewrite: Rewrite) -> Change:
    """From the first word that changed to the last."""
    start, end = min(edit.start for edit in rewrite), max(edit.end for edit in rewrite)
    while start and slot.text[start - 1].isalpha() and slot.text[start - 1] < "\u2e80":
        start -= 1
    while slot.text[end : end + 1].isalpha() and slot.text[end] < "\u2e80":
        end += 1
    new = applied(slot.text, rewrite)
    after = new[start : len(new) - (len(slot.text) - end)]
    return Change(task.term.src or "", slot.text[start:end], after)
