"""A column whose values a model holds as numbers, and gives back as they were."""

import math
from dataclasses import dataclass
from typing import Any, Self

import polars as pl

from playprint.storage.layout import expect
from playprint.tables.single_calls import as_category

_KINDS = ("number", "whole", "flag", "text")


@dataclass(frozen=True)
class Column:
    """Text is held as its place in `names`."""

    name: str
    kind: str
    names: tuple[str, ...]

    @classmethod
    def of(cls, cells: pl.Series) -> Self:
        if cells.dtype == pl.String:
            return cls(cells.name, "text", tuple(cells.drop_nulls().unique().sort()))
        if cells.dtype == pl.Boolean:
            return cls(cells.name, "flag", ())
        return cls(cells.name, "whole" if (cells == cells.round()).all() else "number", ())

    def numbers(self, cells: pl.Series) -> pl.Series:
        """Text that was never seen is -1."""
        if self.kind == "text":
            codes = cells.cast(pl.String).cast(pl.Enum(self.names), strict=False).to_physical()
            return codes.cast(pl.Float64).fill_null(-1.0).set(cells.is_null(), None)
        return cells.cast(pl.Float64)

    def number(self, value: Any) -> float:
        """One value as a number: NaN if it is missing, and -1 for text that was never seen."""
        if value is None:
            return math.nan
        if self.kind == "text":
            return self.names.index(name) if (name := as_category(value)) in self.names else -1.0
        return float(value)

    def value(self, number: float) -> Any:
        """The reverse of `number`."""
        if self.kind == "text":
            return self.names[min(max(int(number), 0), len(self.names) - 1)]
        if self.kind == "flag":
            return bool(number)
        return round(number) if self.kind == "whole" else float(number)

    def check(self) -> None:
        expect(self.kind in _KINDS and (self.kind != "text" or self.names), "a kind of column")
