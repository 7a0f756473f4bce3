"""Cells as times, and the times of all files as seconds on one clock.

A time is a number, a timestamp or a duration.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.tables.clock import PER_SECOND, Clock
from playprint.tables.parsing.raw_table import RawTable, locate_row
from playprint.tables.roles import ReadRequest
from playprint.tables.validation.cells import as_numbers, finite, normalized, plain_numbers
from playprint.tables.validation.time_text import YEARS, parse_times

_PLAIN = r"^20[0-9]{2}-[0-9-]{5}[T ][0-9:]{8}(\.[0-9]{1,9})?Z?$"
# Seconds from 1970 to 1990 and to 2100. No recording lasts the 20 years that reach the first.
_EPOCH_RANGE = (631_152_000, 4_102_444_800)
_YEAR_1 = -62_135_596_800  # in seconds since 1970
_YEAR_1601 = -11_644_473_600
# A float near today's epoch time resolves a quarter of a microsecond; the rest is rounding.
_EPOCH_FLOAT_DECIMALS = 6


class _Epoch(NamedTuple):
    """A platform's way to count the date. `zero` is where it starts, in seconds since 1970."""

    unit: str
    zero: float
    words: str

    def value_at(self, seconds: int) -> float:
        return (seconds - self.zero) * PER_SECOND[self.unit]

    def fits(self, value: float) -> bool:
        return self.value_at(_EPOCH_RANGE[0]) <= value <= self.value_at(_EPOCH_RANGE[1])


# Where two fit, the first is taken: today's date by it is a date long past by the other.
_EPOCHS = (
    _Epoch("100ns", _YEAR_1, "ticks of .NET or Unreal (100 ns since the year 1)"),
    _Epoch("100ns", _YEAR_1 - 2**62 / 10**7, "DateTime.ToBinary of .NET (ticks of 100 ns)"),
    _Epoch("100ns", _YEAR_1601, "Windows FILETIME (100 ns since 1601)"),
    _Epoch("us", _YEAR_1601, "microseconds since 1601"),
    _Epoch("ms", _YEAR_1, "milliseconds since the year 1"),
    _Epoch("ms", 0, "milliseconds since 1970"),
    _Epoch("us", 0, "microseconds since 1970"),
    _Epoch("100ns", 0, "ticks of 100 ns since 1970"),
    _Epoch("ns", 0, "nanoseconds since 1970"),
)


def as_times(cells: pl.Series, raw: RawTable, request: ReadRequest) -> pl.Series:
    """Return Int64 or Float64 values in a unit not yet known, or a Datetime or Duration."""
    if cells.dtype in (pl.Datetime, pl.Date):
        raw.refuse(cells, ~cells.dt.year().is_between(*YEARS), "an implausible date; correct it")
        return cells.cast(pl.Datetime("ns", getattr(cells.dtype, "time_zone", None)))
    if cells.dtype == pl.Time:
        return cells.to_physical().cast(pl.Duration("ns"))
    if cells.dtype == pl.Duration:
        return cells.cast(pl.Duration("ns"))
    if not cells.dtype.is_numeric():
        cells = cells.cast(pl.String)
    if not cells.dtype.is_float() and not cells.dtype.is_decimal():
        integers = cells.cast(pl.Int64, strict=False)
        if integers.null_count() == cells.null_count():
            return integers
    if cells.dtype == pl.String and (times := _from_text(cells, raw)) is not None:
        return times
    return finite(as_numbers(cells, raw, request))


def _from_text(cells: pl.Series, raw: RawTable) -> pl.Series | None:
    """Try the quick forms first. None leaves the text to be read as any other numbers are."""
    if (numbers := plain_numbers(cells)) is not None and not numbers.is_nan().any():
        return finite(numbers)
    if cells.str.contains(_PLAIN).all():
        first = cells.drop_nulls()[0]
        form = f"%F{first[10]}%T%.f{'%#z' if first.endswith('Z') else ''}"
        instants = cells.str.to_datetime(form, time_unit="ns", strict=False)
        if instants.null_count() == cells.null_count():
            return instants
    text = normalized(cells)
    if (integers := text.cast(pl.Int64, strict=False)).null_count() == text.null_count():
        return integers
    return parse_times(cells, text, raw)


