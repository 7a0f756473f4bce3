"""A table's columns as the numbers that a model holds."""

import polars as pl

from playprint.learning.coded_column import CodedColumn


def coded_column(cells: pl.Series) -> CodedColumn:
    """Find how a column is to be coded."""
    if cells.dtype == pl.String:
        return CodedColumn(cells.name, "text", tuple(cells.drop_nulls().unique().sort()))
    if cells.dtype == pl.Boolean:
        return CodedColumn(cells.name, "flag", ())
    return CodedColumn(cells.name, "whole" if (cells == cells.round()).all() else "number", ())


def coded_cells(column: CodedColumn, cells: pl.Series) -> pl.Series:
    """Encode cells as floats. A category is its index, or -1 if it was never seen."""
    if column.kind == "text":
        codes = cells.cast(pl.String).cast(pl.Enum(column.categories), strict=False).to_physical()
        return codes.cast(pl.Float64).fill_null(-1.0).set(cells.is_null(), None)
    return cells.cast(pl.Float64)
