"""Multi-head attention over keys and values that lie anywhere in one store."""

from typing import NamedTuple

import numpy as np

from ...simd import WIDTH, add_scaled, dot, inner_kernel
from .softmax import exp, highest

NO_BIAS = np.zeros((0, 0), np.float32)


class Visible(NamedTuple):
    """Query `q` sees the rows `slots[owners[q], :counts[q]]` of a store, in reading order."""

    slots: np.ndarray  # (sequences, longest)
    owners: np.ndarray  # (queries)
    counts: np.ndarray  # (queries)
    positions: np.ndarray  # (queries) the query's own place in its sequence


class Heads(NamedTuple):
    """The shape of an attention layer."""

    count: int
    size: int  # a multiple of `simd.WIDTH`
    key_count: int  # fewer than `count` if several heads share their keys and values

    @property
    def stored(self) -> int:
        """The length of a key and a value together."""
        return 2 * self.key_count * self.size


def attend(
    queries: np.ndarray, store: np.ndarray, visible: Visible, heads: Heads, bias: np.ndarray
) -> np.ndarray:
    """The weighted values, (rows of `queries`, heads * size).

    A row of `queries` starts with a scaled query; rows that `visible` lacks are padding. A row of
    `store` ends with a key and a value. `bias` is `NO_BIAS`, or (2 * reach + 1, heads): what is
    added for a key that lies from `reach` or more before the query to `reach` or more after it.
    """
    out = np.zeros((len(queries), heads.count * heads.size), np.float32)
    weights = np.empty((heads.count, -(-visible.slots.shape[1] // WIDTH) * WIDTH), np.float32)
    _attend(queries, store, *visible, heads.key_count, bias, weights, out)
    return out


@inner_kernel
def _attend(
    queries: np.ndarray,
    store: np.ndarray,
    slots: np.ndarray,
    owners: np.ndarray,
    counts: np.ndarray,
    positions: np.ndarray,
    key_heads: int,
    bias: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> None:
    heads, width, stride = len(weights), out.shape[1], store.shape[1]
    size = width // heads
    blocks, sharing, reach = size // WIDTH, heads // key_heads, len(bias) // 2
    values_at = stride - key_heads * size
    keys_at = values_at - key_heads * size
    for q in range(len(owners)):
        seen = slots[owners[q], : counts[q]]
        for head in range(heads):
            query = q * queries.shape[1] + head * size
            key = keys_at + head // sharing * size
            row = weights[head]
            for k in range(len(seen)):
                row[k] = dot(queries, query, store, seen[k] * stride + key, blocks)
            if reach:
                for k in range(len(seen)):
                    distance = min(max(k - positions[q], -reach), reach)
                    row[k] += bias[np.uint64(reach + distance), head]
            _softmax(row, len(seen))
        for k in range(len(seen)):
            value, head = seen[k] * stride + values_at, 0
            for _ in range(key_heads):
                for _ in range(sharing):
                    weight = weights[np.uint64(head), k]
                    add_scaled(out, q * width + head * size, store, value, weight, blocks)
                    head += 1
                value += size


@inner_kernel
def _softmax(row: np.ndarray, count: int) -> None:
    """In place, over the first `count`. It works on whole vectors, and so spoils a few more."""
    row = row[: -(-count // WIDTH) * WIDTH]
    for k in range(len(row)):
        row[k] = row[k] if k < count else np.float32(-np.inf)
    peak, total = highest(row), np.float32(0)
    for k in range(len(row)):
        row[k] = exp(row[k] - peak)
        total += row[k]
    scale = np.float32(1) / total
    for k in range(len(row)):
        row[k] *= scale


@inner_kernel
def rotate(projected: np.ndarray, heads: int, angles: np.ndarray) -> None:
    """Rotary positions, in place, for the first `heads` heads of each row of `projected`.

    `angles` is (rows, size): the cosines for a head's two halves, then the sines.
    """
    size = angles.shape[1]
    half = size // 2
    for r in range(len(angles)):
        cosines, sines = angles[r, :half], angles[r, half:]
        for head in range(heads):
            first = projected[r, head * size : head * size + half]
            second = projected[r, head * size + half : (head + 1) * size]
            for k in range(half):
                x, y = first[k], second[k]
                first[k] = x * cosines[k] - y * sines[k]
                second[k] = y * cosines[k] + x * sines[k]
