"""The steps from raw tables to a checked table, in order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.messages import count_of, listing, shown
from playprint.names import matches_fluent
from playprint.tables.parsing.raw_table import RawTable, locate_row
from playprint.tables.roles import ReadRequest
from playprint.tables.schemas import TEXT_COLUMNS, Schema
from playprint.tables.table import Table
from playprint.tables.validation.cells import near_duplicates
from playprint.tables.validation.collisions import ROW, resolve_collisions
from playprint.tables.validation.headers import check_patterns, choose_columns
from playprint.tables.validation.joining import FileStats, join_checked
from playprint.tables.validation.kinds.decisions import action_names
from playprint.tables.validation.kinds.intervals import merge_intervals
from playprint.tables.validation.kinds.matches import check_sides
from playprint.tables.validation.kinds.strokes import one_row_a_query
from playprint.tables.validation.kinds.tracks import drop_spikes
from playprint.tables.validation.order import in_order
from playprint.tables.validation.overlaps import split_restarts, two_bodies
from playprint.tables.validation.path_ids import joined_folders
from playprint.tables.validation.units import date_warnings

# Each takes the sorted table, and the files in which to locate a row by its ROW.
_CHECKS_BY_KIND: dict[str, Callable[[Table, Sequence[RawTable]], Table]] = {
    "tracks": drop_spikes,
    "intervals": merge_intervals,
    "matches": check_sides,
    "queries": one_row_a_query,
}
# How a spreadsheet labels a last row that adds up the others.
_TOTALS = ("total", "totals", "grand total", "sum")
_OFTEN = 0.2  # of the rows; deltas go back in about half of theirs


def validate(
    name: str,
    raws: list[RawTable],
    schema: Schema,
    request: ReadRequest,
    stats: Sequence[FileStats] = (),
    select_rows: Callable[[pl.DataFrame, Sequence[RawTable]], pl.DataFrame] | None = None,
) -> Table:
    """Choose, convert, join and sort the columns. The table's notes are not yet issued.

    To read a partition as part of a larger table, give the `stats` of that table's files, and
    `select_rows`, which resolves collisions as in the whole table and keeps the partition's rows.
    """
    raws = [trimmed(raw, schema) for raw in raws]
    chosen = [choose_columns(raw, request, schema) for raw in raws]
    # In intervals, the other patterns pick fluents too.
    by_fluent = "fluent" in schema.columns
    roles = ["angles", "categories", "units", "safety", "parameters"]
    roles += [] if by_fluent else ["features", "ignore", "hidden"]
    notes = check_patterns([*stats, *raws], request, name, *roles)
    if not schema.may_be_empty and not any(raw.frame.height for raw in raws):
        raise InputError(f"{name} has a header but no rows")

    frame, clock = join_checked(name, raws, chosen, schema, request, notes, stats)
    frame = _complete_rows(name, frame.with_row_index(ROW), raws, schema, notes, stats)
    if select_rows:
        frame = select_rows(frame, raws)
    else:
        frame, collisions = resolve_collisions(frame, raws, schema)
        notes += collisions
    if schema.kind == "decisions" and "action" in frame:
        frame = frame.with_columns(action_names(frame["action"]))
    notes += _typo_warnings(name, frame, (raws or stats)[0].frame.columns, schema, request)
    # A column that was taken from the path is named for its part of the path.
    parts = {ours: cells.name for found in chosen for ours, cells in found.items()}
    notes += joined_folders(frame, raws, [key for key in schema.keys if key in frame], parts)
    frame = split_restarts(name, frame, raws, schema, notes)
    keys = tuple(key for key in schema.keys if key in frame.columns)
    frame, backwards = in_order(frame, keys, schema)
    if backwards:
        often = backwards > 1 and backwards > _OFTEN * len(frame)
        advice = "; if t is the time since the row before, give --time-deltas" if often else ""
        notes.append(f"{name}: sorted {count_of(backwards, 'row')} that went back in time{advice}")

    features = tuple(sorted(set(frame.columns) - {ROW, *schema.columns}))
    table = Table(
        kind=schema.kind,
        frame=frame,
        keys=keys,
        features=features,
        roles=request.roles,
        clock=clock,
        notes=(*(note for raw in raws for note in raw.notes), *notes),
        source=name,
    )
    table = replace(table, notes=(*table.notes, *date_warnings(table), *two_bodies(table)))
    if check := _CHECKS_BY_KIND.get(schema.kind):
        table = check(table, raws)
    declared = [column for column in schema.columns if column in table.frame.columns]
    columns = [table.frame.get_column(column) for column in (*declared, *features)]
    return replace(table, frame=pl.DataFrame(columns))


def _typo_warnings(
    name: str, frame: pl.DataFrame, columns: list[str], schema: Schema, request: ReadRequest
) -> Iterator[str]:
    """Point out text that is taken as typed, but may not be what was meant."""
    for cells in frame:
        # Generated ids, such as those in base 64, may well differ in case only.
        typed = cells.dtype == pl.String and cells.name not in ("episode", "stroke", "game")
        if typed and (alike := near_duplicates(cells)):
            yield f"{name}: {cells.name} has {listing(map(shown, alike))}; kept them as different"
    for role in ("features", "ignore", "hidden") if "fluent" in schema.columns else ():
        for pattern in getattr(request.roles, role) if role in request.given else ():
            fluents = frame["fluent"].unique().sort()
            if not any(matches_fluent(each, [pattern]) for each in (*fluents, *columns)):
                yield f"{name}: no fluent matches --{role} {shown(pattern)} in {listing(fluents)}"


def trimmed(raw: RawTable, schema: Schema) -> RawTable:
    """Return a copy, with notes of its own, and without a spreadsheet's row of totals."""
    raw = replace(raw, notes=list(raw.notes))
    if not raw.frame.width and schema.may_be_empty:
        # JSON without records has no columns either, which is no fault if there may be no rows.
        raw.frame = pl.DataFrame(schema=list(schema.required))
    if raw.separator and raw.frame.height > 1 and _ends_in_totals(raw.frame):
        raw.notes.append(f"{raw.locate(raw.frame.height - 1)}: dropped a row of totals")
        raw.frame = raw.frame.head(-1)
    return raw


