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
# In ship radii. A finger that taps or holds does not stay quite still.
_STILL_RADII = 1.5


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
    def is_still(self) -> bool:
        """Whether the pointer has stayed where it came down."""
        moved = np.abs(self._places - self._places[:1])
        return bool((moved <= _STILL_RADII * self._game.rules.ship_radius).all())

    def extend(self, points: Sequence[Point]) -> None:
        """Take in the pointer's latest points, and add them to the path that the ship follows."""
        game, ship = self._game, self.ship
        points = points[: MAX_POINTS - len(self._times)]
        fresh = clamped(game.rules, np.array([complex(x, y) for _, x, y in points], np.complex128))
        self._times += [t for t, _, _ in points]
        self._places = np.concatenate((self._places, fresh))
        if not points or self.is_still or game.over or ship.id not in game.ships:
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
        Resting on the ship, or on the planet, is not part of the stroke.
        """
        if not self.steering or (arrival := self._up_to_planet()) is None:
            return None
        times, places = arrival
        away = np.abs(places - places[0]) > _STILL_RADII * self._game.rules.ship_radius
        if abs(places[-1] - places[0]) < self._reach:
            return None
        back = slice(int(away.argmax()), 0, -1)
        first = back.start - self._moving_until(times[back], places[back])
        # The pointer came down a moment before it set out, however long it rested in between.
        began = max(times[0], times[first] - 1 / SAMPLE_RATE)
        places = np.r_[places[0], places[first:]]
        return np.column_stack((np.r_[0.0, times[first:] - began], places.real, places.imag))

    @property
    def _reach(self) -> float:
        """How near a planet's centre a ship lands."""
        return self._game.rules.planet_radius + self._game.rules.ship_radius

    def _up_to_planet(self) -> tuple[Floats, Places] | None:
        """The times and places until the pointer first stops on the planet, or leaves it."""
        times, places = np.maximum.accumulate(self._times), self._places
        planet, steps = self.ship.planet.place, np.diff(places)
        along = ((planet - places[:-1]) * steps.conj()).real
        shares = (along / np.maximum(np.abs(steps) ** 2, np.finfo(float).eps)).clip(0, 1)
        nearest = places[:-1] + shares * steps
        (touching,) = np.nonzero(np.abs(nearest - planet) <= self._reach)
        if not len(touching):
            return None
        step = int(touching[0])
        entry = step + 1
        inside = int(np.logical_and.accumulate(abs(places[entry:] - planet) <= self._reach).sum())
        if not inside:
            # A flick can cross the whole planet between two points.
            crossed = times[step] + shares[step] * (times[entry] - times[step])
            return np.r_[times[:entry], crossed], np.r_[places[:entry], nearest[step]]
        visit = slice(entry, entry + inside)
        end = entry + self._moving_until(times[visit], places[visit]) + 1
        return times[:end], places[:end]

    def _moving_until(self, times: Floats, places: Places) -> int:
        """The index at which the pointer is farthest ahead of a ship that left the first place.

        Beyond it, the pointer only trembles or drifts. Time may run either way.
        """
        flown = self._game.rules.ship_speed * np.abs(times - times[0])
        return int((np.abs(places - places[0]) - flown).argmax())
