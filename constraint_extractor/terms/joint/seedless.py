"""Stand-ins for labelled terms, for a corpus that comes with none."""

import numpy as np

from ...align.links import Links
from ...corpus.forms import SHAPES
from ...corpus.tokens import UNIVERSAL
from ..finds import Finds, pair_up
from .candidates import Candidates
from .extractor import pick, sigmoid
from .features import Features
from .proposer import MAX_SPAN
from .tokens import NOMINAL, Tokens

_NO_HEAD = [UNIVERSAL.index(name) for name in ("ADJ", "NUM", "SYM")]
_DIGITS = SHAPES.index("digit")


def aligned_compounds(src: Tokens, tgt: Tokens, links: Links) -> Finds:
    """Whole runs of nominal words that are linked to each other."""
    spans = _runs(src), _runs(tgt)
    rows = pair_up(*spans, links)
    i, j = rows[(rows >= 0).all(axis=1)].T
    return Finds(spans[0][i], spans[1][j], np.ones(len(i)))


def _runs(tokens: Tokens) -> np.ndarray:
    nominal = tokens.role == NOMINAL
    joined = np.r_[False, nominal[1:] & nominal[:-1], False]
    joined[tokens.bounds] = False
    runs = np.c_[np.flatnonzero(nominal & ~joined[:-1]), np.flatnonzero(nominal & ~joined[1:]) + 1]
    return runs[(np.diff(runs)[:, 0] <= MAX_SPAN) & ~np.isin(tokens.pos[runs[:, 1] - 1], _NO_HEAD)]


def presumed_terms(found: Candidates, features: Features) -> Finds:
    """The pairs that are sure translations of each other, and more than everyday words."""

    def both(name: str) -> np.ndarray:
        return np.stack([features[f"{name} (src)"], features[f"{name} (tgt)"]])

    sounds = np.minimum(features["sound: src covered"], features["sound: tgt covered"])
    alike = np.maximum(sounds, features["sound: consonants"]) > 0.4
    repeated = np.minimum(features["corpus: pair preferred"], 0.8)
    sure = 4 * found.consistency + 3 * features["corpus: Dice"] + repeated + alike
    named = np.minimum(both("span: capitals").max(axis=0), 0.5) * 2
    compound = both("span: tokens").min(axis=0) > 1
    rarity = both("corpus: rarest word").min(axis=0) - found.tokens[0].rarity.mean()
    special = np.maximum(named, alike) * 1.5 + compound + 0.3 * np.clip(rarity, -5, 2)
    whole = np.minimum(both("span: logit"), 0).sum(axis=0) / 3
    numeric = (both("span: first shape") == _DIGITS).any(axis=0)
    return pick(found, sigmoid(sure + special + whole - 3 * numeric - TH[0]), 0.5)


TH = [6.0]