def _ends_in_totals(cells: pl.DataFrame) -> bool:
    """A player may be called Total too, but then has a whole row that is not the others' sum."""
    last, labels = cells.row(-1), cells.to_series()
    if (last[0] or "").lower() not in _TOTALS or (labels == last[0]).sum() > 1:
        return False
    if None in last:
        return True
    text = pl.all().cast(pl.String).str.replace(",", ".", literal=True)
    numbers = cells.drop(labels.name).select(text.cast(pl.Float64, strict=False)).to_numpy()
    return np.allclose(np.nansum(numbers[:-1], axis=0), numbers[-1]) and numbers.size > 0


def _complete_rows(
    name: str,
    frame: pl.DataFrame,
    raws: list[RawTable],
    schema: Schema,
    notes: list[str],
    stats: Sequence[FileStats],
) -> pl.DataFrame:
    """Drop the rows that lack a key, a time or a coordinate."""
    for column in dict.fromkeys(schema.keys + schema.required):
        if column not in frame.columns or not frame[column].has_nulls():
            continue
        empty = frame[column].is_null()
        elsewhere = any(each.has_values(column) for each in stats)
        if empty.all() and column not in schema.required and not elsewhere:
            notes.append(f"{name}: left out the column {column}, which is empty")
            frame = frame.drop(column)
            continue
        what = "empty" if column in TEXT_COLUMNS else "empty, NaN or infinite"
        if column in schema.may_be_null:
            continue
        if empty.all() and not schema.may_be_empty:
            raise InputError(f"{name} has no usable row: {column} is {what} in all that remain")
        first = locate_row(raws, frame[ROW].filter(empty)[0], within=name)
        rows = count_of(int(empty.sum()), "row")
        notes.append(f"{name}: dropped {rows} whose {column} is {what} (first: {first})")
        frame = frame.filter(~empty)
    return frame
