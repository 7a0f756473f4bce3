"""Excel workbooks, read as the CSV of their first sheet."""

from collections.abc import Collection
from datetime import timedelta

import polars as pl

from playprint.errors import InputError
from playprint.messages import shown
from playprint.tables.parsing.delimited import read_delimited
from playprint.tables.parsing.frames import LARGEST_EXACT
from playprint.tables.parsing.raw_table import RawTable

# Excel keeps a time of day or a duration as a date in the first days of its calendar.
_LONGEST_DURATION = timedelta(days=365)


def read_workbook(data: bytes, name: str, known: Collection[str]) -> RawTable:
    """Read the first sheet, with numbers in full however the sheet shows them."""
    import fastexcel

    try:
        book = fastexcel.read_excel(data)
        # fastexcel gives a column one type, so a cell's own type shows only across several reads.
        views = [
            book.load_sheet(0, header_row=None, skip_rows=0, dtypes=dtype).to_polars()
            for dtype in ("string", "float", "boolean", "duration")
        ]
    except fastexcel.FastExcelError as error:
        raise InputError(
            f"{name} is cut short, damaged, locked by a password or not a workbook; save it again"
        ) from error
    sheet = pl.DataFrame([_as_text(*columns) for columns in zip(*views, strict=True)])
    raw = read_delimited(sheet.write_csv(include_header=False).encode(), name, known)
    # Numbers too large to be exact stay floats, so that ids among them are refused as in Parquet.
    for cells in raw.frame:
        numbers = cells.cast(pl.Float64, strict=False)
        rounded = cells.str.contains("E", literal=True) & (numbers.abs() >= LARGEST_EXACT)
        if rounded.any() and numbers.count() == cells.count():
            raw.frame = raw.frame.with_columns(numbers)
    if len(book.sheet_names) > 1:
        raw.note(f"read only the first sheet, {shown(book.sheet_names[0])}")
    return raw


def _as_text(text: pl.Series, number: pl.Series, flag: pl.Series, span: pl.Series) -> pl.Series:
    is_number = flag.is_not_null() & ~text.is_in(["true", "false"])
    digits = number.cast(pl.String).str.strip_suffix(".0").str.to_uppercase()
    clock = span.dt.total_hours().cast(pl.String).str.zfill(2) + text.str.slice(
        len("1900-01-01 00")
    )
    cells = pl.when(span < _LONGEST_DURATION).then(clock).when(is_number).then(digits)
    return pl.select(cells.otherwise(text).alias(text.name)).to_series()
