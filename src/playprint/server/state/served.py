"""A model as the server holds it."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.messages import shown
from playprint.model import Model, clock_of, roles_of
from playprint.names import standard_name
from playprint.server.frames import as_frame
from playprint.server.schemas import Answer, Recording
from playprint.server.state.gateway import Gateway
from playprint.server.state.model_files import Loaded
from playprint.server.store import erasure, layouts
from playprint.server.store.layouts import Layout, Unit
from playprint.server.time_units import likely_unit, per_second, unit_of
from playprint.tables import Table, time_steps

_Model = TypeVar("_Model", bound=Model[Any])


class Served(Generic[_Model]):
    """One fit of a model, whose file is only ever read. What players add lives in the store.

    Rows are recorded as `records`, under the key `id_column`, if `reader` can read them.
    `erased` has the players of the model's file who have been erased.
    """

    records: ClassVar[str]
    id_column: ClassVar[str]
    reader: ClassVar[Callable[..., Table]]

    def __init__(self: Self, loaded: Loaded[_Model], gateway: Gateway) -> None:
        self.name, self.model, self.fit = loaded.path.stem, loaded.model, loaded.fit
        self.gateway, self.store = gateway, gateway.store
        self.unit = unit_of(clock_of(self.model))
        self.layout = Layout(self.unit, self.unit, roles_of(self.model))
        self.in_base: Collection[str] = frozenset()
        self.erased: set[str] = set()
        # All fits share this list, so that an old one keeps no other in memory.
        self._latest: list[Self] = [self]

    def start(self) -> None:
        """Take in what the store holds, before any call."""
        self.layout = layouts.register(self.store, self.name, self.layout)
        self.hear_of(erasure.remembered(self.store))

    def warm(self) -> None:
        """Run every kernel that a call may need."""

    async def prepare_to_succeed(self, current: Self) -> None:
        """Do now what the first calls would have to wait for, while `current` answers."""

    def hand_over(self, successor: Self) -> None:
        """From now on, calls go to a new fit."""
        for player in self.erased:
            successor.forget(player)
        self._latest[0], successor._latest = successor, self._latest

    @property
    def latest(self) -> Self:
        """The fit that is served now, for a call that began in this one."""
        return self._latest[0]

    async def summary(self) -> Answer:
        return dict(self.model.summary())

    async def tend(self) -> None:
        """Called about once a second, for work that no call waits for."""

    async def stop(self) -> None:
        """Save what would take time to learn again."""

    def forget(self, player: str) -> None:
        """Drop from memory a player whose records have been erased."""
        if player in self.in_base:
            self.erased.add(player)

    async def unlearn(self) -> None:
        """Wait until nothing that has been erased bears on any answer."""

    def hear_of(self, digests: set[bytes]) -> None:
        """`forget` the players who have these digests."""
        for digest in digests and digests & self._base_by_digest.keys():
            self.forget(self._base_by_digest[digest])

    def in_own_unit(self, t: float, unit: Unit | None) -> float:
        return t if unit in (None, self.unit) else t / per_second(unit) * per_second(self.unit)

    def id_of(self, recording: Recording) -> str:
        """The id for rows that have none."""
        return recording.id

    def checked(self, recording: Recording) -> tuple[dict[str, Any], Table]:
        """A record's body, and its rows as they are read. What `fit` would refuse is refused."""
        rows, stated = self._with_keys(recording), recording.time_unit
        table = type(self).reader(as_frame(rows), roles=self.layout.roles, time_unit=stated)
        self._check(table)
        unit: Unit | None = unit_of(table.clock)
        if unit and (usual := self._usual_step()) and table.clock.unit != "timestamp":
            steps = time_steps(table) * per_second(unit)
            step = float(np.median(steps[steps > 0])) if (steps > 0).any() else 0.0
            times = (step, step), (usual, usual)
            unit = likely_unit(unit, *times, stated=bool(stated), what="a row takes") or unit
        return {"rows": rows, "time_unit": unit, "columns": self.layout.their_names}, table

    def _numeric(self) -> Collection[str]:
        """The columns that the model knows as numbers, or as true and false."""
        return ()

    def _usual_step(self) -> float | None:
        """The seconds from one row to the next, if rows come at a steady rate."""
        return None

    def _check(self, table: Table) -> None:
        for name in self._numeric():
            if name in table.frame and table.frame[name].dtype == pl.String:
                for text in table.frame[name].drop_nulls().head(1):
                    raise InputError(f"rows: {name} is {shown(text)}, but was a number in training")

    def _with_keys(self, recording: Recording) -> list[dict[str, Any]]:
        """Columns are named as in the training table, so that all records make one table."""
        theirs = self.layout.their_names
        sent = {name for row in recording.rows for name in row}
        given, taken = set(map(standard_name, sent)), set(map(standard_name, theirs.values()))
        free = {
            ours: name
            for ours, name in theirs.items()
            if ours not in taken and standard_name(name) not in given
        }
        names = {name: free.get(standard_name(name), name) for name in sent}
        lacking = {
            theirs.get(key, key): value
            for key, value in (
                ("player", recording.player),
                (self.id_column, self.id_of(recording)),
            )
            if not given & {key, standard_name(theirs.get(key, key))}
        }
        return [lacking | {names[name]: row[name] for name in row} for row in recording.rows]

    @cached_property
    def _base_by_digest(self) -> dict[bytes, str]:
        return {erasure.digest(player): player for player in self.in_base}
