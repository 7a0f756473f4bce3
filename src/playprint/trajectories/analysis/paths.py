"""The answers to a table of queries, as a table of points."""

import hashlib
from collections.abc import Callable

import numpy as np
import polars as pl

from playprint.errors import NoPathError, warn
from playprint.kernels import Floats
from playprint.messages import count_of
from playprint.progress import counted
from playprint.tables import Clock, Table
from playprint.trajectories.live.geometry import PATH_POINTS
from playprint.trajectories.live.stroke import Situation

Answer = Callable[[str | None, Situation, int | None], Floats]


def path_table(
    queries: Table, situations: list[Situation], answer: Answer, clock: Clock, seed: int | None
) -> pl.DataFrame:
    """The queries' keys with t, x and y: best guesses, or with a seed samples."""
    keys = queries.frame.select(queries.keys)
    points = np.full((len(keys), PATH_POINTS, 3), np.nan)
    refusals = []
    for row, key in enumerate(counted("Predicting", keys.rows(named=True))):
        own = None if seed is None else _seed_for(seed, key)
        try:
            points[row] = answer(key.get("player"), situations[row], own)
        except NoPathError as error:
            refusals.append(f"stroke {key['stroke']}: {error}")
    if refusals:
        count = count_of(len(refusals), "path")
        warn(f"{queries.source}: left {count} empty (first: {refusals[0]})")
    seconds, x, y = (pl.Series(column, nan_to_null=True) for column in points.reshape(-1, 3).T)
    repeated = keys[np.repeat(np.arange(len(keys)), PATH_POINTS)]
    return repeated.with_columns(t=clock.durations(seconds), x=x, y=y)


def _seed_for(seed: int, key: dict[str, str]) -> int:
    """A seed for one query, so that its sample is the same in any batch."""
    digest = hashlib.blake2b(repr([seed, *key.values()]).encode(), digest_size=8).digest()
    return int.from_bytes(digest)
