"""From the times of one or more files to seconds on one clock."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.tables.clock import PER_SECOND, Clock
from playprint.tables.roles import Request
from playprint.tables.sheet import Sheet, place_among

# Seconds from 1970 to 1990 and to 2100. The ranges that this gives for the four units lie far
# apart, and no recording lasts the 20 years that would reach the first of them.
_EPOCH_RANGE = (631_152_000, 4_102_444_800)
_UNIT_WORDS = {"ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}
# A float near today's epoch time resolves a quarter of a microsecond; the rest is rounding.
_EPOCH_FLOAT_DECIMALS = 6


def to_seconds(
    times: Mapping[str, Sequence[pl.Series]], sheets: Sequence[Sheet], request: Request, name: str
) -> tuple[list[pl.Series], Clock, list[str]]:
    """Join the parts of each time column. Return them in seconds, with their clock and notes."""
    dtype = _shared_type(times, sheets)
    columns = [pl.concat([part.cast(dtype) for part in parts]) for parts in times.values()]
    notes = []
    if dtype.is_numeric():
        clock = _numeric_clock(columns, sheets, request)
        if clock.unit in _UNIT_WORDS and clock.unit != request.roles.time_unit:
            notes.append(
                f"{name}: read {' and '.join(times)} as {_UNIT_WORDS[clock.unit]} since 1970"
            )
        per_second = clock.per_second
    else:
        if "time_unit" in request.given:
            notes.append(f"{name}: the time unit does not apply to timestamps, and was not used")
        columns, clock = [column.to_physical() for column in columns], Clock()
        if isinstance(dtype, pl.Datetime):
            origin = pl.concat(columns).drop_nulls().to_numpy().min()
            clock = Clock(unit="timestamp", origin=int(origin), zone=dtype.time_zone)
        per_second = PER_SECOND["ns"]
    return [_seconds(column, clock.origin, per_second) for column in columns], clock, notes


def on_clock(times: pl.Series, clock: Clock) -> pl.Series:
    """Seconds for some of the times from which `to_seconds` made this clock."""
    if not times.dtype.is_numeric():
        return _seconds(times.to_physical(), clock.origin, PER_SECOND["ns"])
    numbers = times if clock.whole else times.cast(pl.Float64)
    return _seconds(numbers, clock.origin, clock.per_second)


def _seconds(column: pl.Series, origin: int, per_second: float) -> pl.Series:
    # NumPy divides exactly, so 16 ms is the same float as 0.016; Polars multiplies by 1/1000.
    seconds = (column - origin).cast(pl.Float64).to_numpy() / per_second
    if column.dtype.is_float() and origin / per_second >= _EPOCH_RANGE[0]:
        seconds = np.round(seconds, _EPOCH_FLOAT_DECIMALS)
    return pl.Series(column.name, seconds, nan_to_null=True)


def _shared_type(times: Mapping[str, Sequence[pl.Series]], sheets: Sequence[Sheet]) -> pl.DataType:
    found: dict[str, str] = {}
    dtypes = []
    for name, parts in times.items():
        for part, sheet in zip(parts, sheets, strict=True):
            if part.count():
                found.setdefault(_sort_of_time(part.dtype), f"{name} in {sheet.name}")
                dtypes.append(part.dtype)
    if len(found) > 1:
        sorts = ", but ".join(f"{where} holds {sort}" for sort, where in found.items())
        raise InputError(f"{sorts}; tell time in one way throughout")
    return pl.Float64() if not dtypes or pl.Float64 in dtypes else dtypes[0]


def _sort_of_time(dtype: pl.DataType) -> str:
    if isinstance(dtype, pl.Datetime):
        return f"timestamps {'with' if dtype.time_zone else 'without'} a time zone"
    return "numbers" if dtype.is_numeric() else "hours, minutes and seconds"


def _numeric_clock(columns: list[pl.Series], sheets: Sequence[Sheet], request: Request) -> Clock:
    values = pl.concat(columns).drop_nulls().to_numpy()
    unit = request.roles.time_unit
    # Remembered seconds or ticks cannot reach epoch values, but time since boot in a fine unit can.
    settled = "time_unit" in request.given or unit in _UNIT_WORDS
    if len(values) and not settled and (epoch_unit := _epoch_unit(values.max())):
        unit = epoch_unit
        _check_all_epoch(columns, sheets, epoch_unit)
    origin = 0
    if len(values) and _EPOCH_RANGE[0] <= values.min() < 2**63:
        origin = int(values.min()) if values.dtype.kind == "i" else math.floor(values.min())
    whole = columns[0].dtype.is_integer()
    if isinstance(unit, float):
        return Clock(unit="tick", tick_rate=unit, origin=origin, whole=whole)
    return Clock(unit=str(unit or "s"), origin=origin, whole=whole)


def _epoch_unit(value: float) -> str | None:
    low, high = _EPOCH_RANGE
    return next((unit for unit in _UNIT_WORDS if low <= value / PER_SECOND[unit] <= high), None)


def _check_all_epoch(columns: list[pl.Series], sheets: Sequence[Sheet], unit: str) -> None:
    for column in columns:
        if (early := column < _EPOCH_RANGE[0] * PER_SECOND[unit]).any():
            row = early.arg_true()[0]
            raise InputError(
                f"{place_among(sheets, row)}: {column.name} is {column[row]}, but other times look "
                f"like {_UNIT_WORDS[unit]} since 1970; correct it, or give --time-unit"
            )
