"""Choosing a way round the objects, and shaping it as the player would.

Candidates around the expected path are weighed by their cost. If too few get through, as in a
maze, routes are planned instead. An answer always keeps to one way round: the mean of passing left
and passing right would run into the obstacle.
"""

from typing import Any, NamedTuple

import numpy as np

from playprint.core.library import ffi, lib, view
from playprint.kernels import Floats, Singles
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.binding import (
    InCore,
    as_doubles,
    as_floats,
    as_path,
    core_situation,
)
from playprint.trajectories.live.geometry import PATH_POINTS
from playprint.trajectories.live.obstacles.costs import CostModel
from playprint.trajectories.live.stroke import Situation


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
    coefficients: Floats  # those of `path`
    habit: Floats  # the coefficients by which this player's paths differ from everyone's
    recent: Singles  # some real paths, which show the pace

    def core_style(self) -> Any:
        """It points into the arrays, and has no costs of the player's own."""
        own = as_path(self.path), as_doubles(self.coefficients), as_doubles(self.habit)
        return ffi.new("pp_path_style *", (*own, as_floats(self.recent), len(self.recent)))


class Routes(NamedTuple):
    lines: Floats  # route by point by (x, y), in the frame
    features: Floats  # for each: the log of its detour, and its ACD from the expected path


@storable
class Steering(InCore):
    """`departures` are the candidates, each with its `shares` of real ones.

    Routes are planned within the `field` of the training strokes, when less than `plan_below` of
    the candidates get through. `route_costs` weigh the features of `Routes`.
    """

    reader = "pp_read_path_steering"

    costs: CostModel = stored("costs")
    departures: Singles = stored("departures", Shape(2, "path_points", "candidates"))
    shares: Floats = stored("shares", Shape("candidates"))
    field: Floats = stored("field", Shape(4))
    plan_below: float = stored("plan_below")
    route_costs: Floats = stored("route_costs", Shape(2))
    settings: SteeringSettings = stored("settings")

    def predict(self, situation: Situation, style: Expectation) -> Floats:
        """The best guess, by the population's costs."""
        path, scene = np.empty((PATH_POINTS, 3)), core_situation(situation)
        room = self._room(situation)
        lib.pp_path_steer_guess(self.core.pointer, style.core_style(), scene, room, as_path(path))
        return path

    def routes(self, situation: Situation, style: Expectation) -> Routes:
        """The ways through the obstacles, each at the pace of the player's recent strokes."""
        scene, room = core_situation(situation), self._room(situation)
        lib.pp_path_find_routes(self.core.pointer, style.core_style(), scene, ffi.NULL, room)
        found = room.routes
        lines = view(found.lines, np.float64, found.count, PATH_POINTS, 2)
        return Routes(lines.copy(), view(found.features, np.float64, found.count, 2).copy())

    def _room(self, situation: Situation) -> Any:
        discs = len(situation.objects) + len(situation.forbidden)
        return self.core.room(lib.pp_path_new_steering_room, discs)

    def sizes(self) -> dict[str, int]:
        return {"path_points": PATH_POINTS}

    def check(self) -> None:
        expect(len(self.shares) and (self.shares > 0).all(), "a share for each candidate")
        expect(self.plan_below > 0 and (self.field[2:] >= self.field[:2]).all(), "a field")
