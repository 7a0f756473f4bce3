"""Input that has types already: Polars frames, pandas frames and lists of Python values."""

import json
import sys
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import polars as pl

from playprint.errors import InputError
from playprint.messages import current_wording, shown
from playprint.tables.parsing.raw_table import RawTable

LARGEST_EXACT = 2**53
"""From here on, a 64-bit float no longer tells neighbouring whole numbers apart."""


class PandasFrame(Protocol):
    """Stands for `pandas.DataFrame`, which is not a dependency."""

    @property
    def iloc(self) -> Any: ...


def from_polars(name: str, frame: pl.DataFrame) -> RawTable:
    """Wrap a typed frame. The fields of a struct become columns such as `pos.x`."""
    while structs := [column.name for column in frame if column.dtype == pl.Struct]:
        frame = frame.unnest(structs, separator=".")
    unusable = {
        column.name: "holds lists" if column.dtype.is_nested() else "holds neither text nor numbers"
        for column in frame
        if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object)
    }
    return RawTable(name, frame, unusable=unusable)


def is_pandas(source: object) -> bool:
    """Recognise a pandas frame without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(source, pandas.DataFrame)


def from_pandas(frame: Any) -> pl.DataFrame:
    """Convert by way of NumPy, so that pyarrow is not needed. A named index becomes columns."""
    if levels := [name for name in frame.index.names if name is not None and name not in frame]:
        frame = frame.reset_index(level=levels)
    names = [str(name) for name in frame.columns]
    if len(set(names)) < len(names):
        repeated = shown(max(names, key=names.count))
        source = current_wording().frame_name
        raise InputError(f"{source}: two columns are called {repeated}; rename one")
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
        None if missing else value.tolist() if isinstance(value, np.generic | np.ndarray) else value
        for value, missing in zip(
            column.astype(object).tolist(), column.isna().tolist(), strict=True
        )
    ]
    return series_of(name, values)


def series_of(name: str, values: Sequence[Any]) -> pl.Series:
    """Make a column of Python values. It is text, unless one type holds them all exactly."""
    types = set(map(type, values)) - {type(None)}
    if types == {bool}:
        return pl.Series(name, values, dtype=pl.Boolean)
    if types and types <= {int, float}:
        largest = max((abs(value) for value in values if type(value) is int), default=0)
        if types == {int} and largest < 2**63:
            return pl.Series(name, values, dtype=pl.Int64)
        if largest < LARGEST_EXACT:
            return pl.Series(name, values, dtype=pl.Float64, strict=False)
    return pl.Series(name, [_to_text(value) for value in values], dtype=pl.String)


def _to_text(value: object) -> str | None:
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, float) and value.is_integer() and abs(value) < LARGEST_EXACT:
        return str(int(value))
    return None if value is None else str(value)
