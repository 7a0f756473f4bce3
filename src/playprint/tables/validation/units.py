"""Signs of a wrong unit or axis, which gives a model that works badly, with nothing to show why."""

import re
from collections.abc import Iterator

import numpy as np
import polars as pl

from playprint.errors import warn
from playprint.names import standard_name
from playprint.tables.table import Table, time_steps

# An angle that keeps within a full turn in radians, and sweeps over this much of it, is in radians.
_SWEPT_RADIANS = 5.0
_FLAT = 0.25  # of the spread of z; people move far less up and down than along the ground
_SPARSE = 10  # seconds between rows, which is too many for a unit guessed from an epoch
_SERIAL_DATES = (32_874, 73_051)  # 1990 and 2100, in a spreadsheet's days
_SERIAL_STEP = 9e-4  # Over a minute in days, but in seconds faster than games sample.


def warn_of_units(table: Table) -> None:
    """Warn before a fit. A model of series counts in samples, so its unit of time is free."""
    for warning in _angle_warnings(table) if table.kind == "series" else unit_warnings(table):
        warn(f"{table.source}: {warning}")


def unit_warnings(table: Table) -> Iterator[str]:
    # Games sample movement many times a second, but may well log a match now and then.
    sampled = table.kind in ("tracks", "strokes", "series")
    if sampled and table.clock.unit != "timestamp" and table.roles.time_unit is None:
        step, unit = _usual(time_steps(table)), table.clock.unit
        if step >= (1 if unit == "s" else _SPARSE):
            words = "seconds, give --time-unit ms or" if unit == "s" else f"{unit}, give"
            yield (
                f"rows are {step:g} s apart; if t is not in {words} a tick rate (for a Stopwatch, "
                f"mostly --time-unit 100ns), and if it is, --time-unit {unit}"
            )
    yield from _angle_warnings(table)
    yield from height_warnings(table)


def _usual(steps: np.ndarray) -> float:
    return float(np.median(steps[steps > 0])) if np.any(steps > 0) else 0.0


def date_warnings(table: Table) -> Iterator[str]:
    """A spreadsheet's dates have the same range as seconds since midnight, so they are no guess."""
    name = "start" if table.kind == "intervals" else "t"
    if name in table.features or name not in table.frame or table.roles.time_unit is not None:
        return
    if table.clock.unit == "s" and table.frame[name].is_between(*_SERIAL_DATES).all():
        frame = table.frame
        steps = time_steps(table) if name == "t" else (frame["end"] - frame["start"]).to_numpy()
        if 0 < _usual(steps) < _SERIAL_STEP:
            yield (
                f"{table.source}: {name} looks like a spreadsheet's dates, but was read as "
                "seconds; give --time-unit days, or if it is in seconds, --time-unit s"
            )


def height_warnings(table: Table) -> Iterator[str]:
    """Unity, Godot and VR runtimes have y up, but x and y are read as the ground."""
    y = table.roles.columns.get("y", "y")
    # The z of a mapped pos.y is pos.z, whether or not it is mapped too.
    sibling = re.sub("(?i)y(?=[^y]*$)", "z", y)
    ours = "z" if "z" in table.frame else standard_name(sibling)
    if ours != "y" and table.frame.schema.get("y") == table.frame.schema.get(ours) == pl.Float64:
        spread_y, spread_z = table.frame.select("y", ours).std().fill_null(0).row(0)
        if spread_y < _FLAT * spread_z:
            z = table.roles.columns.get("z", "z") if ours == "z" else sibling
            yield (
                f"y looks like height, since it varies far less than {z}, but x and y are read as "
                f"the ground; if y is up, give --column y={z},z={y}"
            )


def _angle_warnings(table: Table) -> Iterator[str]:
    for name in table.angles:
        angle = table.frame[name].drop_nulls().cast(pl.Float64).to_numpy()
        within_a_turn = len(angle) and np.abs(angle).max() < 2.01 * np.pi
        if within_a_turn and np.ptp(angle) > _SWEPT_RADIANS and (angle % 1).any():
            yield f"{name} looks like radians, but is read as degrees; convert it, also in play"
