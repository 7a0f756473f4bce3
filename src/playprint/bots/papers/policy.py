"""The Bayesian choice of a sub-goal, and of the action that leads to it."""

import numpy as np

from playprint.bots.live.body import Body, MotionScales, Move
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.core_map import CoreMap
from playprint.bots.live.route import Route, Target
from playprint.bots.papers.neural_gas import distances
from playprint.bots.papers.probabilities import BayesianTables, Probabilities
from playprint.kernels import Floats, Ints

CHOICES = ("roulette", "map")
_PLANNED_EDGES = 4  # sub-goals are drawn this far ahead, so that the bot can aim past the next
_AIM_CELLS = 3.0  # it aims at the first waypoint beyond this distance
_SHARPNESS = 3.5  # how much the forward model's geometric prior favours a course at the sub-goal
_SHARPNESS_TO_GOAL = 10  # the same when the bot is bound for a goal
_SHARPER_FOR_MAXIMUM = 3  # without this factor, the maximum is nearly always the previous action
_FACING = 0.2  # how much facing the sub-goal counts, beside moving towards it
_FACING_SECONDS = 0.2  # an action's heading is that after it has been held this long
_SLOW_COURSE = 0.7  # of a run; a slower course counts for less, however well it is aimed
_PITCH_SECONDS = 1.0  # to draw the pitch back to the recorded one
_FIRST_ORDER = 0.03  # what a first-order count of edges is worth beside a second-order one
_TURNING_BACK = 0.2  # the weight of going straight back
_STALL_SECONDS = 1.5  # a bot is stuck after this long without progress
_BLOCKED_SECONDS = 0.25  # or after being slow for this long
_SLOW = 0.2  # of a run
_AVOID_SECONDS = 1.0  # what a stuck bot adds to the cost of its edge
_ESCAPE_SECONDS = 0.3  # for this long, it heads where someone nearby went
_ESCAPE_CELLS = 1  # the radius in which it looks for them


