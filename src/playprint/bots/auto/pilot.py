"""Which clip to follow, and when to leave the clips and steer."""

import math
from collections import deque

import numpy as np

from playprint.bots.auto.following import Follower
from playprint.bots.auto.matching import mismatch
from playprint.bots.auto.whim import Whim
from playprint.bots.body import Body, Move
from playprint.bots.goals import Target
from playprint.bots.race import Race
from playprint.bots.route import Route
from playprint.bots.steering import head_for
from playprint.bots.territory import Territory
from playprint.kernels import Floats, Ints

_REVIEW_SECONDS = 0.2
_SEARCH_CELLS = 3.0
# In units of mismatch: what the present clip is allowed, the scale of chance, and the price of
# a clip that is someone else's, or that this bot has followed lately.
_LOYALTY, _CHANCE, _STRANGER, _REPEAT = 4.0, 0.7, 8.0, 4.0
_REMEMBERED_CLIPS, _SAME_MOMENT_ROWS = 12, 2
# And what it is worth that a clip makes straight for the place that the bot has in mind.
_WHIM = 6.0
# On the way to a target, a clip must fit this well, and gain this share of what a run would.
_FIT, _GAIN, _GAIN_SECONDS = 5.0, 0.55, 0.5
# What gaining as much as a run is worth, and the most gain that counts.
_HASTE, _MOST_GAIN = 3, 1.2
# Steering aims this far along the route, and takes over from the clips this near to the target.
_AIM_CELLS, _AIM_EDGES, _LAST_CELLS = 2.0, 8, 5.0
_CLIMB_SECONDS, _NOD_SECONDS = 0.1, 0.5
# A stalled bot makes its next edges this much dearer or, at the route's end, wanders for a while.
_STALL_SECONDS, _AVOIDED_EDGES, _AVOID_SECONDS, _WANDER_SECONDS = 1.3, 3, 1.0, 0.5
# Someone waited if it took them between these times to get as far on as a short run would.
_WAITED_SECONDS, _PATIENT_SECONDS, _THROUGH_SECONDS, _WAITS_TRIED = 1.0, 4.0, 0.7, 8
# A free bot that stays within a few cells for this long runs an errand to somewhere else.
_CONFINED_SECONDS, _CONFINED_CELLS, _ERRAND_SECONDS = 1.5, 2.5, 2.0
_ERRAND_DRAWS = 4


