"""Points as the kernels need them: finite, distinct, and of a size that can be squared."""

import numpy as np
from numpy.typing import ArrayLike

from playprint.errors import InputError
from playprint.kernels import Floats, Ints

# Squares then stay under 2**900, which leaves room in a float64 (2**1024) for sums and weights,
# and as much room as possible below for small differences.
LARGEST_EXPONENT = 450


def checked_points(points: ArrayLike) -> Floats:
    """Return a float64 copy of a table of finite numbers, or say why it is not one."""
    try:
        given = np.asarray(points)
    except (TypeError, ValueError) as error:
        raise InputError(f"points must be rows of equal length: {error}") from error
    if given.size == 0:
        raise InputError(f"points is empty: its shape is {given.shape}")
    if given.ndim != 2:
        raise InputError(
            f"points has shape {given.shape}, not (points, dimensions); give one row for each point"
        )
    if given.dtype.kind not in "biufO":
        found = "text" if given.dtype.kind in "SUT" else f"{given.dtype} values"
        raise InputError(f"points holds {found}, not real numbers")
    if np.ma.is_masked(points):
        raise InputError("points holds masked values; fill them in or drop their rows")
    try:
        table = np.array(given, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"points must hold real numbers: {error}") from error
    if not (finite := np.isfinite(table)).all():
        row, column = np.unravel_index(finite.argmin(), table.shape)
        found = "NaN" if np.isnan(table[row, column]) else "infinite"
        raise InputError(f"points, row {row}, column {column}: the value is {found}")
    table += 0.0  # Turns -0.0 into 0.0, so that equal rows have equal bytes.
    return table


def distinct_rows(points: Floats) -> tuple[Floats, Floats, Ints]:
    """Return the distinct rows, how often each occurs, and which of them each point is.

    Their order depends on their values alone, so the order of the input does not decide ties.
    """
    rows = points.view(np.dtype((np.void, points[0].nbytes))).ravel()
    order = np.argsort(rows)
    rows = rows[order]
    is_new = np.concatenate([[True], rows[1:] != rows[:-1]])
    del rows  # A whole copy of the points, and another is about to be made.
    row_of_point = np.empty(len(points), np.int64)
    row_of_point[order] = np.cumsum(is_new) - 1
    return points[order[is_new]], np.bincount(row_of_point).astype(np.float64), row_of_point


def rescale(points: Floats) -> None:
    """Shift and scale the points in place, in ways that round nothing.

    Centroids far from the origin would lose digits. A column is shifted only if its values are
    within a factor of two of each other, for then subtraction is exact (Sterbenz's lemma).
    """
    low, high = points.min(axis=0), points.max(axis=0)
    points -= np.select([low >= high / 2, high <= low / 2], [low, high], 0.0)
    _, exponent = np.frexp(max(points.max(), -points.min()))
    with np.errstate(under="ignore"):
        np.ldexp(points, LARGEST_EXPONENT - exponent, out=points)
