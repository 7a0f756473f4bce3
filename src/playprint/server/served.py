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

    async def erase(self, player: str, had: dict[str, int]) -> None:
        """Forget a player whose records, of which they `had` so many, have been erased."""

    def checked(self, recording: "Recording") -> list[dict[str, Any]]:
        """The rows with their keys. What `fit` would refuse later is refused now."""
        mapped, rows = self.model._roles.columns, recording.rows
        given = {standard_name(name) for row in rows for name in row}
        keys = {"player": recording.player, self.id_column: recording.id}
        lacking = {
            k: v for k, v in keys.items() if not given & {k, standard_name(mapped.get(k, k))}
        }
        rows = [
            {
                mapped.get(k, k) if not mapped.get(k, "").startswith("@") else k: v
                for k, v in lacking.items()
            }
            | row
            for row in rows
        ]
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
