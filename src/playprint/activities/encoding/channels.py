"""The channels of a table as numbers."""

import numpy as np
import polars as pl

from playprint.activities.live.channels import CATEGORY, Channels
from playprint.core.library import lib, pointer
from playprint.errors import InputError, warn
from playprint.kernels import Floats
from playprint.messages import listing
from playprint.tables import Table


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
    lib.pp_series_screen(pointer(values), values.size, pointer(values))
    return values
