"""Choosing a way round the objects, and shaping it as the player would.

Candidates around the expected path are weighed by their cost. If too few get through, as in a
maze, routes are planned instead. An answer always keeps to one way round: the mean of passing left
and passing right would run into the obstacle.
"""

import math
from typing import NamedTuple

import numpy as np

from playprint.kernels import Bools, Floats, Ints, Singles, kernel
from playprint.learning.probabilities import softmax
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.coefficients import SINES
from playprint.trajectories.live.geometry import (
    PATH_POINTS,
    acd,
    arc_length,
    in_frame_of,
    mean_pace,
    paced,
    straight_length,
)
from playprint.trajectories.live.obstacles.costs import CostModel, PlayerCosts
from playprint.trajectories.live.obstacles.elastic_band import clearance, pull
from playprint.trajectories.live.obstacles.planner import grid_step, plan_routes
from playprint.trajectories.live.obstacles.proximity import geometric_median, ways_round
from playprint.trajectories.live.stroke import Situation

# Keeps the smooth part of a departure that is zero at both ends.
SMOOTHER = SINES.T @ SINES / (PATH_POINTS - 1)
_NEAR_END = 0.98  # A berth shrinks to this share of the distance to the start or the goal.
_OUTSIDE = 0.1  # An end that is this share of the field beyond it is on some other level.


@storable(kw_only=True)
class SteeringSettings:
    """Chosen on validation parts of real walks and mazes, and on simulated play."""

    # The cost from which an object parts ways, so that paths on its two sides are not averaged.
    parting_cost: float = stored("parting_cost", default=1.5)
    # The cost from which it is an obstacle: people come so near a twentieth as often.
    obstacle_cost: float = stored("obstacle_cost", default=3.0)
    # The share of an obstacle's berth that a candidate or a route must keep clear of.
    core: float = stored("core", default=0.7)
    # Softens the costs for a best guess, which then rests on more candidates.
    temperature: float = stored("temperature", default=1.3)
    # In chords: nearer candidates count alike in the median.
    softness: float = stored("softness", default=0.03)
    rounds: int = stored("rounds", default=4)
    # The planner's grid, which must be searched twice within a live call.
    nodes: int = stored("nodes", default=900)
    # How far it reaches beyond the ends, in chords or typical lengths.
    reach: float = stored("reach", default=1.5)
    # How much of the expected path goes into a planned one.
    blend: float = stored("blend", default=0.15)
    # How much of the player's habit does. In a maze, much of it is chance.
    habit: float = stored("habit", default=0.5)
    # How much of its own course a sample keeps when it is given another.
    jitter: float = stored("jitter", default=0.15)
    # A longer path takes longer, but is also drawn faster.
    duration_power: float = stored("duration_power", default=0.7)

    def check(self) -> None:
        expect(min(vars(self).values()) > 0 and self.nodes < 1e6, "settings above zero")


class Expectation(NamedTuple):
    """What a player would draw by their style alone. Paths are rows of (t, x, y) in the frame."""

    path: Floats
    length: float  # of a real path, which is longer than the smooth guess
    habit: Floats  # rows of (x, y): how this player's paths differ from everyone's
    recent: Singles  # some real paths, which show the pace


class Routes(NamedTuple):
    lines: Floats  # route by point by (x, y), in the frame
    features: Floats  # for each: the log of its detour, and its ACD from the expected path
    discs: Floats


