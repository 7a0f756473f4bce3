"""A model as the server holds it, and the recording of rows that three of the jobs share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import polars as pl

from playprint.model import Model
from playprint.server.calls import Answer, Arguments, Context, Name, Result, Rows
from playprint.server.exporting import as_frame
from playprint.server.store import Record, Store
from playprint.tables import Table
from playprint.tables.names import standard_name

_Model = TypeVar("_Model", bound=Model[Any])


class Served(Generic[_Model]):
    """The model's file is only ever read. What players add lives in the store.

    Rows are recorded as `records`, under the key `id_column`, if `reader` can read them.
    """

    records: ClassVar[str]
    id_column: ClassVar[str]
    reader: ClassVar[Callable[..., Table]]

    def __init__(self, path: Path, model: _Model, store: Store) -> None:
        self.path, self.name, self.model, self.store = path, path.stem, model, store

    def warm(self) -> None:
        """Load what the store holds, and run every kernel that a call may need."""

    def base_knows(self, player: str) -> bool:
        """Whether the model's file has learned from this player."""
        return False

    async def settle(self, player: str) -> None:
        """Wait for the changes to this player's profile that are under way."""

    async def erase(self, player: str) -> None:
        """Forget a player whose records have been erased."""

    @property
    def their_names(self) -> dict[str, str]:
        """By our name for a column, that in the training table, where the two differ."""
        mapped = self.model._roles.columns.items()
        return {ours: theirs for ours, theirs in mapped if not theirs.startswith("@")}

    def id_of(self, recording: "Recording") -> str:
        """The id for rows that have none."""
        return recording.id

    def checked(self, recording: "Recording") -> list[dict[str, Any]]:
        """The rows with their keys. What `fit` would refuse later is refused now.

        Columns are named as in the training table, so that all records make one table.
        """
        theirs = self.their_names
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
        rows = [lacking | {names[name]: row[name] for name in row} for row in recording.rows]
        type(self).reader(as_frame(rows), roles=self.model._roles)
        return rows


class Recording(Arguments):
    player: Name
    id: Name
    rows: Rows


class Recorded(Result):
    duplicate: bool


class Asking(Arguments):
    rows: Rows


async def record(context: Context, arguments: Recording) -> Answer:
    """Keep rows of telemetry in a player's profile, for a later fit. An id counts once."""
    served: Served[Any] = context.subject

    def keep() -> bool:
        body = {"rows": served.checked(arguments)}
        return served.store.add(
            Record(arguments.player, served.name, served.records, arguments.id, body)
        )

    return {"duplicate": not await context.service.in_turn(keep)}


async def answer_rows(
    context: Context, verb: Callable[[pl.DataFrame], pl.DataFrame], rows: list[Any]
) -> Answer:
    return {"rows": await context.service.in_turn(lambda: verb(as_frame(rows)).to_dicts())}