class ClipPilot:
    """`player` is the one whose style to keep to, if any."""

    def __init__(self, territory: Territory, player: int | None, rng: np.random.Generator) -> None:
        self._territory, self._rng, self._follower = territory, rng, Follower(territory, rng)
        self._everyone = territory.everyone
        self._own = self._everyone if player is None else territory.recording.rows_of(player)
        self._row: int | None = None
        self._joined = self._nearby = self._review_at = 0
        self._followed: deque[tuple[int, int]] = deque(maxlen=_REMEMBERED_CLIPS)
        self._route: Route | None = None
        self._blocked: dict[int, float] = {}
        self._patient_until, self._tried_patience = 0, False
        self._errand: Target | None = None
        self._errand_until = 0
        self._whim = Whim(territory, self._own, self._blocked, rng)
        self._race = Race(territory)
        self._anchor, self._anchored_at = 0j, 0

    def move(self, body: Body, target: Target | None) -> Move:
        territory = self._territory
        if self._row is not None:
            last = territory.recording.last[self._row]
            self._row += body.passed
            if self._row > last or body.leapt:
                self._join(None)
                self._review_at = self._patient_until = 0
        route = self._route_to(target or self._any_errand(body))
        node = territory.floor.nearest(body.place, body.height) if route else 0
        if route:
            route.note(node, body)
        if body.now >= max(self._review_at, self._patient_until):
            self._review_at = body.now + territory.ticks(_REVIEW_SECONDS)
            self._join(self._clip_towards(body, route, node) if route else self._any_clip(body))
        if self._row is not None:
            return self._follower.move(
                body, self._row, roaming=not (route or self._race.target(body))
            )
        assert route
        return self._steer(body, route, node)

    def _steer(self, body: Body, route: Route, node: int) -> Move:
        territory, floor = self._territory, self._territory.floor
        drive, turn = head_for(territory, body, self._aim(body, route, node))
        onward = route.onward[node] if route.onward[node] >= 0 else node
        rise = (floor.centres[onward, 2] - body.height) / territory.ticks(_CLIMB_SECONDS)
        nod = body.tilt_to(territory.recording.pitch[self._nearby]) / territory.ticks(_NOD_SECONDS)
        return Move(drive, turn, self._nearby, min(max(rise, -floor.cruise), floor.cruise), nod)

    def _join(self, row: int | None) -> None:
        if row != self._row:
            if self._row is not None:
                self._followed.append((self._joined, self._row))
            self._row, self._joined = row, row or 0

    def _route_to(self, target: Target | None) -> Route | None:
        if target is not (self._route and self._route.target):
            self._route = (
                Route.over(self._territory.floor, target, self._blocked) if target else None
            )
            self._review_at = self._patient_until = 0
        return self._route

    def _any_errand(self, body: Body) -> Target | None:
        territory = self._territory
        if abs(body.place - self._anchor) > _CONFINED_CELLS * territory.floor.cell or body.leapt:
            self._anchor, self._anchored_at = body.place, body.now
        if body.now - self._anchored_at > territory.ticks(_CONFINED_SECONDS):
            rows = self._rng.integers(*self._everyone, size=_ERRAND_DRAWS)
            row = rows[[np.abs(territory.recording.place[rows] - body.place).argmax()]]
            self._errand = Target(territory.recording.place[row], row)
            self._anchored_at = body.now + territory.ticks(_STALL_SECONDS)
            self._errand_until = body.now + territory.ticks(_ERRAND_SECONDS)
        return self._errand if body.now < self._errand_until else None

    def _candidates(self, body: Body) -> tuple[Ints, Floats]:
        """Recorded moments near the bot, with what it would cost to go on from each."""
        floor, at = self._territory.floor, (body.place, body.height)
        parts = [floor.rows_near(*at, _SEARCH_CELLS, self._everyone, self._rng.random())]
        if self._own != self._everyone:
            parts.append(floor.rows_near(*at, 2 * _SEARCH_CELLS, self._own, self._rng.random()))
        if self._row is not None:
            parts.append(np.array([self._row]))
        rows = np.concatenate(parts)
        costs = mismatch(self._territory, body, rows)
        self._nearby = int(rows[costs.argmin()])
        costs += _STRANGER * ((rows < self._own[0]) | (rows >= self._own[1]))
        costs -= _CHANCE * self._rng.gumbel(size=len(rows))
        if self._followed:
            spans = np.add(self._followed, (-_SAME_MOMENT_ROWS, _SAME_MOMENT_ROWS))
            repeats = (rows >= spans[:, :1]) & (rows <= spans[:, 1:])
            costs += _REPEAT * repeats.sum(axis=0)
        if self._row is not None:
            # Stepping back within the clip would go round in circles.
            behind = (rows >= self._joined - _SAME_MOMENT_ROWS) & (rows < self._row)
            costs += _REPEAT * behind
            costs[-1] -= _LOYALTY
        return rows, costs

    def _any_clip(self, body: Body) -> int:
        rows, costs = self._candidates(body)
        # In a race, every clip leads to the finish anyway.
        if not self._race.target(body):
            costs -= _WHIM * self._whim.gains(body, self._nearby, rows)
        return int(rows[costs.argmin()])

    def _clip_towards(self, body: Body, route: Route, node: int) -> int | None:
        territory = self._territory
        floor = territory.floor
        rows, costs = self._candidates(body)
        if route.stalled > territory.ticks(_STALL_SECONDS):
            self._tried_patience = not self._tried_patience
            if self._tried_patience and (row := self._patient_clip(body, route, node, rows)):
                route.stalled = 0
                return row
            self._tried_patience = False
            route.avoid(node, _AVOIDED_EDGES, territory.ticks(_AVOID_SECONDS))
            if route.onward[node] < 0:
                self._patient_until = body.now + territory.ticks(_WANDER_SECONDS)
                return int(rows[costs.argmin()])
        if not _LAST_CELLS * floor.cell / floor.cruise < route.left[node] < math.inf:
            return None
        ticks = territory.ticks(_GAIN_SECONDS)
        later = route.left[floor.node[territory.recording.ahead(rows, ticks)]]
        with np.errstate(invalid="ignore"):
            now = np.minimum(route.left[floor.node[rows]], route.left[node])
            gain = np.minimum((now - later) / ticks, _MOST_GAIN)
        costs = np.where((gain >= _GAIN) & (costs <= _FIT), costs - _HASTE * gain, np.inf)
        return int(rows[costs.argmin()]) if costs.min() < math.inf else None

    def _patient_clip(self, body: Body, route: Route, node: int, rows: Ints) -> int | None:
        """Someone who got on from here after a wait, as by a lift or a door, to follow."""
        territory = self._territory
        recording, floor = territory.recording, territory.floor
        longest = territory.ticks(_PATIENT_SECONDS)
        waits = np.linspace(0, longest, _WAITS_TRIED + 1)[1:].astype(np.int64)
        later = route.left[floor.node[[recording.ahead(rows, int(wait)) for wait in waits]]]
        through = later < route.left[node] - territory.ticks(_THROUGH_SECONDS)
        took = waits[through.argmax(axis=0)]
        near = np.abs(recording.position[rows, 2] - body.height) < floor.cell
        slow = near & through.any(axis=0) & (took > territory.ticks(_WAITED_SECONDS))
        if not slow.any():
            return None
        gaps = np.abs(recording.place[rows] - body.place) / floor.cell
        best = np.where(slow, gaps - self._rng.gumbel(size=len(rows)), np.inf).argmin()
        self._patient_until = body.now + int(took[best])
        return int(rows[best])

    def _aim(self, body: Body, route: Route, node: int) -> complex:
        """A place a little way along the route. Before a teleport, it is just past the entrance."""
        floor = self._territory.floor
        reach = _AIM_CELLS * floor.cell
        for _ in range(_AIM_EDGES):
            if (onward := route.onward[node]) < 0:
                return route.end_near(body.place)
            if (entrance := floor.entrances.get((node, int(onward)))) is not None:
                return entrance
            node = int(onward)
            if abs(floor.places[node] - body.place) > reach:
                break
        return complex(floor.places[node])
