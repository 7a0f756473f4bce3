"""Cells as times, and the times of all files as seconds on one clock.

A time is a number, an ISO timestamp, or hours, minutes and seconds.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.tables.clock import PER_SECOND, Clock
from playprint.tables.parsing.raw_table import RawTable, locate_row
from playprint.tables.roles import ReadRequest
from playprint.tables.validation.cells import as_numbers, finite, normalized, plain_numbers

_ISO = (
    r"^(?<year>[0-9]{4})[-/.](?<month>[0-9]{2})[-/.](?<day>[0-9]{2})"
    r"(?:[t _-](?<hour>[0-9]{1,2})[:.](?<minute>[0-9]{2})"
    r"(?:[:.](?<second>[0-9]{2})(?:[.,](?<fraction>[0-9]+))?)?"
    r" ?(?<zone>z|utc|gmt|[+-][0-9]{2}(?::?[0-9]{2})?)?)?$"
)
_ELAPSED = (
    r"^(?<hour>[0-9]{1,6}):(?<minute>[0-5][0-9]):(?<second>[0-5][0-9])"
    r"(?:[.,](?<fraction>[0-9]+))?$"
)
_PLAIN = r"20[0-9]{2}-[0-9-]{5}([T ])[0-9:]{8}(?:\.[0-9]{1,9})?(Z?)"
_YEAR_LAST = r"^[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2,4}\b"
_ADVICE = "write it as 2024-03-01T14:30:00.250"
# The whole years that nanoseconds since 1970 can hold in 64 bits.
_YEARS = (1678, 2261)

# Seconds from 1970 to 1990 and to 2100. The ranges that this gives for the four units lie far
# apart, and no recording lasts the 20 years that would reach the first of them.
_EPOCH_RANGE = (631_152_000, 4_102_444_800)
_UNIT_WORDS = {"ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}
# A float near today's epoch time resolves a quarter of a microsecond; the rest is rounding.
_EPOCH_FLOAT_DECIMALS = 6


def as_times(cells: pl.Series, raw: RawTable, request: ReadRequest) -> pl.Series:
    """Return Int64 or Float64 values in a unit not yet known, or a Datetime or Duration."""
    if cells.dtype in (pl.Datetime, pl.Date):
        raw.refuse(cells, ~cells.dt.year().is_between(*_YEARS), "an implausible date; correct it")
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
    if (instants := _plain_timestamps(cells)) is not None:
        return instants
    text = normalized(cells)
    if (integers := text.cast(pl.Int64, strict=False)).null_count() == text.null_count():
        return integers
    if _mostly(text, _ISO):
        return _timestamps(cells, text, raw)
    if _mostly(text, _ELAPSED):
        raw.refuse(cells, ~text.str.contains(_ELAPSED), "not a time like 14:30:00; correct it")
        return _since_midnight(text.str.extract_groups(_ELAPSED).struct.unnest()).alias(cells.name)
    if _mostly(text, _YEAR_LAST):
        why = f"a date that may have its day or its month first; {_ADVICE}"
        raw.refuse(cells, text.str.contains(_YEAR_LAST), why)
    return None


def _plain_timestamps(cells: pl.Series) -> pl.Series | None:
    """Convert text quickly, if it is all in one of the forms that programs write."""
    first = re.fullmatch(_PLAIN, cells.drop_nulls()[0])
    if not first or not cells.str.contains(f"^{_PLAIN}$").all():
        return None
    form = f"%Y-%m-%d{first[1]}%H:%M:%S%.f{first[2]}"
    instants = cells.str.to_datetime(form, time_unit="ns", strict=False)
    if instants.null_count() > cells.null_count():
        return None
    return instants.dt.replace_time_zone("UTC") if first[2] else instants


def _mostly(text: pl.Series, pattern: str) -> bool:
    return 2 * text.str.contains(pattern).sum() >= text.count()


def _since_midnight(parts: pl.DataFrame) -> pl.Series:
    hour, minute, second = (parts[name].cast(pl.Int64) for name in ("hour", "minute", "second"))
    fraction = parts["fraction"].fill_null("").str.slice(0, 9).str.pad_end(9, "0").cast(pl.Int64)
    seconds = (hour * 60 + minute) * 60 + second
    return (seconds * 10**9 + fraction).cast(pl.Duration("ns"))


def _timestamps(cells: pl.Series, text: pl.Series, raw: RawTable) -> pl.Series:
    parts = text.str.extract_groups(_ISO).struct.unnest()
    parts = parts.with_columns(pl.col("hour", "minute", "second").fill_null("0").cast(pl.Int64))
    dates = parts["year"] + "-" + parts["month"] + "-" + parts["day"]
    days = dates.str.to_date("%F", strict=False)
    valid = days.dt.year().is_between(*_YEARS) & (parts["hour"] < 24)
    valid &= (parts["minute"] < 60) & (parts["second"] <= 60)  # 60 is a leap second.
    raw.refuse(cells, text.is_not_null() & ~valid.fill_null(False), f"not a timestamp; {_ADVICE}")
    local = (days.cast(pl.Datetime("ns")) + _since_midnight(parts)).alias(cells.name)

    zone = parts["zone"]
    if not zone.count():
        return local
    why = "without the time zone that other rows have; give all of them one, or none"
    raw.refuse(cells, text.is_not_null() & zone.is_null(), why)
    digits = zone.str.replace_all("[^0-9]", "").str.pad_end(4, "0").cast(pl.Int64)
    sign = 1 - 2 * zone.str.starts_with("-").cast(pl.Int64)
    minutes = sign * (digits // 100 * 60 + digits % 100)
    instants = local - (minutes * 60 * 10**9).cast(pl.Duration("ns"))
    return instants.dt.replace_time_zone("UTC").dt.convert_time_zone(_zone_name(minutes))


def _zone_name(minutes: pl.Series) -> str:
    """Name the zone of a constant offset. The zone database has those of whole hours only."""
    offsets = minutes.drop_nulls().unique()
    hours, rest = divmod(offsets[0], 60)
    if len(offsets) > 1 or rest or not hours or not -12 <= hours <= 14:
        return "UTC"
    return f"Etc/GMT{-hours:+d}"  # These names have the opposite sign, as in POSIX.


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
        clock = _numeric_clock(columns, raws, request)
        if clock.unit in _UNIT_WORDS and clock.unit != request.roles.time_unit:
            notes.append(
                f"{name}: read {' and '.join(times)} as {_UNIT_WORDS[clock.unit]} since 1970"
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
) -> Clock:
    values = pl.concat(columns).drop_nulls().to_numpy()
    unit = request.roles.time_unit
    # A remembered unit of seconds or ticks gives way to values that look like epoch times. A
    # remembered finer unit does not, since time since boot can be that large in it.
    unit_is_known = "time_unit" in request.given or unit in _UNIT_WORDS
    if len(values) and not unit_is_known and (epoch_unit := _epoch_unit(values.max())):
        unit = epoch_unit
        _check_all_epoch(columns, raws, epoch_unit)
    origin = 0
    if len(values) and _EPOCH_RANGE[0] <= values.min() < 2**63:
        origin = int(values.min()) if values.dtype.kind == "i" else math.floor(values.min())
    return replace(Clock.of_unit(unit or "s"), origin=origin, whole=columns[0].dtype.is_integer())


def _epoch_unit(value: float) -> str | None:
    low, high = _EPOCH_RANGE
    return next((unit for unit in _UNIT_WORDS if low <= value / PER_SECOND[unit] <= high), None)


def _check_all_epoch(columns: list[pl.Series], raws: Sequence[RawTable], unit: str) -> None:
    for column in columns:
        if (early := column < _EPOCH_RANGE[0] * PER_SECOND[unit]).any():
            row = early.arg_true()[0]
            raise InputError(
                f"{locate_row(raws, row)}: {column.name} is {column[row]}, but other times look "
                f"like {_UNIT_WORDS[unit]} since 1970; correct it, or give --time-unit"
            )
