"""Exact Ward without a distance matrix: merge mutual nearest neighbours, search when stuck.

Two clusters that are each other's nearest neighbour merge in Ward's hierarchy sooner or later,
whatever happens elsewhere. So merges can be made in any order, and sorted by cost afterwards.
"""

from functools import partial

import numpy as np

from playprint.clustering.candidates import (
    LIST_LENGTH,
    NOBODY,
    Clusters,
    clear,
    merge_cost,
    offer,
)
from playprint.clustering.search import BLOCK, search
from playprint.clustering.tree import Tree
from playprint.kernels import Bools, Floats, Ints, blocks, in_threads, kernel
from playprint.progress import announce

# A round attends to this many clusters for each merge of the round before. Where few merge, they
# crowd round the same hubs, and most new lists would be used up before they served. Of 3, 4 and
# 8, this searched least on noise and on heavy-tailed points.
CLUSTERS_PER_MERGE = 4
# A search of few queries is still cut into this many blocks, to give threads a share each, but
# not into blocks so small that preparing the other side of the product takes most of the time.
FEWEST_BLOCKS = 4
SMALLEST_BLOCK = 64


def merge_tree(centroids: Floats, sizes: Floats, *, threaded: bool = True) -> Tree:
    """Return the whole hierarchy of clusters that start with these centroids and sizes."""
    leaves = len(sizes)
    order = _along_a_line(centroids)
    clusters = Clusters.of_leaves(centroids[order], sizes[order])
    merges = np.empty((leaves - 1, 2), np.int64)
    heights = np.zeros(leaves)
    living = np.arange(leaves, dtype=np.int64)
    allowance = leaves
    while len(living) > 1:
        done = leaves - len(living)
        if threaded:
            announce("Clustering", done, leaves - 1)
        starts = _most_urgent(clusters, living, allowance)
        queries = starts[clusters.candidates[starts, 0] == NOBODY]
        _search_in_blocks(clusters, living, queries, threaded)
        seen, chain = np.zeros(leaves, np.bool_), np.empty(leaves, np.int64)
        merged = _merge_mutual(clusters, starts, merges[done:], heights, seen, chain)
        living = living[clusters.owners[living] == living]
        allowance = max(CLUSTERS_PER_MERGE * merged, 2 * BLOCK)
    kept, absorbed = merges.T
    return Tree(leaves, order[kept], order[absorbed], heights[absorbed])


def _along_a_line(centroids: Floats) -> Ints:
    """An order in which tight groups are adjacent, so that a block of queries lies close."""
    # Any direction will do that the data are unlikely to be at right angles to.
    direction = np.random.default_rng(0).normal(size=centroids.shape[1])
    return np.argsort(np.einsum("ij,j->i", centroids, direction), kind="stable").astype(np.int64)


def _most_urgent(clusters: Clusters, living: Ints, allowance: int) -> Ints:
    """The clusters that could merge most cheaply, in ascending order of number."""
    if len(living) <= allowance:
        return living
    floors = clusters.costs[living, 0]
    highest = np.partition(floors, allowance)[allowance]
    # Partitioning orders ties differently from one processor to another, so settle them by row.
    urgent = floors < highest
    urgent[np.flatnonzero(floors == highest)[: allowance - np.count_nonzero(urgent)]] = True
    return np.compress(urgent, living)


