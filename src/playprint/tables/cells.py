"""Cells as ids and as true or false."""

import json
from collections.abc import Sequence
from typing import Any

import polars as pl

from playprint.messages import count_of, shown
from playprint.tables.sheet import Sheet

LARGEST_EXACT = 2**53
"""From here on, a 64-bit float no longer tells neighbouring whole numbers apart."""
_LARGEST_EXACT_32 = 2**24

MISSING_WORDS = ("", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "nat", "null", "none")
"""How loggers, R, pandas and spreadsheets write a missing value. None applies to ids."""
FLAG_WORDS = {"true": True, "yes": True, "false": False, "no": False}
FLAG_DIGITS = {"1": True, "1.0": True, "0": False, "0.0": False}
# R and PostgreSQL write these. They count only where a column is known to be true or false.
_FLAG_LETTERS = {"t": True, "y": True, "f": False, "n": False}
_ROUNDED_ID = r"^[0-9][.,][0-9]+E\+[0-9]{2}$"


def series_of(name: str, values: Sequence[Any]) -> pl.Series:
    """Make a column of Python values. It is text, unless one type holds them all exactly."""
    types = set(map(type, values)) - {type(None)}
    if types == {bool}:
        return pl.Series(name, values, dtype=pl.Boolean)
    if types and types <= {int, float}:
        largest = max((abs(value) for value in values if type(value) is int), default=0)
        if types == {int} and largest < 2**63:
            return pl.Series(name, values, dtype=pl.Int64)
        if largest < LARGEST_EXACT:
            return pl.Series(name, values, dtype=pl.Float64, strict=False)
    return pl.Series(name, [_spelled(value) for value in values], dtype=pl.String)


def _spelled(value: object) -> str | None:
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, float) and value.is_integer() and abs(value) < LARGEST_EXACT:
        return str(int(value))
    return None if value is None else str(value)


def as_text(cells: pl.Series, sheet: Sheet) -> pl.Series:
    """Return ids or labels as they were typed. The float 7.0 is the id 7."""
    if not cells.dtype.is_float():
        text = cells.dt.to_string() if cells.dtype.is_temporal() else cells.cast(pl.String)
        return text.replace("", None) if (text == "").any() else text
    cells = cells.fill_nan(None)
    limit = LARGEST_EXACT if cells.dtype == pl.Float64 else _LARGEST_EXACT_32
    sheet.refuse(
        cells,
        cells.abs() >= limit,
        "a float too large to keep an id's last digits; store the ids as text or as integers",
    )
    return cells.cast(pl.String).str.strip_suffix(".0")


def as_ids(cells: pl.Series, sheet: Sheet) -> pl.Series:
    """Like `as_text`, but an accent is the same however the keyboard or system composed it."""
    text = as_text(cells, sheet)
    if cells.dtype.is_numeric():
        return text
    distinct = _distinct(text)
    if changed := (distinct.str.normalize("NFC") != distinct).sum():
        sheet.note(f"composed the accents of {count_of(int(changed), 'value')} of {cells.name}")
        text = text.str.normalize("NFC")
    if len(rounded := distinct.filter(distinct.str.contains(_ROUNDED_ID))):
        sheet.note(
            f"{cells.name} {shown(rounded.min())} looks like an id that a spreadsheet rounded, "
            "so several ids may have become one; export the column as text"
        )
    return text


def _distinct(ids: pl.Series) -> pl.Series:
    # Ids come in long runs, and hashing every row takes several times the column's memory.
    return ids.rle().struct.field("value").unique()


def lookalikes(ids: pl.Series) -> list[str]:
    """Return values that differ only as a slip of typing would, if there are any."""
    distinct = _distinct(ids).drop_nulls().sort()
    plain = distinct.str.normalize("NFKC").str.to_lowercase().str.strip_chars()
    plain = plain.str.strip_suffix(".0").str.strip_suffix(".")
    repeated = plain.filter(plain.is_duplicated())
    return distinct.filter(plain == repeated[0]).to_list() if len(repeated) else []


def as_flags(cells: pl.Series, sheet: Sheet) -> pl.Series:
    """Read TRUE, yes and 1, and their opposites."""
    if cells.dtype == pl.Boolean:
        return cells
    words = cells.cast(pl.String).str.strip_chars().str.to_lowercase()
    spellings = FLAG_WORDS | FLAG_DIGITS | _FLAG_LETTERS
    flags = words.replace_strict(spellings, default=None, return_dtype=pl.Boolean)
    wrong = flags.is_null() & ~words.is_in(MISSING_WORDS)
    sheet.refuse(cells, wrong, "not true or false; write true, yes or 1, or false, no or 0")
    return flags