def to_seconds(
    times: Mapping[str, Sequence[pl.Series]],
    raws: Sequence[RawTable],
    request: ReadRequest,
    name: str,
) -> tuple[list[pl.Series], Clock, list[str]]:
    """Join the parts of each time column. Return them in seconds, with their clock and notes."""
    dtype = _shared_type(times, raws)
    columns = [pl.concat([part.cast(dtype) for part in parts]) for parts in times.values()]
    notes = []
    if dtype.is_numeric():
        clock, epochs = _numeric_clock(columns, raws, request)
        if epochs:
            others = (f"; for {each.words}, give --time-unit {each.unit}" for each in epochs[1:])
            notes.append(
                f"{name}: read {' and '.join(times)} as {epochs[0].words}{''.join(others)}"
            )
    else:
        if "time_unit" in request.given:
            notes.append(f"{name}: the time unit does not apply to timestamps, and was not used")
        clock = Clock()
        if isinstance(dtype, pl.Datetime):
            origin = pl.concat(columns).to_physical().drop_nulls().to_numpy().min()
            clock = Clock(unit="timestamp", origin=int(origin), zone=dtype.time_zone)
    return [on_clock(column, clock) for column in columns], clock, notes


def on_clock(times: pl.Series, clock: Clock) -> pl.Series:
    """Convert times to seconds on a clock that `to_seconds` made for the table they are from."""
    per_second = clock.per_second
    if not times.dtype.is_numeric():
        times, per_second = times.to_physical(), PER_SECOND["ns"]
    elif not clock.whole:
        times = times.cast(pl.Float64)
    # NumPy divides exactly, so 16 ms is the same float as 0.016; Polars multiplies by 1/1000.
    seconds = (times - clock.origin).cast(pl.Float64).to_numpy() / per_second
    if times.dtype.is_float() and clock.origin / per_second >= _EPOCH_RANGE[0]:
        seconds = np.round(seconds, _EPOCH_FLOAT_DECIMALS)
    return pl.Series(times.name, seconds, nan_to_null=True)


def _shared_type(times: Mapping[str, Sequence[pl.Series]], raws: Sequence[RawTable]) -> pl.DataType:
    found: dict[str, str] = {}
    dtypes = []
    for name, parts in times.items():
        for part, raw in zip(parts, raws, strict=True):
            if part.count():
                found.setdefault(_time_format(part.dtype), f"{name} in {raw.name}")
                dtypes.append(part.dtype)
    if len(found) > 1:
        formats = ", but ".join(f"{where} holds {form}" for form, where in found.items())
        raise InputError(f"{formats}; tell time in one way throughout")
    return pl.Float64() if not dtypes or pl.Float64 in dtypes else dtypes[0]


def _time_format(dtype: pl.DataType) -> str:
    if isinstance(dtype, pl.Datetime):
        return f"timestamps {'with' if dtype.time_zone else 'without'} a time zone"
    return "numbers" if dtype.is_numeric() else "hours, minutes and seconds"


def _numeric_clock(
    columns: list[pl.Series], raws: Sequence[RawTable], request: ReadRequest
) -> tuple[Clock, list[_Epoch]]:
    """Return the clock and, if its unit was guessed, the epochs that fit."""
    values = pl.concat(columns).drop_nulls().to_numpy()
    unit, epochs = request.roles.time_unit, []
    # A remembered unit of seconds or ticks gives way to values that look like epoch times. A
    # remembered finer unit does not, since time since boot can be that large in it.
    unit_is_known = "time_unit" in request.given or (unit in PER_SECOND and unit != "s")
    if len(values) and not unit_is_known:
        epochs = [epoch for epoch in _EPOCHS if epoch.fits(values.max())]
    if epochs:
        unit = epochs[0].unit
        _check_all_epoch(columns, raws, epochs[0])
    origin = 0
    if len(values) and (unit == "days" or _EPOCH_RANGE[0] <= values.min() < 2**63):
        origin = int(values.min()) if values.dtype.kind == "i" else math.floor(values.min())
    whole = columns[0].dtype.is_integer()
    return replace(Clock.of_unit(unit or "s"), origin=origin, whole=whole), epochs


def _check_all_epoch(columns: list[pl.Series], raws: Sequence[RawTable], epoch: _Epoch) -> None:
    for column in columns:
        if (early := column < epoch.value_at(_EPOCH_RANGE[0])).any():
            row = early.arg_true()[0]
            raise InputError(
                f"{locate_row(raws, row)}: {column.name} is {column[row]}, but other times look "
                f"like {epoch.words}; correct it, or give --time-unit"
            )