@storable
class Steering:
    """`departures` are the candidates, each with its `shares` of real ones.

    Routes are planned within the `field` of the training strokes, when less than `plan_below` of
    the candidates get through. `route_costs` weigh the features of `Routes`.
    """

    costs: CostModel = stored("costs")
    departures: Singles = stored("departures", Shape(2, "path_points", "candidates"))
    shares: Floats = stored("shares", Shape("candidates"))
    field: Floats = stored("field", Shape(4))
    plan_below: float = stored("plan_below")
    route_costs: Floats = stored("route_costs", Shape(2))
    settings: SteeringSettings = stored("settings")

    def predict(
        self, player: PlayerCosts | None, situation: Situation, style: Expectation
    ) -> Floats:
        """The median of the candidates that take the likeliest way round."""
        settings, weights = self.settings, self.costs.weights_for(player, situation.context)
        screened = self._screen(situation, weights, style.path, style.path)
        if screened is None:
            routes = self.routes(situation, weights, style)
            odds = softmax(routes.features @ -self.route_costs)
            planned = np.ascontiguousarray(routes.lines.T, dtype=np.float32)
            middle = geometric_median(
                planned, odds.astype(np.float32), settings.softness, settings.rounds
            )
            target = (
                middle
                + settings.blend * (style.path[:, 1:] - middle)
                + settings.habit * style.habit
            )
            line = self._bent(routes.lines[odds.argmax()], target, routes.discs)
            return self._timed(line, style.path, style.length)

        bundle, discs, clear, ways = screened
        odds = self._odds(bundle, situation, weights / settings.temperature, clear)
        odds[:-1] *= self.shares
        odds[-1] = 0
        kept = _likeliest_way(odds, ways)
        line = geometric_median(bundle, kept, settings.softness, settings.rounds)
        if clearance(line, discs) < 1:
            gaps = np.square(bundle - line.T[:, :, None]).sum(axis=(0, 1))
            line = self._bent(
                bundle[:, :, np.where(kept > 0, gaps, np.inf).argmin()].T, line, discs
            )
        return _with_line(style.path, line)

    def sample(
        self,
        player: PlayerCosts | None,
        situation: Situation,
        style: Expectation,
        drawn: Floats,
        rng: np.random.Generator,
    ) -> Floats:
        """Make a path that was `drawn` by style alone heed the objects.

        It is kept as often as its cost allows. Otherwise its fine grain goes onto one of the
        candidates that the objects make likelier, so that all ways come up as often as they should.
        """
        settings, weights = self.settings, self.costs.weights_for(player, situation.context)
        screened = self._screen(situation, weights, style.path, drawn)
        departure = drawn[:, 1:] - style.path[:, 1:]
        grain = departure - (1 - settings.jitter) * SMOOTHER @ departure
        if screened is None:
            routes = self.routes(
                situation, weights, style._replace(recent=drawn[None].astype(np.float32))
            )
            anchor = routes.lines[_draw(softmax(routes.features @ -self.route_costs), rng)]
            line = self._bent(anchor, anchor + grain + settings.habit * style.habit, routes.discs)
            return self._timed(line, drawn, arc_length(drawn[:, 1:]))

        bundle, discs, clear, _ = screened
        odds = self._odds(bundle, situation, weights, clear)
        usual = self.shares @ odds[:-1]
        if rng.random() * usual < odds[-1]:
            return drawn
        favoured = self.shares * np.maximum(odds[:-1] - usual * (1 - 1e-6), 0)
        anchor = bundle[:, :, _draw(favoured, rng)].T
        return _with_line(drawn, self._bent(anchor, anchor + grain, discs))

    def routes(self, situation: Situation, weights: Floats, style: Expectation) -> Routes:
        """The ways through the obstacles, each at the pace of the player's recent strokes."""
        settings, ends = self.settings, situation.ends
        parting, berths = self.costs.berths(weights, settings.parting_cost, settings.obstacle_cost)
        discs = _discs(situation.objects, situation.forbidden, ends, parting * (berths > 0))
        discs = discs[discs[:, 2] > 0]
        reach = settings.reach * max(straight_length(ends), self.costs.typical_length)
        box = _box(ends, self.field, reach)
        step, pace = grid_step(box, settings.nodes), mean_pace(style.recent)
        found, detours = plan_routes(ends, discs, box, step, settings.core)
        lines = np.array([paced(in_frame_of(route, ends), pace) for route in found])
        gaps = acd(lines, style.path)
        return Routes(lines, np.array([detours, gaps]).T, in_frame_of(discs, ends))

    def _screen(
        self, situation: Situation, weights: Floats, expected: Floats, last: Floats
    ) -> tuple[Singles, Floats, Bools, Ints] | None:
        """The candidates, the obstacles in the frame, which candidates keep clear of them, and
        their ways round. None if too few get through, so that a route must be planned.
        """
        settings, (ends, objects, _, forbidden, _) = self.settings, situation
        parting, berths = self.costs.berths(weights, settings.parting_cost, settings.obstacle_cost)
        discs = _discs(objects, forbidden, ends, np.where(parting > 0, berths, -1.0))
        discs = in_frame_of(discs, ends)
        obstacles = discs[discs[:, 2] > 0]
        # Where most must get through, the one in their middle is a quick first test.
        if self.plan_below > 0.5 and clearance(expected[:, 1:].copy(), obstacles) < settings.core:
            return None
        bundle = self.costs.bundle(expected, self.departures, ends, last)
        clear, ways = ways_round(bundle, discs, settings.core)
        blocked = self.shares @ clear[:-1] < self.plan_below
        return None if blocked else (bundle, obstacles, clear, ways)

    def _odds(self, bundle: Singles, situation: Situation, weights: Floats, clear: Bools) -> Floats:
        costs = weights.astype(np.float32) @ self.costs.features(bundle, situation)
        odds: Floats = (
            np.exp(np.minimum(costs[:-1][clear[:-1]].min() - costs, 50), dtype=float) * clear
        )
        return odds

    def _bent(self, anchor: Floats | Singles, target: Floats, discs: Floats) -> Floats:
        start = np.ascontiguousarray(anchor, dtype=np.float64)
        line = pull(start, np.ascontiguousarray(target, dtype=np.float64), discs)
        least = clearance(line, discs)
        return line if least >= self.settings.core or least >= clearance(start, discs) else start

    def _timed(self, line: Floats, path: Floats, length: float) -> Floats:
        timed = _with_line(path, line)
        timed[:, 0] *= (arc_length(line) / length) ** self.settings.duration_power
        return timed

    def sizes(self) -> dict[str, int]:
        return {"path_points": PATH_POINTS}

    def check(self) -> None:
        expect(len(self.shares) and (self.shares > 0).all(), "a share for each candidate")
        expect(self.plan_below > 0 and (self.field[2:] >= self.field[:2]).all(), "a field")


