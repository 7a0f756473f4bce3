"""The goal that recordings imply, where nearly all lives end at the same place."""

import numpy as np

from playprint.bots.body import Body
from playprint.bots.goals import Target
from playprint.bots.territory import Territory


class Race:
    """A bot with no goal of its own makes for the finish as people did, and then plays freely."""

    def __init__(self, territory: Territory) -> None:
        rows, self._reach = territory.finish, territory.floor.cell
        places = territory.recording.place[rows] + territory.recording.step[rows]
        self._finish = Target(places, rows) if len(rows) else None

    def target(self, body: Body) -> Target | None:
        if self._finish and np.abs(self._finish.places - body.place).min() < self._reach:
            self._finish = None
        return self._finish
