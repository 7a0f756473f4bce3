"""Which strokes are trained on, and which are tested."""

from typing import NamedTuple

import numpy as np
import polars as pl

from playprint.tables import Table
from playprint.trajectories.encoding.strokes import Strokes

TESTED_SHARE = 0.3


class Protocol(NamedTuple):
    description: str
    splits: list[tuple[Strokes, Strokes]]


def by_time(strokes: Strokes) -> Protocol:
    late = strokes.latest(TESTED_SHARE)
    description = (
        f"each player's last {TESTED_SHARE:.0%} of strokes, after learning the earlier ones"
    )
    return Protocol(description, [(strokes.take(~late), strokes.take(late))])


def by_episodes(strokes: Strokes, table: Table, count: int) -> Protocol:
    """The clustering paper's: learn each player's first games, and test on the rest."""
    table.require("episode", why="the first episodes are to be trained on")
    firsts = table.firsts()[strokes.groups]
    early = firsts.select(pl.col("episode").rle_id().over("player") < count).to_series().to_numpy()
    description = f"each player's later episodes, after learning the first {count}"
    return Protocol(description, [(strokes.take(early), strokes.take(~early))])


def by_folds(strokes: Strokes, folds: int, seed: int) -> Protocol:
    """The neighbours paper's: each player's strokes are dealt at random into folds."""
    rng, fold = np.random.default_rng(seed), np.empty(len(strokes), dtype=np.int64)
    for own in strokes.by_player.values():
        fold[own] = rng.permutation(len(own)) % folds
    splits = [(strokes.take(fold != each), strokes.take(fold == each)) for each in np.unique(fold)]
    return Protocol(f"all strokes, in {folds}-fold cross-validation within each player", splits)
