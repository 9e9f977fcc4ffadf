"""A source and its translation while that is being fixed."""

from dataclasses import dataclass, field

from ...languages.substitution.slot import Edit, applied
from ...matching.overlap import overlaps
from ...records import Sentence, Span, Term
from .results import Change
from .view import View


@dataclass
class Task:
    """Words of the translation that are to give way to a term."""

    term: Term
    span: Span  # in the translation with its markup
    source: str  # the sentence of the source that has the term
    term_span: Span | None = None  # in that sentence
    is_guessed: bool = False  # the model found the words, and not the glossary
    wider: Span | None = None  # the words to try next, if these leave the following ones stranded


@dataclass
class Passage:
    """A unit, or one branch of a message."""

    sentence: Sentence  # the source's view, with its terms and bans
    view: View  # of the translation as it now is
    tasks: list[Task] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    problem: str = ""  # why it is left as it was
    doubt: str = ""  # what is still wrong, although its changes stand

    def add(self, term: Term, span: Span) -> None:
        """A task for a span of the view that the glossary points to."""
        source = self.sentence.src or ""
        self.tasks.append(Task(term, self.view.raw_span(span), source, term.src_span))

    def apply(self, edits: list[Edit]) -> None:
        """Edit the text with its markup, and move the tasks that are left along with it."""

        def moved(position: int, is_end: bool) -> int:
            passed = (e for e in edits if e.end <= position and (e.start < position or not is_end))
            return position + sum(len(edit.text) - (edit.end - edit.start) for edit in passed)

        for task in self.tasks:
            task.span = moved(task.span[0], False), moved(task.span[1], True)
            if task.wider and overlaps(task.wider, (edit[:2] for edit in edits)):
                task.wider = None
        self.view = View.of(applied(self.view.segment.text, edits))
