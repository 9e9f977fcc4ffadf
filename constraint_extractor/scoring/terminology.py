"""How a translation treats its terms, by the Matcher: whether they are there, and how steadily."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, reduce
from math import comb
from operator import or_

import numpy as np

from ..checking.terms import Phrase, Place, Wording, find_places, wording
from ..languages.language import Language
from ..matching.folding import fold
from ..matching.matcher import Matcher
from ..records import Sentence
from .metric import Metric
from .texts import Texts

_FORBIDDEN = ""  # stands for any forbidden translation; a listed one is never empty


class TermAccuracy(Metric):
    """Each occurrence of a term needs a span of its own."""

    name, title = "term_accuracy", "Term accuracy"
    meaning = (
        "The share of the terms that the output has, each occurrence in a place of its own. "
        "A glossary's term may be inflected."
    )

    @classmethod
    def lacks(cls, test: Texts) -> str:
        """It needs terms, and no reference."""
        return "--terms, or --glossary and --src" if test.constraints is None else ""

    def statistics(self, outputs: Sequence[str]) -> np.ndarray:
        """The terms that have a span, and all terms."""
        rows = []
        for sentence, use in zip(self.test.constraints or (), self.test.term_uses(outputs)):
            terms = sum(bool(term.tgt) for term in sentence.terms)
            rows.append((sum(span is not None for span in use.spans), terms))
        return np.array(rows)

    @property
    def signature(self) -> str:
        """The language whose forms count."""
        return f"lang:{self.language.tag}"


class ForbiddenTerms(TermAccuracy):
    """A forbidden phrase does not count inside a longer term that the sentence needs."""

    name, title = "forbidden_terms", "Forbidden terms used"
    meaning = "How many times the output uses a translation that is forbidden for its sentence."
    lower_is_better = is_count = True

    def statistics(self, outputs: Sequence[str]) -> np.ndarray:
        """The uses of banned phrases, and the bans."""
        pairs = zip(self.test.constraints or (), self.test.term_uses(outputs))
        return np.array([(len(use.forbidden), len(sentence.banned)) for sentence, use in pairs])


class OverusedTerms(TermAccuracy):
    """A term that no reference has may be written as often as the source has it."""

    name, title = "overused_terms", "Overused terms"
    meaning = (
        "How many more times the output writes its terms than the reference does. For a term "
        "that the reference lacks, the source's count is the limit."
    )
    lower_is_better = is_count = True

    def statistics(self, outputs: Sequence[str]) -> np.ndarray:
        """The surplus, and the number of terms."""
        pairs = zip(self.test.term_uses(outputs), allowed_counts(self.test))
        return np.array([((use.counts - most).total(), len(use.spans)) for use, most in pairs])

    @property
    def signature(self) -> str:
        """The same, and what sets the limit."""
        return f"{super().signature}|against:{'reference' if self.test.references else 'source'}"


def allowed_counts(test: Texts) -> list[Counter[Wording]]:
    """For each sentence, how often each term may be written before it is overused."""
    sentences = test.constraints or [Sentence(None, None)] * len(test)
    references = [test.term_uses(lines) for lines in test.references]
    allowed = []
    for sentence, *uses in zip(sentences, *references):
        in_source = Counter(map(wording, sentence.terms))
        in_references = reduce(or_, (use.counts for use in uses), Counter[Wording]())
        allowed.append(Counter({term: in_references[term] or n for term, n in in_source.items()}))
    return allowed


class GlossaryConsistency(Metric):
    """A sentence's translation of a term is the longest of the glossary's that it holds.

    A forbidden one agrees with nothing. Two sentences that both hold none are not compared.
    """

    name, title = "glossary_consistency", "Glossary consistency"
    meaning = (
        "Of the pairs of sentences in one document that share a source term, the share that use "
        "the same one of its listed translations."
    )

    @classmethod
    def lacks(cls, test: Texts) -> str:
        """It needs a glossary, and no reference."""
        return "" if test.glossary and test.sources is not None else "--glossary and --src"

    def statistics(self, outputs: Sequence[str]) -> np.ndarray:
        """For each term that recurs in a document: the pairs that agree, and all pairs."""
        wanted: list[set[Phrase]] = [set() for _ in outputs]
        for term, lines in self._recurring:
            for line in lines:
                wanted[line].update(self._translations[term])
        places = find_places(wanted, outputs, self.language, self.test.analysers[1])
        longest_first = [_by_length(own) for own in places]
        rows = []
        for term, lines in self._recurring:
            listed = self._translations[term]
            used = Counter(
                next((listed[phrase] for phrase in longest_first[line] if phrase in listed), None)
                for line in lines
            )
            pairs = comb(len(lines), 2) - comb(used.pop(None, 0), 2)
            used.pop(_FORBIDDEN, 0)
            rows.append((sum(comb(count, 2) for count in used.values()), pairs))
        return np.array(rows or [(0, 0)])

    @cached_property
    def _translations(self) -> dict[str, dict[Phrase, str]]:
        """For each source term, the translation that each spelling stands for."""
        assert self.test.glossary
        translations: defaultdict[str, dict[Phrase, str]] = defaultdict(dict)
        entries = (e for e in self.test.glossary.entries if e.src and e.tgt and not e.rejected)
        for entry in sorted(entries, key=lambda entry: entry.banned):  # a ban has the last word
            for text in (entry.tgt, *entry.variants):
                meaning = _FORBIDDEN if entry.banned else fold(entry.tgt) or entry.tgt
                translations[entry.src][Phrase(text, dictionary_form=True)] = meaning
        return translations

    @cached_property
    def _recurring(self) -> list[tuple[str, set[int]]]:
        """Each source term with its lines in one document, where it has several."""
        test = self.test
        assert test.glossary and test.sources is not None
        language = Language.of(test.glossary.src_lang)
        matcher = Matcher(self._translations, language)
        lines: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        for line, _, _, number in matcher.find(test.analysed_sources).rows():
            document = test.documents[line] if test.documents else ""
            lines[document, matcher.terms[number]].add(line)
        return [(term, own) for (_, term), own in lines.items() if len(own) > 1]


def _by_length(places: list[Place]) -> list[Phrase]:
    """The different phrases at these places, the longest first."""
    phrases = dict.fromkeys(phrase for place in places for phrase in place.nearest)
    return sorted(phrases, key=lambda phrase: -len(phrase.text))
