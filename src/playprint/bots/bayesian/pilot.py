"""The Bayesian choice of a sub-goal, and of the action that leads to it."""

import numpy as np

from playprint.bots.bayesian.codebook import Codebook, as_states, exact_dimensions
from playprint.bots.bayesian.neural_gas import distances
from playprint.bots.bayesian.probabilities import HORIZON_SECONDS, Probabilities, direction_of
from playprint.bots.body import Body, Move
from playprint.bots.goals import Target
from playprint.bots.race import Race
from playprint.bots.route import Route
from playprint.bots.territory import Territory
from playprint.kernels import Floats, Ints

CHOICES = ("roulette", "map")
_PLANNED_EDGES = 4
_AIM_CELLS = 3.0
# The geometric prior of the forward model: how sharply it favours a course at the sub-goal, when
# roaming and when bound for a goal; and how many observations it is worth.
_SHARPNESS, _SHARPNESS_TO_GOAL, _PRIOR_WORTH = 3.5, 10, 30
# The maximum is nearly always the previous action again, unless the sub-goal counts for more.
_SHARPER_FOR_MAXIMUM = 3
# How much facing the sub-goal counts, beside moving towards it.
_FACING, _FACING_SECONDS = 0.2, 0.2
_NOD_SECONDS = 1.0
# A bot is stuck after this long without progress, or this long below a share of a run.
_STALL_SECONDS, _BLOCKED_SECONDS, _SLOW = 1.5, 0.25, 0.2
# It then makes the edge this much dearer, and for a moment heads where someone nearby went.
_AVOID_SECONDS, _ESCAPE_SECONDS, _ESCAPE_CELLS = 1.0, 0.3, 1
# A first-order count is worth this share of a second-order one.
_FIRST_ORDER = 0.03
# The weight of going straight back, and the share of a run below which a course counts for less.
_TURNING_BACK, _DAWDLE = 0.2, 0.7


