"""A pointer that holds a ship: which of its points steer, and which make a stroke to learn."""

from collections.abc import Sequence

import numpy as np

from playprint.games.space_navigator import Game
from playprint.games.space_navigator.flight import Places, clamped
from playprint.games.space_navigator.hand import SAMPLE_RATE
from playprint.kernels import Floats

Point = tuple[float, float, float]

# Half a minute of drawing. Later points are left out, which bounds the size of a snapshot.
MAX_POINTS = 2000
# In ship radii. A finger that taps does not stay quite still.
_TAP_RADII = 1.5


class Drag:
    """Points are rows of (t, x, y). `objects` are those in view when the ship was picked up."""

    def __init__(self, game: Game, ship_id: int) -> None:
        self.ship = game.ships[ship_id]
        self.objects = game.objects(ship_id)
        self.steering = False
        """Whether the ship has left its old path for this one."""
        self._game = game
        self._times: list[float] = []
        self._places: Places = np.empty(0, np.complex128)

    @property
    def is_tap(self) -> bool:
        """Whether the pointer has stayed where it came down."""
        moved = np.abs(self._places - self._places[:1])
        return bool((moved <= _TAP_RADII * self._game.rules.ship_radius).all())

    def extend(self, points: Sequence[Point]) -> None:
        """Take in the pointer's latest points, and add them to the path that the ship follows."""
        game, ship = self._game, self.ship
        points = points[: MAX_POINTS - len(self._times)]
        fresh = clamped(game.rules, np.array([complex(x, y) for _, x, y in points], np.complex128))
        self._times += [t for t, _, _ in points]
        self._places = np.concatenate((self._places, fresh))
        if not points or self.is_tap or game.over or ship.id not in game.ships:
            return
        if self.steering:
            path = np.concatenate((ship.flight.path_ahead(game.tick), fresh))
        else:
            # The pointer may have come down behind the ship, which should not turn back for that.
            first = self._places[0]
            lead = abs(ship.flight.place(game.tick) - first) + game.rules.ship_radius
            path = fresh[np.logical_or.accumulate(np.abs(fresh - first) > lead)]
        if len(path):
            self.steering = True
            game.draw(ship.id, np.column_stack((path.real, path.imag)))

    def stroke(self) -> Floats | None:
        """The points up to the ship's planet, or None if they do not lead there.

        The ghost is only ever asked the way to a planet, so a dodge would teach it the wrong thing.
        """
        rules = self._game.rules
        reach = rules.planet_radius + rules.ship_radius
        (arrived,) = np.nonzero(np.abs(self._places - self.ship.planet.place) <= reach)
        if not self.steering or not len(arrived):
            return None
        places = self._places[: arrived[-1] + 1]
        if abs(places[-1] - places[0]) < reach:
            return None
        intervals = np.maximum(np.diff(self._times[: len(places)]), 0.0)
        # Holding still to look at the ghost's path is not part of the stroke.
        intervals[0] = min(intervals[0], 1 / SAMPLE_RATE)
        return np.column_stack((np.r_[0.0, intervals.cumsum()], places.real, places.imag))
