"""Which words of a given translation stand for a term of its source.

The model scores the translation with the term covered, and with each of its neighbours covered. A
word, or a part of a compound, belongs to whichever of them it misses most.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...checking.terms import spellings
from ...corpus.analysed import Analysed
from ...engines.engine import ScoringEngine, Source
from ...languages.language import Language
from ...languages.substitution.choices import rewrites
from ...languages.substitution.slot import MASCULINE, Slot, with_capitals_of
from ...likeness import likeness
from ...matching.forms import accepted_forms
from ...matching.overlap import overlaps
from ...records import Span, Term
from ..draft import COVER, Draft, fits
from ..line import replaced
from .association import associations

LEAST_EVIDENCE = 1.0  # nats, for a word to be taken for the term's translation
_PLAIN_EVIDENCE = 4.0  # nats; with less, the word must also translate the term out of context
_LEAST_TO_JOIN = 3.0  # nats, for a further word
_RIVALRY = 0.5  # the share of a neighbour's claim on a word that counts against the term's
_LIKENESS = 4.0  # nats, for a word that is spelt as the term or its source is
_SAME_WORD = 0.85  # of likeness
_NEIGHBOURHOOD = 3  # words, on each side
_MOST_SOURCE_WORDS = 60  # among which a term with no source is looked for
_LEAST_LEAD = 2.0  # nats, by which its likeliest source must lead the median
_LEAST_TO_CUT = 2.0  # nats, by which the parts of a compound must belong to different sources
# A term's log-probability in a word's place, plus how well that word translates it out of context.
_LEAST_EXPECTED = 1.0
_MOST_PLACES = 6  # at which that is asked
_SHORTEST_SHARED = 4  # letters that a term shares with the text beside its place
_JOINTS = frozenset("- ' ’ de d du des la l à au aux en of the no".split())
_BETWEEN_WORDS = re.compile(r" (?:[a-zà-ÿ]{1,4}[ '’])?")
_ARTICLES = frozenset({"a", "an", "the"})


@dataclass
class Question:
    """One occurrence of a term, in a sentence and its translation."""

    source: str
    span: Span  # in the source
    target: str
    term: Term
    taken: list[Span] = field(default_factory=list)  # words of the target that are other terms'
    known: list[str] = field(default_factory=list)  # words that stand for its other occurrences

    @property
    def term_source(self) -> str:
        """The term as the source has it."""
        return self.source[slice(*self.span)]


class Answer(NamedTuple):
    """A span of the target."""

    span: Span
    evidence: float  # in nats
    wider: Span | None = None  # with the next word, in case that cannot stand without these


class Claims(NamedTuple):
    """For each character of a translation, how much it misses the term, and its neighbours."""

    draft: Draft
    term: np.ndarray
    neighbours: list[np.ndarray]
    surprise: np.ndarray  # how unlikely it is, given the whole source

    def on(self, span: Span) -> tuple[float, float]:
        """The term's claim on a span, and the strongest of the others."""
        rivals = (float(each[slice(*span)].sum()) for each in self.neighbours)
        return float(self.term[slice(*span)].sum()), max([0.0, *rivals])


_Values = dict[int, tuple[Span, float]]  # for each word that is free, its span and its evidence


