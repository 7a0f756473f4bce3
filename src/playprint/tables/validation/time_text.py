"""Text as timestamps or durations, in the forms that languages and engines print."""

import polars as pl

from playprint.tables.parsing.raw_table import RawTable

YEARS = (1678, 2261)
"""The whole years that nanoseconds since 1970 can hold in 64 bits."""

# ISO 8601, also with the dots, dashes and last colon of Unreal's 2024.03.01-14.30.00:250.
_TIMESTAMP = (
    r"^(?<year>[0-9]{4})[-/.](?<month>[0-9]{2})[-/.](?<day>[0-9]{2})"
    r"(?:[t _-](?<hour>[0-9]{1,2})[:.](?<minute>[0-9]{2})"
    r"(?:[:.](?<second>[0-9]{2})(?:(?:[.,]|:(?<milli>[0-9]{3}))(?<fraction>[0-9]*))?)?"
    r" ?(?<zone>z|utc|gmt|[+-][0-9]{2}(?::?[0-9]{2})?)?)?$"
)
_YEAR_LAST = r"^[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2,4}\b"
_ADVICE = "write it as 2024-03-01T14:30:00.250"

_SECONDS = r"(?<second>[0-5][0-9])(?:[.,](?<fraction>[0-9]+))?"
_HOURS = r"(?<hour>[0-9]{1,6}):(?<minute>[0-5][0-9]):"
_DURATIONS = (
    # 14:30:00.250, and a TimeSpan of .NET or Unreal: -1.02:03:04.5 or 1:02:03:04.5000000.
    rf"^(?<sign>[+-])?(?:(?<day>[0-9]{{1,4}})\.)?{_HOURS}{_SECONDS}$",
    rf"^(?<sign>-)?(?<day>[0-9]{{1,4}}):{_HOURS}(?<second>[0-5][0-9])[.,](?<fraction>[0-9]+)$",
    # The format HH:mm:ss:fff. Two last digits would be a timecode's frames, of unknown rate.
    rf"^{_HOURS}(?<second>[0-5][0-9]):(?<fraction>[0-9]{{3,}})$",
    # pandas and Python, whose sign belongs to the days alone: -1 days +23:59:59.5.
    rf"^(?<day>-?[0-9]{{1,4}}) days?(?:,? \+?{_HOURS}{_SECONDS})?$",
    # A lap time: 1:23.456.
    rf"^(?<sign>[+-])?(?<minute>[0-9]{{1,6}}):{_SECONDS}$",
    # ISO 8601: PT1M2.5S.
    r"^(?<sign>-)?p(?:(?<day>[0-9]{1,4})d|\B)(?:t(?:(?<hour>[0-9]{1,6})h)?"
    r"(?:(?<minute>[0-9]{1,6})m)?(?:(?<second>[0-9]{1,9})(?:[.,](?<fraction>[0-9]+))?s)?)?$",
)


def parse_times(cells: pl.Series, text: pl.Series, raw: RawTable) -> pl.Series | None:
    """Return a Datetime or a Duration, or None if most of the `normalized` text is neither."""
    if _mostly(text.str.contains(_TIMESTAMP)):
        return _timestamps(cells, text, raw)
    if _mostly(year_last := text.str.contains(_YEAR_LAST) & ~text.str.contains(_DURATIONS[0])):
        why = f"a date that may have its day or its month first; {_ADVICE}"
        raw.refuse(cells, year_last, why)
    forms = [form for form in _DURATIONS if text.str.contains(form).any()]
    if not forms:
        return None
    durations = pl.select(pl.coalesce(_durations(text, form) for form in forms)).to_series()
    if 2 * durations.count() < text.count():
        return None
    why = "not a time like 14:30:00.250; correct it"
    raw.refuse(cells, text.is_not_null() & durations.is_null(), why)
    if text.str.contains("^[0-9]+:[0-9]+$").all():
        raw.note(f"read {cells.name} as minutes:seconds; if it is hours:minutes, add :00 to it")
    return durations.alias(cells.name)


def _mostly(matching: pl.Series) -> bool:
    return 2 * matching.sum() >= matching.count()


def _durations(text: pl.Series, form: str) -> pl.Expr:
    parts = text.str.extract_groups(form).struct.unnest()
    units = {"day": "days", "hour": "hours", "minute": "minutes", "second": "seconds"}
    amounts = {units[name]: parts[name].cast(pl.Int64) for name in units if name in parts}
    amounts["nanoseconds"] = parts["fraction"].str.head(9).str.pad_end(9, "0").cast(pl.Int64)
    filled = {unit: pl.lit(amount.fill_null(0)) for unit, amount in amounts.items()}
    sign = 1 - 2 * (parts["sign"] == "-").fill_null(False).cast(pl.Int64) if "sign" in parts else 1
    return pl.when(text.str.contains(form)).then(pl.duration(**filled, time_unit="ns") * sign)


def _timestamps(cells: pl.Series, text: pl.Series, raw: RawTable) -> pl.Series:
    parts = text.str.extract_groups(_TIMESTAMP).struct.unnest()
    fraction = pl.coalesce("milli", "fraction", pl.lit("")).str.pad_end(1, "0")
    time = pl.col("hour", "minute", "second").fill_null("00")
    written = parts.with_columns(time, fraction=fraction).select(
        pl.format("{}-{}-{} {}:{}:{}.{}", *parts.columns[:6], "fraction").alias(cells.name)
    )[cells.name]
    local = written.str.to_datetime("%F %T%.f", time_unit="ns", strict=False)
    valid = local.is_not_null() & parts["year"].cast(pl.Int64).is_between(*YEARS)
    raw.refuse(cells, text.is_not_null() & ~valid, f"not a timestamp; {_ADVICE}")
    if not parts["zone"].count():
        return local
    zoned = written + parts["zone"].str.replace("z|utc|gmt", "+00")
    instants = zoned.str.to_datetime("%F %T%.f%#z", time_unit="ns", strict=False)
    why = "without the time zone that other rows have; give all of them one, or none"
    raw.refuse(cells, text.is_not_null() & instants.is_null(), why)
    offsets = (local - instants.dt.replace_time_zone(None)).dt.total_minutes()
    return instants.dt.convert_time_zone(_zone_name(offsets))


def _zone_name(minutes: pl.Series) -> str:
    """Name the zone of a constant offset. The zone database has those of whole hours only."""
    offsets = minutes.drop_nulls().unique()
    hours, rest = divmod(offsets[0], 60)
    if len(offsets) > 1 or rest or not hours or not -12 <= hours <= 14:
        return "UTC"
    return f"Etc/GMT{-hours:+d}"  # These names have the opposite sign, as in POSIX.
