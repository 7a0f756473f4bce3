"""A goal in any state columns, as the places that a bot must go to, one after the other."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from playprint.bots.body import Body
from playprint.bots.columns import LARGEST_CONDITION
from playprint.bots.recording import Points, short_turn
from playprint.bots.territory import Territory
from playprint.errors import InputError, warn
from playprint.kernels import Bools, Floats, Ints
from playprint.messages import listing
from playprint.tables import FLAG_WORDS

ARRIVAL_CELLS = 0.75
_FACING_DEGREES = 8.0
_FAR_CELLS = 4
# A bot that has stood this long where people got something looks for it elsewhere.
_WAIT_SECONDS = 1.0
# People needed one thing for another if, this many times or more, they had it without exception.
_FEWEST_PROOFS = 3
# Height cannot be steered, so it only has to be right within this many times the reach.
_HEIGHT_SLACK = 3
# Events within the first distance are taken to be at one item, and beyond the second at another.
_ONE_ITEM_CELLS, _OTHER_ITEM_CELLS = 2, 3
_MOST_SPOTS = 256
# The recordings hold conditions in 32 bits, where a game's 0.1 is not quite 0.1.
_PRECISION = 2.0**-23


@dataclass(frozen=True, eq=False)
class Target:
    """Places of which any one will do, and for each the recorded row that is nearest to it.

    Where only the place matters, `passers` are all rows there, whatever their conditions.
    """

    places: Points
    rows: Ints
    passers: Ints | None = None


@dataclass(frozen=True, eq=False)
class _Need:
    """A condition to bring about. `sense` is 1 for at least, -1 for at most and 0 for exactly.

    `events` are the rows at which people met it, and `gains` those at which they got nearer to it.
    """

    column: int
    value: float
    sense: int
    events: Ints
    gains: Ints

    def holds(self, values: Any) -> Any:
        if not self.sense:
            return values == self.value
        return (values - self.value) * self.sense >= -_PRECISION * abs(self.value)


class Quest:
    """Conditions come first, in the order in which people met them; then the place; then the view.

    A number is reached when the condition has come that far from where lives usually begin.
    """

    def __init__(self, territory: Territory, goal: Mapping[str, Any]) -> None:
        self._territory, columns = territory, territory.columns
        if unknown := [name for name in goal if name not in columns.state]:
            raise InputError(
                f"the goal has {listing(unknown)}, but the state has only {listing(columns.state)}"
            )
        pose = {name: _number(name, goal[name]) for name in columns.pose if name in goal}
        self._axes = {at: pose[name] for at, name in enumerate("xyz") if name in pose}
        self._heading = columns.heading(pose["yaw"]) if "yaw" in pose else None
        self._pitch = pose.get("pitch")
        self._destination = self._place() if self._axes else None
        self._asked = [
            self._need(at, _condition(territory, at, goal[column.name]))
            for at, column in enumerate(columns.conditions)
            if column.name in goal
        ]
        for need in self._asked:
            _warn_if_unseen(territory, need, goal)
        needs = [*self._asked, *self._prerequisites()]
        needs = [need for need in needs if len(need.events)]
        self._needs = sorted(
            needs, key=lambda need: np.median(territory.recording.age[need.events])
        )
        self._pursued: tuple[_Need, Target] | None = None
        self._waiting, self._been_there = 0, False

    def target(self, body: Body) -> Target | None:
        """Where to go now, or None if there is nowhere left to go."""
        for need in self._asked:
            if math.isnan(body.conditions[need.column]):
                name = self._territory.columns.conditions[need.column].name
                raise InputError(f"the goal has {name}, but the state does not")
        if not self._has_all(body):
            for need in self._needs:
                value = body.conditions[need.column]
                if not (math.isnan(value) or need.holds(value)):
                    return self._source(need, body)
        here = (body.place.real, body.place.imag, body.height)
        reach = ARRIVAL_CELLS * self._territory.floor.cell
        slack = (1, 1, _HEIGHT_SLACK)
        gaps = ((here[at] - value) / slack[at] for at, value in self._axes.items())
        self._been_there |= math.hypot(*gaps) <= reach
        return None if self._been_there else self._destination

    def view(self, body: Body) -> tuple[float, float] | None:
        """The turn and the nod that are still wanted, if any."""
        turn = 0.0 if self._heading is None else short_turn(self._heading - body.heading)
        nod = 0.0 if self._pitch is None else body.tilt_to(self._pitch)
        return (turn, nod) if max(abs(math.degrees(turn)), abs(nod)) > _FACING_DEGREES else None

    def is_met(self, body: Body) -> bool:
        return self._been_there and self._has_all(body)

    def _has_all(self, body: Body) -> bool:
        return all(need.holds(body.conditions[need.column]) for need in self._asked)

    def _place(self) -> Target:
        recording, floor = self._territory.recording, self._territory.floor
        axes, values, cell = list(self._axes), list(self._axes.values()), floor.cell
        # The nearest rows are in the nearest few cells, which spares a search of them all.
        gaps = np.linalg.norm(floor.centres[:, axes] - values, axis=1)
        near = np.flatnonzero(gaps <= gaps.min() + 2 * cell)
        near = np.sort(np.concatenate([floor.rows[slice(*floor.bounds[n : n + 2])] for n in near]))
        gaps = np.linalg.norm(recording.position[near][:, axes] - values, axis=1)
        if gaps.min() > _FAR_CELLS * cell:
            warn(f"nobody came within {gaps.min():.4g} of the goal, so it may be out of reach")
        passers = near[gaps <= gaps.min() + cell / 2]
        rows = passers[np.unique(self._territory.floor.node[passers], return_index=True)[1]]
        position = recording.position[rows]
        position[:, axes] = values
        return Target(position[:, 0] + 1j * position[:, 1], rows, passers)

    def _need(self, column: int, value: float) -> _Need:
        territory = self._territory
        values, events = territory.recording.conditions[:, column], territory.events[column]
        if territory.texts[column]:
            events = events[values[events] == value]
            return _Need(column, value, 0, events, events)
        usual = np.median(values[territory.starts])
        sense = 1 if value > usual or (value == usual and value > values.min()) else -1
        events = events[(values[events] - values[events - 1]) * sense > 0]
        final = events[(values[events] - value) * sense >= 0]
        return _Need(column, value, sense, final if len(final) else events, events)

    def _prerequisites(self) -> list[_Need]:
        """What people always had, though they did not begin with it, when they met a condition."""
        conditions, found = self._territory.recording.conditions, {}
        for need in self._asked:
            had = conditions[need.events - 1]
            for at, values in enumerate(had.T) if len(had) >= _FEWEST_PROOFS else ():
                begun = conditions[self._territory.starts, at]
                if np.ptp(values) == 0 and np.mean(begun == values[0]) < 0.5:
                    found[at] = self._need(at, float(values[0]))
        return [need for at, need in found.items() if all(at != n.column for n in self._asked)]

    def _source(self, need: _Need, body: Body) -> Target:
        """The places where people met the need, less those that have let this bot down."""
        territory = self._territory
        if not self._pursued or self._pursued[0] is not need:
            self._pursued, self._waiting = (need, self._spots(need.events)), 0
        target = self._pursued[1]
        gaps: Floats = np.abs(target.places - body.place) / territory.floor.cell
        self._waiting += body.passed * bool(gaps.min() < 1)
        if self._waiting > territory.ticks(_WAIT_SECONDS):
            others: Bools = gaps > _OTHER_ITEM_CELLS
            kept = Target(target.places[others], target.rows[others])
            self._pursued = (need, kept if others.any() else self._spots(need.gains))
            self._waiting = 0
        return self._pursued[1]

    def _spots(self, events: Ints) -> Target:
        """People touch an item at its rim, so the middle of such events is nearer to the item."""
        recording, floor = self._territory.recording, self._territory.floor
        rows = events[np.unique(floor.node[events], return_index=True)[1]][:_MOST_SPOTS]
        inside = recording.place[rows] + recording.velocity[rows] / 2
        near = np.abs(inside[:, None] - inside) < _ONE_ITEM_CELLS * floor.cell
        return Target((near * inside).sum(axis=1) / near.sum(axis=1), rows)


def _warn_if_unseen(territory: Territory, need: _Need, goal: Mapping[str, Any]) -> None:
    values = territory.recording.conditions[:, need.column]
    if need.holds(values[need.events]).any() or need.holds(values[territory.starts]).all():
        return
    name = territory.columns.conditions[need.column].name
    result = "it may be out of reach" if len(need.events) else "the bot cannot go for it"
    warn(f"nobody was seen to bring {name} to {goal[name]}, so {result}")


def _number(name: str, value: Any) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not abs(number) < LARGEST_CONDITION:
        raise InputError(f"the goal's {name} is {value!r}, not a number")
    return number


def _condition(territory: Territory, at: int, value: Any) -> float:
    column = territory.columns.conditions[at]
    if column.kind != "text":
        value = FLAG_WORDS.get(str(value).lower(), value)
        return float(np.float32(_number(column.name, value)))
    if str(value) not in column.categories:
        raise InputError(
            f"the goal's {column.name} is {value!r}, but people had {listing(column.categories)}"
        )
    return column.number(value)
