"""The channels of a table, or of one sample, as numbers."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from playprint.activities.live.channels import CATEGORY, Channel, Channels
from playprint.errors import InputError, warn
from playprint.kernels import Floats
from playprint.messages import listing
from playprint.single_calls import as_category
from playprint.tables import FLAG_WORDS, Table

LARGEST = 1e15  # A larger number counts as missing, so that squares and speeds stay finite.


def table_values(channels: Channels, table: Table) -> Floats:
    table.require(*channels.names, why="the model was fitted with it")
    values = np.empty((len(table), len(channels.items)))
    for column, channel in enumerate(channels.items):
        cells = table.frame[channel.name]
        if channel.type == CATEGORY:
            texts = cells.cast(pl.String)
            cells = texts.cast(pl.Enum(channel.categories), strict=False).to_physical()
            if len(unseen := texts.filter(cells.is_null()).drop_nulls().unique().sort()):
                warn(f"{table.source}: no fluent for {channel.name} {listing(unseen)}")
        elif cells.dtype == pl.String:
            found = cells.drop_nulls().head(1).to_list()
            raise InputError(f"{table.source}: {channel.name} is text {found}, not a number")
        if not table.frame[channel.name].count():
            warn(f"{table.source}: {channel.name} is empty, which may mislead the model")
        values[:, column] = cells.cast(pl.Float64).to_numpy()
    return np.where(np.abs(values) < LARGEST, values, np.nan)


def sample_values(channels: Channels, sample: Mapping[str, Any]) -> Floats:
    if missing := [name for name in channels.names if name not in sample]:
        raise InputError(
            f"channels lacks {listing(missing)}, which the model was fitted with; "
            "give None (null) for a value that is not known"
        )
    return np.array([_number(channel, sample[channel.name]) for channel in channels.items])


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
