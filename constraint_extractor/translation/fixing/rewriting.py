"""Putting each term in its place, in the form that the grammar allows and the model prefers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...engines.engine import ScoringEngine, Source
from ...languages.language import Language
from ...languages.splitting import sentences_of
from ...languages.substitution.choices import is_safe, rewrites
from ...languages.substitution.slot import Edit, Rewrite, Slot, applied
from ...markup.segments import Segment
from ...matching.forms import accepted_forms
from ...records import Span
from ..draft import Draft, fits
from ..genders import Genders
from ..line import replaced
from .association import associations
from .passage import Passage, Task
from .results import Change

_PREFERENCE = 0.5  # nats, for each place by which the grammar puts a rewrite earlier
# Words are stranded, as `d'affaires` is without `chiffre`, if so many characters after a rewrite
_FOLLOWING = 20
# become less likely by so many nats.
_MOST_DROP = 6.0
_LEAST_GAIN = 1.5  # nats of association, for such a word to go as well


class _Options(NamedTuple):
    passage: Passage
    task: Task
    slot: Slot
    rewrites: list[tuple[Rewrite, list[Edit]]]  # each with its edits of the text with its markup


class _Rating(NamedTuple):
    """What the model makes of a text, in nats."""

    whole: float
    following: float  # the words just after the slot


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
            for options, ratings in zip(asked, self._ratings(asked)):
                self._choose(options, ratings)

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

    def _ratings(self, asked: list[_Options]) -> list[list[_Rating]]:
        """That of each one's text as it is, and those of its rewrites; or none without a model."""
        engine = self._engine
        if engine is None:
            return [[] for _ in asked]
        texts = [self._texts(each, engine) if each.rewrites else [] for each in asked]
        flat = [
            (source, engine.output_of(text), rest) for own in texts for source, text, rest in own
        ]
        scores = engine.score([(source, output) for source, output, _ in flat])
        ratings = (
            _rating(Draft(output, engine.has_spaces), own, rest)
            for (_, output, rest), own in zip(flat, scores)
        )
        return [list(islice(ratings, len(own))) for own in texts]

    def _texts(self, options: _Options, engine: ScoringEngine) -> list[tuple[Source, str, int]]:
        """The sentence and its rewrites, each with its source and the length of what follows.

        A model that copies is shown the term in the source, so that it judges only grammar.
        """
        task, slot = options.task, options.slot
        hinted = task.source
        if task.term_span and engine.copies_unknown_words:
            hinted = replaced(hinted, {task.term_span: slot.term})
        start, end = 0, len(slot.text)
        if task.source != options.passage.sentence.src:
            start, end = _sentence_of(slot, self._languages[1])
        after = len(slot.text) - end
        rewritten = (applied(slot.text, rewrite) for rewrite, _ in options.rewrites)
        pairs = [(Source(task.source), slot.text[start:end])]
        pairs += [(Source(hinted), each[start : len(each) - after]) for each in rewritten]
        is_short = all(fits(engine, *pair) for pair in pairs)
        return [(*pair, end - slot.end) for pair in pairs] if is_short else []

    def _choose(self, options: _Options, ratings: list[_Rating]) -> None:
        passage, task, slot, found = options
        misfit = f"'{slot.term}' does not fit in place of '{slot.old}'"
        if not found:
            passage.problem = misfit
            return
        is_certain = len(found) == 1 and (self._engine or is_safe(slot, self._languages[1]))
        if not ratings and not is_certain:
            passage.problem = (
                f"'{slot.old}' should be a form of '{slot.term}', which a model must choose"
            )
            return
        best = 0
        if ratings:
            given, *rewritten = ratings
            best = max(range(len(found)), key=lambda k: rewritten[k].whole - _PREFERENCE * k)
            drop = given.following - rewritten[best].following
            if task.is_guessed and drop > _MOST_DROP:
                if task.wider and self._is_better_wider(
                    task, slot, passage.view.span_of(task.wider)
                ):
                    passage.tasks.append(replace(task, span=task.wider, wider=None))
                else:
                    passage.problem = misfit
                return
        rewrite, edits = found[best]
        if rewrite:
            passage.changes.insert(0, _change(task, slot, rewrite))
            passage.apply(edits)

    def _is_better_wider(self, task: Task, slot: Slot, wider: Span) -> bool:
        """Whether the next word, too, translates the term, so that nothing is lost with it."""
        if not (self._engine and task.term_span):
            return False
        term = task.source[slice(*task.term_span)]
        words = slot.text[slice(*wider)]
        narrow, wide = associations(self._engine, [(term, slot.old), (term, words)])
        return wide - narrow > _LEAST_GAIN


def _rating(draft: Draft, token_scores: np.ndarray, rest: int) -> _Rating:
    """`rest` is the number of characters after the slot."""
    start = len(draft.text) - rest
    following = draft.by_character(token_scores)[start : start + _FOLLOWING]
    return _Rating(float(token_scores.sum()), float(following.sum()))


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
