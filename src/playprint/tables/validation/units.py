"""Signs of a wrong unit, which gives a model that works, but badly, with nothing to show why."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from playprint.errors import warn
from playprint.tables.table import Table, time_steps

# An angle that keeps within a full turn in radians, and sweeps over this much of it, is in radians.
_SWEPT_RADIANS = 5.0


def warn_of_units(table: Table) -> None:
    """Warn before a fit. A model of series counts in samples, so its unit of time is free."""
    for warning in _angle_warnings(table) if table.kind == "series" else unit_warnings(table):
        warn(f"{table.source}: {warning}")


def unit_warnings(table: Table) -> Iterator[str]:
    # Games sample movement many times a second, but may well log a match now and then.
    sampled = table.kind in ("tracks", "strokes", "series")
    if sampled and table.clock.unit == "s" and table.roles.time_unit is None:
        steps = time_steps(table)
        if steps.any() and (step := float(np.median(steps[steps > 0]))) >= 1:
            yield (
                f"rows are {step:g} s apart; if t is not in seconds, give --time-unit ms or a tick "
                "rate, and if it is, --time-unit s"
            )
    yield from _angle_warnings(table)


def _angle_warnings(table: Table) -> Iterator[str]:
    for name in table.angles:
        angle = table.frame[name].drop_nulls().cast(pl.Float64).to_numpy()
        within_a_turn = len(angle) and np.abs(angle).max() < 2.01 * np.pi
        if within_a_turn and np.ptp(angle) > _SWEPT_RADIANS and (angle % 1).any():
            yield f"{name} looks like radians, but is read as degrees; convert it, also in play"
