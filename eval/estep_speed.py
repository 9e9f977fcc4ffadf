"""The term HMM's E-step beside hmmlearn's, on one thread, with the same model and sentences."""

import time

import numpy as np
from hmmlearn.hmm import CategoricalHMM
from threadpoolctl import threadpool_limits

from constraint_extractor.corpus.cache import Cache
from constraint_extractor.terms.hmm.lattice import expect
from constraint_extractor.terms.hmm.model import Inventory, estimate
from constraint_extractor.terms.spans import Labelled

from .data import DEFAULT_ANALYSERS, kyoto_job, show, split


def main() -> None:
    seed = Labelled.of(split("seed"), DEFAULT_ANALYSERS, Cache())
    labelled, side = seed.shard.tgt.load(), kyoto_job(count=10_000).shards[0].tgt.load()
    inventory = Inventory.of([Inventory.describe(labelled), Inventory.describe(side)])
    hmm = estimate(inventory, inventory.count(labelled, seed.labels()[1]), 0.2)
    lattice, states, entries = inventory.lattice(side), hmm.psi.size, len(hmm.omega)
    emissions = np.zeros((len(hmm.psi), 3, entries))
    emissions[inventory.tags, :, np.arange(entries)] = hmm.omega

    def best_of(repeats: int, work) -> tuple[float, object]:
        times = []
        for _ in range(repeats):
            start, result = time.perf_counter(), work()
            times.append(time.perf_counter() - start)
        return min(times), result

    ours, (counts, _) = best_of(10, lambda: expect(lattice, hmm.parameters))
    rows = [["ours", len(side.tokens) / ours / 1e6, 1.0]]
    for implementation in ("log", "scaling"):
        peer = CategoricalHMM(states, n_features=entries, implementation=implementation)
        peer.startprob_, peer.emissionprob_ = hmm.psi.ravel(), emissions.reshape(states, entries)
        peer.transmat_ = hmm.tau.transpose(0, 2, 1, 3).reshape(states, states)
        with threadpool_limits(1):
            seconds, (theirs, _) = best_of(
                2, lambda p=peer: p._do_estep(lattice.first[:, None], np.diff(side.bounds))
            )
        assert np.allclose(
            theirs["trans"], counts.tau.transpose(0, 2, 1, 3).reshape(states, states), atol=1e-4
        )
        rows.append(
            [
                f"hmmlearn, {implementation}",
                f"{len(side.tokens) / seconds / 1e6:.2f}",
                seconds / ours,
            ]
        )
    show(
        f"E-step, {states} states, {len(side.tokens):,} tokens",
        ["", "million tokens/s", "time, ours = 1"],
        rows,
    )


if __name__ == "__main__":
    main()
