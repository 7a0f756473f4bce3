"""Runs of consecutive rows, held as offsets: where each run starts, then the number of rows."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray


def run_offsets(frame: pl.DataFrame, keys: tuple[str, ...]) -> NDArray[np.int64]:
    """Return the offsets of the runs of rows that have the same keys."""
    starts = np.zeros(frame.height + 1, dtype=np.bool_)
    starts[[0, -1]] = True
    if frame.height > 1:
        for key in keys:
            starts[1:-1] |= frame[key][1:].ne_missing(frame[key][:-1]).to_numpy()
    return np.flatnonzero(starts).astype(np.int64)


def chosen_runs(
    offsets: NDArray[np.int64], chosen: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the rows of some runs, in the order given, and the runs' offsets among those rows.

    >>> chosen_runs(np.array([0, 2, 3, 6]), np.array([2, 0]))
    (array([3, 4, 5, 0, 1]), array([0, 3, 5]))
    """
    lengths = offsets[chosen + 1] - offsets[chosen]
    bounds = np.r_[0, np.cumsum(lengths)]
    return np.arange(bounds[-1]) + np.repeat(offsets[chosen] - bounds[:-1], lengths), bounds


def rows_at(frame: pl.DataFrame, columns: Sequence[str], rows: NDArray[np.int64]) -> pl.DataFrame:
    """Pick rows, given in rising order. Selecting or indexing would copy the columns first."""
    chosen = np.zeros(frame.height, dtype=np.bool_)
    chosen[rows] = True
    mask = pl.Series(chosen)
    return pl.DataFrame([frame[name].filter(mask) for name in columns])
