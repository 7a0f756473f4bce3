"""The tables that refer to strokes by their keys: queries and objects."""

from collections.abc import Sequence

import polars as pl

from playprint.errors import InputError, warn
from playprint.messages import count_of, listing
from playprint.tables.parsing.raw_table import RawTable, locate_row
from playprint.tables.table import Table, first_key, repaired
from playprint.tables.validation.collisions import ROW


def one_row_a_query(table: Table, raws: Sequence[RawTable]) -> Table:
    """Drop exact repeats, and refuse different queries under one key: answers are found by it."""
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


def join_objects(table: Table, objects: Table) -> pl.DataFrame:
    """Return group, kind, x, y and any radius, sorted; `group` counts the keys of `table`.

    Objects of other strokes are left out, since one file may serve several tables.
    """
    if objects.kind != "objects":
        raise InputError(f"{objects.source} holds {objects.kind}, but objects are needed")
    table.require("stroke", why="objects belong to strokes")
    keys = [key for key in objects.keys if key in table.keys]
    groups = table.firsts().select(table.keys).with_row_index("group")
    # Joining the keys, and not every row, takes a small part of the memory.
    offsets = objects.offsets()
    spans = objects.firsts().select(objects.keys)
    used = spans.with_columns(first=offsets[:-1], end=offsets[1:]).join(groups, on=keys, how="semi")
    _refuse_repeats(groups.join(used, on=keys, how="semi"), keys, table, objects)
    _refuse_repeats(used.select(objects.keys).unique(), keys, objects, table)
    if used.is_empty() and len(objects) and len(table):
        warn(
            f"{objects.source}: no object belongs to a stroke of {table.source}; its first has "
            f"{first_key(objects.frame, keys)}, and the first stroke has {first_key(groups, keys)}",
        )
    joined = used.join(groups, on=keys).sort("group")
    rows = joined.select(pl.col("group").cast(pl.Int64), row=pl.int_ranges("first", "end"))
    rows = rows.explode("row")
    return rows.select("group").hstack(
        objects.frame.select("kind", "x", "y", "^radius$")[rows["row"]]
    )


def _refuse_repeats(strokes: pl.DataFrame, keys: list[str], finer: Table, coarser: Table) -> None:
    repeated = strokes.filter(pl.struct(keys).is_duplicated()).sort(keys)
    if not repeated.is_empty():
        lacking = listing(key for key in finer.keys if key not in keys)
        raise InputError(
            f"objects cannot be matched to strokes: {first_key(repeated, keys)} stands for several "
            f"strokes in {finer.source}, and {coarser.source} does not say which; "
            f"add {lacking} to it"
        )
