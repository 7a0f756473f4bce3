"""From records to tables."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import polars as pl

from playprint.errors import warn
from playprint.names import standard_name
from playprint.server.carrying import UNREADABLE
from playprint.server.exporting.repairs import RECORD, UNIT, repaired
from playprint.server.frames import as_frame, decision_rows
from playprint.server.store import TABLES, Database, Record, layouts, records
from playprint.server.store.layouts import Layout
from playprint.server.time_units import per_second

_RECORDS_A_PART = 500
_Place = tuple[str, str]
"""A model, and the name of one of its tables."""


def as_tables(store: Database, player: str | None = None) -> dict[_Place, pl.DataFrame]:
    """Strokes come with their objects. A warning names whatever had to be left out."""
    known, names = layouts.layouts(store), list[str]()
    parts: dict[_Place, list[pl.DataFrame]] = {}
    # `fit` refuses a table with both `Fuel` and `fuel`, so the first spelling stands for all.
    spellings: dict[_Place, dict[str, str]] = {}
    remaining = records.every(store, player)
    while batch := list(islice(remaining, _RECORDS_A_PART)):
        rows: dict[_Place, list[dict[str, Any]]] = {}
        for record in batch:
            names.append(f"{record.id!r} of {record.player!r}")
            try:
                own = list(_marked_rows(record, len(names) - 1, known.get(record.model)))
            except UNREADABLE as error:
                warn(f"{record.model}: left out the malformed record {names[-1]}: {error!r}")
                continue
            for table, row in own:
                spelled = spellings.setdefault(place := (record.model, table), {})
                rows.setdefault(place, []).append(
                    {spelled.setdefault(standard_name(name), name): row[name] for name in row}
                )
        for place, some in rows.items():
            parts.setdefault(place, []).append(as_frame(some))
    return {
        place: repaired(pl.concat(own, how="diagonal_relaxed"), place, known.get(place[0]), names)
        for place, own in sorted(parts.items())
    }


def _marked_rows(
    record: Record, number: int, layout: Layout | None
) -> Iterator[tuple[str, dict[str, Any]]]:
    """With their record and unit, under the names that the model's latest fit had for columns."""
    layout, body = layout or Layout(), record.body
    marks = {RECORD: number, UNIT: float(per_second(body.get("time_unit", layout.first_unit)))}
    now = layout.their_names
    then = body.get("columns", now)
    renamed = {standard_name(then.get(ours, ours)): now.get(ours, ours) for ours in {*then, *now}}
    for table, row in _rows(record, number):
        if then != now:
            row = {renamed.get(standard_name(name), name): cell for name, cell in row.items()}
        yield table, row | marks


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
