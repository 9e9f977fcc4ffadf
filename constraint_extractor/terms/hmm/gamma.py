"""Gamma: what the other language says about each token's label, through the word links."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...align.links import Links
from ...align.words import sound_keys
from ...corpus.forms import SHAPES
from ...corpus.side import Side
from ...languages.tokens import FIRST_FUNCTION_CLASS, UNIVERSAL
from ...simd import exact_kernel
from .labels import BEGIN, INSIDE, LABELS, OUTSIDE

KINDS, CUES = 6, 256  # each token has one cue of each kind
_LEVEL_BOUNDS = np.array([0.03, 0.15, 0.4, 0.7, 0.9])  # a cue gives a probability as a level
_LEVELS = len(_LEVEL_BOUNDS) + 1
_LEAST_STRENGTH = 0.15  # of the link to a token's partner
_NO_PARTNER = -9  # a position that is far from every real one
_FAR = 3  # a greater distance between two partners counts as this
_STEP_VALUES = 5  # the room for a short step in a cue
_ANY_LABEL = (1 << LABELS) - 1
_IN_TERM = np.uint8(1 << BEGIN | 1 << INSIDE)


@dataclass(frozen=True)
class Projection:
    """For each token of one side, what its links bring over from the other."""

    labels: np.ndarray  # its own predicted label
    partners: np.ndarray  # a bit for each label that a word aligned to it has
    cues: np.ndarray  # (KINDS, tokens)


@dataclass(frozen=True)
class Projections:
    """Those of both sides of a shard."""

    src: Projection
    tgt: Projection


def project(
    sides: Sequence[Side],
    links: Links,
    labels: Sequence[np.ndarray],
    posteriors: Sequence[np.ndarray],
) -> Projections:
    """Each sequence holds the source's and then the target's."""
    chosen = links.select(sides[0].bounds, "grow-diag-final-and")
    all_ends, chosen_ends = (links.src, links.tgt), (chosen.src, chosen.tgt)
    projections = []
    for own, other in ((0, 1), (1, 0)):
        partners = np.zeros(len(labels[own]), np.uint8)
        np.bitwise_or.at(partners, chosen_ends[own], 1 << labels[other][chosen_ends[other]])
        partner, strength = np.full(len(partners), _NO_PARTNER), np.zeros(len(partners))
        _strongest_links(all_ends[own], all_ends[other], links.strength, partner, strength)
        cues = _cues(sides[own], sides[other], partner, strength, posteriors[other])
        projections.append(Projection(labels[own], partners, cues))
    return Projections(*projections)


@exact_kernel
def _strongest_links(
    own: np.ndarray, other: np.ndarray, strengths: np.ndarray, partner: np.ndarray, best: np.ndarray
) -> None:
    """From three arrays (links), fill each token's `partner` and the strength of that link."""
    for link in range(len(own)):
        if strengths[link] > max(best[own[link]], _LEAST_STRENGTH):
            partner[own[link]], best[own[link]] = other[link], strengths[link]


def _level(probabilities: np.ndarray) -> np.ndarray:
    return np.searchsorted(_LEVEL_BOUNDS, probabilities)


def _cues(
    side: Side, other: Side, partner: np.ndarray, strength: np.ndarray, posteriors: np.ndarray
) -> np.ndarray:
    """(KINDS, tokens): about each token's partner, alone and beside its neighbours' partners.

    Each cue packs a few small numbers into one. Models store a weight for each value.
    """
    linked = np.flatnonzero(partner >= 0)
    partners = partner[linked]
    termhood = np.full(len(partner), _LEVELS)  # that the partner is in a term; this for none
    termhood[linked] = _level(1 - posteriors[partners, OUTSIDE].astype(float))
    padded_termhood = np.pad(termhood, 1, constant_values=_LEVELS)
    padded_partner = np.pad(partner, 1, constant_values=_NO_PARTNER)
    last_partner = padded_partner[:-2]
    step = partner - last_partner
    behind = np.minimum(np.abs(step), _FAR)
    ahead = np.minimum(np.abs(padded_partner[2:] - partner), _FAR)
    short_step = np.where(np.abs(step) <= 1, step + 2, 0)  # 1 to 3 for back, none or on

    cues = np.zeros((KINDS, len(partner)), np.uint8)
    cues[0] = (termhood * _LEVELS + _level(strength)) * _STEP_VALUES + short_step
    cues[1] = (termhood * (_LEVELS + 1) + padded_termhood[:-2]) * (_FAR + 1) + behind
    cues[2] = (termhood * (_LEVELS + 1) + padded_termhood[2:]) * (_FAR + 1) + ahead

    # The other kinds are 0 for a token with no partner.
    # Two partners are in one term if the later of them continues a term.
    joined = _level(posteriors[np.maximum(partners, last_partner[linked]), INSIDE])
    begins = _level(posteriors[partners, BEGIN])
    cues[3, linked] = 1 + (joined * _LEVELS + begins) * (_FAR + 1) + behind[linked]
    pos, shape, sound = _traits(side, linked)
    partner_pos, partner_shape, partner_sound = _traits(other, partners)
    sounds_alike = (sound == partner_sound) & (sound != 0)
    cues[4, linked] = 1 + (shape * len(SHAPES) + partner_shape) * 2 + sounds_alike
    cues[5, linked] = 1 + np.minimum(pos, FIRST_FUNCTION_CLASS) * len(UNIVERSAL) + partner_pos
    return cues


def _traits(side: Side, tokens: np.ndarray) -> np.ndarray:
    """(3, tokens): their POS, their shapes and the first letters of their readings."""
    heads, _ = sound_keys(side.forms)
    return np.stack([side.forms.pos, side.forms.shape, heads])[:, side.tokens[tokens]]


def weigh(cues: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Gamma (tokens, 3) as the product of the weights (kinds, CUES, 3) of each token's cues."""
    gamma = np.ones((cues.shape[1], LABELS), np.float32)
    for cues_of_kind, weights_of_kind in zip(cues, weights):
        gamma *= weights_of_kind.take(cues_of_kind, axis=0)
    return gamma


def mask(projection: Projection, unaligned_free: bool, boundary_free: bool) -> np.ndarray:
    """Equation 2: a token may take its own predicted label or that of a word aligned to it.

    `unaligned_free` lets a word with no link take any label. `boundary_free` lets a word that is
    linked to any part of a term take B or I, as the languages order a term's words differently.
    """
    partners = projection.partners
    if boundary_free:
        partners = np.where(partners & _IN_TERM, partners | _IN_TERM, partners)
    allowed = partners | 1 << projection.labels
    if unaligned_free:
        allowed[partners == 0] = _ANY_LABEL
    bits = np.arange(_ANY_LABEL + 1)[:, None] >> np.arange(LABELS) & 1
    return bits.astype(np.float32)[allowed]
