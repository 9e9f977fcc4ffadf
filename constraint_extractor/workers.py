"""Where passes over a corpus run: threads, processes or a Dask cluster, behind one `map`."""

import gc
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice

from .children import end_with
from .errors import InputError

Batch = list[tuple[str, ...]]  # rows of parallel lines
BATCH_LINES = 10_000
BATCH_CHARACTERS = 4_000_000
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_SWITCH_SECONDS = 0.0002
_IDLE_SECONDS = 30  # after which a worker process ends


def batches(rows: Iterable[tuple[str, ...]]) -> Iterator[Batch]:
    """Rows of parallel lines, a shard's worth at a time."""
    batch, characters = [], 0
    for row in rows:
        batch.append(row)
        characters += sum(map(len, row))
        if len(batch) == BATCH_LINES or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def collect_garbage_seldom() -> None:
    """Passes over a corpus make millions of small records, and next to no cycles."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def switch_threads_soon() -> None:
    """A thread that comes back from a kernel should not wait long for one that runs Python."""
    sys.setswitchinterval(_SWITCH_SECONDS)


def _start_worker(parent: int) -> None:
    end_with(parent)
    collect_garbage_seldom()


def available_cores() -> int:
    """The number of cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    """`count` tasks at a time: on `executor` if there is one, else on this machine."""

    count: int = field(default_factory=available_cores)
    executor: Executor | None = None

    def map[Item, Result](
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        label: str,
        *,
        needs_gil: bool = False,
        heavy: bool = False,
        is_light: Callable[[Item], bool] = lambda _: False,
    ) -> Iterator[Result]:
        """Results in the order of `items`, with few in flight, so that memory stays bounded.

        A function that `needs_gil` runs in processes, for two items only if they are `heavy`.
        An item that `is_light` is not worth sending to one, and is done here.
        """
        total = len(items) if isinstance(items, Sized) else None
        results = self._results(function, iter(items), needs_gil, heavy, is_light)
        if sys.stderr and sys.stderr.isatty():  # a log would keep every redrawing
            from tqdm import tqdm

            results = tqdm(results, label, total, leave=False, delay=3, mininterval=2, unit="part")
        try:
            yield from results
        except BrokenExecutor:
            raise InputError(
                f"a worker was killed while {label}, perhaps for lack of memory; "
                "run again, with fewer --threads"
            ) from None

    def split[Item](self, items: Sequence[Item]) -> list[Sequence[Item]]:
        """One share for each worker, for passes whose result is too large to have per shard."""
        return [items[k :: self.count] for k in range(min(self.count, len(items)))]

    def _results[Item, Result](
        self,
        function: Callable[[Item], Result],
        items: Iterator[Item],
        needs_gil: bool,
        heavy: bool,
        is_light: Callable[[Item], bool],
    ) -> Iterator[Result]:
        head = list(islice(items, 3))
        # Starting processes costs more than one small pair of shards does.
        few = len(head) < (3 if needs_gil and not heavy else 2)
        if self.executor is None and (self.count == 1 or few):
            yield from map(function, chain(head, items))
            return
        executor = self.executor or self._local_pool(needs_gil)
        pending: deque[Future[Result]] = deque()
        try:
            for item in chain(head, items):
                if self.executor is None and is_light(item):
                    pending.append(Future())
                    pending[-1].set_result(function(item))
                else:
                    pending.append(executor.submit(function, item))
                if len(pending) > 2 * self.count:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()
            if executor is not self.executor:
                executor.shutdown()

    def _local_pool(self, needs_gil: bool) -> Executor:
        if needs_gil:
            # Unlike the standard pool, loky's does not run the caller's script again.
            from loky import ProcessPoolExecutor

            return ProcessPoolExecutor(
                self.count,
                timeout=_IDLE_SECONDS,
                initializer=_start_worker,
                initargs=(os.getpid(),),
                env={"OMP_NUM_THREADS": "1"},
            )
        return ThreadPoolExecutor(self.count)


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    """The workers of a running Dask scheduler."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("a cluster needs Dask; run: pip install distributed") from None
    try:
        client = Client(address, timeout=15, set_as_default=False)
    except OSError, ValueError:
        raise InputError(f"no Dask scheduler answers at {address}") from None
    with client:
        client.wait_for_workers(1)
        try:
            yield Workers(sum(client.nthreads().values()), client.get_executor(pure=False))
        except KilledWorker:
            raise InputError(
                "one task killed several workers of the cluster in turn; give them more memory"
            ) from None
