"""A designer's demands on a path: discs that it must never touch, and bounds that it must keep in.

They hold for the straight segments between the points too, and for the answer of any method.
"""

import threading

import numpy as np

from playprint.core.library import ffi, lib
from playprint.errors import NoPathError
from playprint.kernels import Floats
from playprint.trajectories.live.binding import as_box, as_discs, as_path
from playprint.trajectories.live.geometry import PATH_POINTS
from playprint.trajectories.live.stroke import Situation

_BARRED = {lib.PP_PATH_START_BARRED: ("start", 0), lib.PP_PATH_GOAL_BARRED: ("goal", -1)}


class _Room(threading.local):
    def __init__(self) -> None:
        self.planner = ffi.new("pp_path_planner *")


_ROOM = _Room()


def meet_demands(points: Floats, situation: Situation) -> None:
    """Change rows of (t, x, y) in the world to the nearest path found that is allowed.

    Raises:
        NoPathError: An end is not allowed, or no route was found on the finest grid.
    """
    discs, bounds = situation.forbidden, situation.bounds
    demands = (as_discs(discs), len(discs)), as_box(bounds)
    verdict = lib.pp_path_meet_demands(as_path(points), *demands, _ROOM.planner)
    if verdict in _BARRED:
        name, row = _BARRED[verdict]
        raise NoPathError(
            f"there is no path: the {name}, ({points[row, 1]:g}, {points[row, 2]:g}), "
            "touches a forbidden object or lies outside the bounds"
        )
    if verdict == lib.PP_PATH_NO_ROUTE:
        raise NoPathError(
            f"there is no path of {PATH_POINTS} points from the start to the goal that touches no "
            f"forbidden object{' and keeps within the bounds' if np.isfinite(bounds).any() else ''}"
        )
