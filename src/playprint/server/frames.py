"""Calls' JSON as rows and frames."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from playprint.single_calls import under_our_names
from playprint.tables.schemas import DECISIONS

# For decisions that were sent without an episode, since `fit` drops a row that has none.
_NO_EPISODE = "unnamed"


def as_frame(rows: list[dict[str, Any]]) -> pl.DataFrame:
    """Rows from JSON, where one column may hold values of several types."""
    names = dict.fromkeys(name for row in rows for name in row)
    return pl.DataFrame([_series(name, [row.get(name) for row in rows]) for name in names])


def decision_rows(player: str, t: int, body: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A decision as one row, or a row an option, by the `form` and `columns` in its body."""
    theirs, action, options = body["columns"], body["action"], body.get("options")
    keys = {"player": player, "episode": body.get("episode", _NO_EPISODE), "t": t}

    def features(sent: dict[str, Any] | None) -> dict[str, Any]:
        named = under_our_names(sent or {}, theirs)
        return {name: named[name] for name in named if name not in DECISIONS.columns}

    state = features(body.get("state"))
    if body["form"] == "choices":
        rows = [keys | {"action": action, "legal": options and "|".join(options)} | state]
    else:
        offered = options if isinstance(options, dict) else dict.fromkeys(options or ())
        rows = [
            keys | {"action": name, "chosen": name == action} | state | features(own)
            for name, own in offered.items()
        ]
    return ({theirs.get(name, name): cell for name, cell in row.items()} for row in rows)


def _series(name: str, values: list[Any]) -> pl.Series:
    kinds = set(map(type, values)) - {type(None)}
    huge = int in kinds and any(type(v) is int and abs(v) > np.iinfo(np.int64).max for v in values)
    if huge or (str in kinds and len(kinds) > 1):
        return pl.Series(name, [None if value is None else str(value) for value in values])
    if len(kinds) > 1:
        return pl.Series(name, [None if value is None else float(value) for value in values])
    return pl.Series(name, values)
