"""The line that a simulated player means to draw: a straight line with bends added to it."""

import math
from collections.abc import Iterable

import numpy as np

from playprint.games.space_navigator.flight import Places
from playprint.games.space_navigator.habits import Habits

# All ours, chosen by looking at plotted strokes.
KNOTS = np.linspace(0.0, 1.0, 48)
# A bend of sharpness 2 is a parabola, and two opposed bends of sharpness 6 are close to a sine.
_BOW_SHARPNESS = 2.0
_S_SHARPNESS = 6.0
# Things right beside the ship or the planet cannot be passed without a hairpin, so are ignored.
_END_SHARE = 0.08
# No bend is higher than this many times the distance from its peak to the nearer end.
_STEEPEST = 1.2
# With `side` at 1, a player takes that side until the detour is this share of a berth longer.
_SIDE_PULL = 0.8


class Route:
    """A route from a ship to its planet, as an offset to the side of the straight line.

    A bend is a beta curve: zero at both ends of the route, with one peak. So bends can be added
    freely, and the route stays smooth and still joins the ship to its planet.
    """

    def __init__(self, habits: Habits, start: complex, goal: complex, bow: float) -> None:
        self._habits = habits
        self._start = start
        self._length = abs(goal - start)
        self._course = (goal - start) / self._length
        self._bends: list[tuple[float, float, float]] = []
        self._bend(habits.bow_peak, bow * self._length, _BOW_SHARPNESS)
        self._bend(0.25, habits.s_curve * self._length, _S_SHARPNESS)
        self._bend(0.75, -habits.s_curve * self._length, _S_SHARPNESS)

    def collect(self, bonuses: Iterable[complex]) -> None:
        """Go through the bonus that is nearest to the route, if it is within reach."""
        if near := [projected for bonus in bonuses if (projected := self._project(bonus))]:
            along, aside = min(near, key=lambda projected: abs(projected[1]))
            if abs(aside) < self._habits.bonus_reach:
                self._detour(along, aside)

    def avoid(self, obstacles: Iterable[complex], berth: float) -> None:
        """Pass each obstacle at `berth` or more, on the shorter side or on the favourite one."""
        for obstacle in obstacles:
            if projected := self._project(obstacle):
                along, aside = projected
                if abs(aside) < berth:
                    preference = _SIDE_PULL * self._habits.side * berth / 2 - aside
                    self._detour(along, aside + math.copysign(berth, preference))

    def swerve(self, distance: float, height: float) -> None:
        """Step aside by `height`, about `distance` from the start."""
        self._detour(min(max(distance / self._length, 2 * _END_SHARE), 0.5), height)

    def places(self) -> Places:
        """The route at each of the `KNOTS`."""
        scales, rises, falls = np.array(self._bends).T[:, :, None]
        offsets = (scales * KNOTS**rises * KNOTS[::-1] ** falls).sum(axis=0)
        places: Places = self._start + self._course * (KNOTS * self._length + 1j * offsets)
        return places

    def _project(self, place: complex) -> tuple[float, float] | None:
        """How far along the route a place is, as a share, and how far to the side of it."""
        seen = (place - self._start) / self._course
        along = seen.real / self._length
        if not _END_SHARE < along < 1 - _END_SHARE:
            return None
        offset = 0.0
        for scale, rise, fall in self._bends:
            offset += scale * along**rise * (1 - along) ** fall
        return along, seen.imag - offset

    def _detour(self, along: float, height: float) -> None:
        limit = _STEEPEST * min(along, 1 - along) * self._length
        # A beta curve's variance is about along * (1 - along) / sharpness. High bends are wider.
        spread = max(self._habits.turn_length, abs(height)) / self._length
        sharpness = max(_BOW_SHARPNESS, 2 * along * (1 - along) / spread**2)
        self._bend(along, min(max(height, -limit), limit), sharpness)

    def _bend(self, peak: float, height: float, sharpness: float) -> None:
        # A power below 1 would leave the ship or reach the planet at a right angle.
        sharpness = max(sharpness, 1 / min(peak, 1 - peak))
        rise, fall = sharpness * peak, sharpness * (1 - peak)
        self._bends.append((height / (peak**rise * (1 - peak) ** fall), rise, fall))
