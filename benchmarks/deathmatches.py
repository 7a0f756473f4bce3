"""The recorded Doom deathmatches, their splits, and a way to play them on two cores."""

import os
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from typing import Any

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

import playprint as pp
from benchmarks.real_data import folder
from playprint.games.doom import DoomWorld

MATCHES = ("dm06", "dm09", "dm18", "dm21", "dm25")
METHODS = ("auto", "bayesian")
SEEDS = (0, 1, 2)
CELL = 128


class Deathmatch:
    """One match. Its last player is `held_out`, and the rest are `training`.

    With `sight`, the demo is played in its level, which says who saw whom.
    """

    def __init__(self, name: str, *, sight: bool = False) -> None:
        self._path = folder("bots") / "freedm" / name
        self.level = self._path.with_suffix(".wad")
        level = self.level if sight else None
        self.tracks = pp.read_recordings(self._path.with_suffix(".lmp"), level=level)
        last = pl.col("player") == pl.col("player").max()
        self.training, self.held_out = self.tracks.filter(~last), self.tracks.filter(last)
        # The other side stays in, to be fought, but is neither learned from nor measured.
        self.fights = self.tracks.with_columns(npc=last), self.tracks.with_columns(npc=~last)

    def world(self, opponents: int = 0) -> DoomWorld:
        return DoomWorld(self.level, opponents=opponents)

    def visited(self) -> np.ndarray:
        """Where the training players were at each tic of their lives, as x + iy."""
        living = self.training.filter("alive")
        return living["x"].to_numpy() + 1j * living["y"].to_numpy()

    def earlier_and_later(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Everyone's lives, parted at the respawn nearest to two thirds of the match."""
        births = self.tracks.group_by("player", "episode").agg(pl.col("t").min()).sort("t")
        respawns = births.filter(pl.col("t") > pl.col("t").min().over("player"))
        gap = (pl.col("t") - self.tracks["t"].max() * 2 / 3).abs()
        cuts = respawns.group_by("player").agg(pl.col("t").get(gap.arg_min()))
        later = pl.col("t") >= pl.col("player").replace_strict(cuts["player"], cuts["t"])
        return self.tracks.filter(~later), self.tracks.filter(later)


def play_for(model: pp.BotModel, world: DoomWorld, seconds: float, **options: Any) -> pl.DataFrame:
    """One life after another, until a deathmatch has lasted this long."""
    lives, played, seed = [], 0.0, 1000 * options.pop("seed")
    while played < seconds - world.tick:
        life = model.run(
            world, lives=1, seconds=seconds - played, seed=seed + len(lives), **options
        )
        lives.append(life)
        played += life["t"].max() + world.tick
    return pl.concat(lives, how="diagonal_relaxed")


def on_two_cores(job: Callable[..., pl.DataFrame], *choices: Iterable[object]) -> pl.DataFrame:
    """Run a job with every combination of the choices as its arguments, and join the results."""
    with ProcessPoolExecutor(2, get_context("spawn"), _keep_to_one_core) as pool:
        frames = pool.map(job, *zip(*product(*choices), strict=True))
        return pl.concat(frames, how="diagonal_relaxed")


def _keep_to_one_core() -> None:
    os.environ["PLAYPRINT_THREADS"] = "1"
    threadpool_limits(1)
    warnings.simplefilter("ignore", pp.PlayprintWarning)
