"""Cells as times: numbers, ISO timestamps, or hours, minutes and seconds."""

import re

import polars as pl

from playprint.tables.numbers import as_numbers, plain_numbers, tidied
from playprint.tables.roles import Request
from playprint.tables.sheet import Sheet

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


def as_times(cells: pl.Series, sheet: Sheet, request: Request) -> pl.Series:
    """Return Int64 or Float64 values in a unit not yet known, or a Datetime or Duration."""
    if cells.dtype in (pl.Datetime, pl.Date):
        sheet.refuse(cells, ~cells.dt.year().is_between(*_YEARS), "an implausible date; correct it")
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
    if (
        cells.dtype == pl.String
        and (numbers := plain_numbers(cells)) is not None
        and not numbers.is_nan().any()
    ):
        return _finite(numbers)
    if cells.dtype == pl.String and (instants := _plain_timestamps(cells)) is not None:
        return instants
    if cells.dtype == pl.String:
        text = tidied(cells)
        if (integers := text.cast(pl.Int64, strict=False)).null_count() == text.null_count():
            return integers
        if _mostly(text, _ISO):
            return _timestamps(cells, text, sheet)
        if _mostly(text, _ELAPSED):
            sheet.refuse(
                cells, ~text.str.contains(_ELAPSED), "not a time like 14:30:00; correct it"
            )
            return _since_midnight(text.str.extract_groups(_ELAPSED).struct.unnest()).alias(
                cells.name
            )
        if _mostly(text, _YEAR_LAST):
            why = f"a date that may have its day or its month first; {_ADVICE}"
            sheet.refuse(cells, text.str.contains(_YEAR_LAST), why)
    return _finite(as_numbers(cells, sheet, request))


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


def _finite(numbers: pl.Series) -> pl.Series:
    return numbers.set(numbers.is_infinite().fill_null(False), None)


def _mostly(text: pl.Series, pattern: str) -> bool:
    return 2 * text.str.contains(pattern).sum() >= text.count()


def _since_midnight(parts: pl.DataFrame) -> pl.Series:
    hour, minute, second = (parts[name].cast(pl.Int64) for name in ("hour", "minute", "second"))
    fraction = parts["fraction"].fill_null("").str.slice(0, 9).str.pad_end(9, "0").cast(pl.Int64)
    seconds = (hour * 60 + minute) * 60 + second
    return (seconds * 10**9 + fraction).cast(pl.Duration("ns"))


def _timestamps(cells: pl.Series, text: pl.Series, sheet: Sheet) -> pl.Series:
    parts = text.str.extract_groups(_ISO).struct.unnest()
    parts = parts.with_columns(pl.col("hour", "minute", "second").fill_null("0").cast(pl.Int64))
    days = (parts["year"] + "-" + parts["month"] + "-" + parts["day"]).str.to_date(
        "%F", strict=False
    )
    valid = days.dt.year().is_between(*_YEARS) & (parts["hour"] < 24)
    valid &= (parts["minute"] < 60) & (parts["second"] <= 60)  # 60 is a leap second.
    sheet.refuse(cells, text.is_not_null() & ~valid.fill_null(False), f"not a timestamp; {_ADVICE}")
    local = (days.cast(pl.Datetime("ns")) + _since_midnight(parts)).alias(cells.name)

    zone = parts["zone"]
    if not zone.count():
        return local
    why = "without the time zone that other rows have; give all of them one, or none"
    sheet.refuse(cells, text.is_not_null() & zone.is_null(), why)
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
