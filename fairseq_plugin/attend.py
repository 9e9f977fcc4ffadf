"""Multi-head attention over rows that lie anywhere in one store, for the fast path."""

import numpy as np
from numba import njit

from constraint_extractor.simd import WIDTH, add_scaled, dot, inner_kernel


@njit(cache=True, nogil=True)
def attend(
    queries: np.ndarray,
    store: np.ndarray,
    slots: np.ndarray,
    owners: np.ndarray,
    sizes: np.ndarray,
    heads: int,
) -> np.ndarray:
    """Query `r` attends to the rows `slots[owners[r], :sizes[owners[r]]]` of `store`.

    A row of the store ends with a key and a value. A row of `queries` starts with a scaled
    query; those past `owners` are padding.
    """
    width = store.shape[1] // (3 if queries.shape[1] == store.shape[1] else 2)
    out = np.zeros((len(queries), width), np.float32)
    _attend(
        queries,
        store,
        slots,
        owners,
        sizes,
        heads,
        out,
        np.empty((2, heads * slots.shape[1]), np.float32),
    )
    return out


@inner_kernel
def _attend(
    queries: np.ndarray,
    store: np.ndarray,
    slots: np.ndarray,
    owners: np.ndarray,
    sizes: np.ndarray,
    heads: int,
    out: np.ndarray,
    scratch: np.ndarray,
) -> None:
    width, stride = out.shape[1], store.shape[1]
    size, weights = width // heads, scratch[0]
    blocks = size // WIDTH
    for r in range(len(owners)):
        places, count = slots[owners[r]], sizes[owners[r]]
        query = r * queries.shape[1]
        for k in range(count):
            key = (places[k] + 1) * stride - 2 * width
            for head in range(heads):
                at = head * size
                weights[np.uint64(head * count + k)] = dot(
                    queries, query + at, store, key + at, blocks
                )
        for head in range(heads):
            row, best = weights[head * count : (head + 1) * count], np.float32(-np.inf)
            for k in range(len(row)):
                best = row[k] if row[k] > best else best
            for k in range(len(row)):
                row[k] -= best
        _exp(weights[: heads * count], scratch[1])
        for k in range(count):
            value = (places[k] + 1) * stride - width
            for head in range(heads):
                at, weight = head * size, weights[np.uint64(head * count + k)]
                add_scaled(out, r * width + at, store, value + at, weight, blocks)
        for head in range(heads):
            scale = np.float32(1) / weights[head * count : (head + 1) * count].sum()
            result = out[r, head * size : (head + 1) * size]
            for k in range(len(result)):
                result[k] *= scale


@njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy", _nrt=False)
def _exp(x: np.ndarray, scratch: np.ndarray) -> None:
    """In place, for x <= 0, to float32's precision. Unlike libm's, this loop is vectorised."""
    powers = scratch.view(np.int32)
    f = np.float32
    for k in range(len(x)):
        # e^x = 2^n e^r with |r| <= ln(2) / 2, and ln(2) split in two for an exact product
        clipped = max(x[k], f(-80))
        n = np.rint(clipped * f(1.442695041))
        r = clipped - n * f(0.693359375) + n * f(2.12194440e-4)
        series = f(1 / 24) + r * (f(1 / 120) + r * (f(1 / 720) + r * f(1 / 5040)))
        x[k] = f(1) + r * (f(1) + r * (f(1 / 2) + r * (f(1 / 6) + r * series)))
        powers[k] = (np.int32(n) + 127) << 23
    for k in range(len(x)):
        x[k] *= scratch[k]