def _with_line(path: Floats, line: Floats) -> Floats:
    moved = path.copy()
    moved[1:-1, 1:] = line[1:-1]
    return moved


def _draw(odds: Floats, rng: np.random.Generator) -> int:
    bounds = np.cumsum(odds)
    return int(np.searchsorted(bounds, (1 - rng.random()) * bounds[-1]))


@kernel
def _discs(objects: Floats, forbidden: Floats, ends: Floats, berths: Floats) -> Floats:
    """Rows of (x, y, radius): what is forbidden, and each object with its kind's berth.

    A berth of 0 gives a mere point, and an object with a negative one is left out.
    """
    discs, count = np.zeros((len(forbidden) + len(objects), 3)), len(forbidden)
    for row in range(count):
        for column in range(3):
            discs[row, column] = forbidden[row, column]
    for row in range(len(objects)):
        x, y, berth = objects[row, 1], objects[row, 2], berths[int(objects[row, 0])]
        if berth >= 0:
            room = min(math.hypot(x - ends[0], y - ends[1]), math.hypot(x - ends[2], y - ends[3]))
            discs[count, 0], discs[count, 1] = x, y
            discs[count, 2] = min(objects[row, 3] + berth, _NEAR_END * room) if berth else 0.0
            count += 1
    return discs[:count]


def _box(ends: Floats, field: Floats, reach: float) -> Floats:
    """Around the ends, but within the field, unless they lie well outside it."""
    (x0, y0, x1, y1), (left, bottom, right, top) = ends.tolist(), field.tolist()
    spans = (min(x0, x1), max(x0, x1), left, right), (min(y0, y1), max(y0, y1), bottom, top)
    inside = all(
        max(least - low, high - most) < (most - least) * _OUTSIDE
        for low, high, least, most in spans
    )
    lows = [
        min(low, max(low - reach, least)) if inside else low - reach for low, _, least, _ in spans
    ]
    highs = [
        max(high, min(high + reach, most)) if inside else high + reach for _, high, _, most in spans
    ]
    return np.array(lows + highs)


@kernel
def _likeliest_way(odds: Floats, ways: Ints) -> Singles:
    """The odds of the candidates that share the way round with most odds in all; 0 for the rest."""
    best, most, left = ways[0], 0.0, odds.copy()
    for first in range(len(odds)):
        if left[first] > 0:
            total = 0.0
            for at in range(first, len(odds)):
                if ways[at] == ways[first]:
                    total, left[at] = total + left[at], 0.0
            if total > most:
                best, most = ways[first], total
    kept = np.zeros(len(odds), dtype=np.float32)
    for at in range(len(odds)):
        kept[at] = odds[at] / most if ways[at] == best else 0.0
    return kept
