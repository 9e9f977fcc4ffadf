"""The term HMM's E-step beside hmmlearn's, on one thread, with the same model and sentences."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from hmmlearn.hmm import CategoricalHMM
from threadpoolctl import threadpool_limits

from constraint_extractor.corpus.cache import Cache
from constraint_extractor.terms.hmm.labels import LABELS
from constraint_extractor.terms.hmm.lattice import expect
from constraint_extractor.terms.hmm.model import Inventory, TermHmm, estimate
from constraint_extractor.terms.spans import Labelled

from .data import DEFAULT_ANALYSERS, kyoto_job, show, split

WORD_PRIOR = 0.2


def best_of(repeats: int, work: Callable[[], Any]) -> tuple[float, Any]:
    """The shortest of so many times, and the result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def by_state(tau: np.ndarray) -> np.ndarray:
    """From (POS, next POS, label, next label) to (states, next states)."""
    states = len(tau) * LABELS
    return tau.transpose(0, 2, 1, 3).reshape(states, states)


def as_hmmlearn(hmm: TermHmm, implementation: str) -> CategoricalHMM:
    """The same model, with an entry for a symbol."""
    states, entries = hmm.psi.size, len(hmm.omega)
    emissions = np.zeros((len(hmm.psi), LABELS, entries))
    emissions[hmm.inventory.tags, :, np.arange(entries)] = hmm.omega
    peer = CategoricalHMM(states, n_features=entries, implementation=implementation)
    peer.startprob_ = hmm.psi.ravel()
    peer.emissionprob_ = emissions.reshape(states, entries)
    peer.transmat_ = by_state(hmm.tau)
    return peer


def main() -> None:
    """Print the table."""
    seed = Labelled.of(split("seed"), DEFAULT_ANALYSERS, Cache())
    labelled, side = seed.shard.tgt.load(), kyoto_job(count=10_000).shards[0].tgt.load()
    inventory = Inventory.of([Inventory.describe(labelled), Inventory.describe(side)])
    hmm = estimate(inventory, inventory.count(labelled, seed.labels()[1]), WORD_PRIOR)
    lattice = inventory.lattice(side)

    ours, (counts, _) = best_of(10, partial(expect, lattice, hmm.parameters))
    seconds = {"ours": ours}
    for implementation in ("log", "scaling"):
        e_step = as_hmmlearn(hmm, implementation)._do_estep
        with threadpool_limits(1):
            work = partial(e_step, lattice.first[:, None], np.diff(side.bounds))
            seconds[f"hmmlearn, {implementation}"], (theirs, _) = best_of(2, work)
        assert np.allclose(theirs["trans"], by_state(counts.tau), atol=1e-4)
    tokens = len(side.tokens)
    rows = [[name, f"{tokens / each / 1e6:.2f}", each / ours] for name, each in seconds.items()]
    title = f"E-step, {hmm.psi.size} states, {tokens:,} tokens"
    show(title, ["", "million tokens/s", "time, ours = 1"], rows)


if __name__ == "__main__":
    main()
