"""Translating a masked text a sentence at a time.

Most models were trained on single sentences, and leave some out when they are given several. The
tags of those would have nothing to go around.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ..records import Span
from .beam import Hypothesis
from .draft import Draft
from .line import Line
from .masked import Masked, trimmed
from .reviser import Reviser

_SENTENCE_END = re.compile(r"""(\w{0,30})([.!?]["'”’»)\]]?\s|[。！？][」』）]?)""")
_LONGEST_ABBREVIATION = 3  # letters, as in `Mrs.`


class Part(NamedTuple):
    """A sentence of a masked text, with its translation."""

    span: Span
    line: Line
    draft: Draft


@dataclass(frozen=True)
class Passage:
    """The translation of a masked text."""

    parts: Sequence[Part]

    @cached_property
    def draft(self) -> Draft:
        """The parts' translations as one."""
        drafts = [part.draft for part in self.parts]
        vocabulary = drafts[0].vocabulary
        tokens = [token for draft in drafts for token in draft.hypothesis.tokens]
        scores = [score for draft in drafts for score in draft.hypothesis.token_scores]
        mean = sum(draft.hypothesis.score for draft in drafts) / len(drafts)
        text = self._joint.join(draft.text for draft in drafts)
        return Draft(Hypothesis(tokens, scores, mean), text, vocabulary)

    @cached_property
    def places(self) -> list[tuple[range, slice]]:
        """Each part's words and tokens in `draft`."""
        places, start, token = [], 0, 0
        for part in self.parts:
            end, last = start + len(part.draft.text), token + len(part.draft.hypothesis.tokens)
            places.append((self.draft.words_in((start, end)), slice(token, last)))
            start, token = end + len(self._joint), last
        return places

    @property
    def _joint(self) -> str:
        return " " if self.parts[0].draft.vocabulary.spaced else ""


def translate_passages(
    reviser: Reviser, jobs: Sequence[tuple[Line, Masked]]
) -> list[list[Passage]]:
    """Each text's translations that meet its terms, best first.

    A text is translated whole if its sentences together do not meet them: a term may not say
    which sentence it belongs to.
    """
    spans = [_sentences(masked) for _, masked in jobs]
    sentences = [
        [line.part(span, reviser.backend) for span in each] if len(each) > 1 else [line]
        for (line, _), each in zip(jobs, spans)
    ]
    found = iter(reviser.translate([line for lines in sentences for line in lines]))
    results = []
    for (whole, _), each, lines in zip(jobs, spans, sentences):
        passages = _passages(each, lines, [next(found) for _ in lines])
        results.append([p for p in passages if whole.terms.are_met(p.draft.text)])
    failed = [k for k, passages in enumerate(results) if not passages and len(spans[k]) > 1]
    for k, drafts in zip(failed, reviser.translate([jobs[k][0] for k in failed])):
        results[k] = [whole_passage(jobs[k][0], draft) for draft in drafts]
    return results


def whole_passage(line: Line, draft: Draft) -> Passage:
    """A translation that was made in one piece."""
    return Passage([Part((0, len(line.text or "")), line, draft)])


def _passages(spans: list[Span], lines: list[Line], found: list[list[Draft]]) -> list[Passage]:
    """The n-th passage has each sentence's n-th translation, or its last."""
    if not all(found):
        return []
    passages = []
    for n in range(max(map(len, found))):
        drafts = [each[min(n, len(each) - 1)] for each in found]
        passages.append(Passage(list(map(Part, spans, lines, drafts))))
    return passages


def _sentences(masked: Masked) -> list[Span]:
    """The masked text cut after its sentences, and at the breaks that seem to end one."""
    text = masked.sentence.src or ""
    stand_ins = {stand_in.name for stand_in in masked.stand_ins}
    cuts = set(masked.block_edges)
    for match in _SENTENCE_END.finditer(text):
        word, mark = match[1], match[2][0]
        is_short = len(word) == 1 or (len(word) <= _LONGEST_ABBREVIATION and not word.islower())
        if mark != "." or not (is_short or word.isdigit()) or word in stand_ins:
            cuts.add(match.end())
    cuts.update(masked.line_breaks)
    cuts = {cut for cut in cuts if cut in masked.block_edges or not text[cut : cut + 1].islower()}
    terms = [term.src_span for term in masked.sentence.terms if term.src_span]
    kept = (cut for cut in cuts if cut < len(text) and not any(a < cut < b for a, b in terms))
    spans = [trimmed(text, span) for span in pairwise(sorted({0, len(text), *kept}))]
    return _with_letters(text, spans)


def _with_letters(text: str, spans: list[Span]) -> list[Span]:
    """A span without a letter is joined to the one before it, or else to the next."""
    joined: list[Span] = []
    last_has_letters = True
    for start, end in spans:
        has_letters = any(map(str.isalpha, text[start:end]))
        if joined and not (has_letters and last_has_letters):
            joined[-1] = joined[-1][0], max(end if start < end else 0, joined[-1][1])
            last_has_letters |= has_letters
        else:
            joined.append((start, end))
            last_has_letters = has_letters
    return joined
