"""Gamma: what the other language says about each token's label, through the word links."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numba import njit

from ...align.links import Links
from ...align.words import sound_keys
from ...corpus.forms import SHAPES
from ...corpus.side import Side
from ...languages.tokens import UNIVERSAL
from .lattice import BEGIN, INSIDE, OUTSIDE

KINDS, CUES = 6, 256  # each token has one cue of each kind


@dataclass(frozen=True)
class Views:
    """For each token of one side, what is seen across its links."""

    labels: np.ndarray  # its own predicted label
    partners: np.ndarray  # a bit for each label that a word aligned to it has
    cues: np.ndarray  # (KINDS, tokens)


@dataclass(frozen=True)
class ShardViews:
    src: Views
    tgt: Views


def look_across(
    sides: Sequence[Side],
    links: Links,
    labels: Sequence[np.ndarray],
    posteriors: Sequence[np.ndarray],
) -> ShardViews:
    """Each sequence holds the source's and then the target's."""
    firm = links.select(sides[0].bounds, "grow-diag-final-and")
    ends = (links.src, firm.src), (links.tgt, firm.tgt)
    views = []
    for k, other in ((0, 1), (1, 0)):
        partners = np.zeros(len(labels[k]), np.uint8)
        np.bitwise_or.at(partners, ends[k][1], 1 << labels[other][ends[other][1]])
        traits = (_traits(side) for side in (sides[k], sides[other]))
        cues = _cues(ends[k][0], ends[other][0], links.strength, *traits, posteriors[other])
        views.append(Views(labels[k], partners, cues))
    return ShardViews(*views)


def _traits(side: Side) -> np.ndarray:
    heads, _ = sound_keys(side.forms)
    return np.stack([side.forms.pos, side.forms.shape, heads], axis=1)[side.tokens]


@njit(cache=True, inline="always")
def _level(p: float) -> int:
    return (p > 0.03) + (p > 0.15) + (p > 0.4) + (p > 0.7) + (p > 0.9)


@njit(cache=True, nogil=True)
def _cues(
    mine: np.ndarray,
    theirs: np.ndarray,
    strength: np.ndarray,
    traits: np.ndarray,
    their_traits: np.ndarray,
    their_posteriors: np.ndarray,
) -> np.ndarray:
    """Cues about each token's likeliest partner, alone and beside its neighbours' partners."""
    size = len(traits)
    partner, firmness = np.full(size + 1, -9), np.zeros(size + 1)  # with a row for "no token"
    for t, other, p in zip(mine, theirs, strength):
        if p > max(firmness[t], 0.15):
            partner[t], firmness[t] = other, p
    termhood = np.array(
        [_level(1 - their_posteriors[j, OUTSIDE]) if j >= 0 else 6 for j in partner]
    )
    cues = np.zeros((KINDS, size), np.uint8)
    for t in range(size):
        j = partner[t]
        back, ahead = j - partner[t - 1], partner[t + 1] - j
        cues[0, t] = (termhood[t] * 6 + _level(firmness[t])) * 5 + (
            back + 2 if abs(back) < 2 else 0
        )
        cues[1, t] = (termhood[t] * 7 + termhood[t - 1]) * 4 + min(abs(back), 3)
        cues[2, t] = (termhood[t] * 7 + termhood[t + 1]) * 4 + min(abs(ahead), 3)
        if j >= 0:
            # The two tokens are in one term over there if the later one continues a term.
            joined = _level(their_posteriors[max(j, partner[t - 1]), INSIDE])
            begins = _level(their_posteriors[j, BEGIN])
            cues[3, t] = 1 + (joined * 6 + begins) * 4 + min(abs(back), 3)
            alike = traits[t, 2] == their_traits[j, 2] != 0
            cues[4, t] = 1 + (traits[t, 1] * len(SHAPES) + their_traits[j, 1]) * 2 + alike
            cues[5, t] = 1 + min(traits[t, 0], 9) * len(UNIVERSAL) + their_traits[j, 0]
    return cues


@njit(cache=True, nogil=True)
def weigh(cues: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Gamma (tokens, 3) as the product of the weights (kinds, CUES, 3) of each token's cues."""
    gamma = np.ones((cues.shape[1], 3), np.float32)
    for kind in range(len(weights)):
        for t, cue in enumerate(cues[kind]):
            for label in range(3):
                gamma[t, label] *= weights[kind, cue, label]
    return gamma


def mask(views: Views, unaligned_free: bool, boundary_free: bool) -> np.ndarray:
    """Equation 2: a token may take its own predicted label or that of a word aligned to it.

    `unaligned_free` lets a word with no link take any label. `boundary_free` lets a word that is
    linked to any part of a term take B or I, as the languages order a term's words differently.
    """
    partners, term = views.partners, np.uint8(1 << BEGIN | 1 << INSIDE)
    if boundary_free:
        partners = np.where(partners & term, partners | term, partners)
    allowed = np.where((partners == 0) & unaligned_free, 7, partners | 1 << views.labels)
    return (np.arange(8)[:, None] >> np.arange(3) & 1).astype(np.float32)[allowed]
