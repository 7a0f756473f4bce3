"""The policy of `auto`: which clip to follow, and when to leave the clips and steer."""

import math
from collections import deque

import numpy as np

from playprint.bots.live.body import Body, MotionScales, Move
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.following import ClipFollower
from playprint.bots.live.matching import mismatch
from playprint.bots.live.nav_graph import NavGraph
from playprint.bots.live.roam_target import RoamTarget
from playprint.bots.live.route import FinishLine, Route, Target
from playprint.bots.live.steering import head_for
from playprint.bots.live.style import StyleKeeper
from playprint.kernels import Floats, Ints

_SEARCH_SECONDS = 0.2  # between searches for a better clip
_SEARCH_CELLS = 3.0  # the radius of a search
_REMEMBERED_CLIPS = 12  # so many of the last clips count as repeats
_SAME_MOMENT_ROWS = 2  # and so do this many rows on either side of them

# In units of mismatch.
_CONTINUE_BONUS = 4.0  # for the present clip, so that the bot does not flit between clips
_STYLED_BONUS = 2.0  # and more when it keeps to a style, whose costs would make it flit
_TEMPERATURE = 0.7  # the scale of the noise in a choice
_OTHER_PLAYER_COST = 8.0  # keeps the bot to its player's style
_REPEAT_COST = 4.0  # for a clip that the bot has followed lately
_ROAM_BONUS = 6.0  # for a clip that makes straight for the roam target
_GAIN_BONUS = 3  # for a clip that gains on a target as fast as a run
_MAX_MISMATCH = 5.0  # on the way to a target, steering is better than a worse clip

_MIN_GAIN = 0.55  # of what a run would gain; steering is better than a slower clip
_MAX_GAIN = 1.2  # more earns no further bonus
_GAIN_SECONDS = 0.5  # over which the gain is measured
_AIM_CELLS = 2.0  # steering aims this far along the route
_AIM_EDGES = 8  # but over no more edges than this
_LAST_CELLS = 5.0  # steering takes over this near to the target, which no clip hits exactly
_CLIMB_SECONDS = 0.1  # for steering to reach the next node's height
_PITCH_SECONDS = 0.5  # for steering to reach the pitch of people nearby

_STALL_SECONDS = 1.3  # without progress, after which the route counts as blocked
_AVOIDED_EDGES = 3  # so many of its next edges then cost more
_AVOID_SECONDS = 1.0  # by this much
_WANDER_SECONDS = 0.5  # of following any clip, when stalled at the route's end
_MIN_WAIT_SECONDS = 1.0  # someone waited, as for a lift, if it took them longer to get through
_MAX_WAIT_SECONDS = 4.0  # and no longer than this
_THROUGH_SECONDS = 0.7  # of running; getting this far along the route is getting through
_WAITS_TRIED = 8  # the lengths of wait that are looked at

_CONFINED_SECONDS = 1.5  # a free bot that stays in one spot this long escapes to somewhere else
_CONFINED_CELLS = 2.5  # the radius of that spot
_ESCAPE_SECONDS = 2.0  # how long an escape lasts
_ESCAPE_DRAWS = 4  # it leads to the furthest of so many recorded places


