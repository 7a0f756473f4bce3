"""A stroke's further columns, read at its first point, as numbers."""

import math
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, Self

import numpy as np
import polars as pl

from playprint.core.library import lib
from playprint.errors import InputError
from playprint.kernels import Floats
from playprint.names import xy_pairs
from playprint.single_calls import as_category
from playprint.storage.layout import expect, storable, stored
from playprint.trajectories.live.binding import InCore, as_doubles

MAX_LEVELS = 12  # The commonest values of a text column each get a feature.
MIN_LEVEL_STROKES = 3
LARGEST = 1e100  # Squares of larger numbers overflow.


@storable
class ContextColumn:
    """A number, an angle in degrees, or (with `levels`) a category. `usual` fills an empty cell."""

    name: str = stored("name")
    angle: bool = stored("angle")
    levels: tuple[str, ...] = stored("levels")
    usual: float = stored("usual")

    @property
    def width(self) -> int:
        return len(self.levels) or 1 + self.angle

    def number(self, value: Any) -> float:
        """A value as the core takes it. One that is missing, or a category that is new, is NaN."""
        if self.levels:
            text = as_category(value)
            return self.levels.index(text) if text in self.levels else math.nan
        try:
            return math.nan if value is None else float(value)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"context {self.name} is {value!r}, not a number") from None


@storable
class ContextEncoder(InCore):
    """The columns in use. The first `vectors` pairs of numbers are vectors in the world's axes."""

    reader = "pp_read_path_context"

    columns: tuple[ContextColumn, ...] = stored("columns")
    vectors: int = stored("vectors")

    @classmethod
    def fit(cls, firsts: pl.DataFrame, angles: Sequence[str]) -> Self:
        """`firsts` has the features, one row a stroke. Those that tell nothing are left out."""
        found = {cells.name: _column(cells, cells.name in angles) for cells in firsts}
        columns = {name: column for name, column in found.items() if column}
        numbers = [
            cells.name
            for cells in firsts
            if cells.dtype.is_float() and cells.count() and cells.name not in angles
        ]
        # A wind that only ever blows along one axis is a vector all the same.
        paired = [*chain(*(pair for pair in xy_pairs(numbers) if any(map(found.get, pair))))]
        columns |= {name: _number(firsts[name], angle=False) for name in paired}
        leading = [*paired, *(name for name in columns if columns[name].angle)]
        order = dict.fromkeys([*leading, *columns])
        vectors = sum(columns[name].width for name in leading) // 2
        return cls(tuple(columns[name] for name in order), vectors)

    @property
    def names(self) -> list[str]:
        return sorted(column.name for column in self.columns)

    @property
    def width(self) -> int:
        return sum(column.width for column in self.columns)

    def encode(self, values: Mapping[str, Any]) -> Floats:
        if not self.columns:
            return np.empty(0)
        raw = [column.number(values[column.name]) for column in self.columns]
        own = self.core.pointer
        numbers = np.empty(own.width)
        lib.pp_path_encode_context(own, raw, as_doubles(numbers))
        return numbers

    def check(self) -> None:
        expect(0 <= 2 * self.vectors <= self.width, "vectors within the context")


def _number(cells: pl.Series, angle: bool) -> ContextColumn:
    numbers = cells.drop_nulls().cast(pl.Float64).to_numpy()
    return ContextColumn(cells.name, angle, (), float(np.median(numbers.clip(-LARGEST, LARGEST))))


def _column(cells: pl.Series, angle: bool) -> ContextColumn | None:
    cells = cells.drop_nulls()
    if cells.n_unique() < 2:
        return None
    if cells.dtype != pl.String:
        return _number(cells, angle)
    counts = cells.alias("level").value_counts().filter(pl.col("count") >= MIN_LEVEL_STROKES)
    levels = counts.sort("count", "level", descending=[True, False])["level"].head(MAX_LEVELS)
    return ContextColumn(cells.name, False, tuple(levels), 0.0) if len(levels) else None
