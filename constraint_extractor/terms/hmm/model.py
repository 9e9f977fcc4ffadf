"""The term HMM of one language: its entries, and its parameters from counts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...corpus.forms import SHAPES
from ...corpus.side import Side
from .lattice import INSIDE, NO_GAMMA, OUTSIDE, Lattice, Parameters, expect, viterbi

_TAG_BITS = 0xFF
_VALID = np.ones((3, 3))
_VALID[OUTSIDE, INSIDE] = 0


@dataclass(frozen=True)
class Inventory:
    """The words of a corpus with the POS they were seen with.

    After the seen entries comes one for each (POS, shape), which stands for the unseen words.
    """

    tag_keys: np.ndarray  # sorted hashes; one more POS stands for any other
    keys: np.ndarray  # sorted: a word's hash with the POS in its low byte
    tags: np.ndarray  # (entries)
    shapes: np.ndarray  # (entries)

    @classmethod
    def of(cls, forms: Sequence[np.ndarray]) -> "Inventory":
        """From the `describe` arrays of all sides."""
        words, tag_hashes, shapes = np.concatenate(forms, axis=1)
        tag_keys, tags = np.unique(tag_hashes, return_inverse=True)
        keys, firsts = np.unique(words & ~_TAG_BITS | tags, return_index=True)
        unseen = np.indices((len(tag_keys) + 1, len(SHAPES))).reshape(2, -1)
        tags, shapes = np.r_[keys & _TAG_BITS, unseen[0]], np.r_[shapes[firsts], unseen[1]]
        return cls(tag_keys, keys, tags.astype(np.int32), shapes.astype(np.uint8))

    @staticmethod
    def describe(side: Side) -> np.ndarray:
        return np.stack([side.forms.surface, side.forms.tag, side.forms.shape])

    def lattice(self, side: Side, free_pos: bool = False) -> Lattice:
        """With `free_pos` a word may take any POS it was seen with, not only the tagger's."""
        forms, known = side.forms, len(self.tag_keys)
        tags = np.searchsorted(self.tag_keys, forms.tag)
        tags[np.r_[self.tag_keys, 0][tags] != forms.tag] = known
        low = forms.surface & ~_TAG_BITS | (0 if free_pos else tags)
        first = np.searchsorted(self.keys, low)
        count = np.searchsorted(self.keys, low | _TAG_BITS * free_pos, side="right") - first
        first = np.where(count, first, len(self.keys) + tags * len(SHAPES) + forms.shape)
        first, count = first.astype(np.int32), np.maximum(count, 1).astype(np.int32)
        return Lattice(side.bounds, first[side.tokens], count[side.tokens], self.tags)

    def count(self, side: Side, labels: np.ndarray, used: np.ndarray | None = None) -> Parameters:
        """The events of labelled text, or of its `used` tokens."""
        pos, entries = len(self.tag_keys) + 1, self.lattice(side).first
        tags = self.tags[entries]
        weights = np.ones(len(labels)) if used is None else used.astype(float)
        opens = np.isin(np.arange(len(labels)), side.bounds)
        counts = Parameters(
            np.zeros((pos, 3)), np.zeros((pos, pos, 3, 3)), np.zeros((len(self.tags), 3))
        )
        np.add.at(counts.psi, (tags, labels), weights * opens)
        np.add.at(
            counts.tau, (tags[:-1], tags[1:], labels[:-1], labels[1:]), (weights * ~opens)[1:]
        )
        np.add.at(counts.omega, (entries, labels), weights)
        return counts


@dataclass(frozen=True)
class TermHmm:
    inventory: Inventory
    psi: np.ndarray
    tau: np.ndarray
    omega: np.ndarray
    free_pos: bool

    @property
    def parameters(self) -> Parameters:
        return Parameters(self.psi, self.tau, self.omega)

    def tag(self, side: Side, gamma: np.ndarray = NO_GAMMA) -> np.ndarray:
        return viterbi(self.inventory.lattice(side, self.free_pos), self.parameters, gamma)

    def expect(
        self, side: Side, gamma: np.ndarray = NO_GAMMA, mask_after: bool = False
    ) -> tuple[Parameters, np.ndarray]:
        lattice = self.inventory.lattice(side, self.free_pos)
        return expect(lattice, self.parameters, gamma, mask_after)


def _smooth(
    counts: np.ndarray, prior: np.ndarray, weight: float, axis: int | tuple = -1
) -> np.ndarray:
    """A distribution over `axis`: the counts, and `weight` more counts shared out as `prior`."""
    shares = np.broadcast_to(prior, counts.shape)
    smoothed = counts + weight * shares / shares.sum(axis, keepdims=True)
    return smoothed / smoothed.sum(axis, keepdims=True)


def estimate(
    inventory: Inventory,
    counts: Parameters,
    word_prior: float,
    extra: np.ndarray | float = 0.0,
    free_pos: bool = False,
) -> TermHmm:
    """Smoothed parameters. Every valid path keeps some probability; an invalid one has none.

    A word's labels back off, with the weight `word_prior`, to those of its POS and shape.
    `extra` (entries, 3) adds to what is known of single words and to nothing else.
    """
    tags, pos = inventory.tags, len(counts.psi)
    by_shape = np.zeros((pos, len(SHAPES), 3))
    np.add.at(by_shape, (tags, inventory.shapes), counts.omega)
    by_tag = by_shape.sum(axis=1)
    label_given_tag = _smooth(by_tag, by_tag.sum(axis=0) + 1, 1)
    label_given_shape = _smooth(by_shape, label_given_tag[:, None], 5)
    label_given_word = _smooth(
        counts.omega + extra, label_given_shape[tags, inventory.shapes], word_prior
    )
    word_given_tag = (counts.omega.sum(axis=1) + 0.1) / (by_tag.sum(axis=1) + 1)[tags]
    omega = label_given_word / label_given_tag[tags] * word_given_tag[:, None]

    state = (by_tag.sum(axis=1, keepdims=True) + 1) * label_given_tag
    psi = _smooth(counts.psi, state * _VALID[OUTSIDE], 5, axis=(0, 1))
    from_label = _smooth(counts.tau.sum(axis=0), state[:, None] * _VALID, 5, axis=(0, 2))
    tau = _smooth(counts.tau, from_label, 5, axis=(1, 3))
    return TermHmm(inventory, psi, tau, omega, free_pos)


def uniform_emissions(inventory: Inventory, free_pos: bool) -> np.ndarray:
    """Each word shares one unit among the states that it may take."""
    _, words, sizes = np.unique(inventory.keys >> 8, return_inverse=True, return_counts=True)
    shares = np.ones(len(inventory.tags))
    shares[: len(words)] /= sizes[words] if free_pos else 1
    shares /= np.bincount(inventory.tags, shares)[inventory.tags]
    return np.repeat(shares[:, None], 3, axis=1)
