"""The policy of `auto` for vehicles: which recorded line to follow, and how fast."""

import cmath
import math
from collections import deque

import numpy as np

from playprint.angles import wrap_radians
from playprint.bots.live.body import Body, MotionScales, Move
from playprint.bots.live.nav_graph import NavGraph
from playprint.bots.live.racing_lines import RacingLines
from playprint.bots.live.route import Route, Target
from playprint.kernels import Ints

_SEARCH_SECONDS = 0.3  # between searches for a better line
_SEARCH_CELLS = 6.0  # the radius of a search: about the width of a road
_TURN_IN = 0.3  # the share of pure pursuit's early turn that is kept, as a margin in tight bends
_TRACKING_STEPS = 3  # of projection on to the line, each tick

# The cost of a line, in squared cells of distance from it.
_COURSE_COST = 20.0  # for a line that leads the opposite way is twice this
_TROUBLE_COST = 30.0  # for a line whose driver is about to crash
# A jump, or a short cut over grass, may take a boost that the bot does not have.
_BOOST_COST = 60.0  # for a line whose driver is about to double their speed
_FORM_COST = 20.0  # for the slowest driving, if the fastest is wanted, and the other way round
_OTHER_PLAYER_COST = 40.0  # keeps the bot to its player's lines
_FAILED_COST = 15.0  # for a line on which the bot has come to grief
_DETOUR_COST = 10.0  # for each second that a line loses on the way to a goal
_CONTINUE_BONUS = 4.0  # for the present line, so that the bot does not flit between lines
_TEMPERATURE = 0.3  # the scale of the noise in a choice

_SLOWEST_PACE = 0.6  # of the recorded speed, at skill 0
_FASTEST_PACE = 1.1  # at skill 1, where the bends allow it
_LEAST_SPEED = 0.25  # of the cruising speed; the bot does not stop where a recorded driver did
_BRAKING_SECONDS = 0.15  # the speed is taken from this far ahead, as pedals take time to act

_REMEMBERED_FAILURES = 8
_FAILURE_SECONDS = 4.0  # of a line before the place of a failure are to blame for it
_STOPPED_SPEED = 0.15  # of the cruising speed; dropping below it from driving is a failure

_GOAL_SECONDS = 2.0  # lines are compared by how near to a goal they are this much later
_APPROACH_PURSUITS = 2.0  # a goal within so many pursuit distances is aimed at
_APPROACH_RADIANS = 0.8  # but on a one-way track, only if it is this nearly ahead
_CIRCLE_MARGIN = (
    1.15  # the turning circle is taken to be this much wider, as a turn takes time to build
)
_ROUTE_EDGES = 64  # bounds the search for a place to aim at along a route


