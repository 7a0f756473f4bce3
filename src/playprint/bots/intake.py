"""From a table of tracks to one recording of all its maps."""

import re

import numpy as np
import polars as pl

from playprint.bots.columns import LARGEST_CONDITION, Columns
from playprint.bots.recording import Points, Recording
from playprint.bots.sampling import Sampling
from playprint.errors import warn
from playprint.kernels import Bools
from playprint.messages import count_of
from playprint.tables import Table, coded_cells, time_steps

# Two leaps are alike if their ends are within this many fast steps.
_ALIKE_STEPS, _FAST = 3, 0.9
_HEADING = re.compile(r"^(?!action_)(.*_)?(heading|facing|angle|rot|rotation)(_|$)")


def on_named_maps(table: Table) -> Table:
    """Where some rows name their map, there is no telling where the others are."""
    maps = table.frame.get_column("map", default=None)
    if maps is None or maps.null_count() in (0, len(table)):
        return table
    warn(f"{table.source}: left out {count_of(maps.null_count(), 'row')} whose map is empty")
    return table.filter(maps.is_not_null())


def warn_of_coarse_times(table: Table) -> None:
    if (repeats := int((steps := time_steps(table) == 0).sum())) > len(steps) / 2:
        warn(
            f"{table.source}: {count_of(repeats, 'row')} repeat the time of the row before, and "
            "only the last at each time is learned from; log t more finely"
        )


def warn_of_headings(table: Table, columns: Columns) -> None:
    """As a mere condition, a heading is no help, and inputs that act along it cannot steer."""
    for name in () if columns.has_yaw else table.features:
        if _HEADING.search(name) and table.frame.schema[name].is_float():
            warn(f"{table.source}: if {name} is where a player faces, give --column yaw={name}")
            return


def record(sampling: Sampling, columns: Columns, players: tuple[str, ...]) -> Recording:
    """The clips come in the table's order, and their inputs as they were logged."""
    frame, nothing = sampling.table.frame, np.zeros(len(sampling.rows))
    height = sampling.between("z") if columns.has_z else nothing
    yaw = sampling.between("yaw", angle=True) if columns.has_yaw else nothing
    pitch = sampling.between("pitch", angle=True) if columns.has_pitch else nothing
    conditions = np.empty((len(nothing), len(columns.conditions)), dtype=np.float32)
    for at, column in enumerate(columns.conditions):
        values = sampling.held(coded_cells(column, frame[column.name]))
        conditions[:, at] = np.clip(values, -LARGEST_CONDITION, LARGEST_CONDITION)
    inputs = np.empty((len(nothing), len(columns.inputs)), dtype=np.int32)
    for at, each in enumerate(columns.inputs):
        inputs[:, at] = each.nearest_levels(
            sampling.held(coded_cells(each.column, frame[each.column.name]))
        )
    player = sampling.of_clips("player").cast(pl.Enum(players)).to_physical()
    position = np.c_[sampling.between("x"), sampling.between("y"), height]
    return Recording(
        offsets=sampling.offsets,
        player=player.to_numpy().astype(np.int32),
        warped=_warps(sampling, position[:, 0] + 1j * position[:, 1]),
        position=position,
        heading=columns.heading(yaw),
        pitch=pitch.astype(np.float32),
        conditions=conditions,
        inputs=inputs,
    )


def _warps(sampling: Sampling, place: Points) -> Bools:
    """Which clips begin with a teleport, as against a respawn or a gap in the log.

    Where deaths are marked, every leap in the middle of a life is one. Elsewhere a leap counts if
    another led from the same place to the same place.
    """
    from scipy.spatial import KDTree

    table, begins = sampling.table, sampling.offsets[1:-1]
    after = sampling.rows[begins]
    leaps = (after - sampling.rows[begins - 1] <= 2) & ~np.isin(after, table.offsets())
    maps = sampling.of_clips("map").to_numpy()
    leaps &= maps[1:] == maps[:-1]
    times = table.frame["t"].to_numpy()
    leaps &= times[after] - times[after - 1] < 2 * np.median(np.abs(np.diff(times)))
    alive = table.frame["alive"].to_numpy() if "alive" in table.frame.columns else None
    if alive is not None and not alive.all():
        leaps &= alive[after - 1]
    elif leaps.any():
        source, target = place[begins[leaps] - 1], place[begins[leaps]]
        ends = np.c_[source.real, source.imag, target.real, target.imag]
        near = _ALIKE_STEPS * np.quantile(np.abs(np.diff(place)), _FAST)
        leaps[leaps] = KDTree(ends).query(ends, k=2)[0][:, 1] <= near
    return np.append(False, leaps)
