"""A designer's demands on a path: discs that it must never touch, and bounds that it must keep in.

They hold for the straight segments between the points too, and for the answer of any method.
"""

import math
from collections.abc import Iterator

import numpy as np

from playprint.errors import NoPathError
from playprint.kernels import Floats
from playprint.trajectories.live.geometry import PATH_POINTS, arc_length, mean_pace, paced
from playprint.trajectories.live.obstacles.elastic_band import clearance, pull
from playprint.trajectories.live.obstacles.planner import grid_step, plan_routes
from playprint.trajectories.live.stroke import Situation

GRIDS = (900, 14_400, 230_400)  # nodes; each has a quarter of the last one's spacing
MARGINS = (1.02, 1.1)  # in radii: what the elastic band aims for, as it ends a little short
DURATION_POWER = 0.7  # A longer path takes longer, but is also drawn faster.


def meet_demands(points: Floats, situation: Situation) -> Floats:
    """`points`, rows of (t, x, y) in the world, or else the nearest path found that is allowed.

    Raises:
        NoPathError: An end is not allowed, or no route was found on the finest grid.
    """
    discs, bounds, wanted = situation.forbidden, situation.bounds, points[:, 1:].copy()
    for name, end in (("start", wanted[:1]), ("goal", wanted[-1:])):
        if not _is_allowed(np.repeat(end, 2, axis=0), discs, bounds):
            raise NoPathError(
                f"there is no path: the {name}, ({end[0, 0]:g}, {end[0, 1]:g}), "
                "touches a forbidden object or lies outside the bounds"
            )
    if _is_allowed(wanted, discs, bounds):
        return points
    for line in _attempts(points, situation):
        if _is_allowed(line := line.clip(bounds[:2], bounds[2:]), discs, bounds):
            stretch = (arc_length(line) / arc_length(wanted)) ** DURATION_POWER
            return np.column_stack([points[:, 0] * stretch, line])
    raise NoPathError(
        f"there is no path of {PATH_POINTS} points from the start to the goal that touches no "
        f"forbidden object{' and keeps within the bounds' if np.isfinite(bounds).any() else ''}"
    )


def _is_allowed(line: Floats, discs: Floats, bounds: Floats) -> bool:
    inside = (line >= bounds[:2]).all() and (line <= bounds[2:]).all()
    return bool(inside and clearance(line, discs) > 1)


def _attempts(points: Floats, situation: Situation) -> Iterator[Floats]:
    """Lines that may be allowed, those most like `points` first."""
    ends, discs, bounds = situation.ends, situation.forbidden, situation.bounds
    wanted = points[:, 1:].clip(bounds[:2], bounds[2:])
    yield wanted
    for box in _boxes(wanted, discs, bounds):
        for nodes in GRIDS:
            step = grid_step(box, nodes)
            # Between two nodes outside such a disc, no edge of the grid touches the real one.
            wider = np.column_stack([discs[:, :2], np.hypot(discs[:, 2], step / math.sqrt(2))])
            routes = [_straightened(r, discs) for r in plan_routes(ends, wider, box, step, 1.0)[0]]
            routes = [route for route in routes if clearance(route, discs) > 1]
            lines = [paced(route, mean_pace(points[None])) for route in routes]
            gaps = [np.linalg.norm(line - wanted, axis=1).mean() for line in lines]
            for at in np.argsort(gaps):
                for margin in MARGINS:
                    yield pull(lines[at], wanted, discs * (1, 1, margin))
                if len(routes[at]) <= PATH_POINTS:
                    yield _with_corners_kept(routes[at])


def _boxes(line: Floats, discs: Floats, bounds: Floats) -> Iterator[Floats]:
    """First the path's surroundings, whose grid is finer, and then room to go round everything."""
    low, high = line.min(axis=0), line.max(axis=0)
    reach = (high - low).max()
    near = np.r_[low - reach, high + reach]
    edges = np.vstack([discs[:, :2] - discs[:, 2:], discs[:, :2] + discs[:, 2:], low, high])
    room = np.ptp(edges, axis=0).max() / 10
    whole = np.r_[edges.min(axis=0) - room, edges.max(axis=0) + room]
    near, whole = (
        np.clip(box, np.tile(bounds[:2], 2), np.tile(bounds[2:], 2)) for box in (near, whole)
    )
    if (whole[:2] < near[:2]).any() or (whole[2:] > near[2:]).any():
        yield near
    yield whole


def _straightened(route: Floats, discs: Floats) -> Floats:
    """Only the corners: from each, straight on for as long as the route stays in sight."""
    # The node nearest to an end may lie inside a disc, and is then passed over.
    inside = [at for at in (1, len(route) - 2) if clearance(route[[at, at]], discs) <= 1]
    route, kept = np.delete(route, inside, axis=0), [0]
    for at in range(2, len(route)):
        if clearance(route[[kept[-1], at]], discs) <= 1:
            kept.append(at - 1)
    return route[[*kept, -1]]


def _with_corners_kept(route: Floats) -> Floats:
    """50 points on a route, of which one is at each corner."""
    travelled = np.r_[0, np.cumsum(np.linalg.norm(np.diff(route, axis=0), axis=1))]
    further = np.linspace(0, travelled[-1], PATH_POINTS - len(route) + 2)[1:-1]
    stops = np.sort(np.r_[travelled, further])
    return np.column_stack([np.interp(stops, travelled, column) for column in route.T])
