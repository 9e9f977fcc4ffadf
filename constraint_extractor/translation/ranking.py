"""Choosing among a line's candidates, by one linear score."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

import numpy as np

from ..checking.terms import wording
from ..engines.engine import Engine, Output, ScoringEngine, Source
from ..languages.agreement import clashes
from ..languages.language import Language
from ..records import Span
from ..search.weights import RANKER_WEIGHTS, Features
from .candidates import Proposals
from .repairs import Repair, Replacement
from .verdicts import Verdict

_SEAM = re.compile(r"\w- |\b(\w+) \1\b|\b(\w{4,40})\w{0,2} \2\w{0,2}\b", re.IGNORECASE)
_WORD_BEFORE = re.compile(r"\b(\w+)[ '’]$")
_LONGEST_ARTICLE = 12  # characters
_SHORTEST_STEM, _LONGEST_ENDING = 4, 2  # letters


@dataclass
class Candidate:
    """A translation that has been judged."""

    output: Output
    verdict: Verdict
    scores: dict[Source, np.ndarray] = field(default_factory=dict)  # of its tokens, by source


class Ranker:
    """Ranks the candidates that are equally free of faults."""

    def __init__(self, engine: Engine, language: Language) -> None:
        self._engine, self._language = engine, language
        self.weights = RANKER_WEIGHTS

    def ranked(self, lists: Sequence[tuple[Proposals, list[Candidate]]]) -> list[list[Candidate]]:
        """Each list, the best first. An output gets the token scores of the true source."""
        self._score(lists)
        return [self.in_order(own, self.features(proposals, own)) for proposals, own in lists]

    def in_order(self, candidates: list[Candidate], features: list[Features]) -> list[Candidate]:
        """The candidates by their scores, which are divided by a length that they all share."""
        length = max((len(each.output.tokens) for each in candidates), default=0) + 1
        for candidate, values in zip(candidates, features):
            score = float(np.dot(self.weights, values)) / length
            candidate.output = replace(candidate.output, score=score)
        return sorted(candidates, key=lambda candidate: -candidate.output.score)

    def _score(self, lists: Sequence[tuple[Proposals, list[Candidate]]]) -> None:
        if not isinstance(self._engine, ScoringEngine):
            return
        unscored = [
            (candidate, source)
            for proposals, candidates in lists
            for candidate in candidates
            for source in (proposals.source, proposals.hinted if len(candidates) > 1 else None)
            if source and source not in candidate.scores
        ]
        pairs = [(source, candidate.output) for candidate, source in unscored]
        for (candidate, source), scores in zip(unscored, self._engine.score(pairs)):
            candidate.scores[source] = scores
        for proposals, candidates in lists:
            for each in candidates:
                token_scores = each.scores[proposals.source].tolist()
                each.output = replace(each.output, token_scores=token_scores)

    def features(self, proposals: Proposals, candidates: list[Candidate]) -> list[Features]:
        """Those of each candidate."""
        repair, draft = proposals.repair, proposals.repair.draft
        going = {word for run in repair.replaced_words for word in run}
        own = self._stems(word for k, word in enumerate(draft.spellings) if k in going)
        kept = self._stems(word for k, word in enumerate(draft.spellings) if k not in going)
        expected_length = len(repair.edited(repair.names))
        tokens_per_character = len(draft.output.tokens or draft.words) / (len(draft.text) + 1)
        found = []
        for candidate in candidates:
            text, scores = candidate.output.text, candidate.scores
            model = float(scores[proposals.source].sum()) if proposals.source in scores else 0.0
            rest = _outside_terms(candidate).lower()
            keeps_own_words = bool(own) and all(rest.count(stem) > kept[stem] for stem in own)
            shortfall = max(expected_length - len(text), 0) * tokens_per_character
            features = Features(
                model=model,
                hinted=float(scores[proposals.hinted].sum())
                if proposals.hinted in scores
                else model,
                shorter=shortfall,
                lost_words=_lacking(kept, text.lower()),
                blemishes=_blemishes(candidate, repair, self._language) + keeps_own_words,
            )
            found.append(features)
        return found

    def _stems(self, words: Iterable[str]) -> Counter[str]:
        """The content words in lower case, without what may be their endings."""
        return Counter(
            word[: max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM)]
            for word in map(str.lower, words)
            if word[0].isalnum() and word not in self._language.function_words
        )


def _lacking(stems: Counter[str], text: str) -> int:
    """How many of the stems the text does not have, even inside a compound."""
    return sum(max(count - text.count(stem), 0) for stem, count in stems.items())


def _outside_terms(candidate: Candidate) -> str:
    text = candidate.output.text
    for start, end in filter(None, candidate.verdict.use.spans):
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _blemishes(candidate: Candidate, repair: Repair, language: Language) -> int:
    """The marks of a forced term that the draft does not have, which a model hardly minds."""
    text, draft, use = candidate.output.text, repair.draft.text, candidate.verdict.use
    small_start = draft[:1].isupper() and text[:1].islower()
    seams = len(_SEAM.findall(text)) - len(_SEAM.findall(draft))
    open_brackets = abs(text.count("(") - text.count(")")) - abs(
        draft.count("(") - draft.count(")")
    )
    doubled_terms = use.doubled(repair.line.sentence.terms, repair.verdict.use)
    wrong_forms = sum(_is_in_wrong_form(each, candidate, draft) for each in repair.replacements)
    wrong_articles = sum(_has_wrong_article(text, span, language) for span in use.spans if span)
    of_terms = doubled_terms + wrong_forms + wrong_articles
    return small_start + max(seams, 0) + max(open_brackets, 0) + of_terms


def _has_wrong_article(text: str, span: Span, language: Language) -> bool:
    article = _WORD_BEFORE.search(text, max(span[0] - _LONGEST_ARTICLE, 0), span[0])
    is_whole = not text[span[1] : span[1] + 1].isalpha() and not text.startswith("-", span[1])
    return bool(article and is_whole and clashes(article[1], text[span[0] : span[1]], language))


def _is_cased(character: str) -> bool:
    return character.lower() != character.upper()


def _is_in_wrong_form(replacement: Replacement, candidate: Candidate, draft: str) -> bool:
    """Whether a term is a singular for a plural, or has grown into a new word: `Wortlaut`."""
    text, name = candidate.output.text, (replacement.term.tgt or "").lower()
    for place in candidate.verdict.use.places.get(wording(replacement.term), ()):
        start, end = place.span
        rest = "".join(takewhile(_is_cased, text[end:])).lower()
        if not rest and not (replacement.plurals and text[start:end].lower() == name):
            return False
        if rest and rest[1:] in draft.lower():
            return False
    return bool(replacement.words) and replacement.term.dictionary_form
