"""The channels of a series as one matrix of numbers, on an even clock."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl

from playprint.angles import wrap_degrees
from playprint.errors import InputError, warn
from playprint.kernels import Bools, Floats
from playprint.messages import listing
from playprint.single_calls import as_category
from playprint.storage.layout import expect, storable, stored
from playprint.tables import FLAG_WORDS, Table

NUMBER, ANGLE, FLAG, CATEGORY = TYPES = ("number", "angle", "flag", "category")
MAX_CATEGORIES = 64  # the commonest values of a channel; each is a fluent
LARGEST = 1e15  # A larger number counts as missing, so that squares and speeds stay finite.


@storable
class Channel:
    name: str = stored("name")
    type: str = stored("type")
    categories: tuple[str, ...] = stored("categories", default=())

    def check(self) -> None:
        expect(self.type in TYPES, "a known type of channel")


@storable
class Channels:
    """A flag is 0 or 1, a category its index, and whatever is missing or unknown is NaN."""

    items: tuple[Channel, ...] = stored("items")

    @classmethod
    def fit(cls, table: Table, names: Sequence[str]) -> Self:
        items = []
        for name in names:
            cells = table.frame[name].drop_nulls()
            if cells.dtype == pl.String:
                counts = cells.alias("value").value_counts()
                values = counts.sort("count", "value", descending=[True, False])["value"]
                if len(values) > MAX_CATEGORIES:
                    warn(f"only the {MAX_CATEGORIES} commonest values of {name} are used")
                items.append(Channel(name, CATEGORY, tuple(sorted(values.head(MAX_CATEGORIES)))))
            elif cells.dtype == pl.Boolean:
                items.append(Channel(name, FLAG))
            elif len(cells):
                items.append(Channel(name, ANGLE if name in table.angles else NUMBER))
        return cls(tuple(items))

    @cached_property
    def names(self) -> list[str]:
        return [channel.name for channel in self.items]

    @cached_property
    def angles(self) -> Bools:
        return np.array([channel.type == ANGLE for channel in self.items], dtype=bool)

    @cached_property
    def numeric(self) -> Bools:
        return np.array([channel.type in (NUMBER, ANGLE) for channel in self.items], dtype=bool)

    def of_table(self, table: Table) -> Floats:
        table.require(*self.names, why="the model was fitted with it")
        values = np.empty((len(table), len(self.items)))
        for column, channel in enumerate(self.items):
            cells = table.frame[channel.name]
            if channel.type == CATEGORY:
                texts = cells.cast(pl.String)
                cells = texts.cast(pl.Enum(channel.categories), strict=False).to_physical()
                if len(strange := texts.filter(cells.is_null()).drop_nulls().unique().sort()):
                    warn(f"{table.source}: no fluent for {channel.name} {listing(strange)}")
            elif cells.dtype == pl.String:
                found = cells.drop_nulls().head(1).to_list()
                raise InputError(f"{table.source}: {channel.name} is text {found}, not a number")
            if not table.frame[channel.name].count():
                warn(f"{table.source}: {channel.name} is empty, which may mislead the model")
            values[:, column] = cells.cast(pl.Float64).to_numpy()
        return np.where(np.abs(values) < LARGEST, values, np.nan)

    def of_sample(self, sample: Mapping[str, Any]) -> Floats:
        if missing := [name for name in self.names if name not in sample]:
            raise InputError(
                f"channels lacks {listing(missing)}, which the model was fitted with; "
                "give None (null) for a value that is not known"
            )
        return np.array([_number(channel, sample[channel.name]) for channel in self.items])

    def resample(self, times: Floats, values: Floats, grid: Floats) -> Floats:
        """Numbers move evenly between samples, and angles the short way round. The rest hold."""
        before = np.maximum(np.searchsorted(times, grid + 1e-6, side="right") - 1, 0)
        after = np.minimum(before + 1, len(times) - 1)
        gaps = times[after] - times[before]
        shares = np.maximum(grid - times[before], 0) / np.where(gaps > 0, gaps, np.inf)
        changes = self.shortest(values[after] - values[before])
        moves = self.numeric & ~np.isnan(changes)
        even: Floats = values[before] + np.where(moves, changes, 0) * shares[:, None]
        return np.where(self.angles, even % 360, even) if self.angles.any() else even

    def shortest(self, changes: Floats) -> Floats:
        """Changes of the channels, with those of angles between -180 and 180."""
        return np.where(self.angles, wrap_degrees(changes), changes)


def _number(channel: Channel, value: Any) -> float:
    if value is None:
        return math.nan
    if channel.type == CATEGORY:
        name = as_category(value)
        return channel.categories.index(name) if name in channel.categories else math.nan
    try:
        number = float(FLAG_WORDS.get(value.lower(), value) if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"channel {channel.name} is {value!r}, not a number") from None
    return number if abs(number) < LARGEST else math.nan
