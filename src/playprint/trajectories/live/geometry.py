"""The start-to-goal frame, resampling, and distances between paths.

Points are rows of (t, x, y). A *path* is a stroke resampled to 50 points and moved into its frame,
where the start is (0, 0), the goal is (1, 0) and time starts at 0. Positive y is to the left of
the *chord*, the straight line from start to goal, if the world's y axis points up.
"""

import math

import numpy as np

from playprint.kernels import Floats, Singles, kernel

PATH_POINTS = 50  # Both papers: about the mean number of points in their strokes.
PROGRESS = np.linspace(0.0, 1.0, PATH_POINTS)
STRAIGHT = np.column_stack([PROGRESS, np.zeros(PATH_POINTS)])
SHORTEST = 1e-9  # Ends nearer than this differ by rounding, in any unit that games use.


@kernel
def to_path(points: Floats) -> Floats:
    """Resample by index (Algorithm 4, with both ends kept), and move into the frame."""
    last = len(points) - 1
    dx, dy = points[last, 1] - points[0, 1], points[last, 2] - points[0, 2]
    squared = dx * dx + dy * dy
    path = np.empty((PATH_POINTS, 3))
    for index in range(PATH_POINTS):
        position = index * last / (PATH_POINTS - 1)
        before = min(int(position), last - 1)
        share = position - before
        for column in range(3):
            origin = points[0, column]
            low, high = points[before, column] - origin, points[before + 1, column] - origin
            path[index, column] = low * (1 - share) + high * share
        x, y = path[index, 1], path[index, 2]
        path[index, 1] = (x * dx + y * dy) / squared
        path[index, 2] = (y * dx - x * dy) / squared
    return path


@kernel
def to_world(path: Floats, ends: Floats) -> Floats:
    """Lay a path from the start to the goal, given as (start x, start y, goal x, goal y)."""
    dx, dy = ends[2] - ends[0], ends[3] - ends[1]
    points = np.empty((len(path), 3))
    for index in range(len(path)):
        along, across = path[index, 1], path[index, 2]
        points[index, 0] = path[index, 0]
        points[index, 1] = ends[0] + along * dx - across * dy
        points[index, 2] = ends[1] + along * dy + across * dx
    # Rounding must not move the ends: callers compare them with what they asked for.
    points[0, 1], points[0, 2] = ends[0], ends[1]
    points[-1, 1], points[-1, 2] = ends[2], ends[3]
    return points


@kernel
def in_frame_of(rows: Floats, ends: Floats) -> Floats:
    """Move rows of (x, y), (x, y, radius) or (kind, x, y, radius) into the frame of `ends`."""
    chord, x = complex(ends[2] - ends[0], ends[3] - ends[1]), int(rows.shape[1] == 4)
    moved = rows.copy()
    for row in moved:
        place = complex(row[x] - ends[0], row[x + 1] - ends[1]) / chord
        row[x], row[x + 1] = place.real, place.imag
        if len(row) > 2:
            row[-1] /= abs(chord)
    return moved


@kernel
def travelled(line: Floats | Singles) -> Floats:
    """The distance along rows that end in (x, y), up to each of them."""
    distances = np.zeros(len(line))
    for at in range(1, len(line)):
        step = math.hypot(line[at, -2] - line[at - 1, -2], line[at, -1] - line[at - 1, -1])
        distances[at] = distances[at - 1] + step
    return distances


def arc_length(line: Floats) -> float:
    return float(travelled(line)[-1])


@kernel
def mean_pace(paths: Floats | Singles) -> Floats:
    """The mean share of its length that a path has behind it at each point."""
    pace = np.zeros(paths.shape[1])
    for row in range(len(paths)):
        distances = travelled(paths[row])
        for at in range(len(pace)):
            pace[at] += distances[at] / distances[-1] / len(paths)
    return pace


@kernel
def paced(line: Floats, pace: Floats) -> Floats:
    """Points (x, y) on a line, at these shares of its length, which rise from 0 to 1."""
    along, points, before = travelled(line), np.empty((len(pace), 2)), 0
    for at in range(len(pace)):
        stop = pace[at] * along[-1]
        while before < len(line) - 2 and along[before + 1] <= stop:
            before += 1
        share = (stop - along[before]) / max(along[before + 1] - along[before], 1e-300)
        for axis in range(2):
            first, second = line[before, axis], line[before + 1, axis]
            points[at, axis] = first + share * (second - first)
    points[-1, 0], points[-1, 1] = line[-1, 0], line[-1, 1]
    return points


def straight_length(ends: Floats) -> float:
    return math.hypot(ends[2] - ends[0], ends[3] - ends[1])


def goes_somewhere(points: Floats) -> bool:
    """False for a stroke of one point, or one that ends where it began: it has no frame."""
    return len(points) > 1 and math.dist(points[0, -2:], points[-1, -2:]) >= SHORTEST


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
    return paced(np.ascontiguousarray(line), PROGRESS)


def acd(first: Floats, second: Floats) -> Floats:
    """Average coordinate distance: the mean gap between matching points of paths, in the frame.

    Times the straight length, it is the Euclidean trajectory distance, in the world's units.

    >>> float(acd(STRAIGHT, STRAIGHT + [0.0, 0.25]))
    0.25
    """
    gaps = first[..., -2:] - second[..., -2:]
    distance: Floats = np.hypot(gaps[..., 0], gaps[..., 1]).mean(axis=-1)
    return distance
