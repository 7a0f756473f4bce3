"""A small circuit with walls and a boost pad, a car on it, and simulated drivers."""

import cmath
import math
from numbers import Real

import numpy as np
import polars as pl

from playprint.arguments import checked_seed, checked_whole
from playprint.bots.world import Action, State
from playprint.errors import InputError

__all__ = ["RaceTrack", "simulate"]

# In metres and seconds.
_POINTS = 600  # of the centre line, about one a metre
_HALF_WIDTH = 6.0
_TOP_SPEED = 30.0  # where drag has used up the engine's push
_ENGINE = 12.0  # the acceleration from rest
_BRAKES = 20.0
_REVERSE_SPEED = 5.0  # a brake that is held at rest reverses
_TIGHTEST = 9.0  # the radius of a turn at full lock
_GRIP = 24.0  # the most sideways acceleration; a faster car runs wide
_STEERING_SECONDS = 0.08  # for the wheels to follow the input
_BOOST = 15.0  # the pad's acceleration, which no input explains
_BOOST_POINTS = range(40, 60)
_WALL_LOSS = 30.0  # the rate at which driving straight at a wall takes the speed away

_LOOK_SECONDS = 0.5  # a simulated driver aims this far ahead
_BEND_POINTS = 35  # and slows for the tightest bend within so many points
_CORNERING = (9.0, 15.0)  # the sideways accelerations of the most careful driver and the boldest
_WANDER = 1.5  # how far a driver's line strays from the centre
_WANDER_SECONDS = 7.0

_ANGLES = np.linspace(0, math.tau, _POINTS, endpoint=False)
_CENTRE = (80 + 22 * np.cos(2 * _ANGLES) + 14 * np.sin(3 * _ANGLES)) * np.exp(1j * _ANGLES)
_STEPS = np.roll(_CENTRE, -1) - _CENTRE
_CURVATURE = np.abs(np.angle(np.roll(_STEPS, -1) / _STEPS) / _STEPS)


class RaceTrack:
    """One car, driven by `action_steer` (1 is left), `action_throttle` and `action_brake`.

    Without `action_throttle`, the throttle is wide open. `laps` is how far the car has come.

    Args:
        tick: The seconds that one step takes.
        power: Multiplies the car's acceleration and its top speed.

    Raises:
        InputError: `tick` or `power` is not a number above 0.

    Example:
        >>> track = RaceTrack()
        >>> start = track.reset(seed=0)
        >>> track.step({"action_throttle": 1})["y"] > start["y"]
        True
    """

    def __init__(self, *, tick: float = 0.05, power: float = 1.0) -> None:
        for name, value in (("tick", tick), ("power", power)):
            if not (isinstance(value, Real) and 0 < value < math.inf):
                raise InputError(f"{name} is {value!r}, not a number above 0")
        self.tick, self._power = tick, power
        self.reset(0)

    def reset(self, seed: int) -> State:
        """Put the car at rest on the starting line.

        Args:
            seed: Decides where across the road.

        Returns:
            The first state: t, x, y and yaw.

        Raises:
            InputError: The seed is not valid.

        Example:
            >>> sorted(RaceTrack().reset(seed=0))
            ['t', 'x', 'y', 'yaw']
        """
        across = np.random.default_rng(checked_seed(seed)).uniform(-1, 1) * _HALF_WIDTH / 3
        self._heading = cmath.phase(_STEPS[0])
        self._place = complex(_CENTRE[0]) + 1j * cmath.rect(across, self._heading)
        self._speed = self._wheel = self.laps = 0.0
        self._ticks = self._point = 0
        return self._state()

    def step(self, action: Action) -> State:
        """Drive for one tick.

        Args:
            action: The inputs. Steering goes from -1 to 1, and the pedals from 0 to 1.

        Returns:
            The next state.

        Example:
            >>> RaceTrack().step({"action_steer": 1})["t"]
            0.05
        """
        tick, power = self.tick, self._power
        steer = _clipped(action.get("action_steer", 0), -1, 1)
        self._wheel += (steer - self._wheel) * (1 - math.exp(-tick / _STEERING_SECONDS))
        push = power * _clipped(action.get("action_throttle", 1), 0, 1) - self._speed / _TOP_SPEED
        push = _ENGINE * push - _BRAKES * _clipped(action.get("action_brake", 0), 0, 1)
        push += _BOOST * (self._point in _BOOST_POINTS)
        self._speed = max(self._speed + push * tick, -_REVERSE_SPEED)
        limit = _GRIP / max(abs(self._speed), 1.0)
        self._heading += _clipped(self._speed * self._wheel / _TIGHTEST, -limit, limit) * tick
        self._place += cmath.rect(self._speed * tick, self._heading)
        point = int(np.abs(_CENTRE - self._place).argmin())
        self.laps += ((point - self._point) / _POINTS + 0.5) % 1 - 0.5
        self._point, self._ticks = point, self._ticks + 1
        self._meet_walls()
        return self._state()

    def _meet_walls(self) -> None:
        along = complex(_STEPS[self._point]) / abs(_STEPS[self._point])
        across = ((self._place - complex(_CENTRE[self._point])) / along).imag
        if beyond := across - _clipped(across, -_HALF_WIDTH, _HALF_WIDTH):
            self._place -= 1j * along * beyond
            squareness = abs(math.sin(self._heading - cmath.phase(along)))
            self._speed *= math.exp(-_WALL_LOSS * squareness**2 * self.tick)

    def _state(self) -> State:
        place, yaw = self._place, math.degrees(self._heading) % 360
        return {"t": self._ticks * self.tick, "x": place.real, "y": place.imag, "yaw": yaw}


