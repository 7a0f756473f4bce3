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


def rows_at(frame: pl.DataFrame, columns: Sequence[str], rows: NDArray[np.int64]) -> pl.DataFrame:
    """Pick rows, given in rising order. Selecting or indexing would copy the columns first."""
    chosen = np.zeros(frame.height, dtype=np.bool_)
    chosen[rows] = True
    mask = pl.Series(chosen)
    return pl.DataFrame([frame[name].filter(mask) for name in columns])
