"""pandas frames, converted by way of NumPy so that pyarrow is not needed."""

import sys
from typing import Any

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.messages import shown
from playprint.tables.cells import series_of


def is_pandas(source: object) -> bool:
    """Recognise a pandas frame without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(source, pandas.DataFrame)


def from_pandas(frame: Any) -> pl.DataFrame:
    """Convert a frame. A named index becomes columns."""
    if levels := [name for name in frame.index.names if name is not None and name not in frame]:
        frame = frame.reset_index(level=levels)
    names = [str(name) for name in frame.columns]
    if len(set(names)) < len(names):
        repeated = shown(max(names, key=names.count))
        raise InputError(f"the data frame: two columns are called {repeated}; rename one")
    return pl.DataFrame([_column(name, frame.iloc[:, index]) for index, name in enumerate(names)])


def _column(name: str, column: Any) -> pl.Series:
    if zone := getattr(column.dtype, "tz", None):
        instants = _column(name, column.dt.tz_convert(None)).dt.replace_time_zone("UTC")
        return instants.dt.convert_time_zone(getattr(zone, "key", None) or "UTC")
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "mM":
        return pl.Series(name, column.dt.as_unit("ns").to_numpy())
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return pl.Series(name, column.to_numpy(), nan_to_null=True)
    values = [
        None if missing else value.item() if isinstance(value, np.generic) else value
        for value, missing in zip(
            column.astype(object).tolist(), column.isna().tolist(), strict=True
        )
    ]
    return series_of(name, values)
