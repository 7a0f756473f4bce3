"""Several files as one frame: their columns lined up, converted, and put one below the other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from playprint.errors import InputError
from playprint.messages import count_of, listing
from playprint.names import matches
from playprint.tables.clock import Clock
from playprint.tables.parsing.raw_table import RawTable
from playprint.tables.roles import ReadRequest
from playprint.tables.schemas import FLAG_DEFAULTS, TEXT_COLUMNS, Schema
from playprint.tables.validation.cells import as_flags, as_ids, as_numbers, finite
from playprint.tables.validation.features import as_feature, join_feature
from playprint.tables.validation.kinds.matches import as_outcomes
from playprint.tables.validation.times import as_times, to_seconds


@dataclass
class FileStats(RawTable):
    """Stands in for a file that is not loaded.

    It has the few rows that show the columns' types and the earliest and latest time.
    """

    cells: dict[str, pl.Series] = field(default_factory=dict)
    """Converted, and under our names. `frame` has the file's own header, and only nulls."""
    positions: tuple[str, ...] = ()

    def position(self, row: int) -> str:
        return self.positions[row]

    def has_values(self, column: str) -> bool:
        return column in self.cells and self.cells[column].count() > 0


def aligned_columns(
    raws: Sequence[RawTable], chosen: Sequence[Mapping[str, pl.Series]]
) -> Iterator[tuple[str, list[tuple[pl.Series, RawTable]]]]:
    """Yield each column's name with its cells in every file; nulls where a file lacks it."""
    files = list(zip(chosen, raws, strict=True))
    for name in dict.fromkeys(name for found in chosen for name in found):
        nulls = pl.Series(name, dtype=pl.Null)
        yield name, [(found.get(name, nulls.clear(len(raw.frame))), raw) for found, raw in files]


def join_checked(
    name: str,
    raws: Sequence[RawTable],
    chosen: list[dict[str, pl.Series]],
    schema: Schema,
    request: ReadRequest,
    notes: list[str],
    stats: Sequence[FileStats],
) -> tuple[pl.DataFrame, Clock]:
    """Join the `chosen` columns of each file in the schema's types, with times in seconds.

    `stats` count towards the columns, their types and the clock, but add no rows.
    """
    raws, chosen = [*stats, *raws], [*(each.cells for each in stats), *chosen]
    columns, times = [], {}
    for column, pairs in aligned_columns(raws, chosen):
        parts = [
            cells
            if isinstance(raw, FileStats) and column in raw.cells
            else convert_cells(column, cells, raw, schema, request).alias(column)
            for cells, raw in pairs
        ]
        files = zip(raws, chosen, strict=True)
        lacking = [raw.name for raw, found in files if column not in found and len(raw.frame)]
        if lacking and column in schema.keys:
            raise InputError(
                f"{lacking[0]} has no column {column}, which other files have; add it, "
                "or read the files separately"
            )
        if lacking:
            names = listing(dict.fromkeys(lacking))  # A file may be among the stats too.
            notes.append(f"{names}: no column {column}, so it is empty in those rows")
        if column in schema.times:
            times[column] = parts
        elif column in schema.columns or column in TEXT_COLUMNS:
            columns.append(pl.concat(parts))
        else:
            columns.append(join_feature(parts, raws))
    clock = Clock()
    if times:
        seconds, clock, time_notes = to_seconds(times, raws, request, name)
        columns += seconds
        notes += time_notes
    return pl.DataFrame(columns).slice(sum(each.frame.height for each in stats)), clock


def convert_cells(
    column: str, cells: pl.Series, raw: RawTable, schema: Schema, request: ReadRequest
) -> pl.Series:
    """Give one file's cells the type of their column. Times are not yet on a clock."""
    if column in TEXT_COLUMNS or column in schema.texts:
        return as_ids(cells, raw)
    if column not in schema.columns:
        if matches(column, request.roles.categories):
            return as_ids(cells, raw)
        return as_feature(cells, raw, request)
    if column in schema.times:
        return as_times(cells, raw, request)
    if column in FLAG_DEFAULTS:
        flags, default = as_flags(cells, raw), FLAG_DEFAULTS[column]
        if flags.has_nulls():
            empty = count_of(flags.null_count(), "empty cell")
            raw.note(f"took {empty} of {cells.name} as {str(default).lower()}")
        return flags.fill_null(default)
    if column == "outcome":
        return as_outcomes(cells, raw, request)
    return finite(as_numbers(cells, raw, request))