class BayesianPilot:
    def __init__(
        self,
        territory: Territory,
        codebook: Codebook,
        player: int | None,
        choice: str,
        rng: np.random.Generator,
    ) -> None:
        self._territory, self._codebook, self._choice, self._rng = territory, codebook, choice, rng
        self._known = Probabilities.of(territory, codebook, player)
        self._ways = self._known.ways
        self._exact = exact_dimensions(territory)
        self._race = Race(territory)
        self._plan: list[int] = []
        self._state, self._came_by = -1, -1
        self._action: int | None = None
        self._route: Route | None = None
        self._blocked: dict[int, float] = {}
        self._given_place = self._known.prior
        self._since, self._slow = 0, 0
        self._escape, self._escape_until = 0j, 0

    def state_of(self, body: Body) -> int:
        """The nearest prototype. On a route, it is the nearest of those that lead there.

        Otherwise a bot would be lost if it held what nobody held on their way to that place.
        """
        position = np.array([body.place.real, body.place.imag, body.height])
        point = as_states(self._territory, position, body.conditions)
        gaps = distances(point, self._codebook.prototypes, self._exact)
        if self._route:
            gaps[np.isinf(self._route.left)] = np.inf
        return int(gaps.argmin())

    def move(self, body: Body, target: Target | None) -> Move:
        self._keep_planned(body, target or self._race.target(body))
        posterior = self._known.posterior(
            self._forward_model(body), self._given_place, self._action
        )
        return self.perform(body, self._pick(posterior))

    def perform(self, body: Body, action: int) -> Move:
        self._action, territory = action, self._territory
        row, turn = int(self._codebook.primitives[action]), float(self._known.turn[action])
        drive = complex(self._known.drive[action] * np.exp(1j * (body.heading + turn)))
        # Nods that are drawn at random would add up, so the view is drawn back to the usual.
        tilt = body.tilt_to(territory.recording.pitch[row])
        nod = territory.nod[row] + tilt / territory.ticks(_NOD_SECONDS)
        return Move(drive, turn, row, territory.climb[row], nod)

    def _pick(self, weights: Floats) -> int:
        if self._choice == "map":
            return int(weights.argmax())
        wheel = np.cumsum(weights)
        return min(int(np.searchsorted(wheel, self._rng.random() * wheel[-1])), len(wheel) - 1)

    def _forward_model(self, body: Body) -> Floats:
        """P(sub-goal | state, action), for each action."""
        known, way = self._known, self._aim(body) - body.place
        courses = known.courses(body.heading, body.velocity)
        full = self._territory.floor.cruise * self._territory.ticks(HORIZON_SECONDS)
        lengths = np.maximum(np.abs(courses), _DAWDLE * full)
        towards = (courses * np.exp(-1j * np.angle(way))).real / lengths
        if self._territory.columns.has_yaw:
            headings = body.heading + known.turn * self._territory.ticks(_FACING_SECONDS)
            towards += _FACING * (np.cos(headings - np.angle(way)) - 1)
        sharpness = _SHARPNESS_TO_GOAL if self._route else _SHARPNESS
        sharpness *= _SHARPER_FOR_MAXIMUM if self._choice == "map" else 1
        likelihood: Floats = np.exp(sharpness * (towards - towards.max()))
        if self._plan and body.now >= self._escape_until:
            directions = direction_of(courses)
            led = known.outcomes[self._plan[0], directions] + _PRIOR_WORTH / 2
            likelihood *= led / (known.trials[self._state, directions] + _PRIOR_WORTH)
        return likelihood

    def _aim(self, body: Body) -> complex:
        """The first gate of the plan that is not just at hand, or else the goal itself."""
        if body.now < self._escape_until:
            return self._escape
        ways, reach = self._ways, _AIM_CELLS * self._territory.floor.cell
        aim = body.place + body.velocity
        for edge in self._plan:
            aim = complex(ways.gate[edge])
            if abs(aim - body.place) > reach or ways.must_touch[edge]:
                return aim
        if self._route and len(self._plan) < _PLANNED_EDGES:
            return self._route.end_near(body.place)
        return aim

    def _keep_planned(self, body: Body, target: Target | None) -> None:
        territory, graph = self._territory, self._ways.graph
        stale = target is not (self._route and self._route.target)
        if stale:
            self._route = self._route_to(target) if target else None
        state = self.state_of(body)
        if self._route:
            self._route.note(state, body)
        self._slow = self._slow + 1 if abs(body.velocity) < _SLOW * territory.floor.cruise else 0
        waited = self._route.stalled if self._route else body.now - self._since
        stalled = waited > territory.ticks(_STALL_SECONDS)
        if stalled or self._slow > territory.ticks(_BLOCKED_SECONDS):
            self._get_free(body, state, stalled)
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

    def _route_to(self, target: Target) -> Route:
        rows = target.rows if target.passers is None else target.passers
        ends = self._codebook.prototype[rows].astype(np.int64)
        return Route(self._ways.graph, target, ends, self._blocked)

    def _edge_between(self, source: int, target: int) -> int:
        if source < 0:
            return -1
        edges = self._edges_of(source)
        return next(iter(edges[self._ways.graph.target[edges] == target].tolist()), -1)

    def _edges_of(self, state: int) -> Ints:
        return np.arange(*self._ways.graph.bounds[state : state + 2])

    def _extend_plan(self) -> None:
        graph, route = self._ways.graph, self._route
        while len(self._plan) < _PLANNED_EDGES:
            state = int(graph.target[self._plan[-1]]) if self._plan else self._state
            if route:
                if route.onward[state] < 0:
                    break
                self._plan.append(graph.edge(state, int(route.onward[state])))
            elif len(edges := self._edges_of(state)):
                self._plan.append(int(edges[self._pick(self._transitions(edges))]))
            else:
                break
        edges = self._edges_of(self._state)
        if route:
            edges = edges[route.left[graph.target[edges]] < route.left[self._state]]
        self._given_place = self._known.given_place(edges)

    def _transitions(self, edges: Ints) -> Floats:
        """P(sub-goal | state), given also the state before where people came that way."""
        ways, last = self._ways, self._plan[-1] if self._plan else self._came_by
        after = ways.after.get(last, {})
        weights: Floats = np.array([after.get(edge, 0.0) for edge in edges.tolist()])
        weights += _FIRST_ORDER * ways.weight[edges] + 1e-6
        if last >= 0:
            weights[ways.graph.target[edges] == ways.graph.source[last]] *= _TURNING_BACK
        weights /= [1 + self._blocked.get(edge, 0.0) for edge in edges.tolist()]
        return weights

    def _get_free(self, body: Body, state: int, stalled: bool) -> None:
        """Think less of the edge that failed, and make for a trodden place nearby first."""
        territory = self._territory
        if self._route and stalled:
            self._route.avoid(state, 1, territory.ticks(_AVOID_SECONDS))
        elif self._plan and not self._route:
            self._blocked[self._plan[0]] = self._blocked.get(self._plan[0], 0.0) + 1
        recording, ticks = territory.recording, territory.ticks(_ESCAPE_SECONDS)
        rows = territory.floor.rows_near(
            body.place, body.height, _ESCAPE_CELLS, territory.everyone, self._rng.random()
        )
        self._escape = complex(recording.place[self._rng.choice(recording.ahead(rows, ticks))])
        self._escape_until, self._slow = body.now + ticks, 0
