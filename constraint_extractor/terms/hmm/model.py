"""The term HMM of one language: its entries, and its parameters from counts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...corpus.forms import SHAPES
from ...corpus.side import Side
from .labels import INSIDE, LABELS, OUTSIDE
from .lattice import NO_GAMMA, Lattice, Parameters, expect, viterbi

_TAG_BITS = 8  # the low bits of an entry's key hold its POS
_TAG_MASK = (1 << _TAG_BITS) - 1
_MAY_FOLLOW = np.ones((LABELS, LABELS))
_MAY_FOLLOW[OUTSIDE, INSIDE] = 0
_BACK_OFF_COUNTS = 5  # the weight of the coarser distribution in a finer one
_UNSEEN_WORD_COUNT = 0.1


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
    def of(cls, forms: Sequence[np.ndarray]) -> Inventory:
        """From the `describe` arrays of all sides."""
        words, tag_hashes, shapes = np.concatenate(forms, axis=1)
        tag_keys, tags = np.unique(tag_hashes, return_inverse=True)
        keys, firsts = np.unique(words & ~_TAG_MASK | tags, return_index=True)
        unseen_tags, unseen_shapes = np.indices((len(tag_keys) + 1, len(SHAPES)))
        tags = np.append(keys & _TAG_MASK, unseen_tags)
        shapes = np.append(shapes[firsts], unseen_shapes)
        return cls(tag_keys, keys, tags.astype(np.int32), shapes.astype(np.uint8))

    @staticmethod
    def describe(side: Side) -> np.ndarray:
        """(3, forms): all that an inventory needs of a side."""
        return np.stack([side.forms.surface, side.forms.tag, side.forms.shape])

    def lattice(self, side: Side, free_pos: bool = False) -> Lattice:
        """With `free_pos` a word may take any POS it was seen with, not only the tagger's."""
        forms = side.forms
        tags = np.searchsorted(self.tag_keys, forms.tag)
        tags[~np.isin(forms.tag, self.tag_keys)] = len(self.tag_keys)
        words = forms.surface & ~_TAG_MASK
        lowest, highest = (words, words | _TAG_MASK) if free_pos else (words | tags, words | tags)
        first = np.searchsorted(self.keys, lowest)
        count = np.searchsorted(self.keys, highest, side="right") - first
        unseen_entries = len(self.keys) + tags * len(SHAPES) + forms.shape
        first = np.where(count, first, unseen_entries).astype(np.int32)
        count = np.maximum(count, 1).astype(np.int32)
        return Lattice(side.bounds, first[side.tokens], count[side.tokens], self.tags)

    def count(self, side: Side, labels: np.ndarray, used: np.ndarray | None = None) -> Parameters:
        """The events of labelled text, or of its `used` tokens."""
        tag_count, entries = len(self.tag_keys) + 1, self.lattice(side).first
        tags = self.tags[entries]
        weights = np.ones(len(labels)) if used is None else used.astype(float)
        opens_line = np.isin(np.arange(len(labels)), side.bounds)
        psi = np.zeros((tag_count, LABELS))
        np.add.at(psi, (tags, labels), weights * opens_line)
        tau = np.zeros((tag_count, tag_count, LABELS, LABELS))
        np.add.at(tau, (tags[:-1], tags[1:], labels[:-1], labels[1:]), (weights * ~opens_line)[1:])
        omega = np.zeros((len(self.tags), LABELS))
        np.add.at(omega, (entries, labels), weights)
        return Parameters(psi, tau, omega)


@dataclass(frozen=True)
class TermHmm:
    """An inventory with its `Parameters`. `gamma` (tokens, 3) weighs each token's labels."""

    inventory: Inventory
    psi: np.ndarray
    tau: np.ndarray
    omega: np.ndarray
    free_pos: bool

    @property
    def parameters(self) -> Parameters:
        """The probabilities, as the kernels take them."""
        return Parameters(self.psi, self.tau, self.omega)

    def tag(self, side: Side, gamma: np.ndarray = NO_GAMMA) -> np.ndarray:
        """The label of each token on the best path."""
        return viterbi(self.inventory.lattice(side, self.free_pos), self.parameters, gamma)

    def expect(
        self, side: Side, gamma: np.ndarray = NO_GAMMA, mask_after: bool = False
    ) -> tuple[Parameters, np.ndarray]:
        """The E-step; see `lattice.expect`."""
        lattice = self.inventory.lattice(side, self.free_pos)
        return expect(lattice, self.parameters, gamma, mask_after)

    def posteriors(self, side: Side, gamma: np.ndarray = NO_GAMMA) -> np.ndarray:
        """(tokens, 3) the probability of each label."""
        return self.expect(side, gamma)[1]


def _smooth(
    counts: np.ndarray, prior: np.ndarray, weight: float, axis: int | tuple[int, int] = -1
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
    tags, shapes = inventory.tags, inventory.shapes
    by_shape = np.zeros((len(counts.psi), len(SHAPES), LABELS))
    np.add.at(by_shape, (tags, shapes), counts.omega)
    by_tag = by_shape.sum(axis=1)
    tag_totals = by_tag.sum(axis=1) + 1

    # p(word | tag, label) = p(label | word, tag) / p(label | tag) * p(word | tag)
    label_given_tag = _smooth(by_tag, by_tag.sum(axis=0) + 1, 1)
    label_given_shape = _smooth(by_shape, label_given_tag[:, None], _BACK_OFF_COUNTS)
    label_given_word = _smooth(counts.omega + extra, label_given_shape[tags, shapes], word_prior)
    word_given_tag = (counts.omega.sum(axis=1) + _UNSEEN_WORD_COUNT) / tag_totals[tags]
    omega = label_given_word / label_given_tag[tags] * word_given_tag[:, None]

    # A transition backs off to those from the same label, and those to how common each state is.
    states = tag_totals[:, None] * label_given_tag
    psi = _smooth(counts.psi, states * _MAY_FOLLOW[OUTSIDE], _BACK_OFF_COUNTS, axis=(0, 1))
    next_states = states[:, None] * _MAY_FOLLOW
    from_label = _smooth(counts.tau.sum(axis=0), next_states, _BACK_OFF_COUNTS, axis=(0, 2))
    tau = _smooth(counts.tau, from_label, _BACK_OFF_COUNTS, axis=(1, 3))
    return TermHmm(inventory, psi, tau, omega, free_pos)


def uniform_emissions(inventory: Inventory, free_pos: bool) -> np.ndarray:
    """Each word shares one unit among the states that it may take."""
    shares = np.ones(len(inventory.tags))
    if free_pos:
        words = inventory.keys >> _TAG_BITS
        _, word_of_entry, entries = np.unique(words, return_inverse=True, return_counts=True)
        shares[: len(words)] /= entries[word_of_entry]
    shares /= np.bincount(inventory.tags, shares)[inventory.tags]
    return np.repeat(shares[:, None], LABELS, axis=1)