class BayesianPolicy:
    def __init__(
        self,
        tables: BayesianTables,
        clips: ClipIndex,
        core_map: CoreMap,
        scales: MotionScales,
        rng: np.random.Generator,
        *,
        player: str | None,
        choice: str,
        has_yaw: bool,
    ) -> None:
        self.tables, self.probabilities = tables, Probabilities(tables, player)
        self._codebook, self._graph = tables.codebook, tables.transitions.graph
        self._clips, self._map, self._scales, self._rng = clips, core_map, scales, rng
        self._choice, self._has_yaw = choice, has_yaw
        self._plan: list[int] = []
        self._state, self._came_by = -1, -1
        self._action: int | None = None
        self._route = Route(self._graph)
        self._target: Target | None = None
        self._given_place = self.probabilities.prior
        self._since, self._slow = 0, 0
        self._escape, self._escape_until = 0j, 0

    def state_of(self, body: Body) -> int:
        """The nearest prototype. On a route, it is the nearest of those that lead there.

        Otherwise a bot would be lost if it held what nobody held on their way to that place.
        """
        position = np.array([body.place.real, body.place.imag, body.height])
        point = self.tables.space.points(position, body.conditions)
        gaps = distances(point, self._codebook.prototypes, self.tables.space.categorical)
        if self._target:
            gaps[np.isinf(self._route.cost_to_go)] = np.inf
        return int(gaps.argmin())

    def move(self, body: Body, target: Target | None) -> Move:
        self._keep_planned(body, target)
        posterior = self.probabilities.posterior(
            self._forward_model(body), self._given_place, self._action
        )
        return self.perform(body, self._pick(posterior))

    def perform(self, body: Body, action: int) -> Move:
        self._action, clips = action, self._clips
        row, turn = int(self._codebook.primitives[action]), float(self.tables.turn[action])
        command = complex(self.tables.command[action] * np.exp(1j * (body.heading + turn)))
        # Random changes of pitch would add up, so the view is drawn back to the usual.
        tilt = body.pitch_to(clips.pitch[row])
        pitch_change = clips.pitch_change[row] + tilt / self._scales.ticks(_PITCH_SECONDS)
        return Move(command, turn, row, clips.climb[row], pitch_change)

    def _pick(self, weights: Floats) -> int:
        if self._choice == "map":
            return int(weights.argmax())
        wheel = np.cumsum(weights)
        return min(int(np.searchsorted(wheel, self._rng.random() * wheel[-1])), len(wheel) - 1)

    def _forward_model(self, body: Body) -> Floats:
        """P(sub-goal | state, action), for each action."""
        tables, way = self.tables, self._aim(body) - body.place
        courses = tables.courses(body.heading, body.velocity)
        full = self._scales.run_speed * self._scales.ticks(self._codebook.horizon_seconds)
        lengths = np.maximum(np.abs(courses), _SLOW_COURSE * full)
        towards = (courses * np.exp(-1j * np.angle(way))).real / lengths
        if self._has_yaw:
            headings = body.heading + tables.turn * self._scales.ticks(_FACING_SECONDS)
            towards += _FACING * (np.cos(headings - np.angle(way)) - 1)
        sharpness = _SHARPNESS_TO_GOAL if self._target else _SHARPNESS
        sharpness *= _SHARPER_FOR_MAXIMUM if self._choice == "map" else 1
        likelihood: Floats = np.exp(sharpness * (towards - towards.max()))
        if self._plan and body.now >= self._escape_until:
            rates = self.probabilities.success_rates(self._state, self._plan[0])
            likelihood *= rates[self._codebook.direction_of(courses)]
        return likelihood

    def _aim(self, body: Body) -> complex:
        """The first waypoint of the plan that is not just at hand, or else the goal itself."""
        if body.now < self._escape_until:
            return self._escape
        transitions, reach = self.tables.transitions, _AIM_CELLS * self._scales.cell
        aim = body.place + body.velocity
        for edge in self._plan:
            aim = complex(transitions.waypoint[edge])
            if abs(aim - body.place) > reach or transitions.must_touch[edge]:
                return aim
        if self._target and len(self._plan) < _PLANNED_EDGES:
            return self._target.place_near(body.place)
        return aim

    def _keep_planned(self, body: Body, target: Target | None) -> None:
        graph = self._graph
        stale, self._target = target is not self._target, target
        if stale and target:
            self._route.plan(self._codebook.prototype[target.rows].astype(np.int64))
        state = self.state_of(body)
        if target:
            self._route.track_progress(state, body)
        self._slow = self._slow + 1 if abs(body.velocity) < _SLOW * self._scales.run_speed else 0
        waited = self._route.stalled if target else body.now - self._since
        stalled = waited > self._scales.ticks(_STALL_SECONDS)
        if stalled or self._slow > self._scales.ticks(_BLOCKED_SECONDS):
            self._unstick(body, state, stalled)
            stale = True
        if stale or state != self._state:
            reached = graph.target[self._plan].tolist()
            if state in reached and not stale:
                done = reached.index(state)
                self._came_by, self._plan = self._plan[done], self._plan[done + 1 :]
            else:
                self._came_by, self._plan = self._edge_between(self._state, state), []
            self._state, self._since = state, body.now
            self._extend_plan()

    def _edge_between(self, source: int, target: int) -> int:
        if source < 0:
            return -1
        edges = self._edges_of(source)
        return next(iter(edges[self._graph.target[edges] == target].tolist()), -1)

    def _edges_of(self, state: int) -> Ints:
        return np.arange(*self._graph.bounds[state : state + 2])

    def _extend_plan(self) -> None:
        graph, route = self._graph, self._route if self._target else None
        while len(self._plan) < _PLANNED_EDGES:
            state = int(graph.target[self._plan[-1]]) if self._plan else self._state
            if route:
                if route.next_node[state] < 0:
                    break
                self._plan.append(graph.edge(state, int(route.next_node[state])))
            elif len(edges := self._edges_of(state)):
                self._plan.append(int(edges[self._pick(self._subgoal_weights(edges))]))
            else:
                break
        edges = self._edges_of(self._state)
        if route:
            edges = edges[route.cost_to_go[graph.target[edges]] < route.cost_to_go[self._state]]
        self._given_place = self.probabilities.given_place(edges)

    def _subgoal_weights(self, edges: Ints) -> Floats:
        """P(sub-goal | state), given also the state before where people came that way."""
        graph, last = self._graph, self._plan[-1] if self._plan else self._came_by
        weights = self.probabilities.edges_after(last)[edges]
        weights += _FIRST_ORDER * self.probabilities.edge_weights[edges] + 1e-6
        if last >= 0:
            weights[graph.target[edges] == graph.source[last]] *= _TURNING_BACK
        weights /= [1 + self._route.penalty(edge) for edge in edges.tolist()]
        return weights

    def _unstick(self, body: Body, state: int, stalled: bool) -> None:
        """Penalise the edge that failed, and make for a recorded place nearby first."""
        if self._target and stalled:
            self._route.avoid(state, 1, self._scales.ticks(_AVOID_SECONDS))
        elif self._plan and not self._target:
            self._route.penalise(self._plan[0], 1)
        clips, ticks, draw = self._clips, self._scales.ticks(_ESCAPE_SECONDS), self._rng.random()
        rows = self._map.rows_near(body.place, body.height, _ESCAPE_CELLS, (0, len(clips)), draw)
        self._escape = complex(clips.place[self._rng.choice(clips.ahead(rows, ticks))])
        self._escape_until, self._slow = body.now + ticks, 0
