"""Which sentence of a line gets a term whose place in the source is not known."""

from collections.abc import Sequence

import numpy as np

from ..checking.terms import term_uses
from ..engines.engine import Engine, ScoringEngine, Source
from ..languages.language import Language
from ..likeness import likeness
from ..records import Sentence, Term
from .draft import fits

_CERTAIN = 1000.0  # nats, for a sentence whose translation has the term already
_LIKENESS_BONUS = 10.0  # nats, for each word of the term that is spelt as one of the sentence's


def share_out(
    engine: Engine,
    terms: Sequence[Term],
    pairs: Sequence[tuple[str, str]],
    language: Language,
    ordered: bool,
) -> list[int]:
    """For each term, the index of one of the (source, translation) pairs.

    It is one whose translation has the term, or else that from which the engine would most likely
    write it.
    """
    sentence = Sentence(None, None, tuple(terms))
    uses = term_uses([sentence] * len(pairs), [text for _, text in pairs], language)
    is_there = np.array([[span is not None for span in use.spans] for use in uses]).T
    fit = np.zeros(is_there.shape)  # (terms, sentences)
    listings: dict[Term, list[int]] = {}
    for k, term in enumerate(terms):
        listings.setdefault(term, []).append(k)
    for term, rows in listings.items():
        # The listings of one term take the sentences that have it in turn.
        holders = np.repeat(np.arange(len(pairs)), is_there[rows].sum(axis=0))
        if len(holders) < len(rows):
            fit[rows] = _likelihoods(engine, term, pairs)
        for row, holder in zip(rows, holders):
            fit[row, holders if ordered else holder] += _CERTAIN
    return _in_order(fit) if ordered else fit.argmax(axis=1).tolist()


def _likelihoods(engine: Engine, term: Term, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    """(sentences) how readily the engine would begin each translation with the term."""
    words = (term.tgt or "").lower().split()
    texts = (" ".join(pair).lower().split() for pair in pairs)
    fit = _LIKENESS_BONUS * np.array(
        [sum(likeness(word, text) for word in words) for text in texts]
    )
    sources = [Source(source) for source, _ in pairs]
    if isinstance(engine, ScoringEngine) and all(fits(engine, source) for source in sources):
        output = engine.output_of(term.tgt or "")
        fit += [scores[:-1].sum() for scores in engine.score([(each, output) for each in sources])]
    return fit


def _in_order(fit: np.ndarray) -> list[int]:
    """The sentences with the best total fit, of those in which no term precedes an earlier one."""
    totals = fit.copy()
    for k in range(1, len(totals)):
        totals[k] += np.maximum.accumulate(totals[k - 1])
    chosen = [len(fit[0]) - 1]
    for row in totals[::-1]:
        chosen.append(int(row[: chosen[-1] + 1].argmax()))
    return chosen[:0:-1]
