"""Queries, each of which needs a key of its own for its answer to be found by."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl

from playprint.errors import InputError
from playprint.messages import count_of, shown
from playprint.tables.collisions import ROW
from playprint.tables.table import Table


def one_row_a_query(table: Table, place: Callable[[int], str]) -> Table:
    """Drop exact repeats, and refuse different queries under one key."""
    columns = [name for name in table.frame.columns if name != ROW]
    frame = table.frame.unique(columns, keep="first", maintain_order=True)
    clashes = frame.filter(pl.struct(table.keys).is_duplicated())
    if not clashes.is_empty():
        same = clashes.join(clashes.head(1), on=table.keys, how="semi", nulls_equal=True).sort(ROW)
        key = ", ".join(f"{name} {shown(same[name][0])}" for name in table.keys)
        raise InputError(
            f"{place(same[ROW][1])}: {key} is also a different query at {place(same[ROW][0])}; "
            "give each query its own stroke id"
        )
    if repeats := len(table) - frame.height:
        note = f"{table.source}: dropped {count_of(repeats, 'row')} repeating an earlier query"
        return replace(table, frame=frame, notes=(*table.notes, note))
    return table
