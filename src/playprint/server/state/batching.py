"""Many callers' work for the database, done in one go."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Generic, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_LARGEST_BATCH = 256


class Batcher(Generic[_Item, _Result]):
    """A thread gives `run` all that came in during its last run. So batches grow with the load."""

    def __init__(self, run: Callable[[list[_Item]], Sequence[_Result]]) -> None:
        self._run = run
        self._queue: SimpleQueue[tuple[_Item, asyncio.Future[_Result]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def __call__(self, item: _Item) -> asyncio.Future[_Result]:
        future: asyncio.Future[_Result] = asyncio.get_running_loop().create_future()
        self._queue.put((item, future))
        return future

    def close(self) -> None:
        """What is waiting is done first."""
        self._queue.put(None)
        self._thread.join()

    def _work(self) -> None:
        while True:
            taken = [self._queue.get()]
            taken += (self._queue.get() for _ in range(min(self._queue.qsize(), _LARGEST_BATCH)))
            if batch := [each for each in taken if each]:
                self._answer([item for item, _ in batch], [future for _, future in batch])
            if len(batch) < len(taken):
                return

    def _answer(self, items: list[_Item], futures: list[asyncio.Future[_Result]]) -> None:
        results: Sequence[_Result] | Exception
        try:
            results = self._run(items)
        except Exception as error:
            results = error
        with suppress(RuntimeError):  # The loop has ended, and nobody waits.
            futures[0].get_loop().call_soon_threadsafe(_settle, futures, results)


def _settle(futures: list[asyncio.Future[_Result]], results: Sequence[_Result] | Exception) -> None:
    for at, future in enumerate(futures):
        if future.cancelled():
            continue
        if isinstance(results, Exception):
            future.set_exception(results)
        else:
            future.set_result(results[at])
