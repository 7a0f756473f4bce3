"""A goal in any state columns, as the places that a bot must go to, one after the other."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from playprint.angles import wrap_radians
from playprint.bots.live.body import Body, MotionScales
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.nav_graph import NavGraph
from playprint.bots.live.route import Target
from playprint.kernels import Bools, Floats, Ints

_ARRIVAL_CELLS = 0.75  # a place has been reached within this distance
_FACING_DEGREES = 8.0  # and a view within this angle
_HEIGHT_SLACK = 3  # height cannot be steered, so it may be off by this many times the reach
_FAR_CELLS = 4  # a place that is further from all recorded ones may be out of reach
_WAIT_SECONDS = 1.0  # a bot that has stood this long where an item was looks for it elsewhere
_MIN_EVIDENCE = 3  # people needed one thing for another if they always had it, this often or more
_ONE_ITEM_CELLS = 2  # events that are nearer to each other are taken to be at one item
_OTHER_ITEM_CELLS = 3  # and those that are further apart at different items
_MAX_SPOTS = 256  # their distances are taken in pairs
_PRECISION = 2.0**-23  # conditions are held in 32 bits, where a game's 0.1 is not quite 0.1


class Goal(NamedTuple):
    """`axes` has values by 0, 1 and 2 for x, y and z, and `conditions` by a condition's index."""

    axes: dict[int, float]
    heading: float | None
    pitch: float | None
    conditions: dict[int, float]


@dataclass(frozen=True, eq=False)
class Requirement:
    """A condition to bring about. `direction` is 1 for at least, -1 for at most and 0 for exactly.

    `events` are the rows at which people met it, and `gains` those at which they got nearer to it.
    """

    column: int
    value: float
    direction: int
    events: Ints
    gains: Ints

    def holds(self, values: Any) -> Any:
        if not self.direction:
            return values == self.value
        return (values - self.value) * self.direction >= -_PRECISION * abs(self.value)


