"""What the server has recorded, as ordinary tables that are ready for `fit`."""

from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any

import numpy as np
import polars as pl

from playprint.names import standard_name
from playprint.server.store import TABLES, Record
from playprint.single_calls import under_our_names
from playprint.tables.schemas import DECISIONS

_RECORDS_A_PART = 500
# For decisions that were sent without an episode, since `fit` drops a row that has none.
_NO_EPISODE = "unnamed"


def as_tables(records: Iterable[Record]) -> dict[tuple[str, str], pl.DataFrame]:
    """By model and name of table. Strokes come with their objects."""
    parts: dict[tuple[str, str], list[pl.DataFrame]] = {}
    # `fit` refuses a table with both `Fuel` and `fuel`, so the first spelling stands for all.
    spellings: dict[tuple[str, str], dict[str, str]] = {}
    remaining, numbers = iter(records), count()
    while batch := list(islice(remaining, _RECORDS_A_PART)):
        rows: dict[tuple[str, str], list[dict[str, Any]]] = {}
        for record in batch:
            for table, row in _rows(record, next(numbers)):
                spelled = spellings.setdefault(key := (record.model, table), {})
                rows.setdefault(key, []).append(
                    {spelled.setdefault(standard_name(name), name): row[name] for name in row}
                )
        for key, own in rows.items():
            parts.setdefault(key, []).append(as_frame(own))
    return {key: pl.concat(own, how="diagonal_relaxed") for key, own in sorted(parts.items())}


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


def _rows(record: Record, number: int) -> Iterator[tuple[str, dict[str, Any]]]:
    body = record.body
    if record.kind == "decision":
        yield from (("decisions", row) for row in decision_rows(record.player, number, body))
        return
    if record.kind != "stroke":
        yield from ((TABLES[record.kind], row) for row in body["rows"])
        return
    key = {"player": record.player, "stroke": record.id}
    context = {standard_name(name): value for name, value in body.get("context", {}).items()}
    for point in body["points"]:
        own = key | dict(zip("txy", point, strict=True))
        yield "strokes", own | context | own
    for thing in body.get("objects", ()):
        cells = zip(("kind", "x", "y", "radius"), thing, strict=False)
        yield "objects", key | {name: cell for name, cell in cells if cell is not None}
