"""Multi-head attention over keys and values that lie anywhere in one store."""

from typing import NamedTuple

import numpy as np

from ...simd import WIDTH, inner_kernel
from .registers import dot, load, plus_scaled, save, sized, zeros
from .softmax import exp, highest

_GROUP = 16  # queries that are taken through a head together
NO_BIAS = np.zeros((0, 0), np.float32)


class Visible(NamedTuple):
    """Query `q` sees the rows `slots[owners[q], :counts[q]]` of a store, in reading order."""

    slots: np.ndarray  # (sequences, longest)
    owners: np.ndarray  # (queries)
    counts: np.ndarray  # (queries)
    positions: np.ndarray  # (queries) the query's own place in its sequence


class Heads(NamedTuple):
    """The shape of an attention layer."""

    query_count: int
    size: int  # a multiple of `simd.WIDTH`
    key_count: int  # fewer if several heads share their keys and values

    @property
    def stored(self) -> int:
        """The length of a key and a value together."""
        return 2 * self.key_count * self.size


def new_stores(layers: int, rows: int, heads: Heads) -> np.ndarray:
    """Room for keys and values, (layers, rows, a little more than `heads.stored`).

    It is laid out for the processor's cache, which makes attention twice as fast. No vector lies
    across two of its lines, and the spare vector keeps the rows from falling into the same sets.
    """
    width = WIDTH + heads.stored
    room = np.empty(layers * rows * width + WIDTH, np.float32)
    start = -room.ctypes.data // room.itemsize % WIDTH
    return room[start : start - WIDTH].reshape(layers, rows, width)


def attend(
    queries: np.ndarray, store: np.ndarray, visible: Visible, heads: Heads, bias: np.ndarray
) -> np.ndarray:
    """The weighted values, (rows of `queries`, heads * size).

    A row of `queries` starts with a scaled query; rows that `visible` lacks are padding. A row of
    `store` ends with a key and a value. `bias` is `NO_BIAS`, or (2 * reach + 1, heads): what is
    added for a key that lies from `reach` or more before the query to `reach` or more after it.
    """
    out = np.empty((len(queries), heads.query_count * heads.size), np.float32)
    out[len(visible.owners) :] = 0
    weights = np.empty((_GROUP, visible.slots.shape[1] + WIDTH), np.float32)
    _attend(queries, store, *visible, sized(heads.size), heads.key_count, bias, weights, out)
    return out


@inner_kernel
def _attend(
    queries: np.ndarray,
    store: np.ndarray,
    slots: np.ndarray,
    owners: np.ndarray,
    counts: np.ndarray,
    positions: np.ndarray,
    head_size: tuple[int, ...],
    key_heads: int,
    bias: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> None:
    size, width, stride = len(head_size) * WIDTH, out.shape[1], store.shape[1]
    heads, reach, nothing = width // size, len(bias) // 2, zeros(head_size)
    values_at = stride - key_heads * size
    keys_at = values_at - key_heads * size
    for first in range(0, len(owners), _GROUP):
        # Neighbouring queries see mostly the same rows, which a head keeps in the nearest cache.
        group = range(first, min(first + _GROUP, len(owners)))
        for head in range(heads):
            shared = head * key_heads // heads * size
            for q in group:
                seen, row = slots[owners[q], : counts[q]], weights[q - first]
                query = load(queries, q * queries.shape[1] + head * size, nothing)
                for k in range(len(seen)):
                    row[k] = dot(query, load(store, seen[k] * stride + keys_at + shared, nothing))
                if reach:
                    for k in range(len(seen)):
                        distance = min(max(k - positions[q], -reach), reach)
                        row[k] += bias[np.uint64(reach + distance), head]
            for q in group:
                _softmax(weights[q - first], counts[q])
            for q in group:
                seen, row, total = slots[owners[q], : counts[q]], weights[q - first], nothing
                for k in range(len(seen)):
                    value = load(store, seen[k] * stride + values_at + shared, nothing)
                    total = plus_scaled(total, value, row[k])
                save(out, q * width + head * size, total)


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