class LinePolicy:
    """`own` is the range of rows of the player whose lines to keep to, if any."""

    def __init__(
        self,
        lines: RacingLines,
        nav: NavGraph,
        scales: MotionScales,
        own: tuple[int, int] | None,
        skill: float | None,
        rng: np.random.Generator,
    ) -> None:
        vehicle = lines.vehicle
        self._lines, self._clips, self._vehicle = lines, lines.clips, vehicle
        self._nav, self._scales, self._rng = nav, scales, rng
        self._own, self._skill = own or (0, len(lines.clips)), skill
        self._pace = (
            1.0 if skill is None else _SLOWEST_PACE + skill * (_FASTEST_PACE - _SLOWEST_PACE)
        )
        self._pursuit = vehicle.pursuit_ticks(scales.tick)
        self._row, self._search_at, self._driving = -1, 0, False
        self._failures: deque[int] = deque(maxlen=_REMEMBERED_FAILURES)
        self._route: Route | None = None

    def move(self, body: Body, target: Target | None) -> Move:
        if target is None:
            self._route = None
        elif not self._route or target is not self._route.target:
            self._route = Route(self._nav.graph, target, self._nav.node[target.rows], {})
        self._note_failure(body)
        if body.teleported:
            self._row = -1
        if self._row >= 0:
            self._project(body)
        if self._row < 0 or body.now >= self._search_at:
            self._search_at = body.now + self._scales.ticks(_SEARCH_SECONDS)
            self._row = self._best_row(body)
        distance = self._project(body)
        aim = self._goal_aim(body, self._route) if self._route else None
        if aim is None:
            return self._follow(body, distance)
        return self._make_for(body, distance, aim - body.place)

    def _make_for(self, body: Body, distance: float, way: complex) -> Move:
        """A place that is nearer than the pursuit distance takes a tighter arc."""
        reach = self._vehicle.steered_speed(body.velocity) * self._pursuit
        angle = cmath.phase(way * body.velocity.conjugate())
        tighter = 2 * math.sin(angle) * max(1 / max(abs(way), self._nav.cell) - 1 / reach, 0.0)
        return self._move(body, distance, cmath.phase(way), tighter)

    def _follow(self, body: Body, distance: float) -> Move:
        """Pure pursuit, less what it would ask of a vehicle on the line, which would cut bends."""
        lines, row = self._lines, self._row
        speed = self._vehicle.steered_speed(body.velocity)
        here, aim = (lines.place_at(row, distance + at) for at in (0, speed * self._pursuit))
        course = lines.course[row] + lines.curvature[row] * (distance - lines.distance[row])
        aside = cmath.phase((aim - body.place) * (aim - here).conjugate())
        coming = lines.row_at(row, distance + speed * (self._vehicle.delay + 1))
        bend = 2 * wrap_radians(cmath.phase(aim - here) - course) / (speed * self._pursuit)
        curvature = lines.curvature[coming] + _TURN_IN * (bend - lines.curvature[coming])
        return self._move(body, distance, course + aside, float(curvature))

    def _move(self, body: Body, distance: float, course: float, curvature: float) -> Move:
        lines, clips, row = self._lines, self._clips, self._row
        ahead = int(clips.ahead(row, self._scales.ticks(_BRAKING_SECONDS)))
        speed = max(lines.speed[ahead], _LEAST_SPEED * self._vehicle.cruise)
        speed *= min(self._pace, lines.headroom[row])
        turn = curvature * speed + 2 * wrap_radians(course - body.heading) / self._pursuit
        climb = (clips.position[ahead, 2] - body.height) / self._scales.ticks(_BRAKING_SECONDS)
        pitch_change = body.pitch_to(clips.pitch[row]) / self._pursuit
        return Move(cmath.rect(speed, course), turn, row, climb, pitch_change, curvature)

    def _project(self, body: Body) -> float:
        """Move on along the line to where the body is, and return the distance there."""
        lines = self._lines
        for _ in range(_TRACKING_STEPS):
            gap = body.place - self._clips.place[self._row]
            along = (gap * cmath.rect(1, -lines.course[self._row])).real
            distance = float(lines.distance[self._row] + along)
            self._row = max(lines.row_at(self._row, distance), self._row)
        return distance

    def _note_failure(self, body: Body) -> None:
        speed = abs(body.velocity) / self._vehicle.cruise
        if self._driving and speed < _STOPPED_SPEED:
            self._failures.append(self._row)
            self._driving = False
        self._driving |= speed > 2 * _STOPPED_SPEED

    def _candidates(self, body: Body) -> Ints:
        near = (body.place, body.height, _SEARCH_CELLS)
        spans = dict.fromkeys([(0, len(self._clips)), self._own])
        parts = [self._nav.rows_near(*near, span, self._rng.random()) for span in spans]
        return np.concatenate([*parts, np.array([self._row])[: self._row >= 0]])

    def _best_row(self, body: Body) -> int:
        lines, clips, nav, rows = self._lines, self._clips, self._nav, self._candidates(body)
        rise = nav.height_weight * (clips.position[rows, 2] - body.height)
        costs = (np.abs(clips.place[rows] - body.place) ** 2 + rise**2) / nav.cell**2
        if body.velocity:
            costs += _COURSE_COST * (1 - np.cos(lines.course[rows] - cmath.phase(body.velocity)))
        costs += _TROUBLE_COST * lines.trouble[rows]
        costs += _BOOST_COST * lines.boost[rows]
        costs += _OTHER_PLAYER_COST * ((rows < self._own[0]) | (rows >= self._own[1]))
        if self._skill is not None:
            costs += _FORM_COST * np.abs(lines.form[rows] - self._skill)
        for failed in self._failures:
            costs += _FAILED_COST * (np.abs(failed - rows) < self._scales.ticks(_FAILURE_SECONDS))
        if self._route:
            later = nav.node[clips.ahead(rows, self._scales.ticks(_GOAL_SECONDS))]
            seconds = np.minimum(self._route.cost_to_go[later], 1e9) * self._scales.tick
            costs += _DETOUR_COST * np.minimum(seconds - seconds.min(), _GOAL_SECONDS)
        costs -= _TEMPERATURE * self._rng.gumbel(size=len(rows))
        costs[-1] -= _CONTINUE_BONUS * (self._row >= 0)
        return int(rows[costs.argmin()])

    def _goal_aim(self, body: Body, route: Route) -> complex | None:
        """Where to steer for a goal, or None to keep to the line."""
        nav, vehicle, one_way = self._nav, self._vehicle, self._lines.one_way
        speed, aim = vehicle.steered_speed(body.velocity), route.end_near(body.place)
        way = (aim - body.place) * cmath.rect(1, -cmath.phase(body.velocity))
        near = abs(way) < _APPROACH_PURSUITS * speed * self._pursuit
        if one_way:
            return aim if near and abs(cmath.phase(way)) < _APPROACH_RADIANS else None
        tightest = speed / (vehicle.gain(speed) * np.abs(vehicle.steering.effects).max())
        # Steering at a place inside the turning circle would only go round it.
        if abs(way) ** 2 < 2 * _CIRCLE_MARGIN * tightest * abs(way.imag):
            return body.place + body.velocity
        node = nav.nearest(body.place, body.height)
        if near or route.cost_to_go[node] == math.inf:
            return aim
        for _ in range(_ROUTE_EDGES):
            if (
                route.next_node[node] < 0
                or abs(nav.places[node] - body.place) > speed * self._pursuit
            ):
                break
            node = int(route.next_node[node])
        return complex(nav.places[node])
