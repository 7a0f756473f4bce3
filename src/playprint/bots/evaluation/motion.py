"""Tracks as the steps of normal play, and what can be measured of them."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from playprint.angles import wrap_degrees
from playprint.bots.encoding.resampling import Resampler
from playprint.bots.evaluation.aiming import IN_VIEW, Aiming
from playprint.bots.live.clips import Points
from playprint.kernels import Bools, Floats, Ints

# In cells a second. With Doom's cells of 128 units, these are steps of 1 and 40 units a tic.
STILL = 35 / 128
TOO_FAST = 40 * 35 / 128
_CELL_SECONDS = 0.3  # of running, which gives Doom its cells of 128 units


@dataclass(frozen=True)
class Motion:
    """One row a step. Speeds and turns are by the second, and angles in degrees.

    `strafe` is the angle from the view to the course. Without a view, the course stands in for it.
    The last four are as in `Aiming`, and NaN where no fights are measured.
    """

    clip: Ints
    map: NDArray[np.object_]
    player: NDArray[np.object_]
    place: Points
    speed: Floats
    turn: Floats
    strafe: Floats
    heading: Floats
    error: Floats
    opponent: Points
    firing: Floats

    @classmethod
    def of(
        cls, resampler: Resampler, tick: float, aiming: Aiming | None, *, has_view: bool
    ) -> Self:
        clip = np.repeat(np.arange(len(resampler.offsets) - 1), np.diff(resampler.offsets))
        place = resampler.interpolated("x") + 1j * resampler.interpolated("y")
        step, inside = np.diff(place), clip[1:] == clip[:-1]
        moved = np.maximum.accumulate(np.where(inside & (step != 0), np.arange(len(step)), 0))
        course = np.angle(step[moved], deg=True)
        if has_view:
            view = resampler.interpolated("yaw", angle=True)
        else:
            view = np.r_[course[:1], course]
            view[resampler.offsets[:-1]] = view[resampler.offsets[:-1] + 1]
        turn, strafe = wrap_degrees(np.diff(view)), wrap_degrees(course - view[1:])
        maps, players = (
            resampler.of_clips(name).to_numpy()[clip[1:]] for name in ("map", "player")
        )
        speed, strafe = np.abs(step) / tick, strafe * (step != 0)
        unknown = np.broadcast_to(np.nan, len(step))
        fight: list[Any] = [each[1:] for each in aiming] if aiming else [unknown] * 4
        motion = cls(clip[1:], maps, players, place[1:], speed, turn / tick, strafe, *fight)
        return motion[inside]

    def __getitem__(self, chosen: Bools) -> Self:
        return type(self)(*(getattr(self, each.name)[chosen] for each in fields(self)))

    def __len__(self) -> int:
        return len(self.clip)

    @property
    def in_view(self) -> Bools:
        """At which steps an opponent was in view."""
        return ~np.isnan(self.error)

    @property
    def turn_changes(self) -> Floats:
        changes: Floats = np.abs(np.diff(self.turn))[self.clip[1:] == self.clip[:-1]]
        return changes

    def default_cell(self) -> float:
        """About as far as people run in a third of a second, as a power of two."""
        moving = self.speed[self.speed > np.quantile(self.speed, 0.99) / 10]
        return (
            float(2 ** np.round(np.log2(np.median(moving) * _CELL_SECONDS))) if len(moving) else 1.0
        )

    def window_rows(self, ticks: int) -> Ints:
        """The steps of stretches that do not overlap, each within a clip."""
        firsts = np.flatnonzero(np.r_[True, self.clip[1:] != self.clip[:-1]])
        spans = zip(firsts, [*firsts[1:], len(self)], strict=True)
        starts = np.concatenate([np.arange(a, b - ticks + 1, ticks) for a, b in spans])
        rows: Ints = starts[:, None] + np.arange(ticks)
        return rows

    def windows(self, ticks: int, *, fights: bool) -> Floats:
        """Statistics of each stretch, or of those with an opponent in view for the most part."""
        rows, columns = self.window_rows(ticks), []
        measures = [self.speed, np.abs(self.turn), np.abs(self.strafe)]
        if fights:
            rows = rows[self.in_view[rows].mean(axis=1) >= 0.5]
            measures += [np.nan_to_num(np.abs(self.error), nan=IN_VIEW), np.nan_to_num(self.firing)]
        for values in (each[rows] for each in measures):
            columns += [values.mean(axis=1), values.std(axis=1)]
            columns += [*np.quantile(values, [0.1, 0.5, 0.9], axis=1).reshape(3, -1)]
            columns.append(np.abs(np.diff(values, axis=1)).mean(axis=1))
        return np.column_stack(columns)
