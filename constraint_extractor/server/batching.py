"""Requests that arrive while the model is busy are translated together."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import suppress

from ..translation.requests import Request
from ..translation.results import Translation
from .refusal import Refusal

MOST_WAITING = 1 << 20  # characters
MOST_REQUESTS = 256
_BATCH_CHARACTERS = 20_000  # a request that is longer is a batch of its own
_GATHERING_SECONDS = 0.05  # for the next requests of the clients that have just been answered
Prepare = Callable[[], list[Request]]
_Waiting = tuple[Prepare, int, asyncio.Future[list[Translation]]]


class Batcher:
    """One thread runs the model, and all else that needs its dictionaries."""

    def __init__(
        self, translate: Callable[[Sequence[Request]], list[Translation]], thread: Executor
    ) -> None:
        self._translate, self._thread = translate, thread
        self._waiting: list[_Waiting] = []
        self._worker: asyncio.Task[None] | None = None
        self._arrival = asyncio.Event()

    async def translate(self, prepare: Prepare, characters: int) -> list[Translation]:
        """The translations of what `prepare` gives. A full queue is refused at once."""
        waiting = sum(size for _, size, _ in self._waiting)
        if len(self._waiting) >= MOST_REQUESTS or waiting + characters > MOST_WAITING:
            raise Refusal(429, "too many requests are waiting; try again later")
        future: asyncio.Future[list[Translation]] = asyncio.get_running_loop().create_future()
        self._waiting.append((prepare, characters, future))
        self._arrival.set()
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await future

    async def _work(self) -> None:
        while self._waiting:
            batch: list[_Waiting] = []
            size = 0
            while self._waiting and (not batch or size + self._waiting[0][1] <= _BATCH_CHARACTERS):
                batch.append(self._waiting.pop(0))
                size += batch[-1][1]
            await self._answer(batch)
            await self._gather(len(self._waiting) + len(batch))

    async def _gather(self, count: int) -> None:
        """Wait a moment for so many requests. One full batch is much faster than two half ones."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_GATHERING_SECONDS):
                while len(self._waiting) < count:
                    self._arrival.clear()
                    await self._arrival.wait()

    async def _answer(self, batch: list[_Waiting]) -> None:
        """If the batch fails, each request is tried alone, so that none fails for another."""
        try:
            loop, preparations = asyncio.get_running_loop(), [each[0] for each in batch]
            results = await loop.run_in_executor(self._thread, self._run, preparations)
        except Exception as error:
            for each in batch if len(batch) > 1 else ():
                await self._answer([each])
            if not batch[0][2].done():
                batch[0][2].set_exception(error)
            return
        for (_, _, future), result in zip(batch, results):
            if not future.done():  # its client may have gone
                future.set_result(result)

    def _run(self, preparations: list[Prepare]) -> list[list[Translation]]:
        prepared = [prepare() for prepare in preparations]
        found = iter(self._translate([request for own in prepared for request in own]))
        return [[next(found) for _ in own] for own in prepared]
