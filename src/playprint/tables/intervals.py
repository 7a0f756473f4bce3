"""Intervals, of which one fluent has at most one at a time."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.tables.collisions import ROW
from playprint.tables.names import count_of, matches
from playprint.tables.table import Table, run_offsets

_GROUP, _SPAN = " group", " span"


def merge_intervals(table: Table, place: Callable[[int], str]) -> Table:
    """Merge a fluent's repeated and overlapping intervals, and mark the hidden fluents.

    Intervals that only touch stay apart, and so does an instant outside all of the others.
    """
    _refuse_reversed(table, place)
    frame, notes = _with_hidden(table), []
    sizes = np.diff(table.offsets())
    frame = frame.with_columns(pl.Series(_GROUP, np.repeat(np.arange(len(sizes)), sizes)))
    same = (_GROUP, "fluent", *(name for name in ("label", "hidden") if name in frame.columns))
    # The longest comes first, so that it takes in an instant at its start.
    frame = frame.sort(
        *same, "start", "end", descending=[False] * (len(same) + 1) + [True], maintain_order=True
    )
    sizes = np.diff(run_offsets(frame, same))
    frame = frame.with_columns(pl.Series(_SPAN, np.repeat(np.arange(len(sizes)), sizes)))
    start, end = pl.col("start"), pl.col("end")
    opens = ((start >= end.cum_max().shift()) & (start != start.shift())).over(_SPAN)
    firsts = frame.select(opens.fill_null(True)).to_series().arg_true().to_numpy().astype(np.int64)
    merged = frame[firsts].with_columns(end=np.maximum.reduceat(frame["end"].to_numpy(), firsts))
    if lost := frame.height - merged.height:
        rows = count_of(lost, "interval")
        notes.append(
            f"{table.source}: merged {rows} repeating or overlapping one of the same fluent"
        )
    merged = merged.sort(_GROUP, "start", "end", *same[1:]).drop(_GROUP, _SPAN)
    return replace(table, frame=merged, notes=(*table.notes, *notes))


def _refuse_reversed(table: Table, place: Callable[[int], str]) -> None:
    wrong = table.frame.filter(pl.col("end") < pl.col("start")).sort(ROW).head(1)
    if not wrong.is_empty():
        start, end = (table.clock.restore(wrong[name])[0] for name in ("start", "end"))
        raise InputError(
            f"{place(wrong[ROW][0])}: end is {end}, before its start {start}; "
            "correct the row, and check that end is a time and not a duration"
        )


def _with_hidden(table: Table) -> pl.DataFrame:
    frame, patterns = table.frame, table.roles.hidden
    if not patterns:
        return frame
    fluents = [fluent for fluent in frame["fluent"].unique() if matches(fluent, patterns)]
    hidden = pl.col("fluent").is_in(pl.Series(fluents, dtype=pl.String).implode())
    if "hidden" in frame.columns:
        hidden |= pl.col("hidden")
    return frame.with_columns(hidden=hidden)
