"""The start-to-goal frame, resampling, and distances between paths.

Points are rows of (t, x, y). A *path* is a stroke resampled to 50 points and moved into its frame,
where the start is (0, 0), the goal is (1, 0) and time starts at 0. Positive y is to the left of
the *chord*, the straight line from start to goal, if the world's y axis points up.
"""

import math

import numpy as np

from playprint.core.library import lib
from playprint.kernels import Floats
from playprint.trajectories.live.binding import (
    as_discs,
    as_doubles,
    as_ends,
    as_line,
    as_path,
    converted,
)

# Both papers have 50: about the mean number of points in their strokes.
PATH_POINTS: int = lib.PP_PATH_POINTS
PROGRESS = np.linspace(0.0, 1.0, PATH_POINTS)
STRAIGHT = np.column_stack([PROGRESS, np.zeros(PATH_POINTS)])
SHORTEST = 1e-9  # Ends nearer than this differ by rounding, in any unit that games use.


def to_path(points: Floats) -> Floats:
    """Resample by index (Algorithm 4, with both ends kept), and move into the frame."""
    assert len(points) > 1
    path = np.empty((PATH_POINTS, 3))
    lib.pp_path_of_stroke(converted(as_path, points), len(points), as_path(path))
    return path


def to_world(path: Floats, ends: Floats) -> Floats:
    """Lay a path from the start to the goal, given as (start x, start y, goal x, goal y)."""
    points = np.empty((PATH_POINTS, 3))
    lib.pp_path_to_world(converted(as_path, path), as_ends(ends), as_path(points))
    return points


def clearance(line: Floats, discs: Floats) -> float:
    """The least distance of rows of (x, y) from rows of (x, y, radius), in radii from a centre."""
    rows = converted(as_discs, discs)
    least: float = lib.pp_path_clearance(converted(as_line, line), len(line), (rows, len(discs)))
    return least


def straight_length(ends: Floats) -> float:
    start_x, start_y, goal_x, goal_y = ends.tolist()
    return math.hypot(goal_x - start_x, goal_y - start_y)


def goes_somewhere(points: Floats) -> bool:
    """False for a stroke of one point, or one that ends where it began: it has no frame."""
    return (
        len(points) > 1 and math.dist(points[0].tolist()[-2:], points[-1].tolist()[-2:]) >= SHORTEST
    )


def smooth(points: Floats) -> Floats:
    """A moving average over three points, which keeps both ends and all times."""
    smoothed = points.copy()
    smoothed[1:-1, 1:] = (points[:-2, 1:] + points[1:-1, 1:] + points[2:, 1:]) / 3
    return smoothed


def in_frame(points: Floats) -> Floats:
    """A stroke's own points as (x, y) in its frame, without resampling."""
    places = points[:, 1] + 1j * points[:, 2]
    framed = (places - places[0]) / (places[-1] - places[0])
    return np.column_stack([framed.real, framed.imag])


def by_arc_length(line: Floats) -> Floats:
    """Resample rows of (x, y) to 50 evenly spaced points: the shape without the speed profile."""
    even = np.empty((PATH_POINTS, 2))
    lib.pp_path_paced(converted(as_line, line), len(line), as_doubles(PROGRESS), as_line(even))
    return even


def acd(first: Floats, second: Floats) -> Floats:
    """Average coordinate distance: the mean gap between matching points of paths, in the frame.

    Times the straight length, it is the Euclidean trajectory distance, in the world's units.

    >>> float(acd(STRAIGHT, STRAIGHT + [0.0, 0.25]))
    0.25
    """
    gaps = first[..., -2:] - second[..., -2:]
    distance: Floats = np.hypot(gaps[..., 0], gaps[..., 1]).mean(axis=-1)
    return distance