class Locator:
    """Asks one model."""

    def __init__(self, engine: ScoringEngine, languages: tuple[Language, Language]) -> None:
        self._engine, self._languages = engine, languages

    def claims(self, questions: Sequence[Question]) -> list[Claims | None]:
        """None for a sentence that is too long for the model."""
        words = self._source_words([question.source for question in questions])
        asked = [self._sources(question, own) for question, own in zip(questions, words)]
        pairs = list(dict.fromkeys((s, q.target) for q, own in zip(questions, asked) for s in own))
        outputs = {target: self._engine.output_of(target) for _, target in pairs}
        scored = self._engine.score([(source, outputs[target]) for source, target in pairs])
        scores = dict(zip(pairs, scored))
        found: list[Claims | None] = []
        for question, sources in zip(questions, asked):
            if not sources:
                found.append(None)
                continue
            whole, *covered = (scores[source, question.target] for source in sources)
            draft = Draft(outputs[question.target], self._engine.has_spaces)
            term, *neighbours = (draft.by_character(whole - each) for each in covered)
            found.append(Claims(draft, term, neighbours, draft.by_character(-whole)))
        return found

    def locate(self, question: Question, claims: Claims) -> Answer | None:
        """The likeliest words, outside those that are taken."""
        values = self._values(question, claims)
        # If a term has been found once, a place for it again must be as plain as that word is.
        least = _LIKENESS if question.known else LEAST_EVIDENCE
        anchors = [k for k in values if values[k][1] >= least]
        anchors.sort(key=lambda k: -values[k][1])
        for answer in self._answers(question, claims, values, anchors):
            pair = question.term_source, question.target[slice(*answer.span)]
            if answer.evidence >= _PLAIN_EVIDENCE or associations(self._engine, [pair])[0] > 0:
                return answer
        return None

    def expected(self, asked: Sequence[tuple[Question, Claims]]) -> list[Answer | None]:
        """For words that the model would never write: that in whose place it expects the term."""
        pairs, places = [], []
        for question, claims in asked:
            values, draft = self._values(question, claims), claims.draft
            free = [k for k, (span, _) in values.items() if claims.on(span)[1] < _LEAST_TO_JOIN]
            free.sort(key=lambda k: -claims.surprise[slice(*values[k][0])].sum())
            name, hinted = question.term.tgt or "", question.source
            if self._engine.copies_unknown_words:
                hinted = replaced(hinted, {question.span: name})
            places.append(
                (values, free[:_MOST_PLACES] if fits(self._engine, Source(hinted)) else [])
            )
            for k in places[-1][1]:
                before = draft.text[: draft.words[k].start]
                written = with_capitals_of(draft.spellings[k], name)
                pairs.append((Source(hinted), before + written, len(before)))
        outputs = [self._engine.output_of(text) for _, text, _ in pairs]
        scores = self._engine.score([(pair[0], output) for pair, output in zip(pairs, outputs)])
        likelihoods = (
            Draft(output, self._engine.has_spaces).by_character(own)[start:].sum()
            for output, own, (_, _, start) in zip(outputs, scores, pairs)
        )
        words = [
            (question.term_source, question.target[slice(*values[k][0])])
            for (question, _), (values, free) in zip(asked, places)
            for k in free
        ]
        strengths = iter(associations(self._engine, words))
        answers = []
        for (question, claims), (values, free) in zip(asked, places):
            fit = {k: next(likelihoods) + next(strengths) for k in free}
            anchors = sorted((k for k in free if fit[k] >= _LEAST_EXPECTED), key=lambda k: -fit[k])
            answers.append(next(self._answers(question, claims, values, anchors), None))
        return answers

    def _values(self, question: Question, claims: Claims) -> _Values:
        draft = claims.draft
        is_taken = {k for span in question.taken for k in range(*span)}
        return {
            k: (span, self._value(question, claims, span))
            for k, word in enumerate(draft.words)
            if self._is_content(draft.spellings[k])
            and not self._is_name(question, draft.spellings[_start_of_compound(draft, k)])
            if (span := self._own_part(claims, (word.start, word.end), is_taken))
        }

    def _answers(
        self, question: Question, claims: Claims, values: _Values, anchors: list[int]
    ) -> Iterator[Answer]:
        """The words around each anchor that is of the term's part of speech."""
        for anchor in anchors:
            chosen = [anchor]
            while (further := self._further_word(question, claims, values, chosen)) is not None:
                chosen.append(further)
            span = values[min(chosen)][0][0], values[max(chosen)][0][1]
            if self._would_only_add(question, [claims.draft.spellings[k] for k in chosen]):
                continue
            span = _with_shared_text(question, span)
            slot = Slot(question.target, *span, question.term.tgt or "", genders=MASCULINE)
            if rewrites(slot, self._languages[1], accepted_forms(slot.term, self._languages[1])):
                evidence = values[anchor][1]
                wider = (
                    _wider(question.target, values, span) if evidence >= LEAST_EVIDENCE else None
                )
                yield Answer(span, evidence, wider)

    def source_of(self, source: str, term: Term, taken: Sequence[Span]) -> Span | None:
        """The source's word, or two, from which the model would most readily write a term."""
        words = self._source_words([source])[0][:_MOST_SOURCE_WORDS]
        free = [word for word in words if not overlaps(word, taken)]
        spans = free + [(a, d) for (a, b), (c, d) in zip(free, free[1:]) if c - b <= 1]
        if len(free) < 2:
            return next(iter(free), None)
        output, names = self._engine.output_of(term.tgt or ""), _words_of([term.tgt or ""])
        texts = [source[start:end] for start, end in spans]
        scores = self._engine.score([(Source(text), output) for text in texts])
        fit = np.array([each.sum() for each in scores])
        fit += [_LIKENESS * likeness(text.lower(), names) for text in texts]
        return spans[int(fit.argmax())] if fit.max() - np.median(fit) >= _LEAST_LEAD else None

    def _source_words(self, sources: list[str]) -> list[list[Span]]:
        """The words of each source that carry meaning."""
        language = self._languages[0]
        analyser = language.analyser if language.is_named and language.has_analyser else "tokenized"
        text = Analysed.of(analyser, sources)
        return [
            [
                (start, end)
                for start, end, form in text.line_tokens(line)
                if text.surfaces[form][0].isalnum()
                if text.surfaces[form].lower() not in language.function_words
            ]
            for line in range(len(sources))
        ]

    def _sources(self, question: Question, words: list[Span]) -> list[Source]:
        """The source; the same with the term covered; and with each neighbour covered."""
        source, (start, end) = question.source, question.span
        before = [word for word in words if word[1] <= start][-1:]
        after = [word for word in words if word[0] >= end][:1]
        gaps = [source[word[1] : start] for word in before], [source[end : w[0]] for w in after]
        near = [
            word
            for word, gap in zip(before + after, gaps[0] + gaps[1])
            if len(gap.split()) < _NEIGHBOURHOOD
        ]
        covered = (replaced(source, {span: COVER}) for span in (question.span, *near))
        sources = [Source(text) for text in (source, *covered)]
        is_short = all(fits(self._engine, each, question.target) for each in sources)
        return sources if is_short else []

    def _is_content(self, word: str) -> bool:
        listed = self._languages[1].function_words
        is_listed = word.lower() in listed or f"{word.lower()}'" in listed
        return any(map(str.isalpha, word)) and not is_listed

    def _is_name(self, question: Question, word: str) -> bool:
        """A name never gives way to an ordinary word, unless it is that word's source."""
        morphology, term = self._languages[1].morphology, question.term.tgt or ""
        if morphology.capitalises_nouns or not word.istitle() or not term.islower():
            return False
        is_copied = likeness(word.lower(), _words_of([term, question.term_source]))
        has_dictionary = morphology.is_common_word(next(iter(self._languages[1].listed_words), ""))
        return has_dictionary and not is_copied and not morphology.is_common_word(word.lower())

    def _would_only_add(self, question: Question, words: list[str]) -> bool:
        """As `Edo period` would in `the Heian period`, where what is wrong has not been found."""
        own = _words_of([question.term.tgt or ""]) - self._languages[1].function_words - _JOINTS
        return self._languages[1].has_spaces and _words_of(words) < own

    def _own_part(self, claims: Claims, word: Span, is_taken: set[int]) -> Span | None:
        """The word, without a part that is another term's or that translates a neighbour."""
        start, end = word
        free = [k for k in range(start, end) if k not in is_taken]
        if len(free) < end - start:
            text = claims.draft.text[free[0] : free[-1] + 1].lower() if free else ""
            is_one_part = free and free[-1] + 1 - free[0] == len(free)
            is_word = is_one_part and len(text) > 3 and self._languages[1].has_compounds
            return (free[0], free[-1] + 1) if is_word else None
        best, lead = word, 0.0
        for joint in self._languages[1].morphology.joints(claims.draft.text[start:end]):
            parts = (start, start + joint), (start + joint, end)
            for own, other in (parts, parts[::-1]):
                (ours, theirs), (on_other, rival) = claims.on(own), claims.on(other)
                margin = (ours - theirs + rival - on_other) / 2 if rival > _LEAST_TO_CUT else 0.0
                if margin > max(lead, _LEAST_TO_CUT):
                    best, lead = own, margin
        return best

    def _value(self, question: Question, claims: Claims, span: Span) -> float:
        ours, theirs = claims.on(span)
        names = _words_of([*spellings(question.term), question.term_source])
        names |= _words_of(question.known)
        word = claims.draft.text[slice(*span)].lower()
        return ours - _RIVALRY * theirs + _LIKENESS * likeness(word, names)

    def _most_words(self, question: Question) -> int:
        """As many as the term has on either side, if it is not one that the language compounds."""
        sides = (question.term_source, question.term.tgt or "")
        counts = [
            len(_words_of([text]) - language.function_words) if language.has_spaces else len(text)
            for text, language in zip(sides, self._languages)
        ]
        return max(counts)

    def _further_word(
        self, question: Question, claims: Claims, values: _Values, chosen: list[int]
    ) -> int | None:
        """A word beside the chosen ones that belongs to the term too."""
        draft, names = claims.draft, _words_of(spellings(question.term))

        def is_in_term(k: int) -> bool:
            return likeness(draft.spellings[k].lower(), names) >= _SAME_WORD

        # A verb with its object, as `take the tonsure`, stands for another such phrase.
        joints = _JOINTS | _ARTICLES if "the" in names else _JOINTS
        room = self._most_words(question) - len(chosen)
        # If all so far are the term's own words, the word that is to go is still to be found.
        is_unfinished = room > 0 and all(map(is_in_term, chosen))
        best, best_value = None, 0.0
        for edge, step in ((min(chosen), -1), (max(chosen), 1)):
            k = edge + step
            while 0 <= k < len(draft.words) and draft.spellings[k].lower() in joints:
                k += step
            if k not in values or not self._may_join(draft, values, *sorted((k, edge))):
                continue
            ours, theirs = claims.on(values[k][0])
            if is_in_term(k) and not any(draft.spellings[k] == draft.spellings[j] for j in chosen):
                return k
            if room > 0:
                value = min(ours - theirs, ours - LEAST_EVIDENCE * (not is_unfinished))
            elif room == 0 and (abs(k - edge) > 1 or not self._languages[1].has_compounds):
                value = ours - max(theirs, _LEAST_TO_JOIN)
            else:
                continue
            if value > best_value:
                best, best_value = k, value
        return best

    def _may_join(self, draft: Draft, values: _Values, first: int, second: int) -> bool:
        """Not across the kept part of a compound; nor, in German, a noun with the verb after it."""
        ends_whole = values[first][0][1] == draft.words[first].end
        starts_whole = values[second][0][0] == draft.words[second].start
        is_after_noun = draft.spellings[first][0].isupper() and draft.spellings[second].islower()
        has_noun_capitals = self._languages[1].morphology.capitalises_nouns
        return ends_whole and starts_whole and not (has_noun_capitals and is_after_noun)


