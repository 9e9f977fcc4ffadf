"""Finding, for each term that a translation lacks, the words that are to give way to it."""

from collections.abc import Mapping, Sequence

from ...checking.terms import Phrase, TermUse, find_places, wording
from ...engines.engine import ScoringEngine
from ...languages.language import Language
from ...matching.overlap import overlaps
from ...records import Span, Term
from .locating import Answer, Claims, Locator, Question
from .pairing import sentence_around
from .passage import Passage, Task

# For each translation of a glossary's term, the others that it forbids, and those it only lists.
Rivals = Mapping[str, tuple[str, ...]]
_Asked = tuple[Question, int, Claims | None]  # with where its sentence starts in the translation


class Planner:
    """The glossary says which words they are where it can, and otherwise the model."""

    def __init__(
        self, engine: ScoringEngine | None, languages: tuple[Language, Language], rivals: Rivals
    ) -> None:
        self._languages, self._rivals = languages, rivals
        self._locator = Locator(engine, languages) if engine else None

    def plan(self, jobs: Sequence[tuple[Passage, TermUse]]) -> None:
        """Give each passage its tasks, or its problem."""
        asked: list[tuple[Passage, TermUse, Question, int]] = []
        for (passage, use), places in zip(jobs, self._rival_places(jobs)):
            for term in self._by_the_glossary(passage, use, places):
                if placed := self._question(passage, term):
                    asked.append((passage, use, *placed))
                else:
                    _without_a_place(passage, use, term)
        claims = self._locator.claims([each[2] for each in asked]) if self._locator else []
        by_passage: dict[int, list[_Asked]] = {}
        for (passage, _, question, offset), own in zip(asked, claims):
            by_passage.setdefault(id(passage), []).append((question, offset, own))
        unplaced = [
            (passage, use, *each)
            for passage, use in jobs
            for each in self._by_the_model(passage, use, by_passage.get(id(passage), []))
        ]
        self._where_expected(unplaced)

    def _rival_places(
        self, jobs: Sequence[tuple[Passage, TermUse]]
    ) -> list[list[tuple[Span, set[str]]]]:
        """Where each translation has the rivals of its terms, and which rivals they are."""
        wanted = [
            {
                Phrase(text, dictionary_form=True)
                for term in passage.sentence.terms
                for text in (term.tgt or "", *self._rivals.get(term.tgt or "", ()))
            }
            for passage, _ in jobs
        ]
        texts = [passage.view.text for passage, _ in jobs]
        return [
            [(place.span, {phrase.text for phrase in place.nearest}) for place in places]
            for places in find_places(wanted, texts, self._languages[1], "")
        ]

    def _by_the_glossary(
        self, passage: Passage, use: TermUse, places: list[tuple[Span, set[str]]]
    ) -> list[Term]:
        """Add the tasks that need no model, and give the missing terms that are left."""
        terms = passage.sentence.terms
        missing = [term for term, span in zip(terms, use.spans) if not span]
        banned = [(place.span, {each.text for each in place.distances}) for place in use.banned]
        met = [span for span in use.spans if span] + use.forbidden
        others = [place for place in places if not overlaps(place[0], met)]
        for span, names in banned + others:
            is_banned = span in use.forbidden
            owners = [t for t in missing + list(terms) * is_banned if self._is_rival(t, names)]
            uses_of_it = sum(own == names for _, own in others)
            # A word that is merely listed, and is there more often, also stands for something else.
            if owners and (is_banned or uses_of_it <= sum(t.tgt == owners[0].tgt for t in terms)):
                passage.add(owners[0], span)
                missing = [term for term in missing if term is not owners[0]]
        # A line's own ban can only be meant for the one term of its own that it lacks.
        if len(missing) == 1 and missing[0].tgt not in self._rivals:
            banned = [place for place in banned if not self._has_task(passage, place[0])]
            for span, _ in banned:
                passage.add(missing[0], span)
            return [] if banned else missing
        return missing

    @staticmethod
    def _has_task(passage: Passage, span: Span) -> bool:
        return any(task.span == passage.view.raw_span(span) for task in passage.tasks)

    def _is_rival(self, term: Term, names: set[str]) -> bool:
        return not names.isdisjoint(self._rivals.get(term.tgt or "", ()))

    def _question(self, passage: Passage, term: Term) -> tuple[Question, int] | None:
        """What to ask the model, and where in the translation its sentence starts."""
        if not self._locator:
            return None
        source, target = passage.sentence.src or "", passage.view.text
        taken = [each.src_span for each in passage.sentence.terms if each.src_span]
        span = term.src_span or self._locator.source_of(source, term, taken)
        if not span:
            return None
        (start, end), own = sentence_around(source, target, span, self._languages)
        inside = span[0] - start, span[1] - start
        return Question(source[start:end], inside, target[slice(*own)], term), own[0]

    def _by_the_model(self, passage: Passage, use: TermUse, asked: list[_Asked]) -> list[_Asked]:
        """The occurrences with the best evidence choose first. Gives those that find no words."""
        while asked and self._locator:
            answers = []
            for question, offset, claims in asked:
                _update(question, offset, passage, use)
                answers.append(self._locator.locate(question, claims) if claims else None)
            found = [(answer.evidence, k, answer) for k, answer in enumerate(answers) if answer]
            if not found:
                break
            _, best, answer = max(found)
            question, offset, _ = asked.pop(best)
            _add_task(passage, question, answer, offset)
        return asked

    def _where_expected(self, unplaced: list[tuple[Passage, TermUse, *_Asked]]) -> None:
        """The last try, for a term that has no words at all yet."""
        asked = [(q, claims) for _, _, q, _, claims in unplaced if claims and not q.known]
        found = self._locator.expected(asked) if self._locator and asked else []
        answers = {id(question): answer for (question, _), answer in zip(asked, found)}
        for passage, use, question, offset, _ in unplaced:
            _update(question, offset, passage, use)
            answer = answers.get(id(question))
            if answer and not overlaps(answer.span, question.taken):
                _add_task(passage, question, answer, offset)
            else:
                _without_a_place(passage, use, question.term)


def _add_task(passage: Passage, question: Question, answer: Answer, offset: int) -> None:
    """`offset` is where the question's sentence starts in the translation."""

    def in_passage(span: Span) -> Span:
        return passage.view.raw_span((span[0] + offset, span[1] + offset))

    task = Task(question.term, in_passage(answer.span), question.source, question.span, True)
    task.wider = answer.wider and in_passage(answer.wider)
    passage.tasks.append(task)


def _update(question: Question, offset: int, passage: Passage, use: TermUse) -> None:
    """Tell a question which words have been given out so far."""
    view = passage.view
    given = [(task.term, view.span_of(task.span)) for task in passage.tasks]
    own = [place.span for place in use.places[wording(question.term)]]
    own += [span for term, span in given if term.tgt == question.term.tgt]
    taken = [(k, k + 1) for k in view.fixed] + [span for _, span in given]
    taken += [place.span for places in use.places.values() for place in places]
    question.taken = [(start - offset, end - offset) for start, end in taken]
    question.known = [view.text[start:end] for start, end in own]


def _without_a_place(passage: Passage, use: TermUse, term: Term) -> None:
    """A translator may have used a pronoun for a term that is there once already."""
    for_source = f" for '{term.src}'" if term.src else ""
    is_there = use.places[wording(term)] or any(t.term.tgt == term.tgt for t in passage.tasks)
    if is_there:
        passage.doubt = f"no place was found for one more '{term.tgt}'{for_source}"
    else:
        passage.problem = f"no place was found for '{term.tgt}'{for_source}"
