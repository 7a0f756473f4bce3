"""Points as a frame that is ready to be clustered: the keys, and then a column for each axis."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from playprint.kernels import Floats, Ints

EPISODE_KEYS = ("player", "episode")


def vector_table(keys: pl.DataFrame, names: Sequence[str], points: Floats) -> pl.DataFrame:
    """A name that is taken gets an underscore at its end, as names may come from the user's data.

    >>> vector_table(pl.DataFrame({"player": ["ann"]}), ["player", "x"], np.ones((1, 2))).columns
    ['player', 'player_', 'x']
    """
    wanted, columns = set(names), {each.name: each for each in keys}
    for name, values in zip(names, np.asarray(points, dtype=np.float64).T, strict=True):
        own = name
        while own in columns or (own != name and own in wanted):
            own += "_"
        columns[own] = pl.Series(values)
    return pl.DataFrame(columns)


def player_keys(players: Sequence[str]) -> pl.DataFrame:
    return pl.DataFrame({"player": players}, {"player": pl.String})


def episodes_of(rows: pl.DataFrame) -> tuple[pl.DataFrame, Ints]:
    """The keys of each episode, and the episode of each row. Without keys, there is one: "all"."""
    if not (names := [name for name in EPISODE_KEYS if name in rows]):
        return pl.DataFrame({"episode": ["all"]}), np.zeros(len(rows), dtype=np.int64)
    own = rows.select(names)
    keys = own.unique(maintain_order=True)
    found = own.join(keys.with_row_index(), on=names, maintain_order="left", nulls_equal=True)
    return keys, found["index"].to_numpy().astype(np.int64)