def _start_of_compound(draft: Draft, k: int) -> int:
    """The first of the words that hyphens join to this one: the `Tenryu` of `Tenryu-ji`."""
    while k > 1 and draft.text[draft.words[k - 2].end : draft.words[k].start] == "-":
        k -= 2
    return k


def _with_shared_text(question: Question, span: Span) -> Span:
    """The span with the text beside it that the term repeats: `Daten` before `Datensammler`."""
    text, term = question.target.lower(), (question.term.tgt or "").lower()
    start, end = span
    if len(text) != len(question.target):
        return span
    for size in range(_SHORTEST_SHARED, len(term)):
        before, after = (span[0] - size, span[0]), (span[1], span[1] + size)
        # Inside a compound, a few letters may be the same by chance.
        is_long = size > _SHORTEST_SHARED
        opens_a_word = not text[: before[0]][-1:].isalpha()
        if text[: span[0]].endswith(term[:size]) and (is_long or opens_a_word):
            start = start if overlaps(before, question.taken) else before[0]
        ends_a_word = not text[after[1] : after[1] + 1].isalpha()
        if text[span[1] :].startswith(term[-size:]) and ends_a_word:
            end = end if overlaps(after, question.taken) else after[1]
    return start, end


def _wider(target: str, values: _Values, span: Span) -> Span | None:
    """The span up to the next free word, if at most a small word lies between."""
    following = min((own for own, _ in values.values() if own[0] >= span[1]), default=None)
    if following and _BETWEEN_WORDS.fullmatch(target, span[1], following[0]):
        return span[0], following[1]
    return None


def _words_of(texts: Sequence[str]) -> set[str]:
    spaced = " ".join(texts).lower().translate(str.maketrans("-'’", "   "))
    return set(spaced.split())