class GoalPlanner:
    """Conditions come first, in the order in which people met them; then the place; then the view.

    A number is reached when the condition has come that far from where lives usually begin.

    Attributes:
        asked: The conditions that the goal names.
        distance_off_map: How far the goal's place is from all recorded ones, if that is far.
    """

    def __init__(self, clips: ClipIndex, nav: NavGraph, scales: MotionScales, goal: Goal) -> None:
        self._clips, self._nav, self._scales = clips, nav, scales
        self._axes, self._heading, self._pitch, conditions = goal
        self.distance_off_map: float | None = None
        self._destination = self._place() if self._axes else None
        self.asked = [self._requirement(column, value) for column, value in conditions.items()]
        needs = [*self.asked, *self._prerequisites()]
        needs = [need for need in needs if len(need.events)]
        self._needs = sorted(needs, key=lambda need: np.median(self._clips.age[need.events]))
        self._pursued: tuple[Requirement, Target] | None = None
        self._waiting, self._reached = 0, False

    def was_seen(self, need: Requirement) -> bool:
        """Whether anybody brought a condition about, or everybody began with it."""
        values, starts = self._clips.conditions[:, need.column], self._clips.starts
        return bool(need.holds(values[need.events]).any() or need.holds(values[starts]).all())

    def target(self, body: Body) -> Target | None:
        """Where to go now, or None if there is nowhere left to go."""
        if not self._has_all(body):
            for need in self._needs:
                value = body.conditions[need.column]
                if not (math.isnan(value) or need.holds(value)):
                    return self._item_target(need, body)
        here = (body.place.real, body.place.imag, body.height)
        reach = _ARRIVAL_CELLS * self._nav.cell
        slack = (1, 1, _HEIGHT_SLACK)
        gaps = ((here[at] - value) / slack[at] for at, value in self._axes.items())
        self._reached |= math.hypot(*gaps) <= reach
        return None if self._reached else self._destination

    def view(self, body: Body) -> tuple[float, float] | None:
        """The turn and the change of pitch that are still wanted, if any."""
        turn = 0.0 if self._heading is None else wrap_radians(self._heading - body.heading)
        pitch_change = 0.0 if self._pitch is None else body.pitch_to(self._pitch)
        degrees = max(abs(math.degrees(turn)), abs(pitch_change))
        return (turn, pitch_change) if degrees > _FACING_DEGREES else None

    def is_met(self, body: Body) -> bool:
        return self._reached and self._has_all(body)

    def _has_all(self, body: Body) -> bool:
        return all(need.holds(body.conditions[need.column]) for need in self.asked)

    def _place(self) -> Target:
        clips, nav = self._clips, self._nav
        axes, values, cell = list(self._axes), list(self._axes.values()), nav.cell
        # The nearest rows are in the nearest few cells, which spares a search of them all.
        gaps = np.linalg.norm(nav.centres[:, axes] - values, axis=1)
        near = np.flatnonzero(gaps <= gaps.min() + 2 * cell)
        near = np.sort(np.concatenate([nav.rows[slice(*nav.bounds[n : n + 2])] for n in near]))
        gaps = np.linalg.norm(clips.position[near][:, axes] - values, axis=1)
        if gaps.min() > _FAR_CELLS * cell:
            self.distance_off_map = float(gaps.min())
        all_rows = near[gaps <= gaps.min() + cell / 2]
        rows = all_rows[np.unique(self._nav.node[all_rows], return_index=True)[1]]
        position = clips.position[rows]
        position[:, axes] = values
        return Target(position[:, 0] + 1j * position[:, 1], rows, all_rows)

    def _requirement(self, column: int, value: float) -> Requirement:
        values, events = self._clips.conditions[:, column], self._clips.events[column]
        if self._clips.categorical[column]:
            events = events[values[events] == value]
            return Requirement(column, value, 0, events, events)
        usual = np.median(values[self._clips.starts])
        direction = 1 if value > usual or (value == usual and value > values.min()) else -1
        events = events[(values[events] - values[events - 1]) * direction > 0]
        final = events[(values[events] - value) * direction >= 0]
        return Requirement(column, value, direction, final if len(final) else events, events)

    def _prerequisites(self) -> list[Requirement]:
        """What people always had, though they did not begin with it, when they met a condition."""
        conditions, found = self._clips.conditions, {}
        for need in self.asked:
            had = conditions[need.events - 1]
            for at, values in enumerate(had.T) if len(had) >= _MIN_EVIDENCE else ():
                begun = conditions[self._clips.starts, at]
                if np.ptp(values) == 0 and np.mean(begun == values[0]) < 0.5:
                    found[at] = self._requirement(at, float(values[0]))
        return [need for at, need in found.items() if all(at != n.column for n in self.asked)]

    def _item_target(self, need: Requirement, body: Body) -> Target:
        """The places where people met the need, less those that this bot has found empty."""
        if not self._pursued or self._pursued[0] is not need:
            self._pursued, self._waiting = (need, self._spots(need.events)), 0
        target = self._pursued[1]
        gaps: Floats = np.abs(target.places - body.place) / self._nav.cell
        self._waiting += body.passed * bool(gaps.min() < 1)
        if self._waiting > self._scales.ticks(_WAIT_SECONDS):
            others: Bools = gaps > _OTHER_ITEM_CELLS
            kept = Target(target.places[others], target.rows[others])
            self._pursued = (need, kept if others.any() else self._spots(need.gains))
            self._waiting = 0
        return self._pursued[1]

    def _spots(self, events: Ints) -> Target:
        """People touch an item at its rim, so the middle of such events is nearer to the item."""
        clips, nav = self._clips, self._nav
        rows = events[np.unique(nav.node[events], return_index=True)[1]][:_MAX_SPOTS]
        inside = clips.place[rows] + clips.velocity[rows] / 2
        near = np.abs(inside[:, None] - inside) < _ONE_ITEM_CELLS * nav.cell
        return Target((near * inside).sum(axis=1) / near.sum(axis=1), rows)
