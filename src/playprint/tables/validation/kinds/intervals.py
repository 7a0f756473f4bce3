"""Intervals, merged so that those of one fluent never overlap."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.messages import count_of
from playprint.names import matches_fluent
from playprint.tables.parsing.raw_table import RawTable, locate_row
from playprint.tables.table import Table, repaired
from playprint.tables.validation.collisions import ROW


def merge_intervals(table: Table, raws: Sequence[RawTable]) -> Table:
    """Merge a fluent's repeated and overlapping intervals, and mark the hidden fluents.

    Intervals that only touch stay apart, and so does an instant outside all of the others.
    """
    _refuse_reversed(table, raws)
    frame, sizes = _with_hidden(table), np.diff(table.offsets())
    # One number for each key and fluent. Rows come by start, and a stable sort keeps them so.
    same = [name for name in ("fluent", "label", "hidden") if name in frame.columns]
    groups = owners = np.repeat(np.arange(len(sizes)), sizes)
    for name in same:
        cells = frame[name].cast(pl.String)
        values = pl.Enum(cells.unique().drop_nulls())
        codes = cells.cast(values).to_physical().cast(pl.Int64).fill_null(-1).to_numpy() + 1
        owners = owners * (len(values.categories) + 1) + codes
    order = np.argsort(owners, kind="stable")
    owners = owners[order]
    start, end = (frame[name].to_numpy()[order] for name in ("start", "end"))

    first_of_owner = np.r_[True, owners[1:] != owners[:-1]]
    starts_anew = first_of_owner | np.r_[True, (start[1:] >= end[:-1]) & (start[1:] != start[:-1])]
    if starts_anew.all():
        return replace(table, frame=frame)
    # A running maximum of the ends that restarts with each owner. It is taken over the ends'
    # ranks, because integers can be shifted apart for each owner without rounding.
    ends, ranks = np.unique(end, return_inverse=True)
    offsets = np.cumsum(first_of_owner) * len(ends)
    latest_end = ends[np.maximum.accumulate(ranks + offsets) - offsets]
    firsts = np.flatnonzero(
        first_of_owner | (starts_anew & np.r_[True, start[1:] >= latest_end[:-1]])
    )
    merged = frame[order[firsts]].with_columns(end=np.maximum.reduceat(end, firsts))
    merged = merged.sort(pl.lit(pl.Series(groups[order[firsts]])), "start", "end", *same)
    rows = count_of(frame.height - merged.height, "interval")
    return repaired(table, merged, f"merged {rows} repeating or overlapping one of the same fluent")


def _refuse_reversed(table: Table, raws: Sequence[RawTable]) -> None:
    if (backwards := table.frame["end"] < table.frame["start"]).any():
        wrong = table.frame.filter(backwards).sort(ROW).head(1)
        start, end = (table.clock.restore(wrong[name])[0] for name in ("start", "end"))
        raise InputError(
            f"{locate_row(raws, wrong[ROW][0])}: end is {end}, before its start {start}; "
            "correct the row, and check that end is a time and not a duration"
        )


def _with_hidden(table: Table) -> pl.DataFrame:
    frame, patterns = table.frame, table.roles.hidden
    if not patterns:
        return frame
    fluents = [fluent for fluent in frame["fluent"].unique() if matches_fluent(fluent, patterns)]
    hidden = pl.col("fluent").is_in(pl.Series(fluents, dtype=pl.String).implode())
    if "hidden" in frame.columns:
        hidden |= pl.col("hidden")
    return frame.with_columns(hidden=hidden)
