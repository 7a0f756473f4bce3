"""The few shortest routes between discs that differ in their way round them, found on a grid.

Every node has one best route through it, from the distances to the start and to the goal. Those
that do not turn back at their node are the alternatives. Discs are rows of (x, y, radius), and a
box is (left, bottom, right, top), all in the game's units.
"""

import math

import numpy as np

from playprint.kernels import Floats, Ints, kernel

MOST_ROUTES = 4
MOST_TRIALS = 24  # routes that are traced, of which many repeat an earlier way round
LONGEST = 1.8  # times the shortest route; people hardly take a longer one
# A route is pressed back by a cost that grows from this share of a disc's radius inwards. So it
# keeps to the middle of a gap that is a little too narrow, and still gets through.
SOFT_EDGE = 0.9
SOFT_COST = 2000.0
BLOCKED_COST = 1e6  # of a node in a disc's core: more than any way round on the finest grid
_ROUNDING = 1e-6  # Equal routes differ by less, and need not replace each other.


@kernel
def grid_step(box: Floats, nodes: int) -> float:
    """The spacing of a grid of about so many nodes, also in a box that is a mere strip."""
    width, height = box[2] - box[0], box[3] - box[1]
    return max(math.sqrt(width * height / nodes), (width + height) / nodes)


@kernel
def plan_routes(
    ends: Floats, discs: Floats, box: Floats, step: float, core: float
) -> tuple[list[Floats], list[float]]:
    """Routes as rows of (x, y), the shortest first, and the log of each one's length over that.

    `core` is the share of a radius that is as good as closed. If all is closed, the one route
    goes through where that is thinnest.
    """
    columns, rows = int((box[2] - box[0]) / step) + 2, int((box[3] - box[1]) / step) + 2
    xs, ys = np.linspace(box[0], box[2], columns), np.linspace(box[1], box[3], rows)
    costs = _costs(xs, ys, discs, core)
    start = np.abs(ys - ends[1]).argmin() * columns + np.abs(xs - ends[0]).argmin()
    goal = np.abs(ys - ends[3]).argmin() * columns + np.abs(xs - ends[2]).argmin()
    # All routes share the two ends, whose cost would only hide their differences.
    costs.ravel()[start] = costs.ravel()[goal] = 1.0
    (behind, back), (ahead, onward) = _distances(costs, start), _distances(costs, goal)
    totals, shortest = behind + ahead, max(behind[goal], 1e-9)
    vias = _via_nodes(totals, back, onward, columns, LONGEST * shortest)

    routes, detours, ways = [np.zeros((0, 2))][:0], [0.0][:0], [0][:0]
    near_route = np.zeros((rows + 2, columns + 2), dtype=np.bool_)
    trials = 0
    for via in np.concatenate((np.array([goal]), vias)):
        if near_route[via // columns + 1, via % columns + 1]:
            continue
        nodes = np.array(_trace(via, back)[::-1] + _trace(via, onward)[1:])
        route = np.empty((len(nodes) + 2, 2))
        route[0, 0], route[0, 1], route[-1, 0], route[-1, 1] = ends[0], ends[1], ends[2], ends[3]
        for at, node in enumerate(nodes):
            row, column = divmod(node, columns)
            route[at + 1, 0], route[at + 1, 1] = xs[column], ys[row]
            near_route[row : row + 3, column : column + 3] = True
        way = _way_round(route, discs)
        if way not in ways:
            routes.append(route)
            ways.append(way)
            detours.append(math.log(max(totals[via] / shortest, 1.0)))
        trials += 1
        if len(routes) == MOST_ROUTES or trials == MOST_TRIALS:
            break
    return routes, detours


@kernel
def _costs(xs: Floats, ys: Floats, discs: Floats, core: float) -> Floats:
    costs = np.ones((len(ys), len(xs)))
    for x, y, radius in discs:
        columns = range(np.searchsorted(xs, x - radius), np.searchsorted(xs, x + radius))
        for row in range(np.searchsorted(ys, y - radius), np.searchsorted(ys, y + radius)):
            for column in columns:
                share = math.sqrt((xs[column] - x) ** 2 + (ys[row] - y) ** 2) / radius
                cost = SOFT_COST * max(SOFT_EDGE - share, 0.0) ** 2 + BLOCKED_COST * (share < core)
                costs[row, column] = max(costs[row, column], 1 + cost)
    return costs


@kernel
def _distances(costs: Floats, source: int) -> tuple[Floats, Ints]:
    """Each node's distance from the source, and its neighbour on the way there.

    Sweeping the grid to and fro until nothing changes is quicker here than Dijkstra's heap.
    """
    rows, columns = costs.shape
    distances, previous = np.full(costs.shape, np.inf), np.full(costs.shape, -1, dtype=np.int64)
    # Whether a row has changed since it was last passed on to the next row, and to the one before.
    changed = np.zeros((2, rows), dtype=np.bool_)
    first = source // columns
    distances[first, source % columns], changed[0, first], changed[1, first] = 0.0, True, True
    _relax_along(costs, distances, previous, first)
    while changed.any():
        for side in range(2):
            for step in range(rows):
                near = rows - 1 - step if side else step
                row, pending = near + 1 - 2 * side, changed[side, near]
                changed[side, near] = False
                if (
                    pending
                    and 0 <= row < rows
                    and _relax_from(costs, distances, previous, row, near)
                ):
                    _relax_along(costs, distances, previous, row)
                    changed[0, row] = changed[1, row] = True
    return distances.ravel(), previous.ravel()


@kernel
def _relax_from(costs: Floats, distances: Floats, previous: Ints, row: int, near: int) -> bool:
    columns, improved = costs.shape[1], False
    for shift in range(-1, 2):
        half = math.sqrt(0.5) if shift else 0.5
        for column in range(max(-shift, 0), columns - max(shift, 0)):
            here, there = np.uint32(column), np.uint32(column + shift)  # Unsigned is unchecked.
            found = distances[near, there] + half * (costs[row, here] + costs[near, there])
            if found < distances[row, here] - _ROUNDING:
                distances[row, here], previous[row, here] = found, near * columns + column + shift
                improved = True
    return improved


@kernel
def _relax_along(costs: Floats, distances: Floats, previous: Ints, row: int) -> None:
    columns = costs.shape[1]
    for direction in (1, -1):
        for step in range(1, columns):
            column = step if direction > 0 else columns - 1 - step
            here, there = np.uint32(column), np.uint32(column - direction)
            found = distances[row, there] + (costs[row, here] + costs[row, there]) / 2
            if found < distances[row, here] - _ROUNDING:
                distances[row, here], previous[row, here] = (
                    found,
                    row * columns + column - direction,
                )


@kernel
def _via_nodes(totals: Floats, back: Ints, onward: Ints, columns: int, longest: float) -> Ints:
    """The nodes whose best route is short enough and goes on through them, the best first."""
    found = []
    for node in range(len(totals)):
        before, after = back[node], onward[node]
        if totals[node] <= longest and min(before, after) >= 0:
            row, column = divmod(node, columns)
            rows = (row - before // columns) * (after // columns - row)
            if rows + (column - before % columns) * (after % columns - column) > 0:
                found.append(node)
    nodes = np.array(found, dtype=np.int64)
    return nodes[np.argsort(totals[nodes], kind="mergesort")]


@kernel
def _trace(node: int, links: Ints) -> list[int]:
    nodes = [node]
    while links[nodes[-1]] >= 0:
        nodes.append(links[nodes[-1]])
    return nodes


@kernel
def _way_round(route: Floats, discs: Floats) -> int:
    """A hash of how often the route crosses the ray up from each centre, with direction."""
    way = 0
    for x, y, _ in discs:
        way *= 5
        for at in range(len(route) - 1):
            before, after = route[at, 0] - x, route[at + 1, 0] - x
            if (before < 0) != (after < 0):
                height = route[at, 1] + (route[at + 1, 1] - route[at, 1]) * before / (
                    before - after
                )
                way += (height > y) * (1 if before < 0 else -1)
    return way
