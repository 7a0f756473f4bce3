"""From the frames of replays, whatever the game, to one tracks table of lives."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from playprint.formats.replay_table import read_replays
from playprint.tables import RoleOptions

FrameReader = Callable[[Path, list[str]], pl.DataFrame]
"""Reads one replay as tracks whose episodes are named within it, and adds notes to the list."""


def join_replays(paths: list[Path], read: FrameReader, options: RoleOptions) -> pl.DataFrame:
    """Read each replay, and put its file's name before its episodes to keep them apart."""

    def read_named(path: Path, name: str, notes: list[str]) -> pl.DataFrame:
        return read(path, notes).with_columns(episode=pl.lit(f"{name}/") + pl.col("episode"))

    return read_replays(paths, read_named, options)


def life_numbers(*, alive: pl.Expr, gone: pl.Expr, level: pl.Expr) -> pl.Expr:
    """Number one player's lives from 0, as text.

    A life begins with each level, and where a player who has played and is `gone` (dead, or
    watching) is `alive` again. A frame that is neither, as in a pause, ends nothing.

    >>> frames = pl.DataFrame({"state": list("gaapaggaga"), "level": [0] * 9 + [1]})
    >>> state = pl.col("state")
    >>> lives = life_numbers(alive=state == "a", gone=state == "g", level=pl.col("level"))
    >>> "".join(frames.select(lives).to_series())
    '0000000112'
    """
    was_gone = pl.when(alive | gone).then(gone).forward_fill().shift()
    respawns = (alive & was_gone & (alive.cum_sum() > 1)).over(level)
    begins = respawns.fill_null(False) | (level != level.shift()).fill_null(False)
    return begins.cum_sum().cast(pl.String)
