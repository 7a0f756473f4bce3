"""Where a ship will be at every tick: along its path, then straight on until it leaves."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playprint.errors import InputError
from playprint.games.space_navigator.rules import Rules

Places = NDArray[np.complex128]

# Ours: over a minute of drawing at 120 samples a second. It bounds the work that one call can ask.
MAX_POINTS = 10_000


class Flight:
    """A flight from `place` at tick `start` through `path`, which lies inside the field.

    It is worked out once, when the path is drawn, so that a tick costs only a look-up.
    """

    def __init__(
        self, rules: Rules, start: int, place: complex, heading: complex, path: Places
    ) -> None:
        corners = np.concatenate(((place,), path, (0j,)))
        self._path = corners[1:-1]
        self._final_heading = _final_heading(corners[:-1], heading, rules.ship_radius)
        # Two strides past the edge, so that at least the last tick is outside the field.
        last = complex(corners[-2])
        beyond = _distance_to_edge(rules, last, self._final_heading) + 2 * rules.stride
        corners[-1] = last + beyond * self._final_heading
        distances = arc_lengths(corners)
        self._path_ticks = start + distances[1:-1] / rules.stride
        # However long a scribble is, no ship flies for longer than a game lasts.
        count = min(int(distances[-1] / rules.stride), rules.ticks(rules.duration) + 1)
        self.places: Places = np.interp(np.arange(count + 1) * rules.stride, distances, corners)
        self._places: list[complex] = self.places.tolist()
        while count > 1 and not is_inside(rules, self._places[count - 1]):
            count -= 1
        self.start = start
        self.end = start + count
        """The first tick outside the field."""

    def place(self, tick: int) -> complex:
        """Where the ship is at a tick from `start` to `end`."""
        return self._places[tick - self.start]

    def heading(self, tick: int) -> complex:
        """The direction of the next stride, with length 1."""
        stride = self.place(tick + 1) - self.place(tick)
        return stride / abs(stride) if stride else self._final_heading

    def path_ahead(self, tick: int) -> Places:
        """The drawn points that the ship has yet to reach."""
        return self._path[self._path_ticks > tick]

    def gaps(self, other: "Flight", first: int, last: int) -> NDArray[np.float64]:
        """The distance to another flight at each tick from `first` up to `last`, while both fly."""
        last = max(first, min(last, self.end, other.end))
        mine = self.places[first - self.start : last - self.start]
        return np.abs(mine - other.places[first - other.start : last - other.start])


def checked_path(points: ArrayLike) -> Places:
    """A caller's rows of (x, y) as places, or an `InputError` that says what is wrong."""
    advice = "give a list of one or more [x, y] pairs of numbers"
    try:
        pairs = np.asarray(points)
    except ValueError:
        raise InputError(f"the path's points differ in length; {advice}") from None
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not len(pairs):
        raise InputError(f"the path has shape {pairs.shape}; {advice}")
    if pairs.dtype.kind not in "iuf":
        raise InputError(f"the path holds something that is not a number; {advice}")
    if len(pairs) > MAX_POINTS:
        raise InputError(f"the path has {len(pairs):,} points; give at most {MAX_POINTS:,}")
    if not np.isfinite(pairs).all():
        row = int(np.isfinite(pairs).all(axis=1).argmin())
        raise InputError(f"point {row + 1} of the path is {pairs[row].tolist()}, not finite")
    return np.ascontiguousarray(pairs, np.float64).view(np.complex128).ravel()


def arc_lengths(path: Places) -> NDArray[np.float64]:
    """The distance along a path to each of its points."""
    distances = np.zeros(len(path))
    np.abs(path[1:] - path[:-1]).cumsum(out=distances[1:])
    return distances


def is_inside(rules: Rules, place: complex) -> bool:
    """Whether a place is in the field or on its edge."""
    return 0 <= place.real <= rules.width and 0 <= place.imag <= rules.height


def clamped(rules: Rules, path: Places) -> Places:
    """Move each point outside the field to the nearest point on its edge."""
    pairs = path.view(np.float64).reshape(-1, 2)
    inside = np.minimum(np.maximum(pairs, 0.0), (rules.width, rules.height))
    return inside.view(np.complex128).ravel()


def _final_heading(corners: Places, heading: complex, span: float) -> complex:
    """The direction of the path's last `span` units: its very last step is mostly tremor."""
    last = complex(corners[-1])
    for corner in corners[-2::-1].tolist():
        if corner != last:
            heading = (last - corner) / abs(last - corner)
            if abs(last - corner) >= span:
                break
    return heading


def _distance_to_edge(rules: Rules, place: complex, heading: complex) -> float:
    def along(position: float, speed: float, size: float) -> float:
        return ((size if speed > 0 else 0.0) - position) / speed if speed else math.inf

    across = along(place.real, heading.real, rules.width)
    return max(0.0, min(across, along(place.imag, heading.imag, rules.height)))
