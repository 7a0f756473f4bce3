"""Feature columns, whose type is inferred from their values."""

from collections.abc import Sequence

import polars as pl

from playprint.errors import InputError
from playprint.messages import count_of, shown
from playprint.tables.parsing.raw_table import RawTable
from playprint.tables.roles import ReadRequest
from playprint.tables.validation.cells import (
    FLAG_DIGITS,
    FLAG_WORDS,
    as_flags,
    as_ids,
    as_numbers,
    finite,
    looks_numeric,
    normalized,
    plain_numbers,
)


def as_feature(cells: pl.Series, raw: RawTable, request: ReadRequest) -> pl.Series:
    """Return the column as Float64, Boolean or String."""
    if cells.dtype == pl.Boolean:
        return cells
    if cells.dtype == pl.Duration:
        return cells.dt.total_seconds(fractional=True)
    if cells.dtype.is_numeric() or cells.dtype == pl.Null:
        return _finite_with_note(as_numbers(cells, raw, request), raw)
    cells = cells.cast(pl.String)
    if (numbers := plain_numbers(cells)) is not None:
        return _finite_with_note(numbers.fill_nan(None), raw)

    counts = cells.rename("cell").value_counts()
    counts = counts.with_columns(normalized(counts["cell"]).alias("text")).drop_nulls()
    text, half = counts["text"], counts["count"].sum() / 2

    def share(chosen: pl.Series) -> float:
        return float(counts["count"].filter(chosen).sum())

    # With no number beside it, "none" is more likely a category than a missing value.
    if text.is_empty() and (cells.str.to_lowercase() == "none").any():
        return as_ids(cells, raw)
    is_flag = text.is_in([*FLAG_WORDS, *FLAG_DIGITS])
    if is_flag.all() and text.is_in(list(FLAG_WORDS)).any():
        return as_flags(cells, raw)
    if (is_number := looks_numeric(text)).all():
        return _finite_with_note(as_numbers(cells, raw, request), raw)
    # One typo must not turn a measurement into thousands of categories. Yes, no and maybe
    # are categories, though, so only true and false count here.
    for usual, suspect, what in (
        (is_number, ~is_number, "numbers"),
        (text.is_in(["true", "false"]), ~is_flag, "true or false"),
    ):
        if share(usual) > half:
            raw.refuse(
                cells,
                cells.is_in(counts["cell"].filter(suspect).implode()),
                f"but most of the column is {what}; correct it, or drop the column with --ignore",
            )
    return as_ids(cells, raw)


def _finite_with_note(numbers: pl.Series, raw: RawTable) -> pl.Series:
    if infinite := int(numbers.is_infinite().sum()):
        raw.note(f"emptied {count_of(infinite, 'infinite value')} of {numbers.name}")
    return finite(numbers)


def join_feature(parts: Sequence[pl.Series], raws: Sequence[RawTable]) -> pl.Series:
    """Join one feature's parts from several files. A column of both 0 and 1 is true or false."""
    filled = [pair for pair in zip(parts, raws, strict=True) if pair[0].count()]
    texts = [pair for pair in filled if pair[0].dtype == pl.String]
    others = [pair for pair in filled if pair[0].dtype != pl.String]
    if texts and others:
        (text, raw), (other, other_raw) = texts[0], others[0]
        row = text.is_not_null().arg_true()[0]
        raise InputError(
            f"{raw.locate(row)}: {text.name} is the text {shown(text[row])}, but in "
            f"{other_raw.name} it is {shown(other.drop_nulls()[0])}; "
            "make the files agree, or leave the column out with --ignore"
        )
    if texts:
        return pl.concat([part.cast(pl.String) for part in parts])
    numbers = pl.concat([part.cast(pl.Float64) for part in parts])
    flagged = any(part.dtype == pl.Boolean for part, _ in filled)
    if (flagged or (numbers.min(), numbers.max()) == (0, 1)) and numbers.is_in([0.0, 1.0]).all():
        return numbers.cast(pl.Boolean)
    return numbers
