"""Floors under squared distances, from a float32 matrix product.

A query q is written as the row (-2q, 1, |q|²) and a cluster x as the column (x, |x|², 1). Their
product is the squared distance, and both norms are lowered by more than rounding can add to it.

The product is not left to BLAS. Its threads would fight ours, and they cannot be reliably turned
off: the setting is shared by the whole process, and another thread may be in control of it.
"""

import numpy as np

from playprint.kernels import Floats, Ints, Singles, kernel, vector_kernel

# Clusters in a tile. With 100 dimensions it takes about 100 kB, and stays in L2 cache.
TILE = 256
# Tiles and floors are flat arrays with rows this far apart, so that the compiler can see that the
# rows do not overlap. One cache line is added, or all rows would compete for the same cache sets.
CACHE_LINE = 16
STRIDE = TILE + CACHE_LINE
# `multiply` is written out for this many queries and this many terms, which fill the registers.
GROUP = 4
# Pairs are ruled out this many at a time: one for each bit of an integer.
RUN = 64
# Coordinates are clipped to this, so that sums of squares fit a float32 (2**128). Clipping can
# only shorten a distance, so a floor remains one.
CLIP = 2.0**45
# More than can be lost to products that underflow a float32 (2**-126 each).
UNDERFLOW = 2.0**-90
EPSILON = float(np.finfo(np.float32).eps)

_Four = tuple[np.float32, np.float32, np.float32, np.float32]


def query_rows(centroids: Floats, queries: Ints, origin: Floats, scale: float) -> Singles:
    """One row for each of up to TILE queries, padded with zeros to whole groups both ways."""
    count, dimensions = len(queries), len(origin)
    tile = zero_rows(_whole_groups(dimensions + 2))
    write_tile(centroids, queries, origin, scale, tile)
    rows = tile.reshape(-1, STRIDE).T[: _whole_groups(count)].copy()
    rows[:count, :dimensions] *= -2
    rows[:, [dimensions, dimensions + 1]] = rows[:, [dimensions + 1, dimensions]]
    return rows


def zero_rows(count: int) -> Singles:
    """Flat rows that start on cache lines, since a load that straddles two costs double."""
    spare = np.zeros(count * STRIDE + CACHE_LINE, np.float32)
    start = -(spare.ctypes.data // spare.itemsize) % CACHE_LINE
    return spare[start : start + count * STRIDE]


def _whole_groups(count: int) -> int:
    return count + -count % GROUP


@vector_kernel
def write_tile(
    centroids: Floats, chosen: Ints, origin: Floats, scale: float, tile: Singles
) -> None:
    """Write the column (x, |x|², 1) for each chosen centroid, with |x|² lowered.

    In d dimensions the product is off by at most (d + 2) ε (|q|² + |x|²), in any order of
    summation. Rounding the coordinates and the limit that it is compared with adds under 8 ε of
    the same. Twice that sum is taken off, which covers the terms of higher order.
    """
    dimensions = len(origin)
    lowering = 1 - 2 * (dimensions + 10) * EPSILON
    for column in range(len(chosen)):
        cluster = chosen[column]
        squared_norm = 0.0
        for axis in range(dimensions):
            value = (centroids[cluster, axis] - origin[axis]) * scale
            value = value if value < CLIP else CLIP
            value = value if value > -CLIP else -CLIP
            tile[np.uint64(axis * STRIDE + column)] = value
            squared_norm += value * value
        tile[dimensions * STRIDE + column] = squared_norm * lowering - UNDERFLOW
        tile[(dimensions + 1) * STRIDE + column] = 1


@vector_kernel
def multiply(rows: Singles, row: int, tile: Singles, floors: Singles) -> None:
    """Write the products of the group of queries at `row` with the tile, as four rows of floors."""
    for place in range(GROUP * STRIDE):
        floors[place] = 0
    for term in range(0, rows.shape[1], GROUP):
        first, second = _four(rows, row, term), _four(rows, row + 1, term)
        third, fourth = _four(rows, row + 2, term), _four(rows, row + 3, term)
        part = tile[term * STRIDE :]
        for at in range(TILE):
            column = part[at], part[at + STRIDE], part[at + 2 * STRIDE], part[at + 3 * STRIDE]
            floors[at] = _add_products(floors[at], first, column)
            floors[at + STRIDE] = _add_products(floors[at + STRIDE], second, column)
            floors[at + 2 * STRIDE] = _add_products(floors[at + 2 * STRIDE], third, column)
            floors[at + 3 * STRIDE] = _add_products(floors[at + 3 * STRIDE], fourth, column)


@kernel
def _four(rows: Singles, row: int, term: int) -> _Four:
    return rows[row, term], rows[row, term + 1], rows[row, term + 2], rows[row, term + 3]


@vector_kernel
def _add_products(total: np.float32, left: _Four, right: _Four) -> np.float32:
    return total + left[0] * right[0] + left[1] * right[1] + left[2] * right[2] + left[3] * right[3]


@kernel
def within_limit(
    floors: Singles,
    member: int,
    run: int,
    limit: np.float32,
    inverse_size: np.float32,
    inverse_sizes: Singles,
) -> int:
    """A bit for each column of the run, set if it may cost the group's member `limit` or less."""
    bits = 0
    for offset in range(RUN):
        # An unsigned index needs no test for counting from the end, which would prevent SIMD.
        floor = floors[np.uint64(member * STRIDE + run + offset)]
        if floor <= limit * (inverse_size + inverse_sizes[np.uint64(run + offset)]):
            bits |= 1 << offset
    return bits


@kernel
def lowest_bit(bits: int) -> int:
    place = RUN
    while bits:
        bits <<= 1
        place -= 1
    return place
