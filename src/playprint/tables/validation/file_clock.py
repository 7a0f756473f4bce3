"""Times that only the order of a file's rows explains: deltas, and a clock that passes midnight."""

import re

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.messages import shown
from playprint.tables.clock import PER_SECOND
from playprint.tables.parsing.raw_table import RawTable
from playprint.tables.roles import ReadRequest
from playprint.tables.schemas import Schema
from playprint.tables.validation.times import as_times

_DAY = 86_400  # seconds
# How near to a whole day, in seconds, a step back must come to be midnight.
_MIDNIGHT_GAP = 3600
_NUMERIC_MIDNIGHT_GAP = 60  # Less, since plain numbers need not be times of day at all.

_DELTA_NAME = re.compile(r"(?i)delta|\N{GREEK SMALL LETTER DELTA}|(^|[^a-z])dt|frame.?time|_diff")
_RISING_SHARE = 0.75  # of a clock's steps; deltas rise in half of theirs at most
_FALLING_SHARE = 0.1  # of the steps of deltas that jitter; a coarse clock never falls
_FEWEST_STEPS = 10  # to tell deltas by their values alone
_LONGEST_FRAME = 250  # milliseconds
_SHORTEST_STEP = 5e-4  # of the unit; times that lie closer than this when sorted are no clock's


def with_running_clock(
    chosen: dict[str, pl.Series], raw: RawTable, request: ReadRequest, schema: Schema
) -> dict[str, pl.Series]:
    """Return one file's columns with their times converted, and counting on from row to row."""
    times = {name: as_times(chosen[name], raw, request) for name in schema.times}
    if not times or not all(each.count() for each in times.values()):
        return chosen | times
    deltas = request.roles.time_deltas
    # A remembered choice goes with the remembered column.
    if "time_deltas" not in request.given and chosen.get("t") is not None:
        theirs = request.roles.columns.get("t", "t").lower()
        deltas = None if deltas and theirs != "t" and chosen["t"].name.lower() == "t" else deltas
    keys = {key: chosen[key] for key in schema.keys if key in chosen}
    if "t" in times and deltas:
        return chosen | {"t": _added_up(times["t"], keys, raw)}
    if "t" in times and deltas is None and _looks_like_deltas(times["t"], keys):
        raise InputError(
            f"{raw.name}: {shown(times['t'].name)} looks like the time since the row before; give "
            "--time-deltas to add it up, or --no-time-deltas if it is a clock to sort the rows by"
        )
    return chosen | _past_midnight(times, raw, request)


def _by_key(times: pl.Series, keys: dict[str, pl.Series], change: pl.Expr) -> pl.Series:
    frame = pl.DataFrame({**keys, "t": times})
    return frame.select(change.over(list(keys)) if keys else change).to_series().alias(times.name)


def _added_up(deltas: pl.Series, keys: dict[str, pl.Series], raw: RawTable) -> pl.Series:
    wrong = (deltas.to_physical() < 0) | (deltas.dtype == pl.Datetime)
    raw.refuse(deltas, wrong, "not a time since the row before; correct it, or drop --time-deltas")
    # The clock runs on from one stroke to the next, which keeps them in order.
    owners = {key: ids for key, ids in keys.items() if key != "stroke"}
    return _by_key(deltas, owners, pl.col("t").cum_sum())


def _looks_like_deltas(times: pl.Series, keys: dict[str, pl.Series]) -> bool:
    if not times.dtype.is_numeric():
        return False
    values, named = times.drop_nulls().to_numpy(), _DELTA_NAME.search(times.name)
    if not named and np.sum(values[1:] < values[:-1]) < _FALLING_SHARE * len(values):
        return False
    steps = _by_key(times, keys, pl.col("t").diff()).drop_nulls().to_numpy()
    low, middle, high = np.quantile(values, [0.25, 0.5, 0.75])
    if not len(steps) or np.mean(steps > 0) >= _RISING_SHARE:
        return False
    if named:
        return bool(middle < PER_SECOND["ns"])  # Larger values are dates, which dt also stands for.
    if len(steps) < _FEWEST_STEPS or np.mean(steps < 0) < _FALLING_SHARE:
        return False
    gaps = _by_key(times, keys, pl.col("t").sort().diff()).drop_nulls().to_numpy()
    return bool(0 < high <= min(2 * low, _LONGEST_FRAME) and np.median(gaps) < _SHORTEST_STEP)


def _past_midnight(
    times: dict[str, pl.Series], raw: RawTable, request: ReadRequest
) -> dict[str, pl.Series]:
    """Add a day to the times of day that come after midnight."""
    unit = request.roles.time_unit or "s"
    if all(each.dtype == pl.Duration for each in times.values()):
        second, gap = PER_SECOND["ns"], _MIDNIGHT_GAP
    elif all(each.dtype.is_numeric() for each in times.values()) and unit in ("s", "ms"):
        second, gap = PER_SECOND[str(unit)], _NUMERIC_MIDNIGHT_GAP
    else:
        return times
    day = int(_DAY * second)
    values = np.column_stack([each.to_physical().to_numpy() for each in times.values()])
    known = np.isfinite(values)
    clock = values[known]
    if clock.min() < 0 or clock.max() >= day or not np.any(np.diff(clock) < gap * second - day):
        return times
    days = np.zeros(values.shape, dtype=np.int64)
    passed = np.rint((np.unwrap(clock, period=day) - clock) / day)
    days[known] = passed - passed.min()
    place = raw.position(int(days.any(axis=1).argmax()))
    raw.note(f"the clock passes midnight ({place}); counted on into the next day")
    return {
        name: (each.to_physical() + pl.Series(added * day)).cast(each.dtype)
        for (name, each), added in zip(times.items(), days.T, strict=True)
    }
