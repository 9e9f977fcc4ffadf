"""Exact-span precision, recall and F1 of terms."""

from collections.abc import Iterable

from ..errors import InputError
from ..formats.files import in_step
from ..records import Sentence
from .counts import Counts


def score_terms(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> dict[str, Counts]:
    """The counts for "src", "tgt" and "pair"."""
    totals = {"src": Counts(), "tgt": Counts(), "pair": Counts()}
    sentences = in_step(("the gold", gold), ("the prediction", predicted))
    for line, (true, found) in enumerate(sentences, 1):
        if _differ(true.src, found.src) or _differ(true.tgt, found.tgt):
            raise InputError("the gold and the prediction are about different sentences", line=line)
        found_spans, true_spans = _spans(found), _spans(true)
        for kind in totals:
            totals[kind] += Counts.of(found_spans[kind], true_spans[kind])
    return totals


def _differ(text: str | None, other: str | None) -> bool:
    return text is not None and other is not None and text != other


def _spans(sentence: Sentence) -> dict[str, set[object]]:
    pairs = [(term.src_span, term.tgt_span) for term in sentence.terms]
    return {
        "src": {src for src, _ in pairs if src},
        "tgt": {tgt for _, tgt in pairs if tgt},
        "pair": {(src, tgt) for src, tgt in pairs if src and tgt},
    }
