"""Profiles that learn from each record as it comes: stored, loaded on first use, and dropped."""

import asyncio
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar, TypeVar
from weakref import WeakValueDictionary

from pydantic import Field

from playprint.decisions.model import DecisionModel
from playprint.errors import InputError, collected_warnings
from playprint.model import snapshot_profile
from playprint.server import limits
from playprint.server.schemas import Answer, Result
from playprint.server.served import Served
from playprint.server.store import Record, Store
from playprint.trajectories.model import TrajectoryModel

# After a restart all players load at once. Some threads must stay free to store others' records.
_LOADS_AT_ONCE = 2

_Model = TypeVar("_Model", bound=TrajectoryModel | DecisionModel)


class Learned(Result):
    learned: bool = Field(description="False for a duplicate, or a stroke that goes nowhere.")
    duplicate: bool


class Identity(Result):
    player: str | None
    probability: float | None


class ServedProfiles(Served[_Model], ABC):
    """A profile is the base model's, if it has one, with the player's stored records on top.

    It is made from the latest `replayed` records when the player is first asked for, and dropped
    when it has long been unused.
    """

    replayed: ClassVar[int]

    def __init__(self, path: Path, model: _Model, store: Store) -> None:
        super().__init__(path, model, store)
        self._in_base = frozenset(model.players)
        for player in store.erased_among(model.players):
            model.forget(player)
        # For each loaded player, how to go back to what the base model knew of them.
        self._loaded: OrderedDict[str, Callable[[], None]] = OrderedDict()
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._loading = asyncio.Semaphore(_LOADS_AT_ONCE)

    def base_knows(self, player: str) -> bool:
        return player in self._in_base

    async def settle(self, player: str) -> None:
        async with self._turn(player):
            pass

    async def erase(self, player: str) -> None:
        async with self._turn(player):
            self._loaded.pop(player, None)
            self.model.forget(player)

    @abstractmethod
    def _relearn(self, player: str, body: dict[str, Any]) -> None:
        """Learn a stored record. It may have been sent to an earlier fit of the model."""

    async def _learn(
        self,
        player: str,
        name: str,
        body: dict[str, Any],
        prepare: Callable[[], Callable[[], None] | None],
    ) -> Answer:
        """A record is checked, then stored, and only then learned and acknowledged.

        `prepare` checks it, and returns what learns it, or None if it holds nothing to learn.
        """
        async with self._profile(player):
            if (learn := prepare()) is None:
                return {"learned": False, "duplicate": False}
            record = Record(player, self.name, self.records, name, body)
            if new := await asyncio.to_thread(self.store.add, record):
                learn()
        return {"learned": new, "duplicate": not new}

    async def _load(self, player: str | None) -> None:
        if player is not None and player in self._loaded:
            self._loaded.move_to_end(player)
        elif player is not None:
            async with self._profile(player):
                pass

    @asynccontextmanager
    async def _profile(self, player: str) -> AsyncIterator[None]:
        async with self._turn(player):
            if player not in self._loaded:
                async with self._loading:
                    self._loaded[player] = await asyncio.to_thread(self._replay, player)
            self._loaded.move_to_end(player)
            self._drop_unused()
            yield

    def _turn(self, player: str) -> asyncio.Lock:
        """Changes to one profile take turns, and wait for no other player's."""
        return self._turns.setdefault(player, asyncio.Lock())

    def _replay(self, player: str) -> Callable[[], None]:
        records = self.store.latest(self.name, self.records, self.replayed, player)
        restore = snapshot_profile(self.model, player)
        with collected_warnings():
            for record in records:
                # A refitted model may read what was sent otherwise.
                with suppress(InputError):
                    self._relearn(player, record.body)
        return restore

    def _drop_unused(self) -> None:
        while len(self._loaded) > limits.PROFILES_IN_MEMORY:
            idle = next((player for player in self._loaded if player not in self._turns), None)
            if idle is None:
                return
            restore = self._loaded.pop(idle)
            restore()
