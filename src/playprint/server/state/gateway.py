"""The event loop's way to the store."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from playprint.server.state.batching import Batcher
from playprint.server.store import Database, Head, Key, StoreError, erasure, records
from playprint.server.store.records import ERASURES

_MOST_DEFERRED = 500  # writes that may wait. Any more are dropped, and made again when needed.
_News = tuple[dict[Key, Head], dict[str, int]]


class Gateway:
    """`add` stores a record, and gives its `Head`, or None for a duplicate.

    `counters` are the store's, as of the last `look`. Each of `on_erasures` is told the digests of
    the players whom any server on a shared store has erased. `fault` says why the last `refresh`
    failed, if it did.
    """

    def __init__(self, store: Database) -> None:
        self.store, self.counters = store, records.heads(store, [])[1]
        self.add = Batcher(partial(records.add, store))
        self.on_erasures: list[Callable[[set[bytes]], None]] = []
        self.fault: str | None = None
        self._news = Batcher(self._read_news)
        self._heard, self._hearing = self.counters.get(ERASURES, 0), asyncio.Lock()
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._deferring = ThreadPoolExecutor(1)
        self._deferred: set[Future[Any]] = set()

    def turn(self, player: str) -> asyncio.Lock:
        """Changes to what is kept of one player take turns, and wait for no other player's."""
        return self._turns.get(player) or self._turns.setdefault(player, asyncio.Lock())

    def is_busy(self, player: str) -> bool:
        return player in self._turns

    async def look(self, player: str = "") -> Mapping[Key, Head]:
        """Catch up with all that any server has acknowledged. Has at least this player's heads."""
        heads, self.counters = await self._news(player)
        if (latest := self.counters.get(ERASURES, 0)) > self._heard:
            async with self._hearing:
                if latest > self._heard:
                    read = partial(erasure.notices, self.store, self._heard, latest)
                    digests, self._heard = await asyncio.to_thread(read), latest
                    for listener in self.on_erasures:
                        listener(digests)
        return heads

    async def refresh(self) -> None:
        """`look`, if there are other servers. While the store is away, go on with what is known."""
        if self.store.shared:
            try:
                await self.look()
                self.fault = None
            except StoreError as error:
                self.fault = str(error)

    def defer(self, write: Callable[..., object], *arguments: object) -> None:
        """For what can be made again from the records, so that no call need wait for it."""
        if len(self._deferred) < _MOST_DEFERRED:
            self._deferred.add(future := self._deferring.submit(write, self.store, *arguments))
            future.add_done_callback(self._done)

    async def flush(self) -> None:
        """Wait for what has been deferred."""
        await asyncio.wrap_future(self._deferring.submit(int))

    def close(self) -> None:
        self.add.close()
        self._news.close()
        self._deferring.shutdown()
        self.store.close()

    def _read_news(self, players: list[str]) -> list[_News]:
        return [records.heads(self.store, list(set(players)))] * len(players)

    def _done(self, future: Future[Any]) -> None:
        self._deferred.discard(future)
        if error := future.exception():
            logging.getLogger("playprint").warning("A snapshot was put off: %s", error)
