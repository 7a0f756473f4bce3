"""Who has a line of sight to whom in a level of Doom."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from playprint.formats.doom.level import Lines
from playprint.kernels import Bools, Floats, Ints, kernel

_EYES = 41.0  # above the feet
_BODY = 56.0  # the height of a player
_LONGEST_STEP = 64.0  # a longer one is a teleport or a respawn, which passes no door
_OPENING_TICS = 30  # a door is open for this long before somebody is through it
_OPEN_TICS = 150  # and waits this long before it closes


def lines_of_sight(lines: Lines, position: Floats, alive: Bools) -> Bools:
    """For each tic, whether each player could see each other one, in whichever direction.

    `position` has x, y and z by tic and player. Floors are as the level begins.
    """
    tics, players = alive.shape
    place, eyes = position[..., 0] + 1j * position[..., 1], position[..., 2] + _EYES
    floor, ceiling = lines.heights.T
    is_door = ceiling <= floor
    # A door rises to about the lowest ceiling beside it, and those lines bound the view anyway.
    bottom = floor[lines.sectors].max(axis=1)
    top = np.where(is_door, np.inf, ceiling)[lines.sectors].min(axis=1)
    top[(lines.sectors < 0).any(axis=1)] = -np.inf
    doors = np.where(is_door[lines.sectors], lines.sectors, -1).max(axis=1)
    doors = np.unique(np.r_[-1, doors], return_inverse=True)[1][1:]
    is_open = _open_doors(lines.ends, doors, place)
    clear = np.zeros((tics, players, players), dtype=np.bool_)
    for one, other in combinations(range(players), 2):
        both = np.flatnonzero(alive[:, one] & alive[:, other])
        for a, b in ((one, other), (other, one)):
            ray = (place[both, a], place[both, b], eyes[both, a], eyes[both, b] - _EYES)
            clear[both, a, b] = _is_clear(lines.ends, bottom, top, doors, is_open[both], *ray)
    return clear


def _open_doors(ends: NDArray[np.complex128], doors: Ints, place: NDArray[np.complex128]) -> Bools:
    """A demo does not say when a door moved, but it was open about when somebody went through.

    The door 0 stands for lines that have none.
    """
    is_open = np.zeros((len(place), doors.max() + 1), dtype=np.bool_)
    is_open[:, 0] = True
    for line in np.flatnonzero(doors):
        for tic in _crossings(ends[line, 0], ends[line, 1], place):
            is_open[max(tic - _OPENING_TICS, 0) : tic + _OPEN_TICS, doors[line]] = True
    return is_open


@kernel
def _share(start: complex, end: complex, first: complex, second: complex) -> float:
    """How far along from `start` to `end` a line is crossed, or 0 if it is not."""
    way, along, gap = end - start, second - first, first - start
    cross = (way.conjugate() * along).imag
    if cross == 0:
        return 0.0
    share, on_line = (gap.conjugate() * along).imag / cross, (gap.conjugate() * way).imag / cross
    return share if 0 < share <= 1 and 0 <= on_line <= 1 else 0.0


@kernel
def _crossings(first: complex, second: complex, place: NDArray[np.complex128]) -> Ints:
    crossed = np.zeros(len(place), dtype=np.bool_)
    for tic in range(1, len(place)):
        for player in range(place.shape[1]):
            start, end = place[tic - 1, player], place[tic, player]
            if _share(start, end, first, second) > 0 and abs(end - start) < _LONGEST_STEP:
                crossed[tic] = True
    return np.flatnonzero(crossed)


@kernel
def _is_clear(
    ends: NDArray[np.complex128],
    bottom: Floats,
    top: Floats,
    doors: Ints,
    is_open: Bools,
    start: NDArray[np.complex128],
    end: NDArray[np.complex128],
    eyes: Floats,
    feet: Floats,
) -> Bools:
    """Each line that is crossed narrows the part of the other body that shows."""
    clear = np.ones(len(start), dtype=np.bool_)
    blocking = 0  # What hid them a tic ago mostly still does, so the search begins there.
    for at in range(len(start)):
        low, high = feet[at] - eyes[at], feet[at] + _BODY - eyes[at]
        for count in range(len(ends)):
            line = (blocking + count) % len(ends)
            share = _share(start[at], end[at], ends[line, 0], ends[line, 1])
            if share > 0:
                low = max(low, (bottom[line] - eyes[at]) / share)
                high = min(high, (top[line] - eyes[at]) / share)
                if high <= low or not is_open[at, doors[line]]:
                    clear[at], blocking = False, line
                    break
    return clear
