"""The recorded Doom deathmatches, their splits, and a way to play them on two cores."""

import os
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context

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
    """One match. Its last player is `held_out`, and the rest are `training`."""

    def __init__(self, name: str) -> None:
        self._path = folder("bots") / "freedm" / name
        self.tracks = pp.read_recordings(self._path.with_suffix(".lmp"))
        last = pl.col("player") == pl.col("player").max()
        self.training, self.held_out = self.tracks.filter(~last), self.tracks.filter(last)

    def world(self) -> DoomWorld:
        return DoomWorld(self._path.with_suffix(".wad"))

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


def on_two_cores(job: Callable[..., pl.DataFrame], *choices: Iterable[object]) -> pl.DataFrame:
    """Run a job with every combination of the choices as its arguments, and join the results."""
    with ProcessPoolExecutor(2, get_context("spawn"), _keep_to_one_core) as pool:
        frames = pool.map(job, *zip(*product(*choices), strict=True))
        return pl.concat(frames, how="diagonal_relaxed")


def _keep_to_one_core() -> None:
    os.environ["PLAYPRINT_THREADS"] = "1"
    threadpool_limits(1)
    warnings.simplefilter("ignore", pp.PlayprintWarning)
