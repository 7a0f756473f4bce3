"""The place that a free bot has in mind.

A bot that only goes from clip to clip collects where clips cross, and seldom sees the outskirts.
People cross the map for a reason, so the bot is given one: a place where one of them has been.
"""

import numpy as np

from playprint.bots.body import Body
from playprint.bots.goals import Target
from playprint.bots.route import Route
from playprint.bots.territory import Territory
from playprint.kernels import Floats, Ints

_LONGEST_SECONDS, _THERE_SECONDS, _FORESIGHT_SECONDS = 8.0, 0.6, 3.0
# A few people's haunts are not everyone's, so busy cells are drawn less often than they were used.
_DRAWS, _EVENING = 8, 0.6


class Whim:
    """`among` is the range of rows to draw places from."""

    def __init__(
        self,
        territory: Territory,
        among: tuple[int, int],
        blocked: dict[int, float],
        rng: np.random.Generator,
    ) -> None:
        self._territory, self._among, self._blocked, self._rng = territory, among, blocked, rng
        self._left: Floats | None = None
        self._until = 0

    def gains(self, body: Body, here: int, rows: Ints) -> Floats:
        """How much nearer than the row `here` each row leads, from -1 to 1 for a straight run."""
        territory = self._territory
        node = territory.floor.node
        there = territory.ticks(_THERE_SECONDS)
        if self._left is None or body.now > self._until or self._left[node[here]] < there:
            drawn = self._rng.integers(*self._among, size=_DRAWS)
            weights = territory.floor.visits[node[drawn]] ** -_EVENING
            row = self._rng.choice(drawn, size=1, p=weights / weights.sum())
            target = Target(territory.recording.place[row], row)
            self._left = np.minimum(Route.over(territory.floor, target, self._blocked).left, 1e9)
            self._until = body.now + territory.ticks(_LONGEST_SECONDS)
        ticks = territory.ticks(_FORESIGHT_SECONDS)
        later = self._left[node[territory.recording.ahead(rows, ticks)]]
        gains: Floats = np.clip((self._left[node[here]] - later) / ticks, -1, 1)
        return gains
