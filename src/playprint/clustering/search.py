"""The search of all clusters for the cheapest ones to merge with.

A float32 matrix product gives a lower bound on every squared distance. Only pairs that the bound
cannot rule out are costed, in float64, so the product's rounding never shows in the result.
"""

import numpy as np

from playprint.clustering.candidates import LIST_LENGTH, Clusters, clear, merge_cost, offer
from playprint.clustering.screen import (
    GROUP,
    RUN,
    TILE,
    lowest_bit,
    multiply,
    query_rows,
    within_limit,
    write_tile,
    zero_rows,
)
from playprint.kernels import Floats, Ints, Singles, kernel

# The most queries in one search: they are prepared in a tile.
BLOCK = TILE
# Enough queries for a median that a few outliers do not move.
FRAME_SAMPLE = 9


def search(clusters: Clusters, living: Ints, queries: Ints) -> None:
    """Make a new list and bound for each query. Both arrays of cluster numbers are ascending."""
    centroids, sizes, _, candidates, costs, bounds, nearest_sizes = clusters
    origin, scale = _frame(centroids, queries)
    places = np.searchsorted(living, queries).astype(np.int64)
    starts = np.maximum(np.minimum(places - LIST_LENGTH // 2, len(living) - LIST_LENGTH - 1), 0)
    _list_adjacent(centroids, sizes, candidates, costs, living, queries, starts)

    rows = query_rows(centroids, queries, origin, scale)
    scratch = zero_rows(rows.shape[1]), zero_rows(1), zero_rows(GROUP)
    _list_cheapest(clusters, living, queries, starts, rows, origin, scale, scratch)
    bounds[queries] = costs[queries, -1]
    nearest_sizes[queries] = sizes[candidates[queries, 0]]


def _frame(centroids: Floats, queries: Ints) -> tuple[Floats, float]:
    """An origin among the queries and a scale to suit them, where float32 loses least."""
    sample = centroids[queries[:: max(len(queries) // FRAME_SAMPLE, 1)]]
    middle = len(sample) // 2
    origin = np.sort(sample, axis=0)[middle]
    spread = np.sort(np.abs(sample - origin).max(axis=1))[middle] or np.abs(origin).max()
    # The scale gets squared, so it must stay within the root of float64's range.
    return origin, 1 / max(float(spread), 2.0**-500)


@kernel
def _list_adjacent(
    centroids: Floats,
    sizes: Floats,
    candidates: Ints,
    costs: Floats,
    living: Ints,
    queries: Ints,
    starts: Ints,
) -> None:
    """Start each list with the clusters in adjacent rows.

    They win ties. If the same few won for everybody, one merge would use up all the lists.
    """
    for row in range(len(queries)):
        query = queries[row]
        clear(candidates, costs, query)
        for place in range(starts[row], min(starts[row] + LIST_LENGTH + 1, len(living))):
            other = living[place]
            if other != query:
                offer(candidates, costs, query, other, merge_cost(centroids, sizes, query, other))


@kernel
def _list_cheapest(
    clusters: Clusters,
    living: Ints,
    queries: Ints,
    starts: Ints,
    rows: Singles,
    origin: Floats,
    scale: float,
    scratch: tuple[Singles, Singles, Singles],
) -> None:
    """Offer each query every cluster that might be cheaper than the last on its list."""
    centroids, sizes, _, candidates, costs, _, _ = clusters
    tile, inverse_sizes, floors = scratch
    tiles = (len(living) + TILE - 1) // TILE
    for step in range(tiles):
        # Near rows come first: the sooner a list is good, the more it rules out.
        first = (starts[len(starts) // 2] // TILE + step) % tiles * TILE
        others = living[first : first + TILE]
        write_tile(centroids, others, origin, scale, tile)
        for column in range(len(others)):
            inverse_sizes[column] = 1 / sizes[others[column]]

        for row in range(len(queries)):
            if row % GROUP == 0:
                multiply(rows, row, tile, floors)
            query = queries[row]
            inverse_size = np.float32(1 / sizes[query])
            limit = np.float32(costs[query, LIST_LENGTH - 1] * (scale * scale))
            for run in range(0, len(others), RUN):
                bits = within_limit(floors, row % GROUP, run, limit, inverse_size, inverse_sizes)
                while bits:
                    column = run + lowest_bit(bits)
                    bits &= bits - 1
                    is_adjacent = 0 <= first + column - starts[row] <= LIST_LENGTH
                    if column < len(others) and not is_adjacent:
                        cost = merge_cost(centroids, sizes, query, others[column])
                        offer(candidates, costs, query, others[column], cost)
                        limit = np.float32(costs[query, LIST_LENGTH - 1] * (scale * scale))
