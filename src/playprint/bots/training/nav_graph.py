"""Building the navigation graph from where people have been."""

import numpy as np

from playprint.bots.fitted import GridSettings
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.graph import Graph, count_pairs
from playprint.bots.live.nav_graph import NavGraph
from playprint.kernels import Floats, Ints

# What an edge costs, over the time that it takes, if...
_REVERSED = 1.6  # people only came the other way
_UP_A_DROP = 40.0  # they fell down it
_TOUCHING = 2.0  # it lies between two cells that touch
_UNVISITED = 12.0  # it crosses ground where nobody has been
_RARE = 0.5  # an edge that was taken only once costs this share more
_TELEPORT_CELLS = 4  # a teleport costs as much as a run of this length
_NEIGHBOURS = 10  # each node is joined to so many of the nearest, itself included
_TOUCH_CELLS = 1.25  # cells touch if their centres are no further apart
_LEVEL_CELLS = 0.25  # and no further apart than this in height


def build_nav_graph(
    clips: ClipIndex, run_speed: float, tick: float, grid: GridSettings
) -> NavGraph:
    cell = run_speed * max(grid.cell_seconds / tick, 1.0)
    while (node := _cells(clips.position, cell)).max() >= grid.max_nodes:
        cell *= max(1.1, float(np.sqrt(node.max() / grid.max_nodes)))
    visits = np.bincount(node)
    centres = np.column_stack([np.bincount(node, a) for a in clips.position.T]) / visits[:, None]
    before, after = clips.teleports - 1, clips.teleports
    entrances = clips.place[before] + cell * np.sign(clips.step[before])
    pairs = zip(node[before].tolist(), node[after].tolist(), strict=True)
    return NavGraph(
        cell=cell,
        height_weight=grid.height_weight,
        node=node,
        visits=visits,
        centres=centres,
        places=centres[:, 0] + 1j * centres[:, 1],
        graph=_graph(clips, node, centres, cell, run_speed),
        entrances=dict(zip(pairs, entrances.tolist(), strict=True)),
    )


def walked_edges(clips: ClipIndex, node: Ints, cell: float) -> tuple[Ints, Ints, Ints, Floats]:
    """Source, target and count of each edge that people took, and the share of them that fell."""
    rows = np.flatnonzero((node[:-1] != node[1:]) & (clips.age[1:] > 0))
    source, target, counts, which = count_pairs(node.max() + 1, node[rows], node[rows + 1])
    # A fall is an unbroken descent that is deeper than a cell.
    descent = np.cumsum((clips.climb >= 0) | (clips.age == 0))
    falling = np.bincount(descent, np.maximum(-clips.climb, 0))[descent] > cell
    return source, target, counts, np.bincount(which, falling[rows]) / counts


def _graph(clips: ClipIndex, node: Ints, centres: Floats, cell: float, run_speed: float) -> Graph:
    source, target, counts, fell = walked_edges(clips, node, cell)
    usual = _lengths(centres, source, target) / run_speed * (1 + _RARE / np.sqrt(counts))
    before, after = node[clips.teleports - 1], node[clips.teleports]
    parts = [
        (source, target, usual),
        (target, source, usual * np.where(fell > 0.5, _UP_A_DROP, _REVERSED)),
        (before, after, np.full(len(before), _TELEPORT_CELLS * cell / run_speed)),
        _neighbour_edges(centres, cell, run_speed),
    ]
    return Graph.of(len(centres), *(np.concatenate(each) for each in zip(*parts, strict=True)))


def _neighbour_edges(centres: Floats, cell: float, run_speed: float) -> tuple[Ints, Ints, Floats]:
    """Edges to the nearest nodes, which join tracks that run side by side."""
    from scipy.spatial import KDTree

    near = KDTree(centres).query(centres, k=range(1, min(_NEIGHBOURS, len(centres)) + 1))[1]
    source, target = np.repeat(np.arange(len(centres)), near.shape[1] - 1), near[:, 1:].ravel()
    ticks = _lengths(centres, source, target) / run_speed
    rise = (centres[target, 2] - centres[source, 2]) / cell
    touching = (ticks * run_speed < _TOUCH_CELLS * cell) & (np.abs(rise) < _LEVEL_CELLS)
    factor = np.select([touching, rise > _LEVEL_CELLS], [_TOUCHING, _UP_A_DROP], _UNVISITED)
    return source, target, ticks * factor


def _lengths(centres: Floats, source: Ints, target: Ints) -> Floats:
    lengths: Floats = np.linalg.norm(centres[source] - centres[target], axis=1)
    return lengths


def _cells(position: Floats, cell: float) -> Ints:
    codes = np.zeros(len(position), dtype=np.int64)
    for axis in position.T:
        index = np.unique(np.floor(axis / cell), return_inverse=True)[1]
        codes = np.unique(codes * (index.max() + 1) + index, return_inverse=True)[1]
    return codes