def simulate(*, players: int = 3, laps: int = 3, tick: float = 0.05, seed: int = 0) -> pl.DataFrame:
    """Record simulated drivers, from the most careful to the boldest, in a race each.

    Args:
        players: How many drivers.
        laps: The length of each race.
        tick: The seconds between rows.
        seed: Decides the lines that they take.

    Returns:
        Their tracks, with the inputs that they gave in each state.

    Raises:
        InputError: An argument is not valid.

    Example:
        >>> simulate(players=1, laps=1).columns[-3:]
        ['action_steer', 'action_throttle', 'action_brake']
    """
    players, laps = checked_whole("players", players, least=1), checked_whole("laps", laps, least=1)
    rng, track, rows = np.random.default_rng(checked_seed(seed)), RaceTrack(tick=tick), []
    for number, cornering in enumerate(np.linspace(*_CORNERING, players), 1):
        state, phase = track.reset(int(rng.integers(2**31))), rng.uniform(0, math.tau)
        speed = 0.0
        # The clock ends a race whose tick is too long for anyone to drive by.
        while track.laps < laps and state["t"] < laps * _POINTS / _REVERSE_SPEED:
            aside = _WANDER * math.sin(phase + math.tau * state["t"] / _WANDER_SECONDS)
            action = _drive(state, speed, aside, float(cornering))
            rows.append({"player": f"p{number:02}", "episode": "1", **state, **action})
            before, state = state, track.step(action)
            speed = math.hypot(state["x"] - before["x"], state["y"] - before["y"]) / tick
    return pl.DataFrame(rows)


def _drive(state: State, speed: float, aside: float, cornering: float) -> Action:
    """Pure pursuit of a line `aside` from the centre, at the speed that the next bend allows."""
    place = complex(state["x"], state["y"])
    point = int(np.abs(_CENTRE - place).argmin())
    ahead = (point + round(_HALF_WIDTH + _LOOK_SECONDS * speed)) % _POINTS
    aim = _CENTRE[ahead] + 1j * aside * _STEPS[ahead] / abs(_STEPS[ahead])
    way = complex(aim - place) * cmath.rect(1, -math.radians(state["yaw"]))
    bend = _CURVATURE.take(range(point, point + _BEND_POINTS), mode="wrap").max()
    spare = math.sqrt(cornering / bend) - speed
    return {
        "action_steer": round(_clipped(2 * way.imag / abs(way) ** 2 * _TIGHTEST, -1, 1), 2),
        "action_throttle": round(_clipped(0.5 + spare / 2, 0, 1), 1),
        "action_brake": int(spare < -2),
    }


def _clipped(value: float, low: float, high: float) -> float:
    return float(min(max(value, low), high))
