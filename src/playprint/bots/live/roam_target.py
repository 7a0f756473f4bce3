"""The place that a bot without a goal roams towards.

A bot that only goes from clip to clip collects where clips cross, and seldom sees the outskirts.
People cross the map for a reason, so the bot is given one: a place where one of them has been.
"""

import numpy as np

from playprint.bots.live.body import Body, MotionScales
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.nav_graph import NavGraph
from playprint.kernels import Floats, Ints

_TIMEOUT_SECONDS = 8.0  # after which another place is drawn
_ARRIVAL_SECONDS = 0.6  # of running; a place that is nearer has been reached
_LOOKAHEAD_SECONDS = 3.0  # a clip is judged by where it is this much later
_DRAWS = 8  # the candidates for each place
_FLATTENING = 0.6  # a few people's favourite cells are not everyone's, so busy ones are drawn less


class RoamTarget:
    """`among` is the range of rows to draw places from."""

    def __init__(
        self,
        clips: ClipIndex,
        nav: NavGraph,
        scales: MotionScales,
        among: tuple[int, int],
        rng: np.random.Generator,
    ) -> None:
        self._clips, self._nav, self._scales = clips, nav, scales
        self._among, self._rng, self._until = among, rng, 0
        self._cost_to_go: Floats | None = None

    def gains(self, body: Body, here: int, rows: Ints, blocked: dict[int, float]) -> Floats:
        """How much nearer than the row `here` each row leads, from -1 to 1 for a straight run."""
        node, scales, costs = self._nav.node, self._scales, self._cost_to_go
        arrived = costs is not None and costs[node[here]] < scales.ticks(_ARRIVAL_SECONDS)
        if costs is None or arrived or body.now > self._until:
            drawn = self._rng.integers(*self._among, size=_DRAWS)
            weights = self._nav.visits[node[drawn]] ** -_FLATTENING
            row = self._rng.choice(drawn, size=1, p=weights / weights.sum())
            costs = np.minimum(self._nav.graph.shortest_paths(node[row], blocked)[0], 1e9)
            self._cost_to_go, self._until = costs, body.now + scales.ticks(_TIMEOUT_SECONDS)
        ticks = scales.ticks(_LOOKAHEAD_SECONDS)
        later = costs[node[self._clips.ahead(rows, ticks)]]
        gains: Floats = np.clip((costs[node[here]] - later) / ticks, -1, 1)
        return gains
