"""Pre-clusters, for more points than exact Ward has time for.

Space is cut into cells of a fixed number of points, and each cell gets its exact hierarchy. The
cheapest merges of all cells together make the pre-clusters. So they are Ward's own early clusters,
except that none crosses the wall of a cell.
"""

import numpy as np

from playprint.clustering.merging import merge_tree
from playprint.clustering.tree import Tree
from playprint.kernels import Floats, Ints, in_threads
from playprint.progress import announce

# Around this size a cell's quadratic search takes as long as its linear bookkeeping.
CELL_SIZE = 4096
# A wall needs only a rough direction, which a few steps of 2-means on a sample give.
WALL_SAMPLE = 512
WALL_STEPS = 5
# Each side of a wall gets at least this share of the points, which keeps the depth logarithmic.
LEAST_SHARE = 1 / 8


def precluster(points: Floats, sizes: Floats, count: int, seed: int) -> tuple[Floats, Floats, Ints]:
    """Return the centroids and sizes of `count` or more pre-clusters, and each point's."""
    announce("Pre-clustering")
    cells = _cells(points, np.random.default_rng(seed))
    trees = in_threads(lambda cell: merge_tree(points[cell], sizes[cell], threaded=False), cells)
    forest = Tree(
        leaves=len(points),
        kept=np.concatenate([cell[tree.kept] for cell, tree in zip(cells, trees, strict=True)]),
        absorbed=np.concatenate(
            [cell[tree.absorbed] for cell, tree in zip(cells, trees, strict=True)]
        ),
        heights=np.concatenate([tree.heights for tree in trees]),
    )
    _, labels = np.unique(forest.cut(count), return_inverse=True)
    totals = np.bincount(labels, sizes).astype(np.float64)
    sums = np.column_stack([np.bincount(labels, column * sizes) for column in points.T])
    return sums / totals[:, None], totals, labels.astype(np.int64)


def _cells(points: Floats, random: np.random.Generator) -> list[Ints]:
    cells = []
    pending = [np.arange(len(points), dtype=np.int64)]
    while pending:
        cell = pending.pop()
        if len(cell) <= CELL_SIZE:
            cells.append(cell)
            continue
        direction, wall = _wall(points[random.choice(cell, WALL_SAMPLE, replace=False)])
        along = np.einsum("ij,j->i", points[cell], direction)
        least = int(len(cell) * LEAST_SHARE)
        below = min(max(int(np.count_nonzero(along < wall)), least), len(cell) - least)
        pending += np.split(cell[np.argsort(along, kind="stable")], [below])
    return cells


def _wall(sample: Floats) -> tuple[Floats, float]:
    """The plane halfway between two means of a shuffled sample, which tends to follow a gap."""
    near, far = sample[0], sample[1]
    for _ in range(WALL_STEPS):
        direction = far - near
        wall = float((direction * (near + far)).sum() / 2)
        below = np.einsum("ij,j->i", sample, direction) < wall
        if below.all() or not below.any():
            break
        near, far = sample[below].mean(axis=0), sample[~below].mean(axis=0)
    return direction, wall