def _search_in_blocks(clusters: Clusters, living: Ints, queries: Ints, threaded: bool) -> None:
    # Blocks decide ties, so they must not depend on the number of threads.
    size = min(max(len(queries) // FEWEST_BLOCKS + 1, SMALLEST_BLOCK), BLOCK) if threaded else BLOCK
    parts = [queries[block] for block in blocks(len(queries), size)]
    if threaded:
        in_threads(partial(search, clusters, living), parts)
    else:
        for part in parts:
            search(clusters, living, part)


@kernel
def _merge_mutual(
    clusters: Clusters, starts: Ints, merges: Ints, heights: Floats, seen: Bools, chain: Ints
) -> int:
    """Follow chains of nearest neighbours from `starts`, and merge the pair at the end of each.

    A chain goes on only while the cost falls, so ties cannot lead it in a circle. Writes
    (kept, absorbed) to `merges`, and returns how many there were.
    """
    owners, candidates, costs = clusters.owners, clusters.candidates, clusters.costs
    pool = np.empty(2 * LIST_LENGTH, np.int64)
    merged = 0
    for start in starts:
        chain[0] = start
        length = 0 if seen[start] else 1
        while length > 0:
            cluster = chain[length - 1]
            seen[cluster] = True
            if owners[cluster] == cluster and _is_stale(clusters, cluster):
                _relist(clusters, cluster, cluster, pool)
            nearest = candidates[cluster, 0]
            if owners[cluster] != cluster or nearest == NOBODY:
                length -= 1
                continue
            if _is_stale(clusters, nearest):
                _relist(clusters, nearest, nearest, pool)
            cost = costs[cluster, 0]
            if costs[nearest, 0] >= cost or candidates[nearest, 0] == cluster:
                _absorb(clusters, cluster, nearest, cost)
                _relist(clusters, cluster, nearest, pool)
                # Rounding must not put a merge below those that made its parts.
                heights[cluster] = heights[nearest] = max(cost, heights[cluster], heights[nearest])
                merges[merged, 0], merges[merged, 1] = cluster, nearest
                merged += 1
            elif seen[nearest]:
                length -= 1
            else:
                chain[length] = nearest
                length += 1
    for cluster in starts:
        if owners[cluster] == cluster and _is_stale(clusters, cluster):
            _relist(clusters, cluster, cluster, pool)
    return merged


@kernel
def _is_stale(clusters: Clusters, cluster: int) -> bool:
    """Whether the first candidate has merged since it was listed."""
    nearest = clusters.candidates[cluster, 0]
    return bool(nearest != NOBODY and clusters.sizes[nearest] != clusters.nearest_sizes[cluster])


@kernel
def _absorb(clusters: Clusters, kept: int, absorbed: int, cost: float) -> None:
    """Merge two clusters, and bound the union's cost to whatever is on neither list."""
    centroids, sizes, bounds = clusters.centroids, clusters.sizes, clusters.bounds
    size = sizes[kept] + sizes[absorbed]
    share = sizes[absorbed] / size
    for axis in range(centroids.shape[1]):
        centroids[kept, axis] += share * (centroids[absorbed, axis] - centroids[kept, axis])
    # The Lance-Williams formula, with bounds for costs, grows with the third cluster's size as
    # neither bound is below `cost`. So its value for a single point holds for all.
    bounds[kept] = (
        (sizes[kept] + 1) * bounds[kept] + (sizes[absorbed] + 1) * bounds[absorbed] - cost
    ) / (size + 1)
    sizes[kept], sizes[absorbed] = size, 0
    clusters.owners[absorbed] = kept


@kernel
def _relist(clusters: Clusters, cluster: int, partner: int, pool: Ints) -> None:
    """Make the cluster's list anew from what has become of its own and its partner's candidates."""
    centroids, sizes, owners, candidates, costs, bounds, nearest_sizes = clusters
    pooled = 0
    for place in range(LIST_LENGTH if partner == cluster else 2 * LIST_LENGTH):
        other = candidates[cluster if place < LIST_LENGTH else partner, place % LIST_LENGTH]
        if other == NOBODY:
            continue
        while owners[other] != other:
            owners[other] = owners[owners[other]]
            other = owners[other]
        is_new = other != cluster
        for earlier in range(pooled):
            is_new &= pool[earlier] != other
        if is_new:
            pool[pooled] = other
            pooled += 1

    clear(candidates, costs, cluster)
    for place in range(pooled):
        cost = merge_cost(centroids, sizes, cluster, pool[place])
        if cost <= bounds[cluster]:
            offer(candidates, costs, cluster, pool[place], cost)
    bounds[cluster] = min(bounds[cluster], costs[cluster, LIST_LENGTH - 1])
    if candidates[cluster, 0] == NOBODY:
        # The first cost is thus always a floor under the cost of the true nearest neighbour.
        costs[cluster, 0] = bounds[cluster]
    else:
        nearest_sizes[cluster] = sizes[candidates[cluster, 0]]