class ClipPolicy:
    """`own` is the range of rows of the player whose `style` to keep to, if any."""

    def __init__(
        self,
        clips: ClipIndex,
        nav: NavGraph,
        scales: MotionScales,
        finish: Target | None,
        own: tuple[int, int] | None,
        style: StyleKeeper | None,
        rng: np.random.Generator,
    ) -> None:
        self._clips, self._nav, self._scales, self._rng = clips, nav, scales, rng
        self._follower, self._everyone = (
            ClipFollower(clips, scales, rng, styled=bool(style)),
            (0, len(clips)),
        )
        self._own, self._style = own or self._everyone, style
        self._row: int | None = None
        self._joined = self._nearby = self._search_at = 0
        self._followed: deque[tuple[int, int]] = deque(maxlen=_REMEMBERED_CLIPS)
        self._route: Route | None = None
        self._blocked: dict[int, float] = {}
        self._committed_until, self._tried_waiting = 0, False
        self._escape: Target | None = None
        self._escape_until = 0
        self._roam = RoamTarget(clips, nav, scales, self._own, rng)
        self._finish = FinishLine(finish, scales.cell)
        self._anchor, self._anchored_at = 0j, 0

    def move(self, body: Body, target: Target | None) -> Move:
        if self._style:
            self._style.observe(body)
        if self._row is not None:
            last = self._clips.last[self._row]
            self._row += body.passed
            if self._row > last or body.teleported:
                self._join(None)
                self._search_at = self._committed_until = 0
        route = self._route_to(target or self._escape_target(body))
        node = self._nav.nearest(body.place, body.height) if route else 0
        if route:
            route.track_progress(node, body)
        if body.now >= max(self._search_at, self._committed_until):
            self._search_at = body.now + self._scales.ticks(_SEARCH_SECONDS)
            self._join(self._clip_towards(body, route, node) if route else self._roaming_clip(body))
        if self._row is not None:
            roaming = not (route or self._finish.target(body))
            return self._follower.move(body, self._row, roaming=roaming)
        assert route
        return self._steer(body, route, node)

    def _steer(self, body: Body, route: Route, node: int) -> Move:
        nav, speed = self._nav, self._scales.run_speed
        command, turn = head_for(self._scales, body, self._aim(body, route, node))
        next_node = route.next_node[node] if route.next_node[node] >= 0 else node
        rise = (nav.centres[next_node, 2] - body.height) / self._scales.ticks(_CLIMB_SECONDS)
        pitch = self._clips.pitch[self._nearby]
        pitch_change = body.pitch_to(pitch) / self._scales.ticks(_PITCH_SECONDS)
        return Move(command, turn, self._nearby, min(max(rise, -speed), speed), pitch_change)

    def _join(self, row: int | None) -> None:
        if row != self._row:
            if self._row is not None:
                self._followed.append((self._joined, self._row))
            self._row, self._joined = row, row or 0

    def _route_to(self, target: Target | None) -> Route | None:
        if target is not (self._route and self._route.target):
            self._route = None
            if target:
                ends = self._nav.node[target.rows]
                self._route = Route(self._nav.graph, target, ends, self._blocked)
            self._search_at = self._committed_until = 0
        return self._route

    def _escape_target(self, body: Body) -> Target | None:
        if abs(body.place - self._anchor) > _CONFINED_CELLS * self._nav.cell or body.teleported:
            self._anchor, self._anchored_at = body.place, body.now
        if body.now - self._anchored_at > self._scales.ticks(_CONFINED_SECONDS):
            rows = self._rng.integers(*self._everyone, size=_ESCAPE_DRAWS)
            row = rows[[np.abs(self._clips.place[rows] - body.place).argmax()]]
            self._escape = Target(self._clips.place[row], row)
            self._anchored_at = body.now + self._scales.ticks(_STALL_SECONDS)
            self._escape_until = body.now + self._scales.ticks(_ESCAPE_SECONDS)
        return self._escape if body.now < self._escape_until else None

    def _candidates(self, body: Body) -> tuple[Ints, Floats]:
        """Recorded moments near the bot, with what it would cost to go on from each."""
        nav, at = self._nav, (body.place, body.height)
        parts = [nav.rows_near(*at, _SEARCH_CELLS, self._everyone, self._rng.random())]
        if self._own != self._everyone:
            parts.append(nav.rows_near(*at, 2 * _SEARCH_CELLS, self._own, self._rng.random()))
        if self._row is not None:
            parts.append(np.array([self._row]))
        rows = np.concatenate(parts)
        costs = mismatch(self._clips, self._scales, nav.height_weight, body, rows)
        self._nearby = int(rows[costs.argmin()])
        costs += _OTHER_PLAYER_COST * ((rows < self._own[0]) | (rows >= self._own[1]))
        costs -= _TEMPERATURE * self._rng.gumbel(size=len(rows))
        if self._followed:
            spans = np.add(self._followed, (-_SAME_MOMENT_ROWS, _SAME_MOMENT_ROWS))
            repeats = (rows >= spans[:, :1]) & (rows <= spans[:, 1:])
            costs += _REPEAT_COST * repeats.sum(axis=0)
        if self._row is not None:
            # Stepping back within the clip would go round in circles.
            behind = (rows >= self._joined - _SAME_MOMENT_ROWS) & (rows < self._row)
            costs += _REPEAT_COST * behind
            costs[-1] -= _CONTINUE_BONUS
        return rows, costs

    def _roaming_clip(self, body: Body) -> int:
        rows, costs = self._candidates(body)
        if self._style:
            costs += self._style.costs(rows) - _STYLED_BONUS * (rows == self._row)
        # In a race, every clip leads to the finish anyway.
        if not self._finish.target(body):
            costs -= _ROAM_BONUS * self._roam.gains(body, self._nearby, rows, self._blocked)
        return int(rows[costs.argmin()])

    def _clip_towards(self, body: Body, route: Route, node: int) -> int | None:
        nav = self._nav
        rows, costs = self._candidates(body)
        if route.stalled > self._scales.ticks(_STALL_SECONDS):
            self._tried_waiting = not self._tried_waiting
            if self._tried_waiting and (row := self._waiting_clip(body, route, node, rows)):
                route.stalled = 0
                return row
            self._tried_waiting = False
            route.avoid(node, _AVOIDED_EDGES, self._scales.ticks(_AVOID_SECONDS))
            if route.next_node[node] < 0:
                self._committed_until = body.now + self._scales.ticks(_WANDER_SECONDS)
                return int(rows[costs.argmin()])
        if not _LAST_CELLS * nav.cell / self._scales.run_speed < route.cost_to_go[node] < math.inf:
            return None
        ticks = self._scales.ticks(_GAIN_SECONDS)
        later = route.cost_to_go[nav.node[self._clips.ahead(rows, ticks)]]
        with np.errstate(invalid="ignore"):
            now = np.minimum(route.cost_to_go[nav.node[rows]], route.cost_to_go[node])
            gain = np.minimum((now - later) / ticks, _MAX_GAIN)
        usable = (gain >= _MIN_GAIN) & (costs <= _MAX_MISMATCH)
        costs = np.where(usable, costs - _GAIN_BONUS * gain, np.inf)
        return int(rows[costs.argmin()]) if costs.min() < math.inf else None

    def _waiting_clip(self, body: Body, route: Route, node: int, rows: Ints) -> int | None:
        """Someone who got on from here after a wait, as by a lift or a door, to follow."""
        clips, nav = self._clips, self._nav
        longest = self._scales.ticks(_MAX_WAIT_SECONDS)
        waits = np.linspace(0, longest, _WAITS_TRIED + 1)[1:].astype(np.int64)
        later = route.cost_to_go[nav.node[[clips.ahead(rows, int(wait)) for wait in waits]]]
        through = later < route.cost_to_go[node] - self._scales.ticks(_THROUGH_SECONDS)
        took = waits[through.argmax(axis=0)]
        near = np.abs(clips.position[rows, 2] - body.height) < nav.cell
        slow = near & through.any(axis=0) & (took > self._scales.ticks(_MIN_WAIT_SECONDS))
        if not slow.any():
            return None
        gaps = np.abs(clips.place[rows] - body.place) / nav.cell
        best = np.where(slow, gaps - self._rng.gumbel(size=len(rows)), np.inf).argmin()
        self._committed_until = body.now + int(took[best])
        return int(rows[best])

    def _aim(self, body: Body, route: Route, node: int) -> complex:
        """A place a little way along the route. Before a teleport, it is just past the entrance."""
        nav = self._nav
        reach = _AIM_CELLS * nav.cell
        for _ in range(_AIM_EDGES):
            if (next_node := route.next_node[node]) < 0:
                return route.end_near(body.place)
            if (entrance := nav.entrances.get((node, int(next_node)))) is not None:
                return entrance
            node = int(next_node)
            if abs(nav.places[node] - body.place) > reach:
                break
        return complex(nav.places[node])
