"""The model as a dictionary: whether some words translate a term when neither has any context."""

from collections.abc import Sequence

from ...engines.engine import ScoringEngine, Source
from ..draft import COVER


def associations(engine: ScoringEngine, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """For each source term and words, how much likelier the term alone makes them, in nats."""
    asked = list(dict.fromkeys((text, words) for term, words in pairs for text in (term, COVER)))
    found = engine.score([(Source(text), engine.output_of(words)) for text, words in asked])
    # The last token ends the sentence, which says nothing about the words.
    scores = {pair: float(tokens[:-1].sum()) for pair, tokens in zip(asked, found)}
    return [scores[term, words] - scores[COVER, words] for term, words in pairs]
