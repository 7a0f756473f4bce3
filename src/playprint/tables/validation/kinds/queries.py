"""Queries, each of which needs a key of its own so that its answer can be found."""

from collections.abc import Sequence

import polars as pl

from playprint.errors import InputError
from playprint.messages import count_of
from playprint.tables.parsing.raw_table import RawTable, locate_row
from playprint.tables.table import Table, first_key, repaired
from playprint.tables.validation.collisions import ROW


def one_row_a_query(table: Table, raws: Sequence[RawTable]) -> Table:
    """Drop exact repeats, and refuse different queries under one key."""
    columns = [name for name in table.frame.columns if name != ROW]
    frame = table.frame.unique(columns, keep="first", maintain_order=True)
    clashes = frame.filter(pl.struct(table.keys).is_duplicated())
    if not clashes.is_empty():
        same = clashes.join(clashes.head(1), on=table.keys, how="semi", nulls_equal=True).sort(ROW)
        first, second = (locate_row(raws, row) for row in same[ROW][:2])
        raise InputError(
            f"{second}: {first_key(same, table.keys)} is also a different query at {first}; "
            "give each query its own stroke id"
        )
    if repeats := len(table) - frame.height:
        rows = count_of(repeats, "row")
        return repaired(table, frame, f"dropped {rows} repeating an earlier query")
    return table
