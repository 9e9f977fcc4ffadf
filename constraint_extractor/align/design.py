"""The choices that an aligner is trained with, and that it must keep when it is stored."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Design:
    """A stored aligner records its revision, and aligns by that revision's design."""

    stems_lemmas: bool  # words are known by `Forms.lemma_stem`, and not by `Forms.stem`
    cuts_at_sentences: bool  # a long pair is cut between its sentences, not along its diagonal
    prior_links: float  # each word is smoothed with this many links to the unigram distribution
    null_odds: float  # how likely NULL is for an average word, against a link by chance
    jumps_to_end: bool  # a last jump leads to the end of the other side
    fertility_penalty: float  # on a link to a token that other words have taken; 0 for none


DESIGNS = {
    1: Design(
        stems_lemmas=False,
        cuts_at_sentences=False,
        prior_links=3.0,
        null_odds=0.7,
        jumps_to_end=False,
        fertility_penalty=0.0,
    ),
    2: Design(
        stems_lemmas=True,
        cuts_at_sentences=True,
        prior_links=10.0,
        null_odds=0.4,
        jumps_to_end=True,
        fertility_penalty=4.0,
    ),
}
LATEST_REVISION = max(DESIGNS)
