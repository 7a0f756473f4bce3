"""A model as the server holds it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from playprint.model import Model, roles_of
from playprint.names import standard_name
from playprint.server.exporting import as_frame
from playprint.server.schemas import Recording
from playprint.server.store import Store
from playprint.tables import Table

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
        mapped = roles_of(self.model).columns.items()
        return {ours: theirs for ours, theirs in mapped if not theirs.startswith("@")}

    def id_of(self, recording: Recording) -> str:
        """The id for rows that have none."""
        return recording.id

    def checked(self, recording: Recording) -> list[dict[str, Any]]:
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
        type(self).reader(as_frame(rows), roles=roles_of(self.model))
        return rows
