"""Everything that people did on one map, as clips with one row a tick."""

from typing import Self

import numpy as np
import polars as pl

from playprint.bots.encoding.encoder import LARGEST_CONDITION, Encoder
from playprint.bots.encoding.resampling import Resampler
from playprint.bots.live.clips import Points
from playprint.kernels import Bools, Floats, Indices, Ints, Singles, chosen_runs
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.tables import coded_cells

_ALIKE_STEPS = 3  # two jumps are one teleport if their ends are within this many fast steps
_FAST = 0.9  # the quantile of the steps that counts as fast


@storable
class Recording:
    """A row holds a state, and the inputs that led on to the next row. Clips go by player.

    `teleported` marks the clips that go on from the one before, after a teleport. `heading` is in
    radians and `pitch` in degrees, both without jumps within a clip.
    """

    offsets: Ints = stored("offsets", Shape("bounds"))
    player: Indices = stored("player", Shape("clips", into="players"))
    teleported: Bools = stored("teleported", Shape("clips"))
    position: Floats = stored("position", Shape("rows", 3))
    heading: Floats = stored("heading", Shape("rows"))
    pitch: Singles = stored("pitch", Shape("rows"))
    conditions: Singles = stored("conditions", Shape("rows", "conditions"))
    inputs: Indices = stored("inputs", Shape("rows", "inputs"))

    def __len__(self) -> int:
        return len(self.position)

    def clips(self, chosen: Ints) -> Self:
        """A recording of some of the clips, in the order given."""
        rows, offsets = chosen_runs(self.offsets, chosen)
        by_clip = (offsets, self.player[chosen], self.teleported[chosen])
        pose = (self.position[rows], self.heading[rows], self.pitch[rows])
        return type(self)(*by_clip, *pose, self.conditions[rows], self.inputs[rows])

    def check(self) -> None:
        offsets = self.offsets
        expect(len(offsets) == len(self.player) + 1 > 1, "bounds for each clip")
        expect(offsets[0] == 0 and offsets[-1] == len(self), "clips that cover the rows")
        expect((np.diff(offsets) > 1).all(), "clips of two rows or more")
        expect((np.diff(self.player) >= 0).all(), "clips in order of player")
        expect(not self.teleported[0], "a clip before each teleport")


def encode_tracks(resampler: Resampler, encoder: Encoder, players: tuple[str, ...]) -> Recording:
    """The clips come in the table's order, and their inputs as they were logged."""
    frame, nothing = resampler.table.frame, np.zeros(len(resampler.rows))
    height = resampler.interpolated("z") if encoder.has_z else nothing
    yaw = resampler.interpolated("yaw", angle=True) if encoder.has_yaw else nothing
    pitch = resampler.interpolated("pitch", angle=True) if encoder.has_pitch else nothing
    conditions = np.empty((len(nothing), len(encoder.conditions)), dtype=np.float32)
    for at, column in enumerate(encoder.conditions):
        values = resampler.held(coded_cells(column, frame[column.name]))
        conditions[:, at] = np.clip(values, -LARGEST_CONDITION, LARGEST_CONDITION)
    inputs = np.empty((len(nothing), len(encoder.inputs)), dtype=np.int32)
    for at, each in enumerate(encoder.inputs):
        inputs[:, at] = each.nearest_levels(
            resampler.held(coded_cells(each.column, frame[each.column.name]))
        )
    player = resampler.of_clips("player").cast(pl.Enum(players)).to_physical()
    position = np.c_[resampler.interpolated("x"), resampler.interpolated("y"), height]
    return Recording(
        offsets=resampler.offsets,
        player=player.to_numpy().astype(np.int32),
        teleported=_teleports(resampler, position[:, 0] + 1j * position[:, 1]),
        position=position,
        heading=encoder.heading(yaw),
        pitch=pitch.astype(np.float32),
        conditions=conditions,
        inputs=inputs,
    )


def _teleports(resampler: Resampler, place: Points) -> Bools:
    """Which clips begin with a teleport, as against a respawn or a gap in the log.

    Where deaths are marked, every jump in the middle of a life is one. Elsewhere a jump counts if
    another led from the same place to the same place.
    """
    from scipy.spatial import KDTree

    table, begins = resampler.table, resampler.offsets[1:-1]
    after = resampler.rows[begins]
    jumps = (after - resampler.rows[begins - 1] <= 2) & ~np.isin(after, table.offsets())
    maps = resampler.of_clips("map").to_numpy()
    jumps &= maps[1:] == maps[:-1]
    times = table.frame["t"].to_numpy()
    jumps &= times[after] - times[after - 1] < 2 * np.median(np.abs(np.diff(times)))
    alive = table.frame["alive"].to_numpy() if "alive" in table.frame.columns else None
    if alive is not None and not alive.all():
        jumps &= alive[after - 1]
    elif jumps.any():
        source, target = place[begins[jumps] - 1], place[begins[jumps]]
        ends = np.c_[source.real, source.imag, target.real, target.imag]
        near = _ALIKE_STEPS * np.quantile(np.abs(np.diff(place)), _FAST)
        jumps[jumps] = KDTree(ends).query(ends, k=2)[0][:, 1] <= near
    return np.append(False, jumps)
