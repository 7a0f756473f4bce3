"""How each served model read its tables, which an export needs and has no model file for."""

import json
from typing import NamedTuple

from playprint.server.store.database import Database
from playprint.tables import Roles

Unit = str | float
"""The name of a unit of time, or a tick rate."""


class Layout(NamedTuple):
    """Records of schema 1 name no unit of time. They have the `first_unit` that was served."""

    first_unit: Unit = "s"
    unit: Unit = "s"
    roles: Roles = Roles()

    @property
    def their_names(self) -> dict[str, str]:
        """By our name for a column, that in the training table, where the two differ."""
        mapped = self.roles.columns.items()
        return {ours: theirs for ours, theirs in mapped if not theirs.startswith("@")}


def register(store: Database, model: str, layout: Layout) -> Layout:
    """Returns it with the `first_unit` that holds."""
    with store.writing() as sql:
        [(first_unit,)] = sql(
            "INSERT INTO models VALUES (?, ?, ?, ?) ON CONFLICT (name) "
            "DO UPDATE SET unit = excluded.unit, roles = excluded.roles RETURNING first_unit",
            *(model, *map(json.dumps, (layout.first_unit, layout.unit, layout.roles.to_dict()))),
        )
    return layout._replace(first_unit=json.loads(first_unit))


def layouts(store: Database) -> dict[str, Layout]:
    return {
        name: Layout(json.loads(first), json.loads(unit), Roles.from_dict(json.loads(roles)))
        for name, first, unit, roles in store.query("SELECT * FROM models")
    }
