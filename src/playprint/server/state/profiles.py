"""Profiles that learn from each record as it comes: stored, loaded on first use, and dropped."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, ClassVar, Self, TypeVar

from pydantic_core import from_json

from playprint.errors import InputError, collected_warnings, warn
from playprint.model import Model, profiles_of
from playprint.server import limits
from playprint.server.carrying import UNREADABLE, Body, left_out_fault, lost_fault
from playprint.server.schemas import Answer
from playprint.server.state.gateway import Gateway
from playprint.server.state.model_files import Loaded
from playprint.server.state.served import Served
from playprint.server.store import Head, Key, Record, StoreError, erasure, snapshots
from playprint.server.store.snapshots import BRIEF, WHOLE, Fault, History, Snapshot
from playprint.storage.layout import LayoutError
from playprint.storage.record_bytes import from_bytes, to_bytes

_Model = TypeVar("_Model", bound=Model[Any])
Learning = Callable[[], None] | None
"""What learns a record that has been checked, or None if there is nothing to learn from it."""

_SLICE_SECONDS = 0.001  # of learning stored records, after which all other calls get their turn
_IDLE_SECONDS = 30  # after which a profile's brief is saved
_PREPARING_SECONDS = 10  # in which a new fit learns the latest callers, before it is served
_SAVES_A_SECOND = 200  # of idle profiles, which takes a few hundredths of a core


@dataclass(slots=True)
class InMemory:
    """How far a profile has learned, and after how many records each part was last saved.

    It `may_lag` if another fit has taken the player's records since it was loaded.
    """

    head: Head
    saved: dict[str, int] = field(default_factory=lambda: {WHOLE: 0, BRIEF: 0})
    changed: float = 0.0
    may_lag: bool = False


class ServedProfiles(Served[_Model], ABC):
    """A profile is the base model's, if it has one, with the player's records of one kind on top.

    Every `snapshot_every` records it is saved whole, so loading it never takes more than those.
    A new fit has no snapshots, and learns about the latest `replayed` records again. Whatever
    server does so, and when, the same records in the same order give the same profile.
    """

    learns: ClassVar[str]
    profile_layout: ClassVar[type]
    snapshot_every: ClassVar[int]
    replayed: ClassVar[int]

    def __init__(self, loaded: Loaded[_Model], gateway: Gateway) -> None:
        super().__init__(loaded, gateway)
        self.profiles, self.profile_fit = profiles_of(self.model), self.fit
        self.base = dict(self.profiles)
        self.in_base = frozenset(self.base)
        self.in_memory: OrderedDict[str, InMemory] = OrderedDict()
        self._replaying = asyncio.Lock()
        self._erased_in_loading: dict[str, bool] = {}

    @abstractmethod
    def _prepare(self, player: str, body: Body) -> Learning:
        """Check a record, and change nothing."""

    def _carried_over(self, body: Body) -> tuple[Body, list[str]]:
        """A stored record as this fit can read it, and the names of the values that it cannot."""
        return body, []

    def brief_of(self, profile: Any) -> Any:
        """The part of a profile that tells its player from others."""
        return profile

    async def ready(self, player: str | None) -> None:
        """Until the caller next waits, the model has all that was acknowledged of this player."""
        if player is None:
            return
        held = self.in_memory.get(player)
        if held and self.store.shared:
            try:
                if not await self._is_current(player):
                    held = None
            except StoreError:
                warn("answered from memory, as the store cannot be read")
            held = held and self.in_memory.get(player)
        if held and not held.may_lag:
            self.in_memory.move_to_end(player)
        else:
            async with self.gateway.turn(player):
                await self.load(player)

    async def learn_record(self, player: str, id: str, body: Body) -> Answer:
        """A record is checked, then stored, and only then learned and acknowledged."""
        async with self.gateway.turn(player):
            return await self.latest.learn_in_turn(player, id, body)

    async def learn_in_turn(self, player: str, id: str, body: Body) -> Answer:
        """For a caller who holds the player's turn."""
        held = await self.load(player)
        if (learn := self._prepare(player, body)) is None:
            return {"learned": False, "duplicate": False}
        head = await self.gateway.add(Record(player, self.name, self.learns, id, body))
        if head is None:
            return {"learned": False, "duplicate": True}
        is_next = head.records == held.head.records + 1 and held.head.tally in (0, head.tally)
        if not (is_next and self.in_memory.get(player) is held and self._learned(player, learn)):
            await self._catch_up(player)
            return {"learned": True, "duplicate": False}
        held.head, held.changed = head, time.monotonic()
        if head.records - held.saved[WHOLE] >= self.snapshot_every:
            self.save(player, WHOLE, BRIEF)
        return {"learned": True, "duplicate": False}

    async def load(self, player: str) -> InMemory:
        """For a caller who holds the player's turn."""
        current = not self.store.shared or await self._is_current(player)
        if not (current and player in self.in_memory) or self.in_memory[player].may_lag:
            await self._catch_up(player)
        self.in_memory.move_to_end(player)
        return self.in_memory[player]

    def save(self, player: str, *parts: str) -> None:
        """Those parts that have changed. Nobody waits for the store."""
        held, profile = self.in_memory[player], self.profiles.get(player)
        changed = []
        for part in (each for each in parts if held.saved[each] < held.head.records):
            own = profile and (profile if part == WHOLE else self.brief_of(profile))
            changed.append(Snapshot(held.head, part, to_bytes(own) if own else b""))
            held.saved[part] = held.head.records
        if changed:
            self.gateway.defer(snapshots.keep, self.profile_fit, changed)

    def drop(self, player: str) -> None:
        """Go back to what the base model knows of a player."""
        self.in_memory.pop(player, None)
        if player in self.base:
            self.profiles[player] = self.base[player]
        else:
            self.profiles.pop(player, None)

    def forget(self, player: str) -> None:
        super().forget(player)
        self.base.pop(player, None)
        self.drop(player)

    def hear_of(self, digests: set[bytes]) -> None:
        super().hear_of(digests)
        for player in erasure.among(list(self.in_memory), digests):
            self.drop(player)
        for player in erasure.among(self._erased_in_loading, digests):
            self._erased_in_loading[player] = True

    async def prepare_to_succeed(self, current: Self) -> None:
        until = time.monotonic() + _PREPARING_SECONDS
        for player in list(reversed(current.in_memory)):
            if time.monotonic() < until:
                await self._catch_up(player)
                self.in_memory[player].may_lag = True
                self.in_memory.move_to_end(player, last=False)
                await self.gateway.flush()

    def hand_over(self, successor: Self) -> None:
        for player in successor.in_memory.keys() - self.in_memory.keys():  # as one who was erased
            successor.drop(player)
        super().hand_over(successor)

    async def tend(self) -> None:
        await self._save_briefs(time.monotonic() - _IDLE_SECONDS, _SAVES_A_SECOND)

    async def stop(self) -> None:
        await self._save_briefs(time.monotonic(), limits.PROFILES_IN_MEMORY)

    async def _save_briefs(self, changed_before: float, most: int) -> None:
        due = (
            player
            for player, held in self.in_memory.items()
            if held.saved[BRIEF] < held.head.records and held.changed < changed_before
        )
        for player in list(islice(due, most)):
            if player in self.in_memory:
                self.save(player, BRIEF)
                await self.gateway.flush()

    async def _is_current(self, player: str) -> bool:
        stored = (await self.gateway.look(player)).get(self._key(player), Head())
        held = self.in_memory.get(player)
        return bool(held and held.head.tally == stored.tally and held.head >= stored)

    def _key(self, player: str) -> Key:
        return Key(player, self.name, self.learns)

    def _learned(self, player: str, learn: Callable[[], None]) -> bool:
        """False if it failed. The record is then met again among the stored ones, and set aside."""
        self._leave_base_alone(player)
        try:
            learn()
        except InputError as error:
            warn(f"the record is kept, but was set aside: {error}")
            return False
        return True

    async def _catch_up(self, player: str) -> None:
        self._erased_in_loading[player] = False
        try:
            await self._learn_stored(player)
        finally:
            was_erased = self._erased_in_loading.pop(player)
        if was_erased:
            self.drop(player)
            await self._catch_up(player)

    async def _learn_stored(self, player: str, *, trust_snapshot: bool = True) -> None:
        held = self.in_memory.get(player)
        fit, known = self.profile_fit if trust_snapshot else None, held and held.head
        asked = self.store, self._key(player), fit, known or None, self.replayed
        history = await asyncio.to_thread(snapshots.history, *asked)
        if held and self.in_memory.pop(player, None) is not held:  # An erasure came between.
            return await self._learn_stored(player)
        if not held or history.afresh:
            held = InMemory(history.head)
            self.drop(player)
        try:
            if snapshot := history.snapshot:
                self._restore(player, snapshot)
                held.saved[WHOLE] = snapshot.head.records
        except LayoutError:
            self.drop(player)
            return await self._learn_stored(player, trust_snapshot=False)
        await self._replay(player, history)
        held.head, held.changed = history.head, time.monotonic() if history.records else 0
        held.saved[BRIEF], held.may_lag = history.brief, False
        self._make_room()
        self.in_memory[player] = held
        if held.head.records - held.saved[WHOLE] >= self.snapshot_every:
            self.save(player, WHOLE, BRIEF)
        return None

    def _restore(self, player: str, snapshot: Snapshot) -> None:
        if snapshot.body:
            self.profiles[player] = from_bytes(self.profile_layout, snapshot.body)

    async def _replay(self, player: str, history: History) -> None:
        """All players who are being loaded share one slice of each round of the event loop."""
        lost: list[Fault] = []
        partly: list[Fault] = []
        until = time.perf_counter() + _SLICE_SECONDS
        for number, text in history.records:
            if time.perf_counter() > until:
                async with self._replaying:
                    await asyncio.sleep(0)
                until = time.perf_counter() + _SLICE_SECONDS
            try:
                if left_out := self._relearn(player, text):
                    partly.append(left_out_fault(number, left_out))
            except UNREADABLE as error:
                lost.append(lost_fault(number, error))
        # A changed column spoils a value in every record, so one row stands for them all.
        if faults := [*lost, *(each._replace(records=len(partly)) for each in partly[:1])]:
            self.gateway.defer(snapshots.note_faults, self.fit, faults)

    def _relearn(self, player: str, text: str) -> list[str]:
        self._leave_base_alone(player)
        with collected_warnings():
            body, left_out = self._carried_over(from_json(text))
            if learn := self._prepare(player, body):
                learn()
        return left_out

    def _leave_base_alone(self, player: str) -> None:
        if player in self.base and self.profiles[player] is self.base[player]:
            self.profiles[player] = deepcopy(self.base[player])

    def _make_room(self) -> None:
        idle = (player for player in self.in_memory if not self.gateway.is_busy(player))
        excess = len(self.in_memory) + 1 - limits.PROFILES_IN_MEMORY
        for player in list(islice(idle, max(excess, 0))):
            self.save(player, BRIEF)
            self.drop(player)
