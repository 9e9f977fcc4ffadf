"""Boosted trees: trained by LightGBM, then stored and run as plain arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit

DEPTH = 6
_BLOCK = 256  # rows that go through a tree together, so that no step waits for the last


@dataclass(frozen=True)
class Trees:
    """Complete binary trees: node `n` leads to `2n` if its feature is at most its threshold."""

    features: np.ndarray  # (trees, 2 ** DEPTH), from node 1
    thresholds: np.ndarray
    leaves: np.ndarray  # (trees, 2 ** DEPTH)

    def head(self, count: int) -> "Trees":
        return Trees(self.features[:count], self.thresholds[:count], self.leaves[:count])

    def logits(self, table: np.ndarray) -> np.ndarray:
        """`table` is (features, rows), in float32."""
        return _predict(self.features, self.thresholds, self.leaves, np.ascontiguousarray(table))

    @classmethod
    def of(cls, dumped: list[dict[str, Any]]) -> "Trees":
        """From the `tree_info` of LightGBM's `dump_model`."""
        roots = [tree["tree_structure"] for tree in dumped]
        shape = (len(roots), 1 << DEPTH)
        trees = cls(
            np.zeros(shape, np.uint32),
            np.full(shape, np.inf, np.float32),
            np.zeros(shape, np.float32),
        )
        pending = [(k, 1, root) for k, root in enumerate(roots)]
        for tree, number, node in pending:
            if "leaf_value" in node:
                trees.leaves[tree, (number << DEPTH + 1 - number.bit_length()) - (1 << DEPTH)] = (
                    node["leaf_value"]
                )
                continue
            threshold = np.float32(node["threshold"])
            if float(threshold) > node["threshold"]:
                threshold = np.nextafter(threshold, np.float32(-np.inf))
            trees.features[tree, number] = node["split_feature"]
            trees.thresholds[tree, number] = threshold
            pending += [
                (tree, 2 * number, node["left_child"]),
                (tree, 2 * number + 1, node["right_child"]),
            ]
        return trees


def boost(table: np.ndarray, true: np.ndarray, rounds: int, rate: float) -> Trees:
    if not rounds or not len(true):
        return Trees.of([])
    import lightgbm

    settings = {
        **{"objective": "binary", "learning_rate": rate, "max_depth": DEPTH, "num_leaves": 32},
        **{"min_data_in_leaf": int(np.clip(true.sum() // 20, 2, 20)), "lambda_l2": 10},
        **{"feature_fraction": 0.3, "max_bin": 63, "use_missing": False, "verbose": -1},
        **{"deterministic": True, "force_col_wise": True, "num_threads": 1},
    }
    booster = lightgbm.train(settings, lightgbm.Dataset(table.T, true, params=settings), rounds)
    return Trees.of(booster.dump_model()["tree_info"])


@njit(cache=True, nogil=True)
def _predict(
    features: np.ndarray, thresholds: np.ndarray, leaves: np.ndarray, table: np.ndarray
) -> np.ndarray:
    logits = np.zeros(table.shape[1], np.float32)
    block, nodes = np.zeros((len(table), _BLOCK), np.float32), np.empty(_BLOCK, np.uint32)
    for first in range(0, len(logits), _BLOCK):
        sums = logits[first : first + _BLOCK]
        for feature in range(len(table)):
            for row in range(len(sums)):
                block[feature, row] = table[feature, np.uint64(first + row)]
        for tree in range(len(leaves)):
            nodes[:] = 1
            for _ in range(DEPTH):
                for row in range(_BLOCK):
                    node = nodes[row]
                    nodes[row] = (
                        node + node + (block[features[tree, node], row] > thresholds[tree, node])
                    )
            for row in range(len(sums)):
                sums[row] += leaves[tree, nodes[row] - np.uint32(1 << DEPTH)]
    return logits
