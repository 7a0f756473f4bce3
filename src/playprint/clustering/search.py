"""The search of all clusters for the cheapest ones to merge with.

A float32 matrix product gives a lower bound on every squared distance. Only pairs that the bound
cannot rule out are costed, in float64, so the product's rounding never shows in the result.
"""

import numpy as np

from playprint.clustering.candidates import LIST_LENGTH, Clusters, clear, merge_cost, offer
from playprint.kernels import Floats, Ints, Singles, kernel, vector_kernel

# The product of a block of queries and a tile of clusters takes 512 kB, and so stays in L2 cache.
BLOCK = 256
TILE = 512
# Pairs are ruled out this many at a time: one for each bit of an integer.
RUN = 64
# Enough queries for a median that a few outliers do not move.
FRAME_SAMPLE = 9
# Coordinates are clipped to this, so that sums of squares fit a float32 (2**128). Clipping can
# only shorten a distance, so a lower bound remains one.
CLIP = 2.0**45
# More than can be lost to products that underflow a float32 (2**-126 each).
UNDERFLOW = 2.0**-90
EPSILON = float(np.finfo(np.float32).eps)


def search(clusters: Clusters, living: Ints, queries: Ints) -> None:
    """Make a new list and bound for each query. Both arrays of cluster numbers are ascending."""
    centroids, sizes, _, candidates, costs, bounds, nearest_sizes = clusters
    origin, scale = _frame(centroids, queries)
    places = np.searchsorted(living, queries).astype(np.int64)
    starts = np.maximum(np.minimum(places - LIST_LENGTH // 2, len(living) - LIST_LENGTH - 1), 0)
    _list_adjacent(centroids, sizes, candidates, costs, living, queries, starts)

    query_rows = np.empty((len(queries), centroids.shape[1] + 2), np.float32)
    _write_rows(centroids, queries, origin, scale, query_rows)
    # (-2q, 1, |q|²) times (x, |x|², 1) is the squared distance from q to x.
    query_rows[:, :-2] *= -2
    query_rows[:, -2:] = query_rows[:, :-3:-1]
    _list_cheapest(
        centroids, sizes, candidates, costs, living, queries, starts, query_rows, origin, scale,
        np.zeros((TILE, query_rows.shape[1]), np.float32),
        np.zeros(TILE, np.float32),
        np.empty((len(queries), TILE), np.float32),
    )  # fmt: skip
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


@vector_kernel
def _write_rows(
    centroids: Floats, chosen: Ints, origin: Floats, scale: float, rows: Singles
) -> None:
    """Write (x, |x|², 1) for each chosen centroid, with |x|² lowered to cover all rounding.

    In d dimensions the product is off by at most (d + 2) ε (|q|² + |x|²), in any order of
    summation. Rounding the rows and the limit that it is compared with adds under 8 ε of the
    same. Twice that sum is taken off, which covers the terms of higher order.
    """
    dimensions = len(origin)
    lowering = 1 - 2 * (dimensions + 10) * EPSILON
    for row in range(len(chosen)):
        cluster = chosen[row]
        squared_norm = 0.0
        for axis in range(dimensions):
            value = (centroids[cluster, axis] - origin[axis]) * scale
            value = value if value < CLIP else CLIP
            value = value if value > -CLIP else -CLIP
            rows[row, axis] = value
            squared_norm += value * value
        rows[row, dimensions] = squared_norm * lowering - UNDERFLOW
        rows[row, dimensions + 1] = 1


@kernel
def _list_cheapest(
    centroids: Floats,
    sizes: Floats,
    candidates: Ints,
    costs: Floats,
    living: Ints,
    queries: Ints,
    starts: Ints,
    query_rows: Singles,
    origin: Floats,
    scale: float,
    tile_rows: Singles,
    inverse_sizes: Singles,
    floors: Singles,
) -> None:
    """Offer each query every cluster that might be cheaper than the last on its list."""
    tiles = (len(living) + TILE - 1) // TILE
    for step in range(tiles):
        # Near rows come first: the sooner a list is good, the more it rules out.
        first = (starts[len(starts) // 2] // TILE + step) % tiles * TILE
        tile = living[first : first + TILE]
        _write_rows(centroids, tile, origin, scale, tile_rows)
        for column in range(len(tile)):
            inverse_sizes[column] = 1 / sizes[tile[column]]
        np.dot(query_rows, tile_rows.T, floors)

        for row in range(len(queries)):
            query = queries[row]
            inverse_size = np.float32(1 / sizes[query])
            limit = np.float32(costs[query, LIST_LENGTH - 1] * (scale * scale))
            for run in range(0, len(tile), RUN):
                within = _within(floors, row, run, limit, inverse_size, inverse_sizes)
                while within:
                    column = run + _lowest_bit(within)
                    within &= within - 1
                    is_adjacent = 0 <= first + column - starts[row] <= LIST_LENGTH
                    if column < len(tile) and not is_adjacent:
                        cost = merge_cost(centroids, sizes, query, tile[column])
                        offer(candidates, costs, query, tile[column], cost)
                        limit = np.float32(costs[query, LIST_LENGTH - 1] * (scale * scale))


@kernel
def _within(
    floors: Singles,
    row: int,
    run: int,
    limit: np.float32,
    inverse_size: np.float32,
    inverse_sizes: Singles,
) -> int:
    """One bit for each column of the run, set if that pair may cost no more than `limit`."""
    bits = 0
    for offset in range(RUN):
        # An unsigned index needs no test for counting from the end, which would prevent SIMD.
        column = np.uint64(run + offset)
        if floors[row, column] <= limit * (inverse_size + inverse_sizes[column]):
            bits |= 1 << offset
    return bits


@kernel
def _lowest_bit(bits: int) -> int:
    # The compiler knows this loop, and makes one instruction of it.
    count = RUN
    while bits:
        bits <<= 1
        count -= 1
    return count
