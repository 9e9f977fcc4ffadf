"""Boosted trees: trained by LightGBM, then stored and run as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...simd import aligned_zeros, exact_kernel, lowest_bit

DEPTH = 6
MOST_LEAVES = 32  # one bit each
_FIRST_LEAF = 1 << DEPTH  # its number as a node
_ALL_LEAVES = (1 << MOST_LEAVES) - 1
_BLOCK = 256  # rows that go through a tree together
_ROWS_PER_CALL = 16 * _BLOCK  # few enough for their features to stay in the processor's cache
_SKEW = 16  # between the features, or they would all compete for the same lines of that cache
_SETTINGS = {
    "objective": "binary",
    "max_depth": DEPTH,
    "num_leaves": MOST_LEAVES,
    "lambda_l2": 10,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
_TERMS_PER_LEAF_ROW = 20  # a leaf needs a row for every so many true terms, within these bounds
_LEAF_ROWS = (2, 20)


class _Splits(NamedTuple):
    """The trees as QuickScorer reads them (Lucchese et al. 2015).

    A row that goes right at a split cannot reach the leaves to the left of it. Its own leaf is the
    leftmost that no split rules out, so all the splits can be tested for many rows at once.
    """

    bounds: np.ndarray  # (trees + 1) each tree's splits
    features: np.ndarray  # (splits)
    thresholds: np.ndarray
    spared: np.ndarray  # a bit for each leaf that is still possible after going right
    leaves: np.ndarray  # (trees, MOST_LEAVES) values, from left to right


@dataclass(frozen=True)
class Trees:
    """Binary trees: node `n` leads to `2n` if its feature is at most its threshold, else `2n + 1`.

    A leaf that is higher than `DEPTH` has an infinite threshold, and so leads down to the left.
    """

    features: np.ndarray  # (trees, 2 ** DEPTH), from node 1
    thresholds: np.ndarray
    leaves: np.ndarray  # (trees, 2 ** DEPTH)

    @classmethod
    def of(cls, dumped: list[dict[str, Any]]) -> Trees:
        """From the `tree_info` of LightGBM's `dump_model`."""
        shape = (len(dumped), _FIRST_LEAF)
        features, leaves = np.zeros(shape, np.uint32), np.zeros(shape, np.float32)
        thresholds = np.full(shape, np.inf, np.float32)
        pending = [(k, 1, tree["tree_structure"]) for k, tree in enumerate(dumped)]
        for tree, number, node in pending:
            if "leaf_value" in node:
                leaves[tree, _leftmost_leaf(number)] = node["leaf_value"]
                continue
            features[tree, number] = node["split_feature"]
            thresholds[tree, number] = _rounded_down(node["threshold"])
            pending.append((tree, 2 * number, node["left_child"]))
            pending.append((tree, 2 * number + 1, node["right_child"]))
        return cls(features, thresholds, leaves)

    def head(self, count: int) -> Trees:
        """The first so many trees."""
        return Trees(self.features[:count], self.thresholds[:count], self.leaves[:count])

    def logits(self, columns: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
        """The sum of the trees for each row. `columns` holds each feature's values."""
        logits = np.zeros(len(columns[0]), np.float32)
        table = aligned_zeros(len(columns), _ROWS_PER_CALL + _SKEW)
        used = np.unique(self._splits.features).tolist()
        possible = aligned_zeros(_BLOCK).view(np.uint32)
        for first in range(0, len(logits), _ROWS_PER_CALL):
            sums = logits[first : first + _ROWS_PER_CALL]
            for feature in used:
                table[feature, : len(sums)] = columns[feature][first : first + _ROWS_PER_CALL]
            _predict(self._splits, table, possible, sums)
        return logits

    @cached_property
    def _splits(self) -> _Splits:
        trees, nodes = np.nonzero(np.isfinite(self.thresholds))
        leftmost = np.array([0, *map(_leftmost_leaf, range(1, 2 * _FIRST_LEAF))])
        left_starts, right_starts = leftmost[2 * nodes], leftmost[2 * nodes + 1]
        is_reached = np.zeros(self.leaves.shape, bool)
        is_reached[:, 0] = is_reached[trees, right_starts] = True
        bits = is_reached.cumsum(axis=1) - 1  # of each leaf that is reached
        ruled_out = (1 << bits[trees, right_starts]) - (1 << bits[trees, left_starts])
        leaves = np.zeros((len(self.leaves), MOST_LEAVES), np.float32)
        leaves[np.nonzero(is_reached)[0], bits[is_reached]] = self.leaves[is_reached]
        return _Splits(
            bounds=np.searchsorted(trees, np.arange(len(self.leaves) + 1)),
            features=self.features[trees, nodes],
            thresholds=self.thresholds[trees, nodes],
            spared=(_ALL_LEAVES - ruled_out).astype(np.uint32),
            leaves=leaves,
        )


def _leftmost_leaf(node: int) -> int:
    """The column of `Trees.leaves` that going left from the node leads to."""
    levels_below = DEPTH + 1 - node.bit_length()
    return (node << levels_below) - _FIRST_LEAF


def _rounded_down(threshold: float) -> np.float32:
    nearest = np.float32(threshold)
    return np.nextafter(nearest, np.float32(-np.inf)) if float(nearest) > threshold else nearest


def boost(table: np.ndarray, true: np.ndarray, rounds: int, rate: float) -> Trees:
    """Grow `rounds` trees that tell which rows of `table` (features, rows) are `true`."""
    if not rounds or not len(true):
        return Trees.of([])
    import lightgbm

    leaf_rows = int(np.clip(true.sum() // _TERMS_PER_LEAF_ROW, *_LEAF_ROWS))
    settings = _SETTINGS | {"learning_rate": rate, "min_data_in_leaf": leaf_rows}
    booster = lightgbm.train(settings, lightgbm.Dataset(table.T, true, params=settings), rounds)
    return Trees.of(booster.dump_model()["tree_info"])


@exact_kernel
def _predict(splits: _Splits, table: np.ndarray, possible: np.ndarray, logits: np.ndarray) -> None:
    """Add the trees to `logits`. `table` (features, rows) is padded to whole blocks."""
    for first in range(0, len(logits), _BLOCK):
        sums = logits[first : first + _BLOCK]
        for tree in range(len(splits.leaves)):
            for row in range(_BLOCK):
                possible[row] = _ALL_LEAVES
            for split in range(splits.bounds[tree], splits.bounds[tree + 1]):
                values = table[splits.features[split], first : first + _BLOCK]
                threshold, spared = splits.thresholds[split], splits.spared[split]
                for row in range(_BLOCK):
                    possible[row] &= spared if values[row] > threshold else np.uint32(_ALL_LEAVES)
            for row in range(len(sums)):
                sums[row] += splits.leaves[tree, np.uint64(lowest_bit(possible[row]))]
