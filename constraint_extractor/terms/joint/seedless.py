"""Stand-ins for labelled terms, for a corpus that comes with none."""

import numpy as np

from ...align.links import Links
from ...corpus.forms import SHAPES
from ...languages.tokens import UNIVERSAL
from ..spans import TermSpans, pair_up
from .candidates import Candidates
from .extractor import pick, sigmoid
from .features import Features
from .proposer import MAX_SPAN
from .tokens import NOMINAL, Tokens

_NO_HEAD = [UNIVERSAL.index(name) for name in ("ADJ", "NUM", "SYM")]
_DIGITS, _KATAKANA = SHAPES.index("digit"), SHAPES.index("katakana")
_BAR = 5.5  # this and the weights below are set by hand, on dev


def aligned_compounds(src: Tokens, tgt: Tokens, links: Links) -> TermSpans:
    """Whole runs of nominal words that are linked to each other."""
    spans = _runs(src), _runs(tgt)
    rows = pair_up(*spans, links)
    i, j = rows[(rows >= 0).all(axis=1)].T
    return TermSpans(spans[0][i], spans[1][j], np.ones(len(i)))


def _runs(tokens: Tokens) -> np.ndarray:
    nominal = tokens.role == NOMINAL
    joined = np.r_[False, nominal[1:] & nominal[:-1], False]
    joined[tokens.bounds] = False
    runs = np.c_[np.flatnonzero(nominal & ~joined[:-1]), np.flatnonzero(nominal & ~joined[1:]) + 1]
    return runs[(np.diff(runs)[:, 0] <= MAX_SPAN) & ~np.isin(tokens.pos[runs[:, 1] - 1], _NO_HEAD)]


def presumed_terms(found: Candidates, features: Features) -> TermSpans:
    """The pairs that are sure translations of each other, and more than everyday words."""

    def both(name: str) -> np.ndarray:
        return np.stack([features[f"{name} (src)"], features[f"{name} (tgt)"]])

    spelt_alike = np.minimum(features["sound: src covered"], features["sound: tgt covered"])
    borrowed = features["sound: consonants"] * (both("span: first shape") == _KATAKANA).any(axis=0)
    sure = (
        2 * found.consistency
        + 1.5 * features["corpus: Dice"]
        + 2.4 * features["corpus: pair preferred"]
    )
    sure += 2.5 * np.maximum(spelt_alike, borrowed)
    rarity = both("corpus: rarest word").min(axis=0) - found.tokens[0].rarity.mean()
    special = 0.5 * both("layout: capitalised").max(axis=0) + 0.15 * np.clip(rarity, -5, 3)
    special += 0.5 * (both("span: tokens").min(axis=0) > 1) + 0.5 * (
        features["layout: pair heading"] > 0
    )
    whole = 0.5 * both("termhood: free").min(axis=0) + 0.1 * np.minimum(both("span: logit"), 0).sum(
        axis=0
    )
    numeric = (both("span: first shape") == _DIGITS).any(axis=0)
    unlikely = (
        2.8 * numeric
        + 0.9 * (both("span: tokens").max(axis=0) > 3)
        + 0.4 * both("span: non-nominals").max(axis=0)
    )
    return pick(found, sigmoid(sure + special + whole - unlikely - _BAR), 0.5)
